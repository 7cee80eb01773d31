// The kinds of field that several parts of a scene's schema have.
import * as z from 'zod/mini';
import { vectorSchema, type Dim } from '../math/vectors.ts';

/** It may be left out. */
export function listOf(item: z.ZodMiniType, most: number): z.ZodMiniType {
  return z.optional(z.array(item).check(z.maxLength(most)));
}

export function directionSchema(dim: Dim): z.ZodMiniType {
  return vectorSchema(dim).check(z.refine((values) => values.some(Boolean), 'is all zeros'));
}
