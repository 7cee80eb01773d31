import { svd } from '../math/svd.ts';
import { createMat3, lift, type Quat, type Vec3 } from '../math/vectors.ts';
import { partInCells, type Part } from '../shapes/primitives.ts';
import { isMoving, type Collider, type RigidBody } from './collider.ts';
import { toGrid, type Lattice } from './lattice.ts';
import type { Script } from './script.ts';
import type { Ticks } from './ticks.ts';

/** All of a wall that changes as it runs. Positions are in cells, and the rest in SI units. */
export interface WallState {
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
  scripted: boolean;
  /** Just put here: particles inside it are moved out with no force. */
  fresh: boolean;
  /** The serial number of the last order carried out. */
  obeyed: number;
  /** From the material, averaged over the last frame; the torque is about the centre. */
  force: Vec3;
  torque: Vec3;
}

/** A collider as the solver sees it. The lengths of `parts` and `body` are in cells. */
export interface Wall extends WallState {
  boundary: Collider['boundary'];
  friction: number;
  parts: Part[];
  script: Script;
  body: (RigidBody & { leastGyration: number }) | undefined;
  moves: boolean;
  /** What orders add to its motion in this frame. */
  drift: Vec3;
  driftSpin: Vec3;
  /** The outside load on a free body. */
  push: Vec3;
  twist: Vec3;
}

function bodyInCells(body: RigidBody, cellSize: number): Wall['body'] {
  const [centroid, pivot] = [body.centroid, body.pivot].map((point) => lift(point.map((metres) => metres / cellSize)));
  const gyration = body.gyration.map((area) => area / cellSize ** 2);
  const principal = new Float64Array(3);
  svd(gyration, createMat3(), principal);
  return { ...body, heft: body.heft / cellSize, centroid, pivot, gyration, leastGyration: Math.min(...principal) };
}

export function startingState(lattice: Lattice, { shape, velocity, spin, script }: Collider): WallState {
  return {
    position: toGrid(lattice, shape.pose.position),
    fraction: lift(),
    rotation: [...shape.pose.rotation],
    ...{ velocity: lift(velocity), spin: lift(spin), ownVelocity: lift(velocity), ownSpin: lift(spin) },
    ...{ age: [0, 0, 0], phase: script.oscillation.phase, segment: 0, scripted: true, fresh: false, obeyed: 0 },
    ...{ force: lift(), torque: lift() },
  };
}

export function toWall(lattice: Lattice, collider: Collider, state = startingState(lattice, collider)): Wall {
  const { parts, boundary, friction, script, body } = collider;
  return {
    ...structuredClone(state),
    ...{ boundary, friction, script, body: body && bodyInCells(body, lattice.cellSize) },
    ...{ moves: isMoving(collider) || state.obeyed > 0, drift: lift(), driftSpin: lift(), push: lift(), twist: lift() },
    parts: parts.map((part) => partInCells(part, lattice.cellSize)),
  };
}

export function stateOf(wall: WallState): WallState {
  const { position, fraction, rotation, velocity, spin, ownVelocity, ownSpin, force, torque } = wall;
  const { age, phase, segment, scripted, fresh, obeyed } = wall;
  const motion = { position, fraction, rotation, velocity, spin, ownVelocity, ownSpin, force, torque };
  return structuredClone({ ...motion, age, phase, segment, scripted, fresh, obeyed });
}
