import * as z from 'zod/mini';
import { floats } from '../gpu/constants.ts';
import { clamp } from '../math/scalars.ts';
import { shearRate } from '../math/stretch.ts';
import { nonNegative, type Mat3 } from '../math/vectors.ts';
import {
  deform,
  elasticityFields,
  lame,
  pressureWaveSpeed,
  defaultModulus,
  type ElasticityInput,
} from './elasticity.ts';
import { volumeRelaxation } from './fluid.ts';
import { HenckyStrain, LEAST_STRETCH, moduliOf, type Moduli } from './hencky.ts';
import type { CommonMaterialInput, MaterialModel, MaterialState } from './model.ts';

export interface SandInput extends CommonMaterialInput, ElasticityInput {
  type: 'sand';
  /** Degrees. */
  frictionAngle?: number;
  /** Pa. The shear strength under no pressure. */
  cohesion?: number;
  /** m. The larger the grains, the more friction rises in fast flow. */
  grainSize?: number;
}

type Parameters = Moduli &
  Record<'friction' | 'shearStrength' | 'tensileStrength' | 'frictionRise' | 'inertia', number>;

/** In log volume: grains this far apart no longer cohere. */
const BOND_REACH = 0.1;

/** From Jop et al. 2006: μ₂ / μₛ, the inertial number I₀, and the share of the volume that grains take up. */
const [FAST_FRICTION, HALF_RISE_NUMBER, PACKING] = [1.68, 0.279, 0.6];

const strain = /* @__PURE__ */ new HenckyStrain();

/**
 * Drucker-Prager (Klár et al. 2016). `history[0]` is the log volume of the gaps that have opened between grains, which
 * must close before it bears load again (Tampubolon et al. 2017). Friction rises with the inertial number,
 * μ(I) (Dunatunga and Kamrin 2015): without that, a finer grid gives an ever thinner and faster flow.
 */
export function update(parameters: Parameters, state: MaterialState, gradient: Mat3, dt: number, stress: Mat3): void {
  const { shearModulus, bulkModulus, friction, shearStrength, tensileStrength, frictionRise, inertia } = parameters;
  const { deformation, history } = state;
  deform(deformation, gradient, dt);
  strain.measure(deformation);
  const gaps = history[0];
  const bond = clamp(1 - gaps / BOND_REACH, 0, 1);
  const volume = strain.volume + gaps;
  strain.volume = Math.min(volume, (bond * tensileStrength) / bulkModulus);
  history[0] = volume - strain.volume;
  const pressure = -bulkModulus * strain.volume;
  // I / I₀ = agitation / √p.
  const agitation = inertia * shearRate(gradient);
  const rise = agitation > 0 && pressure > 0 ? (frictionRise * agitation) / (agitation + Math.sqrt(pressure)) : 0;
  const strength = Math.max(bond * shearStrength + (friction + rise) * pressure, 0);
  if (strain.limitShear(state, shearModulus, strength) || gaps !== history[0]) strain.toDeformation(deformation);
  strain.toStress(stress, shearModulus, bulkModulus);
}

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
