// What the shader of slip shares with its twin.
import { floats } from '../gpu/constants.ts';

/** In cells from the middle of the solid around it: where a node is deep inside, on the surface, and outside. */
export const [INSIDE_OFFSET, SURFACE_OFFSET, OUTSIDE_OFFSET] = [0.02, 0.45, 0.78];

/** A node that solids now fill more of is no longer outside, whatever it was at the binning. */
export const OUTSIDE_FILL = 0.2;

/** In and on a thick solid, fill + THICK_SLOPE (fill × offset)² is about 1. In a wall of one cell it is under THIN_FILL. */
export const [THICK_SLOPE, THIN_FILL] = [14.4, 0.85];

/** Each of those limits is passed gradually, over this much, so that rounding cannot flip a node. */
export const RAMP = 0.02;

/** A mean of less weight than this would be mostly rounding in the shader. */
export const LEAST_WEIGHT = 1e-4;

export const SLIP_CONSTANTS = floats({
  INSIDE_OFFSET,
  SURFACE_OFFSET,
  OUTSIDE_OFFSET,
  OUTSIDE_FILL,
  THICK_SLOPE,
  THIN_FILL,
  RAMP,
  LEAST_WEIGHT,
});
