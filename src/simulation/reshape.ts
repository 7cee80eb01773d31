// Checks a new shape that code gives a collider.
import * as z from 'zod/mini';
import { show } from '../errors.ts';
import type { Collider } from '../scene/collider.ts';
import { isDeformable, restOf } from '../scene/deformation.ts';
import { sceneError, validate } from '../scene/validate.ts';
import { lengthFault } from '../shapes/deforming/input.ts';
import { flatten, numbersSchema, type Numbers } from '../shapes/numbers.ts';

/** As many numbers as the collider's shape has, and in the same terms: before its `scale` and `pose`. */
export type ColliderDeformation = { vertices: Numbers } | { heights: Numbers };

/** Gives copies of the numbers at rest, and of the new ones. */
export function checkDeformation({ name, input, body, animation }: Collider, unchecked: unknown): Float64Array[] {
  const { shape } = input;
  if (!isDeformable(shape))
    throw sceneError('name', `${show(name)} is a ${shape.type}; only a mesh, polygon or heightfield deforms`);
  if (body) throw sceneError('name', `${show(name)} is a free body, which is rigid; remove its "density"`);
  if (animation) throw sceneError('name', `${show(name)} deforms by its own "frames"; remove them`);
  const [field, rest] = restOf(shape);
  const schema = z.strictObject({ [field]: numbersSchema.def.innerType });
  const numbers = validate(schema, unchecked, ['shape'])[field] as Numbers;
  const fault = lengthFault(numbers, rest);
  if (fault) throw sceneError(`shape.${field}`, fault);
  return [rest, numbers].map((each) => Float64Array.from(flatten(each)));
}
