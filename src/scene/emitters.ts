import { vec3 } from 'gl-matrix';
import { lift, type Vec3 } from '../math/vectors.ts';
import { isMoving } from './collider.ts';
import { toGrid } from './lattice.ts';
import type { Body, Emitter, ResolvedScene } from './resolved.ts';
import { sampleBody, siteCount, type SampledBody } from './sample.ts';
import { sceneError } from './validate.ts';

/** The room that emitters get when nothing else limits them and the scene names no `maxParticles`. */
const DEFAULT_ROOM = 2 ** 19;
export const GOLDEN = (Math.sqrt(5) - 1) / 2;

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

/** Refills the shape as fast as its material leaves it. */
function jetRate({ gravity, spacing }: ResolvedScene, { velocity }: Emitter, points: Vec3[]): number {
  const speed = vec3.length(velocity);
  const along = vec3.normalize(lift(), speed > 0 ? velocity : gravity);
  const depths = points.map((point) => vec3.dot(point, along));
  const length = depths.reduce((a, b) => Math.max(a, b)) - depths.reduce((a, b) => Math.min(a, b));
  const layers = spacing * (1 + Math.round(length / spacing));
  return (points.length * (speed || Math.sqrt((vec3.length(gravity) * layers) / 2))) / layers;
}

export function gridEmitters(scene: ResolvedScene): GridEmitter[] {
  return scene.emitters.map((emitter, index) => {
    if (siteCount(emitter.shape, scene.spacing) > MAX_EMITTER_SITES) {
      const limit = MAX_EMITTER_SITES.toLocaleString('en');
      throw sceneError(`emitters[${index}].shape`, `holds over ${limit} particles; make it smaller, or use a body`);
    }
    const { count, positions } = sampleLater(scene, emitter, scene.bodies.length + index);
    if (count === 0) {
      throw sceneError(`emitters[${index}].shape`, 'has room for no particle; enlarge it, or move it out of the walls');
    }
    const points = turnOrder(count).map((site) => lift(positions.subarray(3 * site)));
    const rate = emitter.rate === undefined ? jetRate(scene, emitter, points) : emitter.rate / scene.particleVolume;
    if (rate === 0 && emitter.rate === undefined) {
      throw sceneError(`emitters[${index}].rate`, 'is missing; with no velocity and no gravity it has no default');
    }
    const { material, velocity, start, stop } = emitter;
    const sites = Float64Array.from(points.flatMap((point) => toGrid(scene, point)));
    return { material, velocity, start, stop, rate, sites };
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
