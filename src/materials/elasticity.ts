import * as z from 'zod/mini';
import { positive } from '../math/vectors.ts';
import type { MaterialContext } from './model.ts';

export interface ElasticityInput {
  /** Pa. */
  youngModulus?: number;
  poissonRatio?: number;
}

export type Lame = { mu: number; lambda: number };
export type Moduli = { shearModulus: number; bulkModulus: number };

/** Keeps the logarithm of a crushed or inverted particle finite. */
export const LEAST_STRETCH = 0.05;
const COMPRESSION = 0.01;
const WEIGHTLESS_SOUND_SPEED = 5;
const LOCKING_POISSON_RATIO = 0.4;

export const elasticityFields = {
  youngModulus: z.optional(positive),
  poissonRatio: z.optional(z.number().check(z.gte(0), z.lt(0.5))),
};

export function lame(youngModulus: number, poissonRatio: number): Lame {
  const mu = youngModulus / (2 * (1 + poissonRatio));
  return { mu, lambda: (2 * mu * poissonRatio) / (1 - 2 * poissonRatio) };
}

export function moduliOf({ mu, lambda }: Lame): Moduli {
  return { shearModulus: mu, bulkModulus: lambda + (2 / 3) * mu };
}

export function pressureWaveSpeed({ mu, lambda }: Lame, density: number): number {
  return Math.sqrt((lambda + 2 * mu) / density);
}

/** The modulus that the scene's greatest pressure strains by about 1%. Anything stiffer only costs substeps. */
export function softestModulus(density: number, { head, hasGravity }: MaterialContext): number {
  return density * Math.max(head / COMPRESSION, hasGravity ? 0 : WEIGHTLESS_SOUND_SPEED ** 2);
}

export function defaultModulus(density: number, context: MaterialContext): number {
  return softestModulus(density, context) / context.softening;
}

/** m/s. How fast material typically moves in the scene. */
export function flowSpeed(context: MaterialContext): number {
  return Math.sqrt(COMPRESSION * softestModulus(1, context));
}

/** A solid's pressure is averaged with F-bar if it is nearly incompressible. Its history then holds the last scaling. */
export function locking(poissonRatio: number): { locks: boolean; history: number } {
  const locks = poissonRatio > LOCKING_POISSON_RATIO;
  return { locks, history: Number(locks) };
}
