import { mat3, vec3 } from 'gl-matrix';
import { hash } from '../math/hash.ts';
import { createMat3, mapAxes, type Bounds, type Vec3 } from '../math/vectors.ts';
import { nearAny } from '../shapes/points.ts';
import { pieceSurface } from '../shapes/primitives.ts';
import { pointAt } from '../shapes/sampled/faces.ts';
import { toLocal, toWorld, type Geometry, type Shape } from '../shapes/shape.ts';
import { createSurface } from '../shapes/surface.ts';
import type { Collider } from './collider.ts';
import type { Body, ResolvedScene } from './resolved.ts';
import { sceneError } from './validate.ts';

const MAX_PARTICLES = 2 ** 28;

/** Of the spacing, each way. Enough to break the lattice's symmetry, too little to stir a tank at rest. */
const JITTER = 0.05;
/** Grains keep their places, so a lattice would show as stripes in every heap. */
const GRAIN_JITTER = 0.35;
/** Pushing a particle off one side of a wedge can push it onto the other. */
const CLEARING_PASSES = 4;
/** Of the spacing: the space that a given particle takes up. No place within a lattice is further than √3 / 2. */
const POINT_REACH = 0.9;

/** The particles of one body. */
export interface SampledBody {
  body: Body;
  count: number;
  /** In metres, three numbers each. */
  positions: Float64Array;
  /** In m/s, three numbers each, on top of the body's own motion. */
  velocities?: Float64Array;
}

/** Lattice sites along each of a shape's own axes. */
function sitesOf({ geometry }: Shape, spacing: number): Vec3 {
  return mapAxes((axis) => Math.max(1, Math.round((2 * geometry.halfExtents[axis]) / spacing)));
}

export function siteCount(shape: Shape, spacing: number): number {
  const { points } = shape.geometry;
  return points ? points.positions.length / 3 : sitesOf(shape, spacing).reduce((product, sites) => product * sites);
}

const LIMIT = `the limit is ${MAX_PARTICLES.toLocaleString('en')}`;

export function refuseTooManySites(total: number, path: string): void {
  if (total <= MAX_PARTICLES) return;
  const fault = `brings the scene to about ${total.toPrecision(2)} particles, and ${LIMIT}`;
  throw sceneError(`${path}.shape`, `${fault}; raise cellSize or make it smaller`);
}

export function refuseTooManyParticles({ bodies, emitters, spacing, maxParticles = 0 }: ResolvedScene): void {
  if (maxParticles > MAX_PARTICLES) throw sceneError('maxParticles', `is too high; ${LIMIT}`);
  let total = 0;
  for (const [list, items] of Object.entries({ bodies, emitters })) {
    items.forEach(({ shape }, at) => refuseTooManySites((total += siteCount(shape, spacing)), `${list}[${at}]`));
  }
}

function overlap(a: Bounds, b: Bounds, margin: number): boolean {
  for (let axis = 0; axis < 3; axis++) {
    if (!(a.min[axis] <= b.max[axis] + margin && b.min[axis] <= a.max[axis] + margin)) return false;
  }
  return true;
}

const local: Vec3 = [0.5, 0.5, 0.5];
const surface = createSurface();

/**
 * Moves `point` to at least `radius` from every collider, so that it starts with no force on it. Gives the room that it
 * had to spare where it was, which is negative inside a collider.
 */
function clearColliders(point: Vec3, colliders: readonly Collider[], radius: number): number {
  for (let pass = 0; pass < CLEARING_PASSES; pass++) {
    let nearest = Infinity;
    for (const { shape, pieces } of colliders) {
      toLocal(local, shape.pose, point);
      for (const piece of pieces) {
        pieceSurface(piece, local, surface);
        if (surface.distance <= 0) return -1;
        nearest = Math.min(nearest, surface.distance);
        if (surface.distance >= radius * (1 - 1e-6)) continue;
        toWorld(point, shape.pose, vec3.scaleAndAdd(local, local, surface.normal, radius - surface.distance) as Vec3);
      }
    }
    if (nearest >= radius * (1 - 1e-6)) return pass === 0 ? Math.max(nearest - radius, 0) : 0;
  }
  return -1;
}

function collidersNear({ colliders, spacing }: ResolvedScene, { bounds }: Shape): Collider[] {
  return colliders.filter((collider) => collider.container || overlap(collider.shape.bounds, bounds, spacing));
}

function occupiedBy(shape: Shape, spacing: number): (point: Vec3) => boolean {
  const { points } = shape.geometry;
  const { min, max } = shape.bounds;
  const inside = points ? nearAny(points.positions, POINT_REACH * spacing) : shape.localContains.bind(shape);
  const margin = points ? spacing : 0;
  return (point) => {
    for (let axis = 0; axis < 3; axis++) {
      if (point[axis] < min[axis] - margin || point[axis] > max[axis] + margin) return false;
    }
    return inside(toLocal(local, shape.pose, point));
  };
}

/** The bodies that a loose body leaves room for: solid ones, points, and loose ones that are smaller or come first. */
function displacers({ bodies, materials, spacing }: ResolvedScene, body: Body): Shape[] {
  if (!materials[body.material].loose || !bodies.includes(body)) return [];
  const sites = siteCount(body.shape, spacing);
  const rank = (other: Body): number =>
    siteCount(other.shape, spacing) - sites || bodies.indexOf(other) - bodies.indexOf(body);
  return bodies
    .filter((other) => overlap(other.shape.bounds, body.shape.bounds, 0))
    .filter((other) => !materials[other.material].loose || other.shape.geometry.points || rank(other) < 0)
    .map(({ shape }) => shape);
}

/** With no room in `positions`, it only counts. It stops after the row that brings it to `enough`. */
function sampleLattice(
  scene: ResolvedScene,
  body: Body,
  index: number,
  positions: Float64Array,
  enough = Infinity,
): SampledBody {
  const { shape } = body;
  const { dim, spacing } = scene;
  const sites = sitesOf(shape, spacing);
  const isBox = shape.type === 'box';
  const isFull = isBox && shape.geometry.pieces.length === 1;
  // A box's lattice is stretched to fit, so that its faces lie where they are drawn.
  const step = mapAxes((axis) => (isBox ? (2 * shape.geometry.halfExtents[axis]) / sites[axis] : spacing));
  const { loose, deforms } = scene.materials[body.material];
  const jitter = loose ? 2 * (deforms ? GRAIN_JITTER : JITTER) * spacing : 0;
  const colliders = collidersNear(scene, shape);
  const taken = displacers(scene, body).map((other) => occupiedBy(other, spacing));
  const salt = hash(hash(scene.seed) + index);
  const turn = mat3.fromQuat(createMat3(), shape.pose.rotation);
  const center = shape.pose.position;
  const [site, point] = [0, 1].map((): Vec3 => [0.5, 0.5, 0.5]);
  const isTaken = (occupied: (point: Vec3) => boolean): boolean => occupied(point);
  let words = 0;
  for (let row = 0; row < sites[1] * sites[2] && words < 3 * enough; row++) {
    site[1] = ((row % sites[1]) - (sites[1] - 1) / 2) * step[1];
    site[2] = (Math.floor(row / sites[1]) - (sites[2] - 1) / 2) * step[2];
    // The room round one particle vouches for the next ones along the row.
    let clearUntil = -Infinity;
    for (let column = 0; column < sites[0]; column++) {
      site[0] = (column - (sites[0] - 1) / 2) * step[0];
      if (!isFull && !shape.localContains(site)) continue;
      const key = salt + 3 * (row * sites[0] + column);
      const x = site[0] + jitter * (hash(key) / 2 ** 32 - 0.5);
      const y = site[1] + jitter * (hash(key + 1) / 2 ** 32 - 0.5);
      const z = dim === 3 ? site[2] + jitter * (hash(key + 2) / 2 ** 32 - 0.5) : 0;
      for (let axis = 0; axis < 3; axis++) {
        point[axis] = turn[axis] * x + turn[3 + axis] * y + turn[6 + axis] * z + center[axis];
      }
      if (taken.length > 0 && taken.some(isTaken)) continue;
      if (site[0] >= clearUntil) {
        const room = clearColliders(point, colliders, spacing / 2);
        if (room < 0) continue;
        clearUntil = site[0] + room - 2 * jitter;
      }
      if (positions.length > 0) for (let axis = 0; axis < 3; axis++) positions[words + axis] = point[axis];
      words += 3;
    }
  }
  return { body, count: words / 3, positions: positions.subarray(0, words) };
}

/** Given particles stay where they are given, unless that is inside a collider. */
function placePoints(scene: ResolvedScene, body: Body, given: NonNullable<Geometry['points']>): SampledBody {
  const { pose } = body.shape;
  const colliders = collidersNear(scene, body.shape);
  const positions = new Float64Array(given.positions.length);
  const velocities = given.velocities && new Float64Array(positions.length);
  const point: Vec3 = [0.5, 0.5, 0.5];
  let words = 0;
  for (let at = 0; at < positions.length; at += 3) {
    toWorld(point, pose, pointAt(point, given.positions, at));
    if (clearColliders(point, colliders, 0) < 0) continue;
    positions.set(point, words);
    velocities?.set(vec3.transformQuat(point, pointAt(point, given.velocities!, at), pose.rotation), words);
    words += 3;
  }
  const kept = { positions: positions.subarray(0, words), velocities: velocities?.subarray(0, words) };
  return { body, count: words / 3, ...kept };
}

/** `index` seeds the jitter. A body that is not one of the scene's own leaves no room for them. */
export function sampleBody(scene: ResolvedScene, body: Body, index: number): SampledBody {
  const { points } = body.shape.geometry;
  if (points) return placePoints(scene, body, points);
  return sampleLattice(scene, body, index, new Float64Array(3 * siteCount(body.shape, scene.spacing)));
}

function refuseOverMaxParticles({ maxParticles = Infinity }: ResolvedScene, samples: readonly SampledBody[]): void {
  const total = countParticles(samples);
  if (total <= maxParticles) return;
  throw sceneError('maxParticles', `is ${maxParticles}, but the bodies hold ${total} particles; raise it`);
}

function countBodies(scene: ResolvedScene, enough = Infinity): SampledBody[] {
  return scene.bodies.map((body, index) =>
    body.shape.geometry.points
      ? sampleBody(scene, body, index)
      : sampleLattice(scene, body, index, new Float64Array(), enough),
  );
}

/** The indices of the bodies that start with no particle. */
export function emptyBodies(scene: ResolvedScene): number[] {
  return countBodies(scene, 1).flatMap(({ count }, index) => (count === 0 ? [index] : []));
}

/** The particles that each body starts with, found without the memory to hold them. */
export function countByBody(scene: ResolvedScene): number[] {
  const samples = countBodies(scene);
  refuseOverMaxParticles(scene, samples);
  return samples.map(({ count }) => count);
}

/** The scene's particles at time zero. Their ids count up through the bodies. */
export function sampleScene(scene: ResolvedScene): SampledBody[] {
  const samples = scene.bodies.map((body, index) => sampleBody(scene, body, index));
  refuseOverMaxParticles(scene, samples);
  return samples;
}

export function countParticles(samples: readonly SampledBody[]): number {
  return samples.reduce((total, { count }) => total + count, 0);
}

/** The velocity of a sampled particle, which lies at `point`. */
export function velocityAt(out: Vec3, { body, velocities }: SampledBody, index: number, point: Vec3): Vec3 {
  const { shape, velocity, spin } = body;
  vec3.add(out, vec3.cross(out, spin, vec3.subtract(out, point, shape.pose.position)), velocity);
  if (velocities) for (let axis = 0; axis < 3; axis++) out[axis] += velocities[3 * index + axis];
  return out;
}

/** The velocity gradient of a body's rigid motion. */
export function spinGradient({ spin: [x, y, z] }: Body): number[] {
  return [0, z, -y, -z, 0, x, y, -x, 0];
}
