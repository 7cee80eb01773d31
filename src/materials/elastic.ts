import { mat3 } from 'gl-matrix';
import * as z from 'zod/mini';
import { enumerate, floats } from '../gpu/constants.ts';
import { leftCauchyGreen, leftStretch, trace } from '../math/stretch.ts';
import { createMat3, type Mat3 } from '../math/vectors.ts';
import { CRACK_SWEEPS, crackingFields, withCracks, type CrackingInput } from './cracking.ts';
import {
  deform,
  elasticityFields,
  lame,
  locking,
  pressureWaveSpeed,
  type ElasticityInput,
  type Lame,
} from './elasticity.ts';
import type { Behaviour, CommonMaterialInput, MaterialModel, MaterialState } from './model.ts';

const LAWS = ['corotated', 'linear', 'neo-hookean'] as const;

export interface ElasticInput extends CommonMaterialInput, ElasticityInput, CrackingInput {
  type: 'elastic';
  model?: (typeof LAWS)[number];
}

type Parameters = Lame & { law: number };

/** Below this volume ratio each law's stress fades, and a crushed body would stay flat. A logarithmic term takes over. */
const CRUSHED = 0.5;
export const LEAST_VOLUME = 1e-6;

const b = createMat3();
const stretch = createMat3();

export function update(parameters: Parameters, state: MaterialState, gradient: Mat3, dt: number, stress: Mat3): void {
  const { deformation } = state;
  const { mu, lambda } = parameters;
  const law = LAWS[parameters.law];
  deform(deformation, gradient, dt);
  leftCauchyGreen(b, deformation);
  const signed = mat3.determinant(deformation);
  // A product of steps can never pass back through zero, so an inverted particle is taken for its mirror image.
  if (signed < 0) for (let row = 0; row < 3; row++) deformation[row] *= -1;
  const volume = Math.abs(signed);
  let mean = volume < CRUSHED ? (lambda + 2 * mu) * Math.log(Math.max(volume, LEAST_VOLUME) / CRUSHED) : 0;
  if (law === 'neo-hookean') {
    // Smith et al. 2018, with their change of constants so that small strains follow Hooke's law.
    mat3.multiplyScalar(stress, b, (4 / 3) * mu * (1 - 1 / (trace(b) + 1)));
    mean += ((lambda + (5 / 6) * mu) * (volume - 1) - mu) * volume;
  } else {
    leftStretch(stretch, deformation, b, volume);
    // Linear is Hooke's law in the frame that turns with the material; corotated (Stomakhin et al. 2012) resists
    // the true change of volume.
    const along = law === 'linear' ? lambda * (trace(stretch) - 3) : 0;
    if (law === 'corotated') mean += lambda * (volume - 1) * volume;
    for (let i = 0; i < 9; i++) stress[i] = 2 * mu * (b[i] - stretch[i]) + along * stretch[i];
  }
  for (let i = 0; i < 9; i += 4) stress[i] += mean;
}

export const elastic: MaterialModel<ElasticInput, Parameters> = {
  type: 'elastic',
  fields: { ...elasticityFields, ...crackingFields, model: z.optional(z.enum(LAWS)) },
  stiffnessField: 'youngModulus',
  constants: { ...enumerate(LAWS), ...floats({ CRUSHED, LEAST_VOLUME }), CRACK_SWEEPS },
  resolve({ density = 1000, youngModulus = 1e5, poissonRatio = 0.3, model = 'corotated', strength }) {
    const moduli = lame(youngModulus, poissonRatio);
    const solid: Behaviour<Parameters> = {
      density,
      settings: { youngModulus, poissonRatio, model },
      shader: 'elastic',
      parameters: { ...moduli, law: LAWS.indexOf(model) },
      waveSpeed: pressureWaveSpeed(moduli, density),
      diffusivity: 0,
      relaxation: 0,
      ...locking(poissonRatio),
      inelasticVolume: 'no volume',
      deforms: true,
      loose: false,
    };
    return withCracks(solid, moduli, strength);
  },
};
