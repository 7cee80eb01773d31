import { show, SiltError } from '../errors.ts';
import {
  fallTime,
  frameTiming,
  RAISE,
  roundBoundUp,
  SPEED_WARNING,
  speedBound,
  splashSpeed,
  type Timing,
} from '../mpm/cfl.ts';
import { presentMaterials, type ResolvedScene } from '../scene/resolved.ts';
import type { Outlook } from './candidates.ts';
import { MAX_SUBSTEPS_PER_FRAME } from './check.ts';
import type { CommandedSpeeds } from './commands.ts';
import { worstTiming } from './cost.ts';
import type { Particles } from './simulator.ts';

/** Seconds in which `surge` halves: about as long as a splash stays in the air. */
const SURGE_HALF_LIFE = 1;
/** A raised bound falls by this at each whole second. That is less than a particle under the warning has to spare. */
const FALL = 2 ** -0.25;
/** A simulation has blown up once the bound is raised frame after frame, this far past any speed that it accounts for. */
const [BLOW_UP_FRAMES, BLOW_UP_FACTOR] = [4, 30];
/** Far more than anyone would wait for, and few enough to list. */
const MAX_SUBSTEPS_PER_STEP = 2 ** 24;

export interface SpeedBounds {
  /** The time that the frames so far add up to. */
  time: number;
  /** The bound that seen speeds have called for. It falls only in `step`, which can raise it again. */
  raised: number;
  /** The bound that changes made from code have called for, which dies away. */
  surge: number;
  /** Likewise for the speeds that code, or Rapier, gives to free bodies. */
  bodySurge?: number;
  /** Nothing is as fast as it would be if it had been falling since before this time. */
  fallStart?: number;
}

/** Gives each frame its time step, and keeps the speed bound ahead of the particles. */
export class TimeStepControl {
  readonly bounds: SpeedBounds;
  private raisesInARow = 0;

  constructor(bounds: SpeedBounds = { time: 0, raised: 0, surge: 0 }) {
    this.bounds = { ...bounds };
  }

  speedLimit(scene: ResolvedScene, surge = this.surge): number {
    const { time, raised, fallStart = 0 } = this.bounds;
    const bound = speedBound(scene, time - fallStart);
    return scene.maxSpeed ?? Math.max(surge > bound ? roundBoundUp(surge, bound) : bound, raised);
  }

  /** The worst case of the next frame. */
  next(scene: ResolvedScene, dt: number, speeds: CommandedSpeeds = { steered: 0, free: 0 }): Timing {
    return this.outlook(scene, dt, speeds).worst;
  }

  outlook(scene: ResolvedScene, dt: number, { steered, free, sweeps = [] }: CommandedSpeeds): Omit<Outlook, 'room'> {
    const { bounds } = this;
    this.expect(scene, splashSpeed(scene, { speed: steered, drop: 0 }));
    if (free > 0) this.expect(scene, splashSpeed(scene, { speed: free, drop: 0 }), 'bodySurge');
    bounds.time += dt;
    if (scene.energy.floored || !scene.gravity.some(Boolean)) bounds.fallStart = bounds.time;
    const contactLimit = this.speedLimit(scene, bounds.surge);
    const worst = frameTiming(scene, dt, this.speedLimit(scene), contactLimit);
    const left = 0.5 ** (dt / SURGE_HALF_LIFE);
    bounds.surge *= left;
    if (bounds.bodySurge) bounds.bodySurge *= left;
    return { worst, contactLimit, sweeps };
  }

  /** To see what a frame would be, and change nothing. */
  copy(): TimeStepControl {
    return new TimeStepControl(this.bounds);
  }

  /**
   * Raises the bound if a particle came near it in the frame that ended at `time`, and else lets it fall. False, with no
   * raise, if that is a blow-up.
   */
  heed(scene: ResolvedScene, { frameTime, speedLimit }: Timing, time: number, nearLimit: boolean): boolean {
    const { bounds } = this;
    this.raisesInARow = nearLimit ? this.raisesInARow + 1 : 0;
    if (!nearLimit) {
      if (Math.floor(time) > Math.floor(time - frameTime)) bounds.raised *= FALL;
      // A frame of no time has looked at no particle.
      const fallStart = frameTime > 0 ? time - fallTime(scene, SPEED_WARNING * speedLimit) : 0;
      if (fallStart > (bounds.fallStart ?? 0)) bounds.fallStart = fallStart;
      return true;
    }
    const raised = RAISE * this.speedLimit(scene);
    const waves = presentMaterials(scene).map(({ waveSpeed }) => waveSpeed);
    const accounted = Math.max(speedBound(scene, time), this.surge, ...waves);
    const runaway = this.raisesInARow >= BLOW_UP_FRAMES && raised > BLOW_UP_FACTOR * accounted;
    const endless = frameTiming(scene, 1 / scene.fps, raised).substeps > MAX_SUBSTEPS_PER_FRAME;
    if (scene.maxSpeed === undefined && (runaway || endless)) return false;
    bounds.raised = raised;
    return true;
  }

  /** Makes room for a speed that a change may bring, as far as a frame can afford it. */
  expect({ cellSize, fps }: ResolvedScene, speed: number, kind: 'surge' | 'bodySurge' = 'surge'): void {
    const affordable = (MAX_SUBSTEPS_PER_FRAME * fps * cellSize) / 100;
    this.bounds[kind] = Math.max(this.bounds[kind] ?? 0, Math.min(speed, affordable));
  }

  private get surge(): number {
    return Math.max(this.bounds.surge, this.bounds.bodySurge ?? 0);
  }
}

/**
 * Names the material that has blown up. It throws what it hits as fast as itself, so among the fast ones a custom
 * material is blamed first: the time step keeps the built-in ones stable.
 */
export function blowUp({ dim, materials }: ResolvedScene, particles: Particles): SiltError {
  const speeds = materials.map(() => 0);
  particles.materials.forEach((kind, index) => {
    const speed = Math.hypot(...particles.velocities.subarray(dim * index, dim * (index + 1)));
    if (speed > speeds[kind]) speeds[kind] = speed;
  });
  const top = Math.max(...speeds);
  const custom = materials.find(({ type }, kind) => type === 'custom' && speeds[kind] >= top / 10);
  const material = custom ?? materials[speeds.indexOf(top)];
  const cause = custom ? 'Check its update, waveSpeed and maxViscosity' : 'Lower maxTimeStep';
  const fault = `has blown up: speeds have reached ${top.toPrecision(2)} m/s, and grow in every frame`;
  const mend = `${cause}; if such speeds are meant, set maxSpeed above them`;
  return new SiltError('limit-exceeded', `materials.${material.name}: ${fault}. ${mend}.`);
}

export function checkTimeStep(dt: number): void {
  if (Number.isFinite(dt) && dt >= 0) return;
  throw new SiltError(
    'invalid-argument',
    `The time step must be a finite number of seconds, 0 or more, not ${show(dt)}.`,
  );
}

export function refuseEndlessStep(scene: ResolvedScene, dt: number): void {
  const { substeps } = worstTiming(scene, dt);
  if (substeps <= MAX_SUBSTEPS_PER_STEP) return;
  const limit = `the limit is ${MAX_SUBSTEPS_PER_STEP.toLocaleString('en')}`;
  throw new SiltError(
    'limit-exceeded',
    `A time step of ${dt} s needs ${substeps.toPrecision(2)} substeps, and ${limit}. Give seconds, in shorter steps.`,
  );
}
