import { mat3, vec3 } from 'gl-matrix';
import { cross } from '../math/turns.ts';
import { createMat3, lift, liftSpin, type Dim, type Mat3, type Vec3 } from '../math/vectors.ts';
import { buildShape } from '../shapes/index.ts';
import { massProperties } from '../shapes/mass.ts';
import type { Piece } from '../shapes/primitives.ts';
import type { Animation } from '../shapes/deforming/bake.ts';
import { withFields } from '../shapes/sampled/field.ts';
import { finish, type Steps } from '../shapes/sampled/steps.ts';
import { localDirection, Shape, toLocal } from '../shapes/shape.ts';
import { deforming, parts } from './on-demand.ts';
import type { ColliderInput, Scene } from './schema.ts';
import { resolvePrescribedMotion, type PrescribedMotion } from './prescribed-motion.ts';
import { hasThinWall } from './thin.ts';
import { sceneError } from './validate.ts';

/** In the shape's frame, and per metre of depth in 2D. */
export interface RigidBody {
  mass: number;
  /** The mass over the area of the box around it; 0 if a hinge bears its load. */
  arealDensity: number;
  /** The same, hinge or not. */
  massPerArea: number;
  /** The volume that it can displace. That of a hollow one, such as a boat, is not known. */
  mostDisplaced: number;
  centroid: Vec3;
  /** What it turns about: the hinge, or else the centroid. */
  pivot: Vec3;
  /** The inertia about the pivot, over the mass. With one axis to turn about, that axis's all along the diagonal. */
  gyration: Mat3;
  /** A unit vector in world axes. */
  hinge: Vec3 | undefined;
}

export interface Collider {
  input: ColliderInput;
  name: string;
  /** Where it starts. */
  shape: Shape;
  container: boolean;
  /** The solid as it starts, in the shape's frame. */
  pieces: Piece[];
  animation: Animation | undefined;
  /** Whether it has a wall that could have material close to both its sides. */
  thin: boolean;
  boundary: NonNullable<ColliderInput['boundary']>;
  friction: number;
  velocity: Vec3;
  spin: Vec3;
  motion: PrescribedMotion;
  body: RigidBody | undefined;
}

function resolveRigidBody({ hinge }: ColliderInput, density: number, shape: Shape, dim: Dim, path: string): RigidBody {
  if (!shape.geometry.moments)
    throw sceneError(`${path}.density`, `this ${shape.type} has no volume to give it a mass`);
  const { volume, centroid, inertia } = massProperties(shape, dim);
  const [x, y, z] = shape.geometry.halfExtents;
  const surface = dim === 2 ? 4 * (x + y) : 8 * (x * y + y * z + z * x);
  const mass = density * volume;
  const spread = { arealDensity: hinge ? 0 : mass / surface, massPerArea: mass / surface };
  const { pieces } = shape.geometry;
  const mostDisplaced = pieces.length === 1 && !pieces[0].data ? volume : 1e20;
  const free = { mass, mostDisplaced, ...spread, centroid, pivot: centroid, hinge: undefined };
  if (!hinge && dim === 3) return { ...free, gyration: inertia.map((value) => value / volume) };

  const axis = vec3.normalize(lift(), lift(hinge?.axis ?? [0, 0, 1])) as Vec3;
  if (vec3.length(axis) === 0) throw sceneError(`${path}.hinge.axis`, 'is all zeros');
  const pivot = hinge ? toLocal(lift(), shape.pose, hinge.point ? lift(hinge.point) : shape.pose.position) : centroid;
  const own = localDirection(shape.pose, axis);
  const offAxis = vec3.squaredLength(cross(own, vec3.subtract(lift(), centroid, pivot) as Vec3));
  const about = vec3.dot(own, vec3.transformMat3(lift(), own, inertia)) / volume + offAxis;
  const gyration = mat3.multiplyScalar(createMat3(), createMat3(), about) as Mat3;
  return { ...free, pivot, gyration, hinge: hinge && axis };
}

function refuseMixedMotion(input: ColliderInput, path: string): void {
  if (input.density === undefined) {
    if (input.hinge) throw sceneError(`${path}.hinge`, 'is for a free body; give the collider a "density"');
    return;
  }
  const clash = (['oscillation', 'keyframes', 'container'] as const).find((field) => input[field]);
  if (clash) throw sceneError(`${path}.${clash}`, 'cannot go with "density", which makes a free body; remove one');
  if ('frames' in input.shape && input.shape.frames) {
    throw sceneError(`${path}.shape.frames`, 'cannot go with "density", which makes a rigid body; remove one');
  }
  if (input.hinge && input.velocity) throw sceneError(`${path}.velocity`, 'cannot go with "hinge"; remove one');
}

/** The slow part of a collider: its shape where it is drawn, and its pieces. */
export interface BakedShape {
  drawn: Shape;
  pieces: Piece[];
  animation?: Animation;
}

export function* bakeShape(input: ColliderInput, scene: Scene, path: string): Steps<BakedShape> {
  const { shape, container = false } = input;
  const { dim, cellSize, up } = scene;
  const use = { as: container ? 'container' : 'collider', up, path: `${path}.shape` } as const;
  const drawn = yield* buildShape(shape, dim, cellSize, use);
  const pieces = drawn.solidPieces(container);
  const moves = 'frames' in shape && shape.frames;
  const animation = moves ? deforming(use.path).animationOf(input, drawn.geometry, scene, use.path) : undefined;
  if (!animation) return { drawn, pieces: yield* withFields(pieces, dim, cellSize) };
  const geometry = Object.assign(Object.create(drawn.geometry), { halfExtents: animation.halfExtents });
  return { drawn: new Shape(drawn.type, geometry, drawn.pose), pieces, animation };
}

export function resolveCollider(
  input: ColliderInput,
  name: string,
  scene: Scene,
  path: string,
  baked?: BakedShape,
): Collider {
  const { container = false, boundary = 'separate', friction = 0, density } = input;
  refuseMixedMotion(input, path);
  const { drawn, pieces, animation } = baked ?? finish(bakeShape(input, scene, path));
  const degrees = input.shape.pose?.rotation;
  const motion = resolvePrescribedMotion(input, drawn.pose, typeof degrees === 'number' ? degrees : 0, path);
  const shape = new Shape(drawn.type, drawn.geometry, motion.start);
  const body = density === undefined ? undefined : resolveRigidBody(input, density, shape, scene.dim, path);
  if (body && !(body.mass > 0 && [body.mass, ...body.gyration].every(Number.isFinite))) {
    throw sceneError(`${path}.shape`, 'is too small or too large to have a mass and an inertia; check its units');
  }
  const spin = liftSpin(input.angularVelocity);
  if (body?.hinge) vec3.scale(spin, body.hinge, vec3.dot(spin, body.hinge));
  const moving = { velocity: lift(input.velocity), spin, motion, body };
  const thin = !container && hasThinWall(pieces, shape.geometry.halfExtents, scene.dim, scene.cellSize);
  const solid = body || !scene.periodic ? pieces : parts.studies!.withOpenEnds(scene, shape, pieces);
  return { input, name, shape, container, pieces: solid, animation, thin, boundary, friction, ...moving };
}

/** Whether the scene itself moves it. */
export function isMoving({ velocity, spin, motion, body, animation }: Collider): boolean {
  const prescribed = animation !== undefined || motion.oscillation.frequency > 0 || motion.segments.length > 0;
  return prescribed || body !== undefined || vec3.length(velocity) > 0 || vec3.length(spin) > 0;
}

/** Whether it holds material in on every side. */
export function isClosedContainer({ container, shape }: Collider): boolean {
  return container && shape.type !== 'plane';
}

/** The pieces that code has given colliders in place of their own. */
export type Reshaped = ReadonlyMap<Collider, Piece[]>;

/** Those that material meets. */
export function piecesOf({ reshaped }: { reshaped?: Reshaped }, collider: Collider): Piece[] {
  return reshaped?.get(collider) ?? collider.animation?.pieces ?? collider.pieces;
}
