import * as z from 'zod/mini';
import { enumerate, floats } from '../gpu/constants.ts';
import { CRACK_SWEEPS, crackingFields, withCracks, type CrackingInput } from './cracking.ts';
import { elasticityFields, lame, locking, pressureWaveSpeed, type ElasticityInput, type Lame } from './elasticity.ts';
import type { Behaviour, CommonMaterialInput, MaterialModel } from './model.ts';

export const LAWS = ['corotated', 'linear', 'neo-hookean'] as const;

export interface ElasticInput extends CommonMaterialInput, ElasticityInput, CrackingInput {
  type: 'elastic';
  model?: (typeof LAWS)[number];
}

export type Parameters = Lame & { law: number };

/** Below this volume ratio each law's stress fades, and a crushed body would stay flat. A logarithmic term takes over. */
export const CRUSHED = 0.5;
export const LEAST_VOLUME = 1e-6;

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
