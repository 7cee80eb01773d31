import { mat3 } from 'gl-matrix';
import { fromPrincipal, svd } from '../math/svd.ts';
import { createMat3, type Mat3 } from '../math/vectors.ts';
import { deform, elasticityFields, lame, pressureWaveSpeed, type ElasticityInput, type Lame } from './elasticity.ts';
import type { CommonMaterialInput, MaterialModel, MaterialState } from './model.ts';

export interface ElasticInput extends CommonMaterialInput, ElasticityInput {
  type: 'elastic';
}

const u = createMat3();
const sigma = new Float64Array(3);

/** Fixed corotated (Stomakhin et al. 2012). */
function update({ mu, lambda }: Lame, { deformation }: MaterialState, gradient: Mat3, dt: number, stress: Mat3): void {
  deform(deformation, gradient, dt);
  svd(deformation, u, sigma);
  const volume = mat3.determinant(deformation);
  for (let axis = 0; axis < 3; axis++) {
    sigma[axis] = 2 * mu * (sigma[axis] - 1) * sigma[axis] + lambda * (volume - 1) * volume;
  }
  fromPrincipal(stress, u, sigma);
}

export const elastic: MaterialModel<ElasticInput, Lame> = {
  type: 'elastic',
  fields: elasticityFields,
  stiffnessField: 'youngModulus',
  resolve({ density = 1000, youngModulus = 1e5, poissonRatio = 0.3 }) {
    const parameters = lame(youngModulus, poissonRatio);
    return {
      density,
      shader: 'elastic',
      parameters,
      update,
      waveSpeed: pressureWaveSpeed(parameters, density),
      diffusivity: 0,
      relaxation: 0,
      history: 0,
      deforms: true,
      loose: false,
    };
  },
};
