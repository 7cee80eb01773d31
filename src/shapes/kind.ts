import * as z from 'zod/mini';
import { SiltError } from '../errors.ts';
import type { Dim } from '../math/vectors.ts';
import type { Steps } from './sampled/steps.ts';
import type { Geometry } from './shape.ts';

/** The field to blame, or none for the whole shape, and what is wrong with it. */
export type Fault = [field: string, message: string];

/** `path` is that of the shape in the scene. */
export function faultError(path: string, [field, message]: Fault): SiltError {
  return new SiltError('invalid-scene', `${path}${field && `.${field}`}: ${message}`);
}

/** `more` are fields beside its own. */
export function kindSchema<Input extends { type: string }>(
  kind: ShapeKind<Input>,
  dim: Dim,
  more: z.core.$ZodShape = {},
): z.ZodMiniObject {
  return z.strictObject({ type: z.literal(kind.type), ...kind.fields(dim), ...more }).check(
    z.superRefine((input, context) => {
      const fault = context.issues.length === 0 ? kind.fault?.(input as Input, dim) : undefined;
      if (fault) context.addIssue({ code: 'custom', path: [fault[0]], message: fault[1] });
    }),
  );
}

export interface ShapeKind<Input extends { type: string }> {
  type: Input['type'];
  /** The one dimension that it has, if not both. */
  dim?: Dim;
  /** Whether it has an upright direction. `geometry` then always works with y up. */
  upright?: boolean;
  /** The schema of its fields, less `type` and `pose`. */
  fields(dim: Dim): z.core.$ZodShape;
  /** A fault that lies between fields. */
  fault?(input: Input, dim: Dim): Fault | undefined;
  /**
   * `filled` asks for all that it encloses rather than for its walls, which differ for an open or thin mesh. Long work
   * comes as steps.
   */
  geometry(input: Input, dim: Dim, cellSize: number, filled: boolean): Geometry | Fault | Steps<Geometry | Fault>;
}
