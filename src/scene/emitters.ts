import { vec3 } from 'gl-matrix';
import { GOLDEN } from '../math/scalars.ts';
import { lift, type Vec3 } from '../math/vectors.ts';
import { isMoving } from './collider.ts';
import { toGrid } from './lattice.ts';
import { crossSection, turnsOf } from './nozzle.ts';
import type { Body, Emitter, ResolvedScene } from './resolved.ts';
import { countBody, sampleBody, siteCount, type SampledBody } from './sample.ts';
import { sceneError } from './validate.ts';

/** The room that emitters get when nothing else limits them and the scene names no `maxParticles`. */
const DEFAULT_ROOM = 2 ** 19;

/** An emitter as the solver sees it, with its shape sampled into sites. */
export interface GridEmitter extends Omit<Emitter, 'rate' | 'shape' | 'spin'> {
  /** Particles a second. */
  rate: number;
  /** Grid coordinates, three numbers each, in the order in which they take turns. */
  sites: Float64Array;
}

const MAX_EMITTER_SITES = 2 ** 22;

/** Samples a body that comes while the scene runs, when only the colliders that never move are where they were drawn. */
export function sampleLater(scene: ResolvedScene, body: Body, salt: number): SampledBody {
  const colliders = scene.colliders.filter((collider) => !isMoving(collider));
  return sampleBody({ ...scene, colliders }, body, salt);
}

/** Spread evenly at every stretch of the cycle, and each site next to its mirror image. */
function turnOrder(count: number): number[] {
  const pairs = Array.from({ length: Math.ceil(count / 2) }, (_, pair) => pair);
  pairs.sort((a, b) => ((a * GOLDEN) % 1) - ((b * GOLDEN) % 1));
  return pairs.flatMap((site) => (2 * site + 1 === count ? [site] : [site, count - 1 - site]));
}

/** Below this, the lattice of sites is true to the shape, and needs no correction. */
const EXACT_ENOUGH = 0.005;

/** The sites' turns and the rate that make an unbroken jet as wide as the shape. */
function jet(scene: ResolvedScene, emitter: Emitter, points: Vec3[], salt: number): { turns: Vec3[]; rate: number } {
  const [{ gravity, spacing, dim }, { shape, velocity }] = [scene, emitter];
  const along = vec3.normalize(lift(), vec3.length(velocity) > 0 ? velocity : gravity) as Vec3;
  const depths = points.map((point) => vec3.dot(point, along));
  const length = depths.reduce((a, b) => Math.max(a, b)) - depths.reduce((a, b) => Math.min(a, b));
  const layers = spacing * (1 + Math.round(length / spacing));
  const speed = vec3.length(velocity) || Math.sqrt((vec3.length(gravity) * layers) / 2);
  const refill = { turns: points, rate: (points.length * speed) / layers };
  if (shape.geometry.points || speed === 0) return refill;
  // What lies inside colliders emits nothing.
  const open = points.length / countBody({ ...scene, colliders: [] }, emitter, salt);
  const rate = (open * crossSection(shape, along, dim) * speed) / scene.particleVolume;
  if (Math.abs(rate / refill.rate - 1) < EXACT_ENOUGH) return refill;
  const turns = turnsOf(shape, along, points, spacing);
  const even = turns.every((count) => count === turns[0]);
  return { rate, turns: even ? points : points.flatMap((point, at) => Array<Vec3>(turns[at]).fill(point)) };
}

export function gridEmitters(scene: ResolvedScene): GridEmitter[] {
  return scene.emitters.map((emitter, index) => {
    if (siteCount(emitter.shape, scene.spacing) > MAX_EMITTER_SITES) {
      const limit = MAX_EMITTER_SITES.toLocaleString('en');
      throw sceneError(`emitters[${index}].shape`, `holds over ${limit} particles; make it smaller, or use a body`);
    }
    const salt = scene.bodies.length + index;
    const { count, positions } = sampleLater(scene, emitter, salt);
    if (count === 0) {
      throw sceneError(`emitters[${index}].shape`, 'has room for no particle; enlarge it, or move it out of the walls');
    }
    const points = Array.from({ length: count }, (_, site) => lift(positions.subarray(3 * site)));
    const { turns, rate } =
      emitter.rate === undefined
        ? jet(scene, emitter, points, salt)
        : { turns: points, rate: emitter.rate / scene.particleVolume };
    if (rate === 0 && emitter.rate === undefined) {
      throw sceneError(`emitters[${index}].rate`, 'is missing; with no velocity and no gravity it has no default');
    }
    const { material, velocity, start, stop, attributes } = emitter;
    const sites = Float64Array.from(turnOrder(turns.length).flatMap((turn) => toGrid(scene, turns[turn])));
    return { material, velocity, start, stop, attributes, rate, sites };
  });
}

/** The most particles at one time. It never depends on `duration`, so that a run can be made longer. */
export function particleRoom(scene: ResolvedScene, initial: number, emitters: readonly GridEmitter[]): number {
  const emitted = emitters.reduce((sum, { rate, start, stop }) => sum + (rate && Math.ceil(rate * (stop - start))), 0);
  const contained = scene.colliders
    .filter(({ container }) => container)
    .map(({ shape }) => shape.geometry.halfExtents.slice(0, scene.dim))
    .map((halves) => halves.reduce((sites, half) => sites * Math.ceil((2 * half) / scene.spacing), 1));
  return scene.maxParticles ?? initial + Math.min(emitted, DEFAULT_ROOM, ...contained);
}

/** Over the scene's `duration`, if no sink takes any. */
export function meanParticles(scene: ResolvedScene, initial: number): number {
  const emitters = gridEmitters(scene);
  const room = particleRoom(scene, initial, emitters);
  const moments = 100;
  let sum = 0;
  for (let moment = 0; moment < moments; moment++) {
    const time = (scene.duration * (moment + 0.5)) / moments;
    const made = emitters.reduce(
      (all, { rate, start, stop }) => all + rate * Math.max(Math.min(time, stop) - start, 0),
      0,
    );
    sum += Math.min(initial + made, room);
  }
  return sum / moments;
}
