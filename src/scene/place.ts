// Where a body's particles start: on a jittered lattice or at given points, clear of colliders and other bodies.
import { mat3, vec3 } from 'gl-matrix';
import { hash } from '../math/hash.ts';
import { createMat3, mapAxes, unionOf, type Bounds, type Vec3 } from '../math/vectors.ts';
import { pointAt } from '../shapes/sampled/faces.ts';
import { toLocal, toWorld, type Geometry, type Shape } from '../shapes/shape.ts';
import type { Collider } from './collider.ts';
import { BLOCKED, clearColliders, collidersNear, occupiedBy, stepOffWalls, WEDGED } from './obstacles.ts';
import { overlapFinder } from './overlaps.ts';
import { pack } from './packing.ts';
import type { Body, ResolvedScene } from './resolved.ts';
import { siteCount, sitesOf } from './sites.ts';

/** Of the spacing, each way. Enough to break the lattice's symmetry, too little to stir a tank at rest. */
const JITTER = 0.05;
/** Grains keep their places, so a lattice would show as stripes in every heap. */
const GRAIN_JITTER = 0.35;
/** Sites in a row that share a list of the obstacles near them. */
const STRETCH = 16;
/** Up to this many obstacles are all tested at every site. */
const FEW = 4;
/** In spacings: further than jitter and colliders can move a particle from its site. */
const NEAR = 4;

export interface Placed {
  count: number;
  /** In metres, three numbers each. */
  positions: Float64Array;
  /** In m/s, three numbers each, on top of the body's own motion. */
  velocities?: Float64Array;
  /** Given points that lie in a collider, or sites outside every collider that had no room for a particle. */
  dropped: number;
}

/** The bodies that a loose body leaves room for: solid ones, points, and loose ones that are smaller or come first. */
function displacers({ bodies, materials, spacing }: ResolvedScene, body: Body, index: number): Body[] {
  if (!materials[body.material].loose || bodies[index] !== body) return [];
  const sites = siteCount(body.shape, spacing);
  const displaces = (at: number): boolean => {
    const { material, shape } = bodies[at];
    if (!materials[material].loose || shape.geometry.points) return true;
    return (siteCount(shape, spacing) - sites || at - index) < 0;
  };
  return overlapFinder(bodies)(body.shape.bounds, 0)
    .filter(displaces)
    .map((at) => bodies[at]);
}

/** Narrows a list to the items that may reach into a box. */
function narrowing<Item extends { shape: Shape }>(items: Item[], margin: number): (box: () => Bounds) => Item[] {
  if (items.length <= FEW) return () => items;
  const find = overlapFinder(items);
  return (box) => find(box(), margin).map((at) => items[at]);
}

/** What is wanted of a body's particles: all of them, how many there are, or how many are dropped and whether any are not. */
export type Want = 'positions' | 'count' | 'dropped';

export function placeOnLattice(scene: ResolvedScene, body: Body, index: number, want: Want): Placed {
  const { shape } = body;
  const { geometry, pose } = shape;
  const { dim, spacing } = scene;
  const sites = sitesOf(shape, spacing);
  const positions = new Float64Array(want === 'positions' ? 3 * siteCount(shape, spacing) : 0);
  const isBox = shape.type === 'box';
  const isFull = isBox && geometry.pieces.length === 1;
  // A box's lattice is stretched to fit, so that its faces lie where they are drawn.
  const step = mapAxes((axis) => (isBox ? (2 * geometry.halfExtents[axis]) / sites[axis] : spacing));
  const { loose, deforms } = scene.materials[body.material];
  const jitter = loose ? 2 * (deforms ? GRAIN_JITTER : JITTER) * spacing : 0;
  const allColliders = collidersNear(scene, shape);
  const collidersIn = narrowing(allColliders, NEAR * spacing);
  const others = displacers(scene, body, index).map(({ shape }) => ({ shape, occupies: occupiedBy(shape, spacing) }));
  const othersIn = narrowing(others, NEAR * spacing);
  const salt = hash(hash(scene.seed) + index);
  const turn = mat3.fromQuat(createMat3(), pose.rotation);
  const [site, point, local] = [0, 1, 2].map((): Vec3 => [0.5, 0.5, 0.5]);
  let colliders: Collider[] = [];
  let taken = others;
  // The room round one site vouches for the next ones along the row: from colliders, and from the shape's own surface.
  let [clearUntil, insideUntil] = [-Infinity, -Infinity];

  const stretchBounds = (): Bounds =>
    unionOf(
      [0, STRETCH * step[0]].map((along) => {
        const end = toWorld([0, 0, 0], pose, [site[0] + along, site[1], site[2]]);
        return { min: end, max: end };
      }),
    );
  const isTaken = ({ occupies }: (typeof others)[number]): boolean => occupies(point);
  const isInShape = (): boolean => shape.localContains(toLocal(local, pose, point));
  const alwaysIn = jitter === 0 || (isFull && step.slice(0, dim).every((length) => jitter <= length));
  const jitterStaysIn = (): boolean => {
    if (site[0] >= insideUntil) insideUntil = site[0] + shape.localDepth(site, NEAR * spacing) - jitter;
    return site[0] < insideUntil || isInShape();
  };
  /** Puts `point` near the site. Jitter that takes it out of the shape is taken back. */
  const place = (key: number, spread: number): 'kept' | 'occupied' | 'dropped' => {
    const x = site[0] + spread * (hash(key) / 2 ** 32 - 0.5);
    const y = site[1] + spread * (hash(key + 1) / 2 ** 32 - 0.5);
    const z = dim === 3 ? site[2] + spread * (hash(key + 2) / 2 ** 32 - 0.5) : 0;
    for (let axis = 0; axis < 3; axis++) {
      point[axis] = turn[axis] * x + turn[3 + axis] * y + turn[6 + axis] * z + pose.position[axis];
    }
    if (taken.length > 0 && taken.some(isTaken)) return 'occupied';
    let pushed = false;
    if (site[0] >= clearUntil) {
      const room = clearColliders(point, colliders, spacing / 2);
      if (room === BLOCKED) return spread > 0 && !isInShape() ? place(key, 0) : 'occupied';
      if (room === WEDGED) return 'dropped';
      clearUntil = site[0] + room - 2 * jitter;
      pushed = room === 0;
    }
    if (pushed ? isInShape() : alwaysIn || spread === 0 || jitterStaysIn()) return 'kept';
    return spread > 0 ? place(key, 0) : 'dropped';
  };

  let [count, dropped] = [0, 0];
  for (let row = 0; row < sites[1] * sites[2]; row++) {
    if (want === 'dropped' && count > 0 && allColliders.length === 0) break;
    site[1] = ((row % sites[1]) - (sites[1] - 1) / 2) * step[1];
    site[2] = (Math.floor(row / sites[1]) - (sites[2] - 1) / 2) * step[2];
    clearUntil = insideUntil = -Infinity;
    for (let column = 0; column < sites[0]; column++) {
      site[0] = (column - (sites[0] - 1) / 2) * step[0];
      if (column % STRETCH === 0) {
        colliders = collidersIn(stretchBounds);
        taken = othersIn(stretchBounds);
        if (colliders !== allColliders) clearUntil = -Infinity;
      }
      // Only a collider drops a particle.
      if (want === 'dropped' && count > 0 && site[0] < clearUntil) continue;
      if (!isFull && !shape.localContains(site)) continue;
      const outcome = place(salt + 3 * (row * sites[0] + column), jitter);
      if (outcome === 'dropped') dropped++;
      if (outcome !== 'kept') continue;
      if (want === 'positions') for (let axis = 0; axis < 3; axis++) positions[3 * count + axis] = point[axis];
      count++;
    }
  }
  const kept = positions.subarray(0, 3 * count);
  if (body.fragment && !isBox && !loose && want === 'positions') pack(scene, shape, kept);
  return { count, dropped, positions: kept, velocities: geometry.flow && flowAt(kept, shape, geometry.flow) };
}

/** Each particle of a filled cloud moves as the point nearest to it does. */
function flowAt(positions: Float64Array, { pose }: Shape, flow: NonNullable<Geometry['flow']>): Float64Array {
  const velocities = new Float64Array(positions.length);
  const point: Vec3 = [0.5, 0.5, 0.5];
  for (let at = 0; at < positions.length; at += 3) {
    const nearest = flow.nearest(toLocal(point, pose, pointAt(point, positions, at)));
    velocities.set(vec3.transformQuat(point, pointAt(point, flow.velocities, 3 * nearest), pose.rotation), at);
  }
  return velocities;
}

/** Given particles stay where they are given, unless that is inside a collider. `sources` is told which those are. */
export function placePoints(
  scene: ResolvedScene,
  body: Body,
  given: NonNullable<Geometry['points']>,
  sources?: number[],
): Placed {
  const { pose } = body.shape;
  const collidersIn = narrowing(collidersNear(scene, body.shape), scene.spacing);
  const positions = new Float64Array(given.positions.length);
  const velocities = given.velocities && new Float64Array(positions.length);
  const point: Vec3 = [0.5, 0.5, 0.5];
  const around = (): Bounds => ({ min: point, max: point });
  let words = 0;
  for (let at = 0; at < positions.length; at += 3) {
    toWorld(point, pose, pointAt(point, given.positions, at));
    if (!stepOffWalls(point, collidersIn(around), scene.spacing)) continue;
    positions.set(point, words);
    sources?.push(at / 3);
    velocities?.set(vec3.transformQuat(point, pointAt(point, given.velocities!, at), pose.rotation), words);
    words += 3;
  }
  const kept = { positions: positions.subarray(0, words), velocities: velocities?.subarray(0, words) };
  return { count: words / 3, dropped: (positions.length - words) / 3, ...kept };
}
