// How long a particle has been at rest. One word holds an anchor and the ticks for which the particle has stayed near
// that. After eight it is calm, and takes a new anchor. It keeps that through sleep, so that slow pushes add up.
import { vec3 } from 'gl-matrix';
import type { Particle } from '../particles.ts';
import { ANCHOR_BITS, ANCHOR_STEPS, ASLEEP, CALM, TICK_SHIFT } from './constants.ts';
import type { Resting } from './resting.ts';

export const isCalm = (rest: number): boolean => rest >= CALM;

/** The binning interval that has just ended. */
export interface Elapsed {
  /** Seconds: the clock, and the interval's length. */
  now: number;
  time: number;
  cellSize: number;
}

const wrapped = (steps: number): number => (steps << (32 - ANCHOR_BITS)) >> (32 - ANCHOR_BITS);

/** Gives the particle's new word, and damps its velocity. */
export function rested(
  rest: number,
  { position, velocity }: Particle,
  { restRadius, drifts, restTick, restDamping }: Resting,
  { now, time, cellSize }: Elapsed,
): number {
  let here = 0;
  let farthest = (vec3.length(velocity) * time) / cellSize;
  let outward = 0;
  for (let axis = 0; axis < 3; axis++) {
    const steps = Math.floor(position[axis] * ANCHOR_STEPS);
    const offset = wrapped(steps - (rest >>> (ANCHOR_BITS * axis)));
    here += (steps % 2 ** ANCHOR_BITS) << (ANCHOR_BITS * axis);
    farthest = Math.max(farthest, Math.abs(offset) / ANCHOR_STEPS);
    outward += offset * velocity[axis];
  }
  if (farthest > restRadius) return here;
  if (outward < 0) vec3.scale(velocity, velocity, Math.exp(-restDamping * time));
  if (isCalm(rest) && !drifts) return rest % ASLEEP;
  const ticked = Math.floor(now / restTick) !== Math.floor((now - time) / restTick);
  const next = (rest % CALM) + Number(ticked) * 2 ** TICK_SHIFT;
  return next >= CALM ? CALM + here : next + (rest & CALM);
}
