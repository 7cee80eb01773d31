// Samples an emitter's shape into the sites at which its particles appear.
import { vec3 } from 'gl-matrix';
import { GOLDEN } from '../math/scalars.ts';
import { lift, mapAxes, type Vec3 } from '../math/vectors.ts';
import type { Shape } from '../shapes/shape.ts';
import { crossSection, turnsOf } from './cross-section.ts';
import type { Emitter, ResolvedScene } from './resolved.ts';
import { countBody, sampleLater } from './sample.ts';
import { siteCount } from './sites.ts';
import { sceneError } from './validate.ts';

export interface Nozzle {
  /** Particles a second. */
  rate: number;
  /** In cells from the shape's centre, three numbers each, in the order in which they take turns. */
  sites: Float64Array;
  /** Whether it lies inside colliders, so that all its particles are withheld. */
  blocked: boolean;
}

const MAX_EMITTER_SITES = 2 ** 22;

/** Spread evenly at every stretch of the cycle, and each site next to its mirror image. */
function turnOrder(count: number): number[] {
  const pairs = Array.from({ length: Math.ceil(count / 2) }, (_, pair) => pair);
  pairs.sort((a, b) => ((a * GOLDEN) % 1) - ((b * GOLDEN) % 1));
  return pairs.flatMap((site) => (2 * site + 1 === count ? [site] : [site, count - 1 - site]));
}

/** Below this, the lattice of sites is true to the shape, and needs no correction. */
const EXACT_ENOUGH = 0.005;

/** The sites' turns and the rate that make an unbroken jet as wide as the shape. */
function jet(
  scene: ResolvedScene,
  emitter: Emitter,
  points: Vec3[],
  salt: number,
  quick: boolean,
): { turns: Vec3[]; rate: number } {
  const { gravity, spacing, dim } = scene;
  const { shape, velocity } = emitter;
  const along = vec3.normalize(lift(), vec3.length(velocity) > 0 ? velocity : gravity) as Vec3;
  const depths = points.map((point) => vec3.dot(point, along));
  const length = depths.reduce((a, b) => Math.max(a, b)) - depths.reduce((a, b) => Math.min(a, b));
  const layers = spacing * (1 + Math.round(length / spacing));
  const speed = vec3.length(velocity) || Math.sqrt((vec3.length(gravity) * layers) / 2);
  const refill = { turns: points, rate: (points.length * speed) / layers };
  if (shape.geometry.points || speed === 0) return refill;
  // What lies inside colliders emits nothing.
  const open = points.length / countBody({ ...scene, colliders: [] }, emitter, salt);
  const rate = (open * crossSection(shape, along, dim, quick) * speed) / scene.particleVolume;
  if (Math.abs(rate / refill.rate - 1) < EXACT_ENOUGH) return refill;
  const turns = turnsOf(shape, along, points, spacing);
  const even = turns.every((count) => count === turns[0]);
  return { rate, turns: even ? points : points.flatMap((point, at) => Array<Vec3>(turns[at]).fill(point)) };
}

/** By an emitter's shape, which it shares only with later copies of itself. */
const nozzles = new WeakMap<Shape, Nozzle>();

/**
 * Samples an emitter, clear of the scene's colliders. One that is `live`, as code sets them, may lie wholly inside those: a
 * player can hold a hose against a wall.
 */
export function prepareNozzle(given: ResolvedScene, emitter: Emitter, index: number, live = false): void {
  const { shape, carrier } = emitter;
  const path = `emitters[${index}]`;
  if (siteCount(shape, given.spacing) > MAX_EMITTER_SITES) {
    const limit = MAX_EMITTER_SITES.toLocaleString('en');
    throw sceneError(`${path}.shape`, `holds over ${limit} particles; make it smaller, or use a body`);
  }
  const salt = given.bodies.length + (live ? 0 : index);
  const open = { ...given, colliders: [] };
  let scene = carrier ? open : given;
  let sample = sampleLater(scene, emitter, salt);
  const blocked = live && sample.count === 0;
  if (blocked) sample = sampleLater((scene = open), emitter, salt);
  if (sample.count === 0) {
    throw sceneError(`${path}.shape`, 'has room for no particle; enlarge it, or move it out of the walls');
  }
  if (sample.attributes?.some(Boolean)) {
    throw sceneError(
      `${path}.shape`,
      'has attributes, which only a body takes from its shape; set them on the emitter',
    );
  }
  const points = Array.from({ length: sample.count }, (_, site) => lift(sample.positions.subarray(3 * site)));
  const { turns, rate } =
    emitter.rate === undefined
      ? jet(scene, emitter, points, salt, live)
      : { turns: points, rate: emitter.rate / scene.particleVolume };
  if (rate === 0 && emitter.rate === undefined) {
    throw sceneError(`${path}.rate`, 'is missing; with no velocity and no gravity it has no default');
  }
  const inCells = (point: Vec3): Vec3 => mapAxes((axis) => (point[axis] - shape.pose.position[axis]) / scene.cellSize);
  const sites = Float64Array.from(turnOrder(turns.length).flatMap((turn) => inCells(turns[turn])));
  nozzles.set(shape, { rate, sites, blocked });
}

export function nozzleOf(scene: ResolvedScene, emitter: Emitter, index: number): Nozzle {
  if (!nozzles.has(emitter.shape)) prepareNozzle(scene, emitter, index);
  return nozzles.get(emitter.shape)!;
}
