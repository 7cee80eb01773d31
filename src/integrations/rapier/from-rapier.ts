// Rapier's colliders as Silt's.
import { quat, vec3 } from 'gl-matrix';
import { checkArgument } from '../../arguments.ts';
import { SiltError } from '../../errors.ts';
import { fromYUp, Y_TO_Z, type Up } from '../../math/up.ts';
import { centerOf, lift, type Dim, type Quat, type Vec3 } from '../../math/vectors.ts';
import type { ColliderInput } from '../../scene/schema.ts';
import type { ShapeInput } from '../../shapes/index.ts';
import { boundsOf } from '../../shapes/sampled/faces.ts';
import { composePoses, type Pose } from '../../shapes/shape.ts';
import {
  dimOf,
  fromPose,
  fromVector,
  IDENTITY,
  poseInput,
  poseOf,
  type ColliderOf,
  type Rapier,
  type RapierWorld,
} from './api.ts';
import { checkWorldAndFilter } from './arguments.ts';

/** Rapier's `ShapeType`, whose numbers differ between its packages. A round shape counts as its sharp one. */
const SHARED = ['ball', 'cuboid', 'capsule', 'segment', 'polyline', 'triangle', 'trimesh', 'heightfield', 'compound'];
const KINDS = {
  2: [...SHARED, 'convex', 'cuboid', 'triangle', 'convex', 'halfspace', 'voxels'],
  3: [
    ...SHARED,
    'convex',
    'cylinder',
    'cone',
    'cuboid',
    'triangle',
    'cylinder',
    'cone',
    'convex',
    'halfspace',
    'voxels',
  ],
};
/** Of a 2D line's length. */
const LINE_THICKNESS = 0.01;

/** A shape as Silt takes it, with its centre, and that centre's pose in the frame of its body. */
interface Converted {
  shape: ShapeInput;
  center: Vec3;
  offset: Pose;
}

/** The fields of all of Rapier's shapes. */
type AnyShape = { type: number; borderRadius?: number } & Omit<Rapier.Cuboid, 'type'> &
  Omit<Rapier.Capsule, 'type'> &
  Omit<Rapier.HalfSpace, 'type'> &
  Omit<Rapier.Triangle, 'type'> &
  Omit<Rapier.TriMesh, 'type' | 'flags'> &
  Omit<Rapier.Heightfield, 'type' | 'flags'> &
  Omit<Rapier.Compound, 'type' | 'flags'>;

/** From the index and the generation that a handle packs into a float. */
export function nameOf({ handle }: { handle: number }): string {
  const [index, generation] = new Uint32Array(Float64Array.of(handle).buffer);
  return `rapier${index}${generation > 0 ? `-${generation}` : ''}`;
}

/** What the collider moves with: its body, or itself if it has none. */
export function frameOf(collider: Rapier.Collider): Rapier.RigidBody | Rapier.Collider {
  return collider.parent() ?? collider;
}

export function isSolid(collider: Rapier.Collider): boolean {
  return collider.isEnabled() && !collider.isSensor() && (collider.parent()?.isEnabled() ?? true);
}

function converted(shape: ShapeInput, center = lift()): Converted {
  return { shape, center, offset: { ...IDENTITY, position: center } };
}

function outline(vertices: ArrayLike<number>, open = false): Converted {
  const bounds = boundsOf(Array.from(vertices).flatMap((value, at) => (at % 2 ? [value, 0] : value)));
  const line = open && { thickness: LINE_THICKNESS * vec3.distance(bounds.min, bounds.max) };
  return converted({ type: 'polygon', vertices: Array.from(vertices), ...line }, centerOf(bounds));
}

function mesh(vertices: Float32Array, indices?: Uint32Array): Converted {
  return converted({ type: 'mesh', vertices, indices }, centerOf(boundsOf(vertices)));
}

/** Each run of edges that follow on from one another is a line. */
function lines({ vertices, indices }: AnyShape): Converted[] {
  const runs: number[][] = [];
  for (let at = 0; at < indices.length; at += 2) {
    if (at === 0 || indices[at] !== indices[at - 1]) runs.push([indices[at]]);
    runs[runs.length - 1].push(indices[at + 1]);
  }
  return runs.map((run) =>
    outline(
      run.flatMap((vertex) => [vertices[2 * vertex], vertices[2 * vertex + 1]]),
      true,
    ),
  );
}

function heightfield({ heights, scale, nrows, ncols }: AnyShape, dim: Dim): Converted {
  const [x, y, z] = fromVector(scale);
  const corners = { min: [-x / 2, 0, -z / 2].slice(0, dim), max: [x / 2, y, z / 2].slice(0, dim) };
  const byRow = (_: number, at: number): number =>
    heights[(at % (ncols + 1)) * (nrows + 1) + Math.floor(at / (ncols + 1))];
  const grid = dim === 2 ? { heights } : { heights: heights.map(byRow), columns: ncols + 1 };
  return converted({ type: 'heightfield', ...corners, ...grid }, [0, y / 2, 0]);
}

function convert(source: Rapier.Shape, dim: Dim, name: string): Converted[] {
  const shape = source as unknown as AnyShape;
  const { radius, halfHeight, vertices, indices, borderRadius: border = 0 } = shape;
  const flat = (...points: Rapier.Vector[]): number[] => points.flatMap((point) => fromVector(point).slice(0, dim));
  const kind = KINDS[dim][shape.type];
  const center = lift().slice(0, dim);
  if (kind === 'ball') return [converted({ type: 'sphere', center, radius })];
  if (kind === 'capsule' || kind === 'cylinder' || kind === 'cone') {
    return [converted({ type: kind, center, radius: radius + border, height: 2 * (halfHeight + border) })];
  }
  if (kind === 'cuboid') {
    const max = flat(shape.halfExtents).map((half) => half + border);
    return [converted({ type: 'box', min: max.map((half) => -half), max })];
  }
  if (kind === 'halfspace') return [converted({ type: 'plane', point: center, normal: flat(shape.normal) })];
  if (kind === 'heightfield') return [heightfield(shape, dim)];
  if (kind === 'compound') {
    return shape.shapes.flatMap((child, at) => {
      const pose = fromPose(shape.positions[at], shape.rotations[at]);
      return convert(child, dim, name).map((piece) => ({ ...piece, offset: composePoses(pose, piece.offset) }));
    });
  }
  if (kind === 'triangle') {
    const corners = flat(shape.a, shape.b, shape.c);
    return [dim === 2 ? outline(corners) : mesh(Float32Array.from(corners))];
  }
  if (dim === 3 && (kind === 'convex' || kind === 'trimesh')) return [mesh(vertices, indices)];
  if (dim === 2 && kind === 'convex') return [outline(vertices)];
  if (dim === 2 && kind === 'segment') return [outline(flat(shape.a, shape.b), true)];
  if (dim === 2 && kind === 'polyline') return lines(shape);
  const mend = 'give it another shape, or leave it out with "filter"';
  throw new SiltError('unsupported', `${name}: Silt has no shape like Rapier's ${kind} in ${dim}D; ${mend}.`);
}

/** Rapier's shapes stand on y. With z up Silt's stand on z, so they are turned back. */
function lyingOnY({ shape, center, offset }: Converted): Converted {
  if (!['capsule', 'cylinder', 'cone', 'heightfield'].includes(shape.type)) return { shape, center, offset };
  const back = { ...IDENTITY, rotation: quat.conjugate([0, 0, 0, 1], Y_TO_Z) as Quat };
  const corners = shape.type === 'heightfield' && {
    min: [shape.min[0], -shape.max[2], shape.min[1]],
    max: [shape.max[0], -shape.min[2], shape.max[1]],
  };
  return { shape: { ...shape, ...corners }, center: fromYUp('z', center), offset: composePoses(offset, back) };
}

export function offsetOf(collider: Rapier.Collider): Pose {
  return collider.parent() ? fromPose(collider.translationWrtParent()!, collider.rotationWrtParent()!) : IDENTITY;
}

/** The density of the mass that a body has beside that of its colliders. */
function addedDensity(body: Rapier.RigidBody): number {
  const all = Array.from({ length: body.numColliders() }, (_, at) => body.collider(at)).filter(isSolid);
  const [mass, volume] = (['mass', 'volume'] as const).map((of) => all.reduce((sum, each) => sum + each[of](), 0));
  return Math.max(body.mass() - mass, 0) / volume;
}

/** Rapier brings a body's mass up to date only when it steps. Each body is weighed once, for all its colliders. */
export function updateMasses(colliders: readonly Rapier.Collider[]): void {
  for (const body of new Set(colliders.map((collider) => collider.parent()))) {
    body?.recomputeMassPropertiesFromColliders();
  }
}

/**
 * Gives each collider's density in Silt: the body's whole mass, spread over its colliders as theirs is, or 0 if Silt is
 * only to steer it. Valid until the world changes.
 */
export function densities(): (collider: Rapier.Collider) => number {
  const added = new Map<Rapier.RigidBody, number>();
  return (collider) => {
    const body = collider.parent();
    if (!body?.isDynamic() || !(collider.volume() > 0)) return 0;
    if (!added.has(body)) added.set(body, addedDensity(body));
    return collider.mass() / collider.volume() + added.get(body)!;
  };
}

/** One collider of Silt's for each piece of the shape, where it is now. */
export function piecesOf(
  collider: Rapier.Collider,
  density: number,
  dim: Dim,
  up: Up,
): { input: ColliderInput; offset: Pose }[] {
  // The cached shape is the one that was given: not its hull, and not its present size.
  collider.clearShapeCache();
  const name = nameOf(collider);
  const frame = poseOf(frameOf(collider));
  const pieces = convert(collider.shape, dim, name);
  return (up === 'z' ? pieces.map(lyingOnY) : pieces).map((piece, at, { length }) => {
    const offset = composePoses(offsetOf(collider), piece.offset);
    const { position, rotation } = composePoses(frame, offset);
    const pose = poseInput({ position: vec3.subtract(position, position, piece.center) as Vec3, rotation }, dim);
    const free = density > 0 && piece.shape.type !== 'plane' && { density };
    const input = { shape: { ...piece.shape, pose }, friction: collider.friction(), ...free };
    return { input: { name: length > 1 ? `${name}.${at}` : name, ...input }, offset };
  });
}

/** A Rapier world's colliders, for a scene's `colliders`. A coupling then takes them as the world's own. `up` is the scene's. */
export function collidersOf<World extends RapierWorld>(
  world: World,
  filter: (collider: ColliderOf<World>) => boolean = () => true,
  up: Up = 'y',
): ColliderInput[] {
  checkWorldAndFilter(world, filter);
  checkArgument(up === 'y' || (up === 'z' && dimOf(world) === 3), 'up', '"y", or in 3D "z"', up);
  const colliders = (world as unknown as Rapier.World).colliders.getAll().filter((one) => isSolid(one) && filter(one));
  updateMasses(colliders);
  const densityOf = densities();
  return colliders.flatMap((one) => piecesOf(one, densityOf(one), dimOf(world), up).map(({ input }) => input));
}
