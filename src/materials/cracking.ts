// Tension past a solid's strength damages it: Rankine's criterion with linear softening, smeared over a band of particles
// (Bažant and Oh 1983). Strain beyond (1 − d) × strength goes into opening a crack, and adds to the damage d. At d = 1 it bears
// no tension, and bears pressure once the gaps around it have closed. d is the second word of the history. Their log volume
// is the third, which the volume correction measures.
import * as z from 'zod/mini';
import { positive } from '../math/vectors.ts';
import type { Lame } from './elasticity.ts';
import type { Behaviour } from './model.ts';

export interface CrackingInput {
  /** Pa of tension at which it cracks. By default it never does. */
  strength?: number;
}

export const crackingFields = { strength: z.optional(positive) };

/** Of the strain at the strength: how far a crack opens before it bears nothing. With less, a corner's stress would break a bar. */
const DUCTILITY = 10;
export const DAMAGE_WORD = 1;
export const GAPS_WORD = 2;
/** Of Gauss-Seidel, for the cracks along three axes. What is left is taken up in the next substep. */
export const CRACK_SWEEPS = 2;

/** The solid, with the shader under `cracking_` if it has a strength. */
export function withCracks<Own>(
  solid: Behaviour<Own>,
  { mu, lambda }: Lame,
  strength: number | undefined,
): Behaviour<Own> {
  if (strength === undefined) return solid;
  const longitudinal = lambda + 2 * mu;
  const own = { strength, longitudinal, lateral: lambda, fractureStrain: (DUCTILITY * strength) / (2 * mu) };
  return {
    ...solid,
    cracks: true,
    history: GAPS_WORD + 1,
    shader: `cracking_${solid.shader}`,
    settings: { ...solid.settings, strength },
    parameters: { ...solid.parameters, ...own },
  };
}
