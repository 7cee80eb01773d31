import { SiltError } from '../errors.ts';
import { planFrame, speedBound, type FramePlan } from './plan.ts';
import type { ResolvedScene } from './resolve.ts';

/** The bound is raised once a particle has come this close to it. */
export const SPEED_WARNING = 0.8;
const RAISE = 1.5;

/** Plans frames for either backend, and keeps the speed bound ahead of the particles. */
export class Pacer {
  /** The time that the planned frames add up to. */
  time = 0;
  /** The bound that seen speeds have called for. */
  raised = 0;

  constructor(private readonly scene: ResolvedScene) {}

  get speedLimit(): number {
    return Math.max(speedBound(this.scene, this.time), this.raised);
  }

  next(dt: number): FramePlan {
    checkTimeStep(dt);
    this.time += dt;
    return planFrame(this.scene, dt, this.speedLimit);
  }

  /** Heeds a speed warning from the last frame, unless the scene pins its bound. */
  raise(): void {
    if (this.scene.maxSpeed === undefined) this.raised = RAISE * this.speedLimit;
  }
}

export function checkTimeStep(dt: number): void {
  if (Number.isFinite(dt) && dt >= 0) return;
  throw new SiltError('invalid-argument', `The time step must be a finite number of seconds, 0 or more, not ${dt}.`);
}
