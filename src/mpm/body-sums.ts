// What both backends are told of a named body, and what they give back.
import { mat3, vec3 } from 'gl-matrix';
import { lift, type Mat3, type Vec3 } from '../math/vectors.ts';

/** The particles of a body. */
export interface IdRange {
  firstId: number;
  count: number;
  /** Where each was made, in cells from some point of the body: `dim` numbers each. */
  restPositions(): Float32Array;
}

/** Lengths are in cells. All but the count and the density are means, weighted by mass. */
export interface BodySums {
  count: number;
  density: number;
  position: Vec3;
  velocity: Vec3;
  /** r × v, and what APIC's C holds. */
  angularMomentum: Vec3;
  /** r rᵀ, and r qᵀ. */
  spread: Mat3;
  fit: Mat3;
}

export interface Push {
  impulse: Vec3;
  point: Vec3 | undefined;
}

/** A particle's nodes lie this many cells² from it along each axis, in the mean, so it has an inertia of its own. */
export const STENCIL_SPREAD = 1 / 4;

/** The spin that an angular momentum for each kilogram, in cells × m/s, gives a body of that spread. */
export function spinFrom(spread: Mat3, angularMomentum: Vec3, cellSize: number): Vec3 {
  const trace = spread[0] + spread[4] + spread[8] + 2 * STENCIL_SPREAD;
  const inertia = spread.map((entry, at) => cellSize * ((at % 4 ? 0 : trace) - entry));
  return vec3.transformMat3(lift(), angularMomentum, mat3.invert(inertia, inertia)!) as Vec3;
}
