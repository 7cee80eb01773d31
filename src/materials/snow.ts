import * as z from 'zod/mini';
import { floats } from '../gpu/constants.ts';
import { nonNegative } from '../math/vectors.ts';
import { elasticityFields, lame, pressureWaveSpeed, type ElasticityInput, type Lame } from './elasticity.ts';
import type { CommonMaterialInput, MaterialModel } from './model.ts';

export interface SnowInput extends CommonMaterialInput, ElasticityInput {
  type: 'snow';
  /** The strain at which it starts to pack. */
  criticalCompression?: number;
  /** The strain at which it starts to tear. */
  criticalStretch?: number;
  /** How fast it stiffens as it packs. */
  hardening?: number;
}

export type Parameters = Lame & { leastStretch: number; mostStretch: number; hardening: number; mostExponent: number };

/** The time step is chosen for snow this many times stiffer than fresh, so it hardens no further. */
const MOST_HARDENING = 10;
/** The plastic volume ratio lies between that of ice, for snow of the default density, and that of powder. */
export const MOST_PACKED = 0.4;
export const MOST_SPREAD = 20;

const strainField = z.optional(z.number().check(z.gte(0), z.lte(0.5)));

export const snow: MaterialModel<SnowInput, Parameters> = {
  type: 'snow',
  fields: {
    ...elasticityFields,
    criticalCompression: strainField,
    criticalStretch: strainField,
    hardening: z.optional(nonNegative),
  },
  stiffnessField: 'youngModulus',
  constants: floats({ MOST_PACKED, MOST_SPREAD }),
  resolve(input) {
    const { density = 400, youngModulus = 1.4e5, poissonRatio = 0.2 } = input;
    const { criticalCompression = 0.025, criticalStretch = 0.0075, hardening = 10 } = input;
    const moduli = lame(youngModulus, poissonRatio);
    const mostExponent = Math.min(hardening * (1 - MOST_PACKED), Math.log(MOST_HARDENING));
    const limits = { leastStretch: 1 - criticalCompression, mostStretch: 1 + criticalStretch };
    return {
      density,
      settings: { youngModulus, poissonRatio, criticalCompression, criticalStretch, hardening },
      shader: 'snow',
      parameters: { ...moduli, ...limits, hardening, mostExponent },
      waveSpeed: pressureWaveSpeed(moduli, density) * Math.exp(mostExponent / 2),
      diffusivity: 0,
      relaxation: 0,
      history: 1,
      locks: false,
      inelasticVolume: 'volume change',
      deforms: true,
      yields: true,
      loose: true,
    };
  },
};
