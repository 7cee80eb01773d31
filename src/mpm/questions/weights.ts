// The smoothing behind every answer: a particle at r counts for (1 − r²)³. Lengths are in smoothing radii.
import { upVector } from '../../math/up.ts';
import type { Dim, Vec3 } from '../../math/vectors.ts';
import { upOf } from '../../scene/energy.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';

/** A radius is this many spacings of particles, and at least a cell. */
export const RADIUS_SPACINGS = 3;
/** From a flat surface to the weighted mean of the particles under it. A lattice has 0.26, and a settled liquid more. */
export const MEAN_DEPTH = 0.275;
/** Balls of this radius round the particles leave no hole in a sheet that is one particle thick. */
export const BALL = 0.27;
/** The steps that take a ray from a ball to the smooth surface, and the inverse of the level set's typical slope. */
export const [RAY_STEPS, RAY_GAIN] = [4, 1.25];
/** Normals are smoothed this much further, unless that turns them by an angle whose cosine is less than the second. */
export const [NORMAL_RADIUS, NORMAL_AGREEMENT] = [1.5, 0.9];
/** Less counts as air: its weights are too small for exact means. */
export const LEAST_FILL = 1e-3;
/** A step along a column is at least the first, and grows with the fill's distance from a half by the second. */
export const [LEAST_STRIDE, STRIDE_GAIN] = [0.2, 1.4];
/** Evaluations that close in on a crossing of a half, and the most crossings that a column is followed through. */
export const [CROSSING_STEPS, MOST_CROSSINGS] = [4, 32];
/** The share of the weight that lies before a plane at z is a logistic function of z (a + b z²). */
export const [SHARE_LINEAR, SHARE_CUBIC] = [4.8, 4];
/** A point this deep in a collider is inside it, and not just on its surface. */
export const BURIED_DEPTH = 0.05;
/** Only so many pieces of colliders count toward the fill. They fit a uniform buffer. */
export const MOST_WALLS = 1024;
/** Stands for no distance and no height. */
export const NOWHERE = 1e30;
/** The numbers in a question, and in an answer. */
export const QUESTION_WORDS = 8;

/** The direction of a column. */
export function columnUp({ gravity, up }: ResolvedScene): Vec3 {
  return gravity.some(Boolean) ? upOf(gravity) : upVector(up);
}

export function weightIntegral(dim: Dim): number {
  return dim === 3 ? (64 * Math.PI) / 315 : Math.PI / 4;
}

/** The most questions in one call. On the GPU, each takes a workgroup of one dispatch. */
export const MOST_QUESTIONS = 65_535;
