import * as z from 'zod/mini';
import { floats } from '../gpu/constants.ts';
import { nonNegative, type Mat3 } from '../math/vectors.ts';
import {
  deform,
  elasticityFields,
  lame,
  pressureWaveSpeed,
  softestModulus,
  type ElasticityInput,
} from './elasticity.ts';
import { HenckyStrain, LEAST_STRETCH, moduliOf, type Moduli } from './hencky.ts';
import type { CommonMaterialInput, MaterialModel, MaterialState } from './model.ts';

export interface SandInput extends CommonMaterialInput, ElasticityInput {
  type: 'sand';
  /** Degrees. */
  frictionAngle?: number;
  /** Pa. The shear strength under no pressure. */
  cohesion?: number;
}

type Parameters = Moduli & { friction: number; shearStrength: number; tensileStrength: number };

/** In log volume: grains this far apart no longer cohere. */
const BOND_REACH = 0.1;

const strain = new HenckyStrain();

/**
 * Drucker-Prager (Klár et al. 2016). `history[0]` is the log volume of the gaps that have opened between grains, which
 * must close before it bears load again (Tampubolon et al. 2017).
 */
function update(parameters: Parameters, state: MaterialState, gradient: Mat3, dt: number, stress: Mat3): void {
  const { shearModulus, bulkModulus, friction, shearStrength, tensileStrength } = parameters;
  const { deformation, history } = state;
  deform(deformation, gradient, dt);
  strain.measure(deformation);
  const gaps = history[0];
  const bond = Math.min(Math.max(1 - gaps / BOND_REACH, 0), 1);
  const volume = strain.volume + gaps;
  strain.volume = Math.min(volume, (bond * tensileStrength) / bulkModulus);
  history[0] = volume - strain.volume;
  const strength = Math.max(bond * shearStrength - friction * bulkModulus * strain.volume, 0);
  if (strain.limitShear(shearModulus, strength) || gaps !== history[0]) strain.toDeformation(deformation);
  strain.toStress(stress, shearModulus, bulkModulus);
}

export const sand: MaterialModel<SandInput, Parameters> = {
  type: 'sand',
  fields: {
    ...elasticityFields,
    frictionAngle: z.optional(z.number().check(z.gte(0), z.lt(90))),
    cohesion: z.optional(nonNegative),
  },
  stiffnessField: 'youngModulus',
  constants: floats({ BOND_REACH, LEAST_STRETCH }),
  resolve({ density = 1600, youngModulus, poissonRatio = 0.3, frictionAngle = 32, cohesion = 0 }, context) {
    youngModulus ??= softestModulus(density, context);
    const moduli = lame(youngModulus, poissonRatio);
    // The cone that agrees with Mohr-Coulomb in plane strain, for flow that keeps its volume.
    const angle = (frictionAngle * Math.PI) / 180;
    const friction = Math.sin(angle);
    const shearStrength = cohesion * Math.cos(angle);
    const tensileStrength = shearStrength / Math.max(friction, 0.5);
    return {
      density,
      settings: { youngModulus, poissonRatio, frictionAngle, cohesion },
      shader: 'sand',
      parameters: { ...moduliOf(moduli), friction, shearStrength, tensileStrength },
      update,
      waveSpeed: pressureWaveSpeed(moduli, density),
      diffusivity: 0,
      relaxation: 0,
      history: 1,
      deforms: true,
      loose: true,
    };
  },
};
