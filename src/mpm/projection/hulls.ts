// The underside of a free body with a shallow draught. The body is blurred, so part of it lies above the waterline, where
// a pressure of zero would leave its lift too great. So the liquid under it counts as reaching up into that blur, with the
// pressure under zero that it would have at that height.
import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../math/vectors.ts';
import type { Cells } from './cells.ts';
import { WETTED_FRACTION, BLUR } from './constants.ts';

/** For each cell, the cosine between gravity and the normal of the free body that most faces down. */
export function measureOverhangs({ bodies, overhangs }: Cells, gravity: Vec3): void {
  for (const { cell, gradient } of bodies) {
    const cosine = vec3.dot(gravity, gradient) / (vec3.length(gravity) * vec3.length(gradient));
    if (cosine > overhangs[cell]) overhangs[cell] = cosine;
  }
}

/** Straight under a body, all counts as liquid but the gap between the two. */
export function fractionUnder({ overhangs, open }: Cells, cell: number, fraction: number): number {
  const share = overhangs[cell] ** 2 * Math.min(fraction / WETTED_FRACTION, 1);
  return fraction + share * (1 - open[cell]) * Math.max(1 - fraction, 0);
}

/** In cells: about how far a centre lies above the body's true underside. */
export function heightInHull({ overhangs, open }: Cells, cell: number): number {
  return overhangs[cell] * BLUR * Math.max(1 - 2 * open[cell], 0);
}
