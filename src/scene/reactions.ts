// Rules by which particles change their material.
import * as z from 'zod/mini';
import { nonNegative } from '../math/vectors.ts';
import { listOf } from './fields.ts';

const MAX_REACTIONS = 64;

/** A particle of `material` changes while all the conditions that are given hold. */
export interface ReactionInput {
  material: string;
  /** Another material, or `null` to remove the particle. */
  becomes: string | null;
  /** The name of a material or of a collider. */
  touching?: string;
  /** An attribute of one number, which must be `above` or `below` a value. */
  attribute?: string;
  above?: number;
  below?: number;
  /** Per second: the share of those particles that change. By default all do, at once. */
  rate?: number;
}

/** Materials go by their indices. */
export interface Reaction {
  material: number;
  becomes: number | undefined;
  touchedMaterial: number | undefined;
  touchedCollider: string | undefined;
  /** Which of a particle's numbers must lie between `above` and `below`. */
  number: number | undefined;
  above: number;
  below: number;
  rate: number;
}

export const reactionsSchema = listOf(
  z.strictObject({
    material: z.string(),
    becomes: z.nullable(z.string()),
    touching: z.optional(z.string()),
    attribute: z.optional(z.string()),
    above: z.optional(z.number()),
    below: z.optional(z.number()),
    rate: z.optional(nonNegative),
  }),
  MAX_REACTIONS,
);

/** These materials, and then all that they can become. */
export function withProducts(materials: readonly number[], reactions: readonly Reaction[]): number[] {
  const all = new Set(materials);
  for (const each of all) for (const { material, becomes = each } of reactions) if (material === each) all.add(becomes);
  return [...all];
}
