// Ties each vertex to the particles that start nearest to it. The body is sampled anew from the scene, so the result is
// the same at any time of a run, and after a restore.
import { vec3 } from 'gl-matrix';
import { SiltError } from '../../errors.ts';
import { lift, type Dim } from '../../math/vectors.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { countBody, sampleBody } from '../../scene/sample.ts';
import { pointAt } from '../../shapes/sampled/faces.ts';
import { NearestPoints } from './nearest.ts';
import type { RestMesh } from './options.ts';

/** Particles to a vertex. They reach about two and a half spacings, which hides the lattice. */
export const NEIGHBOURS = { 2: 12, 3: 24 };
/** The slot of a particle that no vertex follows. */
export const UNBOUND = 0xffffffff;
/** In squared spacings. It gives weight to particles that are all equally far. */
const SLACK = 0.01;
/** In spacings: further than a mesh lies from the particles that fill it. */
const FAR = 6;

/** Rest positions are in particle spacings from the body's centre. Every vector has four numbers, as on the GPU. */
export interface Binding {
  dim: Dim;
  spacing: number;
  /** The body's particles have the ids from here on. */
  firstId: number;
  /** For each of those, its place among the particles that are followed. */
  slots: Uint32Array<ArrayBuffer>;
  /** The rest position of each slot. */
  anchors: Float32Array<ArrayBuffer>;
  count: number;
  /** For each vertex, its rest position and then its unit normal. */
  vertices: Float32Array<ArrayBuffer>;
  /** Slots: the first of every vertex, then the second of every vertex, and so on. */
  neighbours: Uint32Array<ArrayBuffer>;
  /** In the same order. Those of a vertex add up to 1. */
  weights: Float32Array<ArrayBuffer>;
  /** How many vertices are far from every particle. */
  strays: number;
}

/** The first id of each body so far. Counting takes as long as sampling does. */
const firstIds = new WeakMap<ResolvedScene, number[]>();

function firstIdOf(scene: ResolvedScene, body: number): number {
  const ids = firstIds.get(scene) ?? firstIds.set(scene, [0]).get(scene)!;
  for (let at = ids.length - 1; at < body; at++) ids.push(ids[at] + countBody(scene, scene.bodies[at], at));
  return ids[body];
}

/** They fall to zero at the nearest particle that is left out, so vertices that are close get like weights. */
function weigh(weights: Float64Array, squared: Float64Array): void {
  const isWhole = squared.length <= weights.length;
  const reach = squared[squared.length - 1] + (isWhole ? 1 : SLACK);
  let total = 0;
  for (let at = 0; at < weights.length; at++) total += weights[at] = (reach - (squared[at] ?? reach)) ** 2;
  for (let at = 0; at < weights.length; at++) weights[at] /= total;
}

export function bind(scene: ResolvedScene, { body, positions, normals }: RestMesh): Binding {
  const { dim, spacing } = scene;
  const center = scene.bodies[body].shape.pose.position;
  const inSpacings = (points: Float64Array): Float64Array =>
    points.map((metres, at) => (metres - center[at % 3]) / spacing);
  const [particles, places] = [sampleBody(scene, scene.bodies[body], body).positions, positions].map(inSpacings);
  if (particles.length === 0) {
    throw new SiltError('invalid-argument', `options.body: bodies[${body}] has no particles for a skin to follow`);
  }
  const count = places.length / 3;
  const each = NEIGHBOURS[dim];
  const nearest = new NearestPoints(particles, each + 1);
  const shares = new Float64Array(each);
  const slots = new Uint32Array(particles.length / 3).fill(UNBOUND);
  const anchors = new Float32Array(4 * Math.min(slots.length, each * count));
  const vertices = new Float32Array(8 * count);
  const neighbours = new Uint32Array(each * count);
  const weights = new Float32Array(each * count);
  const [place, point, away] = [lift(), lift(), lift()];
  let [used, strays] = [0, 0];
  for (let vertex = 0; vertex < count; vertex++) {
    nearest.search(pointAt(place, places, 3 * vertex));
    weigh(shares, nearest.squared);
    if (nearest.squared[0] > FAR ** 2) strays++;
    vec3.copy(away, place);
    for (let rank = 0; rank < Math.min(each, slots.length); rank++) {
      const particle = nearest.found[rank];
      pointAt(point, particles, 3 * particle);
      if (slots[particle] === UNBOUND) anchors.set(point, 4 * (slots[particle] = used++));
      neighbours[rank * count + vertex] = slots[particle];
      weights[rank * count + vertex] = shares[rank];
      vec3.scaleAndAdd(away, away, point, -shares[rank]);
    }
    const normal = [pointAt(point, normals, 3 * vertex), away].find((vector) => vec3.length(vector) > 0);
    vertices.set(place, 8 * vertex);
    vertices.set(vec3.normalize(point, normal ?? [0, 1, 0]), 8 * vertex + 4);
  }
  const followed = { firstId: firstIdOf(scene, body), slots, anchors: anchors.slice(0, 4 * used) };
  return { dim, spacing, ...followed, count, vertices, neighbours, weights, strays };
}
