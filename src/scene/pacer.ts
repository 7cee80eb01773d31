import { show, SiltError } from '../errors.ts';
import { MAX_SUBSTEPS_PER_FRAME, planFrame, roundBoundUp, speedBound, type FramePlan } from './plan.ts';
import type { ResolvedScene } from './resolve.ts';

/** The bound is raised once a particle has come this close to it. */
export const SPEED_WARNING = 0.8;
const RAISE = 1.5;
/** Seconds in which a surge halves: about as long as a splash stays in the air. */
const SURGE_HALF_LIFE = 1;

export interface Pace {
  /** The time that the planned frames add up to. */
  time: number;
  /** The bound that seen speeds have called for. */
  raised: number;
  /** The bound that changes made from code have called for, which dies away. */
  surge: number;
}

/** Plans frames for either backend, and keeps the speed bound ahead of the particles. */
export class Pacer {
  pace: Pace = { time: 0, raised: 0, surge: 0 };

  constructor(private readonly scene: ResolvedScene) {}

  get speedLimit(): number {
    const { time, raised, surge } = this.pace;
    const bound = speedBound(this.scene, time);
    return this.scene.maxSpeed ?? Math.max(surge > bound ? roundBoundUp(surge, bound) : bound, raised);
  }

  next(dt: number): FramePlan {
    checkTimeStep(dt);
    this.pace.time += dt;
    const plan = planFrame(this.scene, dt, this.speedLimit);
    this.pace.surge *= 0.5 ** (dt / SURGE_HALF_LIFE);
    return plan;
  }

  /** Heeds a speed warning from the last frame. */
  raise(): void {
    this.pace.raised = RAISE * this.speedLimit;
  }

  /** Makes room for a speed that a change may bring, as far as a frame can afford it. */
  expect(speed: number): void {
    const { cellSize, fps } = this.scene;
    const affordable = (MAX_SUBSTEPS_PER_FRAME * fps * cellSize) / 100;
    this.pace.surge = Math.max(this.pace.surge, Math.min(speed, affordable));
  }
}

export function checkTimeStep(dt: number): void {
  if (Number.isFinite(dt) && dt >= 0) return;
  throw new SiltError(
    'invalid-argument',
    `The time step must be a finite number of seconds, 0 or more, not ${show(dt)}.`,
  );
}
