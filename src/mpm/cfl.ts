// The CFL condition: 1 / Δt² = (c / (0.45 Δx) + ν / (0.15 Δx²))² + (v / (0.5 Δx))², for the wave speed c, the kinematic
// viscosity ν and the speed bound v. Particles carry the waves with them, so v does not add to c as on a fixed mesh.
import { vec3 } from 'gl-matrix';
import type { Material } from '../materials/index.ts';
import { GRID_CELLS } from '../scene/lattice.ts';
import { presentMaterials, type Energy, type ResolvedScene } from '../scene/resolved.ts';
import { hasAveraging, hasFlip } from './cures.ts';
import { tileSlack } from './grid/blocks.ts';
import { JET_ROOM, longestStep } from './projection/limits.ts';

/** Cells that a wave may cross in a substep. A lone particle is stable up to 1/√3 (Sun et al. 2020). */
const WAVE_COURANT = 0.45;
/** Cells that a particle may cross in a substep. */
export const FLOW_COURANT = 0.5;
/** Of Δx² / ν. A lone particle is stable up to 1/4. */
const VISCOUS_STEP = 0.15;
/** Jets in a splash outrun the fall that feeds them, and more so in the plane, where trapped fluid has no way round. */
const SPLASH_FACTOR = { 2: 3.5, 3: 2.5 };
/** FLIP lets them keep more of their speed. */
const FLIP_SPLASH_FACTOR = 3;
/** A bound this far under the wave speed costs next to nothing, and covers what stored elastic energy can do. */
const MIN_MACH = 0.05;
const MAX_SUBSTEPS_PER_BINNING = 64;
/** An average that serves more substeps is too stale: a fluid's fine motion then gains inertia. */
const MAX_SUBSTEPS_PER_AVERAGE = 24;
/** In cells. FLIP's residuals go stale as particles move, and stale ones do not keep angular momentum. So do fragments' normals. */
const FLIP_TRAVEL = 1;
/** Keeps rounding from using up the last of a tile's slack. */
const SLACK_USED = 0.98;

/** Once a particle has come this close to the speed bound, the bound is raised by that factor. */
export const [SPEED_WARNING, RAISE] = [0.8, 1.5];

/** How one frame, or the rest of it, is cut into substeps. */
export interface Timing {
  frameTime: number;
  substeps: number;
  dt: number;
  /** The most substeps that one binning serves. */
  binEvery: number;
  speedLimit: number;
  /** The longest stable substep. */
  stableStep: number;
  /**
   * What that would be if free bodies did not raise the speed bound. Contact stiffness follows it, or a fast body would
   * stiffen the contacts that throw it, and be thrown faster still.
   */
  contactStep: number;
  /** The damping of a frame that settles the scene, in which colliders, emitters and sinks wait. */
  settling?: number;
}

export function stepRate({ waveSpeed, diffusivity }: Material, cellSize: number): number {
  return waveSpeed / (WAVE_COURANT * cellSize) + diffusivity / (VISCOUS_STEP * cellSize ** 2);
}

/** Up to a quarter of an octave, so that a bound changes rarely, and alike on both backends. */
export function roundBoundUp(speed: number, unit: number): number {
  return unit * 2 ** (Math.ceil(4 * Math.log2(speed / unit) - 1e-9) / 4);
}

export function splashSpeed(scene: ResolvedScene, { speed, drop }: Pick<Energy, 'speed' | 'drop'>): number {
  const long = scene.solver === 'incompressible';
  const factor = Math.max(SPLASH_FACTOR[scene.dim], hasFlip(scene) || long ? FLIP_SPLASH_FACTOR : 0);
  return (long ? JET_ROOM : 1) * factor * Math.sqrt(speed ** 2 + 2 * vec3.length(scene.gravity) * drop);
}

/** A speed that nothing in the scene should reach, if what has no floor under it has been falling for `time`. */
export function speedBound(scene: ResolvedScene, time: number): number {
  if (scene.maxSpeed !== undefined) return scene.maxSpeed;
  const g = vec3.length(scene.gravity);
  const waves = presentMaterials(scene).map(({ waveSpeed }) => MIN_MACH * waveSpeed);
  const splash = Math.max(splashSpeed(scene, scene.energy), ...waves) || scene.cellSize;
  const fall = scene.energy.floored ? 0 : Math.min(g * time, Math.sqrt(2 * g * GRID_CELLS * scene.cellSize));
  return roundBoundUp(Math.max(splash, splash / 2 + fall), splash);
}

/** The time of falling that `speedBound` needs to allow for `speed`. */
export function fallTime(scene: ResolvedScene, speed: number): number {
  return (speed - speedBound(scene, 0) / 2) / vec3.length(scene.gravity);
}

export function frameTiming(
  scene: ResolvedScene,
  frameTime: number,
  speedLimit: number,
  contactLimit = speedLimit,
): Timing {
  const { cellSize } = scene;
  const materialRate = Math.max(0, ...presentMaterials(scene).map((material) => stepRate(material, cellSize)));
  const explicit = scene.solver === 'explicit';
  const [stableStep, contactStep] = [speedLimit, contactLimit].map((speed) =>
    explicit ? 1 / Math.hypot(materialRate, speed / (FLOW_COURANT * cellSize)) : longestStep(scene, speed).seconds,
  );
  const substeps = Math.ceil((frameTime / Math.min(stableStep, scene.maxTimeStep)) * (1 - 1e-9));
  const dt = frameTime / Math.max(substeps, 1);
  // The last move before a binning needs no slack: no P2G follows it.
  const slack = hasFlip(scene) || (scene.multifield && scene.keepsFragments) ? FLIP_TRAVEL : tileSlack(scene.dim);
  const moves = explicit ? Math.floor((SLACK_USED * slack * cellSize) / (speedLimit * dt)) : 0;
  const most = hasAveraging(scene) ? MAX_SUBSTEPS_PER_AVERAGE : MAX_SUBSTEPS_PER_BINNING;
  const binEvery = Math.min(moves + 1, most, Math.max(Math.floor(scene.diffusionStep / dt), 1));
  return { frameTime, substeps, dt, binEvery, speedLimit, stableStep, contactStep };
}

/**
 * The share of FLIP's residuals that a step of the incompressible solver keeps. A frame that is longer than the stable step
 * is cut into steps of over half of that, which keep none. Shorter ones lose no more in a second than those do.
 */
export function shortStepShare({ dt, stableStep }: Timing): number {
  return Math.max(1 - (2 * dt) / stableStep, 0);
}

export function intervalCount({ substeps, binEvery }: Timing): number {
  return Math.ceil(substeps / binEvery);
}

/** The substeps of a frame, cut into binning intervals of nearly equal length. */
export function binningIntervals(timing: Timing): number[] {
  const count = intervalCount(timing);
  return Array.from({ length: count }, (_, at) => Math.floor((timing.substeps + at) / count));
}

/** For what is left of a frame after `done` binning intervals, with a raised speed bound and the same contacts. */
export function raisedTiming(scene: ResolvedScene, timing: Timing, done: number): Timing {
  const { frameTime, dt, speedLimit, contactStep } = timing;
  const left = binningIntervals(timing)
    .slice(done)
    .reduce((sum, substeps) => sum + substeps);
  return { ...frameTiming(scene, left * dt, RAISE * speedLimit), frameTime, contactStep };
}

/** The mean time from one binning to the next. */
export function intervalTime(timing: Timing): number {
  return (timing.substeps * timing.dt) / Math.max(intervalCount(timing), 1);
}
