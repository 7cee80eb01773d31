// What the volume correction's shader shares with its twin.
import { floats } from '../gpu/constants.ts';

/** In log volume: no larger an error is acted on at once, and well-spread particles show up to the noise. */
export const [LARGEST_ERROR, FLUID_NOISE, GRAIN_NOISE] = [0.3, 0.06, 0.1];

/** How many times faster than a drift the crowding beyond that noise is undone. An emitter under water needs it. */
export const UNPACKING = 6;

/** The share of its error that sand loses for each unit of shear. Times the largest error, it is less than friction. */
export const DILATANCY = 1;

/** Of the error, in one binning interval. More could overshoot. */
export const LARGEST_SHARE = 0.5;

/** Beside a flat free surface, the fill is short of 1 by about this times the square of its slope. */
export const SURFACE_SLOPE = 1.4;

/** The slope of the share s that a flat collider fills, over s (1 − s). */
export const SHARE_SLOPE = 2.35;

export const VOLUME_CONSTANTS = floats({
  LARGEST_ERROR,
  FLUID_NOISE,
  GRAIN_NOISE,
  UNPACKING,
  DILATANCY,
  LARGEST_SHARE,
  SURFACE_SLOPE,
  SHARE_SLOPE,
});
