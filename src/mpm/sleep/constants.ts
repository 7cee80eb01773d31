// What the shaders of sleep share with their twins.
import { floats, unsigned } from '../../gpu/constants.ts';

/** In cells and radians a second. A collider that is sent to the same pose in each frame moves by its rounding. */
export const [LEAST_SPEED, LEAST_SPIN] = [1e-3, 1e-4];

/** Cells from a particle to the last node that it uses. */
export const STENCIL_REACH = 1.5;

/** Each axis of the anchor has 9 bits, in steps of 1/1024 cell, and so repeats every half cell. */
export const [ANCHOR_BITS, ANCHOR_STEPS] = [9, 1024];
export const TICK_SHIFT = 3 * ANCHOR_BITS;
const TICKS = 8;
export const ASLEEP = 2 ** 31;
export const CALM = TICKS * 2 ** TICK_SHIFT;

/** The clock's seconds are taken modulo this, which keeps ticks apart in a float. */
export const CLOCK_PERIOD = 1024;

export const SLEEP_CONSTANTS = {
  ...unsigned({ ANCHOR_BITS, ANCHOR_STEPS, TICK_SHIFT, ASLEEP, CALM }),
  ...floats({ LEAST_SPEED, LEAST_SPIN, STENCIL_REACH, CLOCK_PERIOD }),
};
