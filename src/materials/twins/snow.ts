import { clamp } from '../../math/scalars.ts';
import { fromPrincipal, svd } from '../../math/svd.ts';
import { createMat3, type Mat3 } from '../../math/vectors.ts';
import { addPlasticStrain, type MaterialState } from '../model.ts';
import { MOST_PACKED, MOST_SPREAD, type Parameters } from '../snow.ts';
import { deform } from './deform.ts';
import { withStretches } from './hencky.ts';

const u = createMat3();
const sigma = new Float64Array(3);

/** Stomakhin et al. 2013. `history[0]` is the plastic volume ratio less one. */
export function update(parameters: Parameters, state: MaterialState, gradient: Mat3, dt: number, stress: Mat3): void {
  const { mu, lambda, leastStretch, mostStretch, hardening, mostExponent } = parameters;
  const { deformation, history } = state;
  deform(deformation, gradient, dt);
  svd(deformation, u, sigma);
  const strainSum = sigma[0] + sigma[1] + sigma[2] - 3;
  let lost = 1;
  let squares = 0;
  let yielded = false;
  for (let axis = 0; axis < 3; axis++) {
    // An axis never yields past where its stress is zero. The paper's plain clamp does, and that makes energy.
    const unloaded = 1 - (lambda / (lambda + 2 * mu)) * (strainSum - sigma[axis] + 1);
    const kept = clamp(sigma[axis], Math.min(leastStretch, unloaded), Math.max(mostStretch, unloaded));
    yielded ||= kept !== sigma[axis];
    lost *= sigma[axis] / kept;
    squares += (sigma[axis] / kept - 1) ** 2;
    sigma[axis] = kept;
  }
  if (yielded) {
    addPlasticStrain(state, Math.sqrt(squares));
    const plastic = (1 + history[0]) * lost;
    history[0] = clamp(plastic, MOST_PACKED, MOST_SPREAD) - 1;
    // Fully packed, it takes what is left of the compression elastically.
    const squeeze = Math.cbrt(clamp(plastic / MOST_PACKED, MOST_PACKED, 1));
    for (let axis = 0; axis < 3; axis++) sigma[axis] *= squeeze;
    withStretches(deformation, u, sigma);
  }
  const stiffening = Math.exp(Math.min(-hardening * history[0], mostExponent));
  const volume = sigma[0] * sigma[1] * sigma[2];
  for (let axis = 0; axis < 3; axis++) {
    sigma[axis] = stiffening * (2 * mu * (sigma[axis] - 1) * sigma[axis] + lambda * (volume - 1) * volume);
  }
  fromPrincipal(stress, u, sigma);
}
