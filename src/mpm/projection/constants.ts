// What the incompressible solver's shaders are given of the constants that they share with the twin.
import { floats, unsigned, type Constants } from '../../gpu/constants.ts';
import { EXPULSION, LONGEST_PART, MOST_PARTS, WALL_GAP } from './advection.ts';
import { AIR, BLUR, LIQUID, RELEASED } from './cells.ts';
import {
  BESIDE_WALL,
  LARGEST_CROWDING,
  LARGEST_GAP,
  LEAST_AIR,
  LEAST_PULL,
  NEAREST_SURFACE,
  NOISE_RATE,
  VOLUME_NOISE,
  VOLUME_RATE,
} from './divergence.ts';
import { DECLUMPING, LARGEST_SHIFT } from './g2p.ts';
import { WETTED_FRACTION } from './hulls.ts';
import { JOINT_LIFT, JOINTS } from './joints.ts';
import { BODIES_PER_CELL, VISCOUS_STEP } from './limits.ts';
import { AREA_SPAN, DRAGGED_DEPTH, NORMAL_YIELD, SAME_DISTANCE } from './loads.ts';
import { HOLDING_SWEEPS, RESTING_SPEED } from './motion.ts';
import { SMOOTHER_DAMPING, SMOOTHER_SWEEPS } from './multigrid.ts';
import { FIT_SOFTNESS, FLAT_WALL_WEIGHT, RETURN_RATE } from './one-sided.ts';
import { LEAST_OPEN } from './openings.ts';
import { COMPLIANCE } from './pressure.ts';
import { LEAST_OWN_WEIGHT } from './sides.ts';
import {
  LEAST_CHANGE,
  LEAST_ITERATIONS,
  LONGEST_STRIDE,
  MOST_ITERATIONS,
  RELATIVE_CHANGE,
  SHORT_CHANGE,
} from './solve.ts';
import { SHIFT_PER_STRAIN } from './stresses.ts';
import { LEAST_SHARE, SURFACE_FRACTION } from './surface.ts';
import { CREASED, OPPOSED, TIE_X, TIE_Y, TIE_Z, TRACE_GAP, TRACE_STEPS, WALL_REACH } from './thin-walls.ts';
import { LEAST_FILL, MOST_FILL, NEAREST_WALL } from './viscosity.ts';

export const PROJECTION_CONSTANTS: Constants = {
  ...unsigned({ MOST_PARTS, BODIES_PER_CELL, SMOOTHER_SWEEPS, LEAST_ITERATIONS, MOST_ITERATIONS, HOLDING_SWEEPS }),
  ...floats({ EXPULSION, LONGEST_PART, WALL_GAP, LEAST_OPEN, OPPOSED, AIR, BLUR, LIQUID, RELEASED, BESIDE_WALL }),
  ...floats({ LARGEST_CROWDING, LARGEST_GAP, LEAST_AIR, NEAREST_SURFACE, VOLUME_RATE, LARGEST_SHIFT, AREA_SPAN }),
  ...floats({ SAME_DISTANCE, SMOOTHER_DAMPING, COMPLIANCE, LEAST_CHANGE, RELATIVE_CHANGE, SHORT_CHANGE }),
  ...floats({
    LEAST_SHARE,
    SURFACE_FRACTION,
    LEAST_FILL,
    MOST_FILL,
    NEAREST_WALL,
    LEAST_PULL,
    RESTING_SPEED,
    LONGEST_STRIDE,
    WETTED_FRACTION,
  }),
  ...floats({ VOLUME_NOISE, NOISE_RATE, DRAGGED_DEPTH, DECLUMPING, CREASED, TRACE_GAP }),
  ...floats({
    TIE_X,
    TIE_Y,
    TIE_Z,
    WALL_REACH,
    JOINT_LIFT,
    LEAST_OWN_WEIGHT,
    FIT_SOFTNESS,
    FLAT_WALL_WEIGHT,
    RETURN_RATE,
  }),
  ...unsigned({ TRACE_STEPS, JOINTS }),
  ...floats({ NORMAL_YIELD, SHIFT_PER_STRAIN, VISCOUS_STEP }),
};
