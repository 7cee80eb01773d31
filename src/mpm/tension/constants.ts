// What the shaders of surface tension share with their twins.
import { floats, unsigned, type Constants } from '../../gpu/constants.ts';

/** Nodes that the filters reach each way. */
export const FILTER_REACH = 3;
/** A binomial filter, and those that give its first and second derivatives. */
export const FILTERS = [
  [1, 6, 15, 20, 15, 6, 1].map((weight) => weight / 64),
  [-1, -4, -5, 0, 5, 4, 1].map((weight) => weight / 32),
  [1, 2, -1, -4, -1, 2, 1].map((weight) => weight / 16),
];
/** A node is deep in the material if all the fills along its axes are over this. */
export const DEEP_FILL = 0.9;
/** The slopes of the smoothed fill between which a node comes to count as at a surface. */
export const [LEAST_SLOPE, FULL_SLOPE] = [0.01, 0.04];
/** Cells from the surface for each unit of the smoothed fill's logit. */
export const LOGIT_DEPTH = 0.78;
/** In cells, and how many: the colliders that a node allows for. */
export const [WALL_RANGE, MOST_WALLS] = [4.5, 3];
/** Of a node's open share. More than this is liquid from beyond a thin wall. */
export const MOST_FILL = 1.15;

export const TENSION_CONSTANTS: Constants = {
  ...floats({ DEEP_FILL, LEAST_SLOPE, FULL_SLOPE, LOGIT_DEPTH, WALL_RANGE, MOST_FILL }),
  ...unsigned({ FILTER_REACH, MOST_WALLS }),
  FILTERS: `array(${FILTERS[0].map((_, at) => `vec3f(${FILTERS.map((filter) => filter[at])})`)})`,
};
