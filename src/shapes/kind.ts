import type * as z from 'zod/mini';
import type { Dim } from '../math/vectors.ts';
import type { Geometry } from './shape.ts';

export interface ShapeKind<Input extends { type: string }> {
  type: Input['type'];
  /** The schema of its fields, less `type` and `pose`. */
  fields(dim: Dim): z.core.$ZodShape;
  /** A fault that lies between fields, as the field to blame and what is wrong with it. */
  fault?(input: Input): [field: string, message: string] | undefined;
  geometry(input: Input, dim: Dim): Geometry;
}
