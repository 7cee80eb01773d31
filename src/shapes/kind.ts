import type * as z from 'zod/mini';
import type { Dim } from '../math/vectors.ts';
import type { Geometry } from './shape.ts';

/** The field to blame, and what is wrong with it. */
export type Fault = [field: string, message: string];

export interface ShapeKind<Input extends { type: string }> {
  type: Input['type'];
  /** The schema of its fields, less `type` and `pose`. */
  fields(dim: Dim): z.core.$ZodShape;
  /** A fault that lies between fields. */
  fault?(input: Input): Fault | undefined;
  geometry(input: Input, dim: Dim, cellSize: number): Geometry;
}
