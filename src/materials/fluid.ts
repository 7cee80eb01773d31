import * as z from 'zod/mini';
import { nonNegative, positive } from '../math/vectors.ts';
import { defaultModulus, softestModulus } from './elasticity.ts';
import { liquid } from './liquid.ts';
import type { Behaviour, CommonMaterialInput, MaterialContext, MaterialModel } from './model.ts';
import { viscoplastic, VISCOPLASTIC_CONSTANTS } from './viscoplastic.ts';

export interface FluidInput extends CommonMaterialInput {
  type: 'fluid';
  /** Pa·s. With a `flowIndex` n, the consistency in Pa·sⁿ. */
  viscosity?: number;
  /** Pa. By default, what keeps the scene's fluid within about 1% of its volume. */
  bulkModulus?: number;
  /** Pa. The shear stress under which it does not flow. */
  yieldStress?: number;
  /** Its shear stress is `yieldStress + viscosity × γ̇ⁿ` for this n, from 0.1 to 2. Under 1, it thins as it shears. */
  flowIndex?: number;
  /** N/m, against air. Zero by default. */
  surfaceTension?: number;
}

export const WATER_DENSITY = 1000;
/** Damps sound a few cells long, which a softened fluid would otherwise carry as noise. In units of ρ c Δx. */
const SOUND_DAMPING = 0.1;
/** In the same units. The time step has room for this much. */
const MOST_EDDY_VISCOSITY = 0.05;
/** In units of sound crossing a cell: slow enough to add no noise, fast enough to undo the drift of sloshing. */
const VOLUME_RELAXATION = 0.016;

/** No faster than at the default stiffness: the correction stirs the material in proportion. */
export function volumeRelaxation(waveSpeed: number, context: MaterialContext): number {
  return (VOLUME_RELAXATION * Math.min(waveSpeed, Math.sqrt(softestModulus(1, context)))) / context.cellSize;
}

function weaklyCompressible(
  density: number,
  viscosity: number,
  given: number | undefined,
  context: MaterialContext,
): Behaviour {
  const { cellSize, mixingLength } = context;
  const bulkModulus = given ?? defaultModulus(density, context);
  const waveSpeed = Math.sqrt(bulkModulus / density);
  const unit = density * waveSpeed * cellSize;
  const eddies = { mixing: density * mixingLength ** 2, mostEddyViscosity: MOST_EDDY_VISCOSITY * unit };
  return {
    density,
    settings: { viscosity, bulkModulus },
    shader: 'fluid',
    parameters: { bulkModulus, viscosity, bulkViscosity: SOUND_DAMPING * unit, ...eddies },
    waveSpeed,
    diffusivity: viscosity / density,
    relaxation: volumeRelaxation(waveSpeed, context),
    adapts: given === undefined,
    history: 1,
    locks: false,
    inelasticVolume: 'log volume',
    deforms: false,
    loose: true,
  };
}

export const fluid: MaterialModel<FluidInput> = {
  type: 'fluid',
  fields: {
    viscosity: z.optional(nonNegative),
    bulkModulus: z.optional(positive),
    yieldStress: z.optional(nonNegative),
    surfaceTension: z.optional(nonNegative),
    flowIndex: z.optional(z.number().check(z.gte(0.1), z.lte(2))),
  },
  stiffnessField: 'bulkModulus',
  constants: VISCOPLASTIC_CONSTANTS,
  resolve(
    { density = WATER_DENSITY, viscosity = 0.001, bulkModulus, yieldStress, flowIndex, surfaceTension },
    context,
  ) {
    const plain = context.incompressible
      ? liquid(density, viscosity, context)
      : weaklyCompressible(density, viscosity, bulkModulus, context);
    if (surfaceTension !== undefined)
      Object.assign(plain, { surfaceTension, settings: { ...plain.settings, surfaceTension } });
    if (yieldStress === undefined && flowIndex === undefined) return plain;
    return viscoplastic(plain, { viscosity, yieldStress: yieldStress ?? 0, flowIndex: flowIndex ?? 1 }, context);
  },
};
