import { show, SiltError } from '../errors.ts';
import { frameTiming, roundBoundUp, speedBound, type Timing } from '../mpm/cfl.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { MAX_SUBSTEPS_PER_FRAME } from './check.ts';

const RAISE = 1.5;
/** Seconds in which `surge` halves: about as long as a splash stays in the air. */
const SURGE_HALF_LIFE = 1;

export interface SpeedBounds {
  /** The time that the frames so far add up to. */
  time: number;
  /** The bound that seen speeds have called for. */
  raised: number;
  /** The bound that changes made from code have called for, which dies away. */
  surge: number;
}

/** Gives each frame its time step, and keeps the speed bound ahead of the particles. */
export class TimeStepControl {
  constructor(
    private readonly live: { scene: ResolvedScene },
    readonly bounds: SpeedBounds = { time: 0, raised: 0, surge: 0 },
  ) {}

  get speedLimit(): number {
    const { time, raised, surge } = this.bounds;
    const bound = speedBound(this.live.scene, time);
    return this.live.scene.maxSpeed ?? Math.max(surge > bound ? roundBoundUp(surge, bound) : bound, raised);
  }

  next(dt: number): Timing {
    this.bounds.time += dt;
    const timing = frameTiming(this.live.scene, dt, this.speedLimit);
    this.bounds.surge *= 0.5 ** (dt / SURGE_HALF_LIFE);
    return timing;
  }

  /** Heeds a speed warning from the last frame. */
  raise(): void {
    this.bounds.raised = RAISE * this.speedLimit;
  }

  /** Makes room for a speed that a change may bring, as far as a frame can afford it. */
  expect(speed: number): void {
    const { cellSize, fps } = this.live.scene;
    const affordable = (MAX_SUBSTEPS_PER_FRAME * fps * cellSize) / 100;
    this.bounds.surge = Math.max(this.bounds.surge, Math.min(speed, affordable));
  }
}

export function checkTimeStep(dt: number): void {
  if (Number.isFinite(dt) && dt >= 0) return;
  throw new SiltError(
    'invalid-argument',
    `The time step must be a finite number of seconds, 0 or more, not ${show(dt)}.`,
  );
}
