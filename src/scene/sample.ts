import { vec3 } from 'gl-matrix';
import { hash } from '../math/hash.ts';
import { mapAxes, type Bounds, type Vec3 } from '../math/vectors.ts';
import { createSurface, partSurface } from '../shapes/primitives.ts';
import { toLocal, toWorld, type Shape } from '../shapes/shape.ts';
import type { Body, Collider, ResolvedScene } from './resolve.ts';
import { sceneError } from './validate.ts';

export const MAX_PARTICLES = 2 ** 28;

/** Of the spacing, each way. Enough to break the lattice's symmetry, too little to stir a tank at rest. */
const JITTER = 0.05;
/** Pushing a particle off one wall of a wedge can push it onto the other. */
const CLEARING_PASSES = 4;

/** The particles of one body. */
export interface Batch {
  body: Body;
  count: number;
  /** In metres, three numbers each. */
  positions: Float64Array;
}

/** Lattice sites along each of a shape's own axes. */
function sitesOf({ geometry }: Shape, spacing: number): Vec3 {
  return mapAxes((axis) => Math.max(1, Math.round((2 * geometry.halfExtents[axis]) / spacing)));
}

export function siteCount(shape: Shape, spacing: number): number {
  return sitesOf(shape, spacing).reduce((product, sites) => product * sites);
}

export function refuseTooManyParticles({ bodies, spacing, maxParticles = 0 }: ResolvedScene): void {
  const limit = `the limit is ${MAX_PARTICLES.toLocaleString('en')}`;
  if (maxParticles > MAX_PARTICLES) throw sceneError('maxParticles', `is too high; ${limit}`);
  let total = 0;
  bodies.forEach(({ shape }, index) => {
    total += siteCount(shape, spacing);
    if (total <= MAX_PARTICLES) return;
    const fault = `brings the scene to about ${total.toPrecision(2)} particles, and ${limit}`;
    throw sceneError(`bodies[${index}].shape`, `${fault}; raise cellSize or make the body smaller`);
  });
}

function overlap(a: Bounds, b: Bounds, margin: number): boolean {
  return a.min.every((low, axis) => low <= b.max[axis] + margin && b.min[axis] <= a.max[axis] + margin);
}

const local: Vec3 = [0, 0, 0];
const surface = createSurface();

/** Moves `point` to at least `radius` from every wall, so that it starts with no force on it. False if inside one. */
function clearWalls(point: Vec3, colliders: readonly Collider[], radius: number): boolean {
  for (let pass = 0; pass < CLEARING_PASSES; pass++) {
    let clear = true;
    for (const { shape, parts } of colliders) {
      toLocal(local, shape.pose, point);
      for (const part of parts) {
        partSurface(part, local, surface);
        if (surface.distance <= 0) return false;
        if (surface.distance >= radius * (1 - 1e-6)) continue;
        toWorld(point, shape.pose, vec3.scaleAndAdd(local, local, surface.normal, radius - surface.distance) as Vec3);
        clear = false;
      }
    }
    if (clear) return true;
  }
  return false;
}

/** The bodies that a loose body leaves room for: solid ones, and loose ones that are smaller or come first. */
function displacers({ bodies, materials, spacing }: ResolvedScene, body: Body): Shape[] {
  if (!materials[body.material].loose) return [];
  const sites = siteCount(body.shape, spacing);
  const rank = (other: Body): number =>
    siteCount(other.shape, spacing) - sites || bodies.indexOf(other) - bodies.indexOf(body);
  return bodies
    .filter((other) => overlap(other.shape.bounds, body.shape.bounds, 0))
    .filter((other) => !materials[other.material].loose || rank(other) < 0)
    .map(({ shape }) => shape);
}

function sampleBody(scene: ResolvedScene, body: Body, index: number): Batch {
  const { shape } = body;
  const { dim, spacing } = scene;
  const sites = sitesOf(shape, spacing);
  // A box's lattice is stretched to fit, so that its faces lie where they are drawn.
  const step = mapAxes((axis) =>
    shape.type === 'box' ? (2 * shape.geometry.halfExtents[axis]) / sites[axis] : spacing,
  );
  const jitter = scene.materials[body.material].loose ? 2 * JITTER * spacing : 0;
  const walls = scene.colliders.filter((wall) => wall.container || overlap(wall.shape.bounds, shape.bounds, spacing));
  const taken = displacers(scene, body);
  const positions = new Float64Array(3 * siteCount(shape, spacing));
  const salt = hash(hash(scene.seed) + index);
  const point: Vec3 = [0, 0, 0];
  let count = 0;
  for (let site = 0; site < positions.length / 3; site++) {
    for (let axis = 0, rest = site; axis < 3; rest = Math.floor(rest / sites[axis++])) {
      point[axis] = ((rest % sites[axis]) - (sites[axis] - 1) / 2) * step[axis];
    }
    if (shape.localDistance(point) > 0) continue;
    for (let axis = 0; axis < dim; axis++) point[axis] += jitter * (hash(salt + 3 * site + axis) / 2 ** 32 - 0.5);
    toWorld(point, shape.pose, point);
    if (taken.some((other) => other.distance(...point) < 0) || !clearWalls(point, walls, spacing / 2)) continue;
    positions.set(point, 3 * count++);
  }
  return { body, count, positions: positions.subarray(0, 3 * count) };
}

/** The scene's particles at time zero. Their ids count up through the batches. */
export function sampleScene(scene: ResolvedScene): Batch[] {
  const batches = scene.bodies.map((body, index) => sampleBody(scene, body, index));
  const total = countParticles(batches);
  if (total > (scene.maxParticles ?? Infinity)) {
    throw sceneError('maxParticles', `is ${scene.maxParticles}, but the bodies hold ${total} particles; raise it`);
  }
  return batches;
}

export function countParticles(batches: readonly Batch[]): number {
  return batches.reduce((total, { count }) => total + count, 0);
}

/** The velocity of a body's rigid motion at a point. */
export function velocityAt(out: Vec3, { shape, velocity, spin }: Body, point: Vec3): Vec3 {
  vec3.add(out, vec3.cross(out, spin, vec3.subtract(out, point, shape.pose.position)), velocity);
  return out;
}

/** The velocity gradient of that motion. */
export function spinGradient({ spin: [x, y, z] }: Body): number[] {
  return [0, z, -y, -z, 0, x, y, -x, 0];
}
