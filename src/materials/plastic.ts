import * as z from 'zod/mini';
import { floats } from '../gpu/constants.ts';
import { positive } from '../math/vectors.ts';
import { crackingFields, withCracks, type CrackingInput } from './cracking.ts';
import {
  elasticityFields,
  lame,
  locking,
  pressureWaveSpeed,
  LEAST_STRETCH,
  moduliOf,
  type ElasticityInput,
  type Moduli,
} from './elasticity.ts';
import type { Behaviour, CommonMaterialInput, MaterialModel } from './model.ts';

export interface PlasticInput extends CommonMaterialInput, ElasticityInput, CrackingInput {
  type: 'plastic';
  /** Pa. The von Mises stress at which it flows. */
  yieldStress?: number;
}

export type Parameters = Moduli & { shearStrength: number };

const YIELD_STRAIN = 0.01;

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
