import type { Mat3 } from '../../math/vectors.ts';

/** Writes 2 μ D′, for the deviatoric rate of strain D′ of a velocity gradient. */
export function viscousStress(stress: Mat3, viscosity: number, gradient: Mat3): void {
  const divergence = gradient[0] + gradient[4] + gradient[8];
  for (let axis = 0; axis < 9; axis += 4) stress[axis] = 2 * viscosity * (gradient[axis] - divergence / 3);
  stress[1] = stress[3] = viscosity * (gradient[1] + gradient[3]);
  stress[2] = stress[6] = viscosity * (gradient[2] + gradient[6]);
  stress[5] = stress[7] = viscosity * (gradient[5] + gradient[7]);
}

/**
 * Tension would make a fluid clump, so it bears only as much as its viscous stress, which is what a thread of honey needs
 * to thin as it stretches. Less while it shrinks, so that tension never does more work than viscosity takes.
 */
export function viscousTension(viscosity: number, rate: number, divergence: number): number {
  return viscosity * Math.max(Math.SQRT2 * rate + 2 * Math.min(divergence, 0), 0);
}
