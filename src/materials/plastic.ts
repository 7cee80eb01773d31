import * as z from 'zod/mini';
import { floats } from '../gpu/constants.ts';
import { positive, type Mat3 } from '../math/vectors.ts';
import { crackingFields, withCracks, type CrackingInput } from './cracking.ts';
import { deform, elasticityFields, lame, locking, pressureWaveSpeed, type ElasticityInput } from './elasticity.ts';
import { HenckyStrain, LEAST_STRETCH, moduliOf, type Moduli } from './hencky.ts';
import type { Behaviour, CommonMaterialInput, MaterialModel, MaterialState } from './model.ts';

export interface PlasticInput extends CommonMaterialInput, ElasticityInput, CrackingInput {
  type: 'plastic';
  /** Pa. The von Mises stress at which it flows. */
  yieldStress?: number;
}

type Parameters = Moduli & { shearStrength: number };

const YIELD_STRAIN = 0.01;

const strain = /* @__PURE__ */ new HenckyStrain();

/** Von Mises, with no hardening. */
export function update(parameters: Parameters, state: MaterialState, gradient: Mat3, dt: number, stress: Mat3): void {
  const { deformation } = state;
  const { shearModulus, bulkModulus, shearStrength } = parameters;
  deform(deformation, gradient, dt);
  strain.measure(deformation);
  if (strain.limitShear(state, shearModulus, shearStrength)) strain.toDeformation(deformation);
  strain.toStress(stress, shearModulus, bulkModulus);
}

export const plastic: MaterialModel<PlasticInput, Parameters> = {
  type: 'plastic',
  fields: { ...elasticityFields, ...crackingFields, yieldStress: z.optional(positive) },
  stiffnessField: 'youngModulus',
  constants: floats({ LEAST_STRETCH }),
  resolve({
    density = 1500,
    youngModulus = 5e5,
    poissonRatio = 0.35,
    yieldStress = YIELD_STRAIN * youngModulus,
    strength,
  }) {
    const moduli = lame(youngModulus, poissonRatio);
    const solid: Behaviour<Parameters> = {
      density,
      settings: { youngModulus, poissonRatio, yieldStress },
      shader: 'plastic',
      parameters: { ...moduliOf(moduli), shearStrength: yieldStress / Math.sqrt(3) },
      waveSpeed: pressureWaveSpeed(moduli, density),
      diffusivity: 0,
      relaxation: 0,
      ...locking(poissonRatio),
      inelasticVolume: 'no volume',
      deforms: true,
      yields: true,
      loose: false,
    };
    return withCracks(solid, moduli, strength);
  },
};
