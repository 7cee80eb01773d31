// What the incompressible solver's shaders share with their twins.
import { floats, unsigned, type Constants } from '../../gpu/constants.ts';
import { BODIES_PER_CELL, VISCOUS_STEP } from './limits.ts';

// For `advection`.
/** In cells: how near to a collider a particle may come, the longest part, and how far a buried one leaves in a step. */
export const [WALL_GAP, LONGEST_PART, EXPULSION] = [0.1, 0.5, 1];
export const MOST_PARTS = 12;

// For `cells`.
/** What a cell is. A released one is liquid that is leaving a wall, and has no pressure. */
export const [AIR, LIQUID, RELEASED] = [0, 1, 2];
/** Cells that the B-spline reaches. */
export const BLUR = 1.5;

// For `divergence`.
/** The least share θ of the way from a cell's centre to the surface. */
export const NEAREST_SURFACE = 0.01;
/** The share of a cell's error in volume that a step undoes, and the largest errors that it acts on. */
export const [VOLUME_RATE, LARGEST_GAP, LARGEST_CROWDING] = [0.5, 0.25, 0.5];
/** Well-spread particles show errors up to the noise. Undone as fast, those would stir them, and damp waves. */
export const [VOLUME_NOISE, NOISE_RATE] = [0.05, 0.1];
/** A cell with less open than this is wall, and not air, however little liquid it has. */
export const LEAST_AIR = 0.15;
/** A cell whose faces' weights lack more than this in all is beside a wall. */
export const BESIDE_WALL = 1e-3;
/** Of the speed bound: the least pull that a wall lets go of. Liquid with no pressure yet must not be left to rounding. */
export const LEAST_PULL = 1e-5;

// For `g2p`.
/** In cells, along each axis. With the longest step, it stays within the reach of a tile's list of colliders. */
export const LARGEST_SHIFT = 0.4;
/**
 * Of the gradient of the nodes' crowding, which shifts particles too. The grid takes clumps under two cells apart for a
 * longer wave, so in liquid that moves across it, the solved shift alone would make them grow.
 */
export const DECLUMPING = 0.1;

// For `hulls`.
/** From this fraction of liquid on, a cell under a hull counts as wet in full. */
export const WETTED_FRACTION = 0.01;

// For `joints`.
/** In cells: how far out of a piece a point is lifted, and so the widest gap under a wall that is sealed. */
export const JOINT_LIFT = 0.3;
/** A wall in a channel meets the floor and both sides. */
export const JOINTS = 3;

// For `loads`.
/** Half the span over which a wall's area at a node is taken as the slope of its open share. */
export const AREA_SPAN = 0.25;
/** Cells of liquid that count as dragging on a body. With 0.5, a large and very light disc spins to and fro. */
export const DRAGGED_DEPTH = 0.8;
/** In cells. Two kernels may round one distance differently. */
export const SAME_DISTANCE = 1e-3;
/** The greatest normal part of a deviatoric stress, over its √J₂. */
export const NORMAL_YIELD = 2 / Math.sqrt(3);

// For `motion`.
/** Of the speed bound: a body that leaves a stop more slowly than this rests on it. */
export const RESTING_SPEED = 2e-3;
export const HOLDING_SWEEPS = 4;

// For `multigrid`.
export const SMOOTHER_SWEEPS = 2;
/** Blocks that each correct the same error would overshoot. */
export const SMOOTHER_DAMPING = 0.8;

// For `one-sided`.
/** Of the spread of the nodes that are missing, which is added to keep the fit well posed. */
export const FIT_SOFTNESS = 0.02;
/**
 * Beside a flat wall, a particle's own nodes weigh at least this. With less it is in a crevice, where the grid would not see it crowd.
 * So it is drawn back to them, by up to this share of the way in a step.
 */
export const [FLAT_WALL_WEIGHT, RETURN_RATE] = [0.15, 0.5];

// For `openings`.
/** A centre with less open than this closes its faces. */
export const LEAST_OPEN = 0.01;

// For `pressure`.
/** ε, for a cell that is all open. It keeps a sealed tank solvable, as if sound crossed 300 cells in a step. */
export const COMPLIANCE = 1e-5;

// For `sides`.
/** A particle whose own nodes weigh less than this is in a gap that the grid cannot see, and uses them all. */
export const LEAST_OWN_WEIGHT = 0.01;

// For `solve`.
export const [LEAST_ITERATIONS, MOST_ITERATIONS] = [2, 5];
/** An iteration has converged if it changes the solution by this share, or velocities by this share of the speed bound. */
export const [RELATIVE_CHANGE, LEAST_CHANGE] = [0.02, 1e-5];
/** A solve is short if its last iteration has not, and changes velocities by over this share of the speed bound. */
export const SHORT_CHANGE = 2e-3;
/**
 * In place of a larger α, an iteration takes 1 and the directions start afresh. Liquid that is squeezed with no way out
 * would otherwise get a vast pressure at once, and with it as vast an error.
 */
export const LONGEST_STRIDE = 4;

// For `stresses`.
/** For each unit of shear strain in a step, the share of the volume's shift that a liquid with a yield stress takes. */
export const SHIFT_PER_STRAIN = 20;

// For `surface`.
export const SURFACE_FRACTION = 0.5;
/** Deep in a wall, the fraction would be a ratio of two roundings. */
export const LEAST_SHARE = 1e-3;

// For `thin-walls`.
/** Normals with a lower dot product than these are on opposite sides of a wall, and on different faces of a piece. */
export const [OPPOSED, CREASED] = [-0.5, 0.8];
/** In cells: the line's ends are moved this far out of the wall, and it meets the wall at half of that. */
export const TRACE_GAP = 0.05;
/** Steps of Newton's method, from each end. It cannot miss from the side where the wall is convex. */
export const TRACE_STEPS = 3;
/** In cells: a particle further than this from a thin wall shares next to nothing with the other side. */
export const WALL_REACH = 2.5;
/** In cells along each axis. Walls are often drawn through nodes or centres, and rounding must not choose their side. */
export const [TIE_X, TIE_Y, TIE_Z] = [5.3e-4, 8.7e-4, 2.1e-4];

// For `viscosity`.
/** The most that a node counts as filled, and the least share of an edge that lies outside a stick collider. */
export const [MOST_FILL, NEAREST_WALL] = [1.5, 0.1];
/** A node with less fill than this is in the air. */
export const LEAST_FILL = 1e-4;

export const PROJECTION_CONSTANTS: Constants = {
  ...unsigned({ MOST_PARTS, JOINTS, HOLDING_SWEEPS, SMOOTHER_SWEEPS, LEAST_ITERATIONS, MOST_ITERATIONS, TRACE_STEPS }),
  ...unsigned({ BODIES_PER_CELL }),
  ...floats({ WALL_GAP, LONGEST_PART, EXPULSION, AIR, LIQUID, RELEASED, BLUR, NEAREST_SURFACE, VOLUME_RATE }),
  ...floats({ LARGEST_GAP, LARGEST_CROWDING, VOLUME_NOISE, NOISE_RATE, LEAST_AIR, BESIDE_WALL, LEAST_PULL }),
  ...floats({ LARGEST_SHIFT, DECLUMPING, WETTED_FRACTION, JOINT_LIFT, AREA_SPAN, DRAGGED_DEPTH, SAME_DISTANCE }),
  ...floats({ NORMAL_YIELD, RESTING_SPEED, SMOOTHER_DAMPING, FIT_SOFTNESS, FLAT_WALL_WEIGHT, RETURN_RATE }),
  ...floats({ LEAST_OPEN, COMPLIANCE, LEAST_OWN_WEIGHT, RELATIVE_CHANGE, LEAST_CHANGE, SHORT_CHANGE, LONGEST_STRIDE }),
  ...floats({ SHIFT_PER_STRAIN, SURFACE_FRACTION, LEAST_SHARE, OPPOSED, CREASED, TRACE_GAP, WALL_REACH }),
  ...floats({ TIE_X, TIE_Y, TIE_Z, MOST_FILL, NEAREST_WALL, LEAST_FILL, VISCOUS_STEP }),
};
