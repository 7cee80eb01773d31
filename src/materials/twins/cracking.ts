import { mat3 } from 'gl-matrix';
import { fromPrincipal, svd } from '../../math/svd.ts';
import { createMat3, type Mat3 } from '../../math/vectors.ts';
import { CRACK_SWEEPS, DAMAGE_WORD, GAPS_WORD } from '../cracking.ts';
import type { Behaviour, MaterialState } from '../model.ts';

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
