import * as z from 'zod/mini';
import { floats } from '../gpu/constants.ts';
import { nonNegative } from '../math/vectors.ts';
import {
  elasticityFields,
  lame,
  pressureWaveSpeed,
  defaultModulus,
  LEAST_STRETCH,
  moduliOf,
  type ElasticityInput,
  type Moduli,
} from './elasticity.ts';
import { volumeRelaxation } from './fluid.ts';
import type { CommonMaterialInput, MaterialModel } from './model.ts';

export interface SandInput extends CommonMaterialInput, ElasticityInput {
  type: 'sand';
  /** Degrees. */
  frictionAngle?: number;
  /** Pa. The shear strength under no pressure. */
  cohesion?: number;
  /** m. The larger the grains, the more friction rises in fast flow. */
  grainSize?: number;
}

export type Parameters = Moduli &
  Record<'friction' | 'shearStrength' | 'tensileStrength' | 'frictionRise' | 'inertia', number>;

/** In log volume: grains this far apart no longer cohere. */
export const BOND_REACH = 0.1;

/** From Jop et al. 2006: μ₂ / μₛ, the inertial number I₀, and the share of the volume that grains take up. */
const [FAST_FRICTION, HALF_RISE_NUMBER, PACKING] = [1.68, 0.279, 0.6];

export const sand: MaterialModel<SandInput, Parameters> = {
  type: 'sand',
  fields: {
    ...elasticityFields,
    frictionAngle: z.optional(z.number().check(z.gte(0), z.lt(90))),
    cohesion: z.optional(nonNegative),
    grainSize: z.optional(nonNegative),
  },
  stiffnessField: 'youngModulus',
  constants: floats({ BOND_REACH, LEAST_STRETCH }),
  resolve(input, context) {
    const { density = 1600, poissonRatio = 0.3, frictionAngle = 32, cohesion = 0, grainSize = 0.002 } = input;
    const { youngModulus = defaultModulus(density, context) } = input;
    const moduli = lame(youngModulus, poissonRatio);
    // The cone that agrees with Mohr-Coulomb in plane strain, for flow that keeps its volume.
    const angle = (frictionAngle * Math.PI) / 180;
    const friction = Math.sin(angle);
    const shearStrength = cohesion * Math.cos(angle);
    const tensileStrength = shearStrength / Math.max(friction, 0.5);
    const waveSpeed = pressureWaveSpeed(moduli, density);
    // Friction rises as far as in Jop et al. 2006, and with no grains not at all.
    const frictionRise = grainSize > 0 ? Math.sin(Math.atan(Math.tan(angle) * FAST_FRICTION)) - friction : 0;
    const inertia = (grainSize * Math.sqrt(density / PACKING)) / HALF_RISE_NUMBER;
    return {
      density,
      settings: { youngModulus, poissonRatio, frictionAngle, cohesion, grainSize },
      shader: 'sand',
      parameters: { ...moduliOf(moduli), friction, shearStrength, tensileStrength, frictionRise, inertia },
      waveSpeed,
      diffusivity: 0,
      relaxation: volumeRelaxation(waveSpeed, context),
      adapts: input.youngModulus === undefined,
      history: 1,
      locks: false,
      inelasticVolume: 'log volume',
      deforms: true,
      yields: true,
      loose: true,
    };
  },
};
