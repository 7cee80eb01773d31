import * as z from 'zod/mini';
import { floats } from '../gpu/constants.ts';
import { clamp } from '../math/scalars.ts';
import { fromPrincipal, svd } from '../math/svd.ts';
import { createMat3, nonNegative, type Mat3 } from '../math/vectors.ts';
import { deform, elasticityFields, lame, pressureWaveSpeed, type ElasticityInput, type Lame } from './elasticity.ts';
import { withStretches } from './hencky.ts';
import { addPlasticStrain, type CommonMaterialInput, type MaterialModel, type MaterialState } from './model.ts';

export interface SnowInput extends CommonMaterialInput, ElasticityInput {
  type: 'snow';
  /** The strain at which it starts to pack. */
  criticalCompression?: number;
  /** The strain at which it starts to tear. */
  criticalStretch?: number;
  /** How fast it stiffens as it packs. */
  hardening?: number;
}

type Parameters = Lame & { leastStretch: number; mostStretch: number; hardening: number; mostExponent: number };

/** The time step is chosen for snow this many times stiffer than fresh, so it hardens no further. */
const MOST_HARDENING = 10;
/** The plastic volume ratio lies between that of ice, for snow of the default density, and that of powder. */
const MOST_PACKED = 0.4;
const MOST_SPREAD = 20;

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
