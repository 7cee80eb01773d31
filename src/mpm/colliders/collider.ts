import { svd } from '../../math/svd.ts';
import { createMat3, lift, type Dim, type Quat, type Vec3 } from '../../math/vectors.ts';
import { pieceInCells, type Piece } from '../../shapes/primitives.ts';
import { startPlayback, type Playback } from '../../shapes/deforming/playback.ts';
import { isMoving, piecesOf, type Reshaped, type Collider, type RigidBody } from '../../scene/collider.ts';
import { toGrid, type Lattice } from '../../scene/lattice.ts';
import type { PrescribedMotion } from '../../scene/prescribed-motion.ts';
import type { Ticks } from '../../math/ticks.ts';
import type { Stop } from './stops.ts';

/** All of a collider that changes as it runs. Positions are in cells, and the rest in SI units. */
export interface GridColliderState {
  /** Of the shape's centre, with `fraction` added: the GPU keeps the two apart. */
  position: Vec3;
  fraction: Vec3;
  rotation: Quat;
  /** Of the centre, from all causes, in the last substep. */
  velocity: Vec3;
  spin: Vec3;
  /** The steady motion, or a free body's, of the pivot. */
  ownVelocity: Vec3;
  ownSpin: Vec3;
  age: Ticks;
  /** Of the oscillation, in turns. */
  phase: number;
  /** The keyframe segment that it is in. */
  segment: number;
  /** Until a pose is set from code. */
  prescribed: boolean;
  /** Added or teleported: particles inside it are moved out with no force. */
  justPlaced: boolean;
  /** The serial number of the last command applied. */
  lastCommand: number;
  /** From the material, averaged over the last frame; the torque is about the centre. */
  force: Vec3;
  torque: Vec3;
  /** The same in the last step in which an incompressible liquid that may sleep was awake. Left out if both are zero. */
  restingForce?: Vec3;
  restingTorque?: Vec3;
  /** The kilograms that liquid bears where particles cannot get under it. Left out if it is zero. */
  seepage?: number;
  /** Left out until its shape deforms. */
  playback?: Playback;
  /** In the last frame, if it reports them. */
  touches?: GridTouch[];
}

export interface GridTouch {
  material: number;
  /** The particles that touch it, averaged over the frame. */
  count: number;
  /** The fastest that one came at it. */
  speed: number;
}

/** A collider as the solver sees it. The lengths of `pieces` and `body` are in cells. */
export interface GridCollider extends GridColliderState {
  source: Collider;
  dim: Dim;
  boundary: Collider['boundary'];
  friction: number;
  pieces: Piece[];
  playback: Playback;
  /** Those of its animation, or else the two between which code may deform it. */
  frameCount: number;
  loops: boolean;
  motion: PrescribedMotion;
  body: (RigidBody & { leastGyration: number }) | undefined;
  moves: boolean;
  /** What commands add to its motion in this frame. */
  sweepVelocity: Vec3;
  sweepSpin: Vec3;
  /** What bears a free body in this frame. */
  stops: readonly Stop[];
  /** Those that it rests on in this step of the incompressible solver. */
  heldStops: readonly Stop[];
  /** A free body's own motion before that step, and the mass and inertia that a liquid's grip adds to it in the step. */
  earlierVelocity: Vec3;
  earlierSpin: Vec3;
  grip: typeof NO_GRIP;
  /** Of its velocity and spin in this frame, in 1/s. */
  damping: number;
  /** The load that code has put on a free body. */
  appliedForce: Vec3;
  appliedTorque: Vec3;
  /** What particles put on it in this substep, with arms in cells; and for a free body, their mass and inertia. */
  impulses: { force: Vec3; torque: Vec3; mass: number; inertia: number };
}

/** Where a region's or an emitter's carrier is now. */
export function placeOf(carrier: Collider | undefined, colliders: readonly GridCollider[]): GridCollider | undefined {
  return carrier && colliders.find(({ source }) => source === carrier);
}

export function isPlaying({ playback, loops, frameCount }: GridCollider): boolean {
  return playback.fps > 0 && (loops || playback.before[0] < frameCount - 1);
}

export const NO_GRIP = { mass: 0, inertia: 0 };

export function grippedBody({ body, grip }: GridCollider): NonNullable<GridCollider['body']> {
  if (grip.mass === 0) return body!;
  const mass = body!.mass + grip.mass;
  const gyration = body!.gyration.map((area, entry) => (body!.mass * area + (entry % 4 ? 0 : grip.inertia)) / mass);
  return { ...body!, mass, gyration };
}

export function noImpulses(): GridCollider['impulses'] {
  return { force: lift(), torque: lift(), mass: 0, inertia: 0 };
}

function bodyInCells(body: RigidBody, cellSize: number): GridCollider['body'] {
  const [centroid, pivot] = [body.centroid, body.pivot].map((point) => lift(point.map((metres) => metres / cellSize)));
  const gyration = body.gyration.map((area) => area / cellSize ** 2);
  const principal = new Float64Array(3);
  svd(gyration, createMat3(), principal);
  const arealDensity = body.arealDensity / cellSize;
  const leastGyration = Math.min(...principal);
  return { ...body, arealDensity, massPerArea: body.massPerArea / cellSize, centroid, pivot, gyration, leastGyration };
}

export function startingState(lattice: Lattice, { shape, velocity, spin, motion }: Collider): GridColliderState {
  return {
    position: toGrid(lattice, shape.pose.position),
    fraction: lift(),
    rotation: [...shape.pose.rotation],
    velocity: lift(velocity),
    spin: lift(spin),
    ownVelocity: lift(velocity),
    ownSpin: lift(spin),
    age: [0, 0, 0],
    phase: motion.oscillation.phase,
    segment: 0,
    prescribed: true,
    justPlaced: false,
    lastCommand: 0,
    force: lift(),
    torque: lift(),
  };
}

export function gridPieces(scene: Lattice & { reshaped?: Reshaped }, collider: Collider, playback: Playback): Piece[] {
  return piecesOf(scene, collider).map((piece) => ({
    ...pieceInCells(piece, scene.cellSize),
    ...(piece.playback && { playback }),
  }));
}

export function toGridCollider(
  lattice: Lattice & { reshaped?: Reshaped },
  collider: Collider,
  state = startingState(lattice, collider),
): GridCollider {
  const { boundary, friction, motion, body, animation } = collider;
  const playback = structuredClone(state.playback) ?? startPlayback(animation?.fps);
  return {
    ...structuredClone(state),
    source: collider,
    dim: lattice.dim,
    boundary,
    friction,
    motion,
    body: body && bodyInCells(body, lattice.cellSize),
    sweepVelocity: lift(),
    sweepSpin: lift(),
    appliedForce: lift(),
    appliedTorque: lift(),
    stops: [],
    heldStops: [],
    damping: 0,
    earlierVelocity: lift(),
    earlierSpin: lift(),
    grip: NO_GRIP,
    moves: isMoving(collider) || state.lastCommand > 0,
    impulses: noImpulses(),
    pieces: gridPieces(lattice, collider, playback),
    playback,
    frameCount: animation?.count ?? 2,
    loops: animation?.loops ?? false,
  };
}

/** A coupling takes this for every body in every step, and `structuredClone` is slow. */
export function stateOf(collider: GridColliderState): GridColliderState {
  const { restingForce, restingTorque } = collider;
  const bears = restingForce?.some(Boolean) || restingTorque?.some(Boolean);
  return {
    position: [...collider.position],
    fraction: [...collider.fraction],
    rotation: [...collider.rotation],
    velocity: [...collider.velocity],
    spin: [...collider.spin],
    ownVelocity: [...collider.ownVelocity],
    ownSpin: [...collider.ownSpin],
    force: [...collider.force],
    torque: [...collider.torque],
    age: [...collider.age],
    phase: collider.phase,
    segment: collider.segment,
    prescribed: collider.prescribed,
    justPlaced: collider.justPlaced,
    lastCommand: collider.lastCommand,
    ...(bears && { restingForce: lift(restingForce), restingTorque: lift(restingTorque) }),
    ...(collider.seepage && { seepage: collider.seepage }),
    ...(collider.playback?.fps && { playback: structuredClone(collider.playback) }),
    ...(collider.touches && { touches: collider.touches.map((touch) => ({ ...touch })) }),
  };
}
