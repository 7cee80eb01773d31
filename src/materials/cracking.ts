// Tension past a solid's strength damages it: Rankine's criterion with linear softening, smeared over a band of particles
// (Bažant and Oh 1983). Strain beyond (1 − d) × strength goes into opening a crack, and adds to the damage d. At d = 1 it bears
// no tension, and bears pressure once the gaps around it have closed. d is the second word of the history. Their log volume
// is the third, which the volume correction measures.
import { mat3 } from 'gl-matrix';
import * as z from 'zod/mini';
import { fromPrincipal, svd } from '../math/svd.ts';
import { createMat3, positive, type Mat3 } from '../math/vectors.ts';
import type { Lame } from './elasticity.ts';
import type { Behaviour, MaterialState } from './model.ts';

export interface CrackingInput {
  /** Pa of tension at which it cracks. By default it never does. */
  strength?: number;
}

export const crackingFields = { strength: z.optional(positive) };

/** Of the strain at the strength: how far a crack opens before it bears nothing. With less, a corner's stress would break a bar. */
const DUCTILITY = 10;
export const DAMAGE_WORD = 1;
export const GAPS_WORD = 2;
/** Of Gauss-Seidel, for the cracks along three axes. What is left is taken up in the next substep. */
export const CRACK_SWEEPS = 2;

const [axes, change] = [createMat3(), createMat3()];
const [stretches, principal, opening] = [0, 1, 2].map(() => new Float64Array(3));

/** Follows the solid's own `update`. */
export function crack(
  parameters: Behaviour['parameters'],
  { deformation, history }: MaterialState,
  dt: number,
  stress: Mat3,
): void {
  const { strength, longitudinal, lateral, fractureStrain } = parameters;
  // Or rubble would come to rest as a cloud.
  if (history[GAPS_WORD] > 0) {
    if (dt > 0) {
      history[GAPS_WORD] = Math.max(history[GAPS_WORD] + Math.log(Math.max(mat3.determinant(deformation), 1e-6)), 0);
      mat3.identity(deformation);
    }
    return void stress.fill(0);
  }
  const limit = (1 - history[DAMAGE_WORD]) * strength * Math.max(mat3.determinant(deformation), 0);
  let bound = -Infinity;
  // Gershgorin's circles spare most particles the SVD.
  for (let row = 0; row < 3; row++) {
    const others = Math.abs(stress[3 * row + ((row + 1) % 3)]) + Math.abs(stress[3 * row + ((row + 2) % 3)]);
    bound = Math.max(bound, stress[4 * row] + others);
  }
  if (bound <= limit) return;
  svd(deformation, axes, stretches);
  mat3.multiply(change, stress, axes);
  for (let k = 0; k < 3; k++) {
    principal[k] =
      axes[3 * k] * change[3 * k] + axes[3 * k + 1] * change[3 * k + 1] + axes[3 * k + 2] * change[3 * k + 2];
  }
  opening.fill(0);
  for (let sweep = 0; sweep < CRACK_SWEEPS; sweep++) {
    // All at once, so that the order of the axes does not matter. This share of the excess never overshoots.
    const excess = principal.map((value) => Math.max(value - limit, 0));
    const active = excess.filter(Boolean).length;
    const steps = excess.map((value) => value / (longitudinal + Math.max(active - 1, 0) * lateral));
    for (let k = 0; k < 3; k++) {
      opening[k] += steps[k];
      principal[k] -= (longitudinal - lateral) * steps[k] + lateral * (steps[0] + steps[1] + steps[2]);
    }
  }
  for (let k = 0; k < 3; k++) principal[k] = Math.min(principal[k], limit);
  fromPrincipal(stress, axes, principal);
  if (dt === 0) return;
  history[DAMAGE_WORD] = Math.min(history[DAMAGE_WORD] + Math.max(...opening) / fractureStrain, 1);
  // Past its length at rest, a loose particle would be left with a pressure that drove it on, ever faster.
  const taken = opening.map((strain, k) => Math.min(strain, Math.max(stretches[k] - 1, 0)));
  fromPrincipal(
    change,
    axes,
    taken.map((strain) => -strain / (1 + strain)),
  );
  mat3.add(deformation, deformation, mat3.multiply(change, change, deformation));
}

/** The solid, with the shader under `cracking_` if it has a strength. */
export function withCracks<Own>(
  solid: Behaviour<Own>,
  { mu, lambda }: Lame,
  strength: number | undefined,
): Behaviour<Own> {
  if (strength === undefined) return solid;
  const longitudinal = lambda + 2 * mu;
  const own = { strength, longitudinal, lateral: lambda, fractureStrain: (DUCTILITY * strength) / (2 * mu) };
  return {
    ...solid,
    cracks: true,
    history: GAPS_WORD + 1,
    shader: `cracking_${solid.shader}`,
    settings: { ...solid.settings, strength },
    parameters: { ...solid.parameters, ...own },
  };
}
