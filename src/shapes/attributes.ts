// The values that a shape gives for the scene's attributes, at each of its points or vertices.
import * as z from 'zod/mini';
import type { Fault } from './kind.ts';
import { flatten, numbersSchema, type Numbers } from './numbers.ts';
import type { ShapeAttributes } from './shape.ts';

/** Of any attribute's values. Float32 holds the difference of any two. */
export const LARGEST = 1e30;

export const shapeAttributesSchema = z.optional(z.record(z.string(), z.nonoptional(numbersSchema)));

export function attributesFault(given: Record<string, Numbers> = {}, count: number, items: string): Fault | undefined {
  for (const [name, list] of Object.entries(given)) {
    const values = flatten(list);
    if (values.length === 0 || values.length % count > 0) {
      return ['attributes', `"${name}" has ${values.length} numbers, which ${count} ${items} cannot share evenly`];
    }
    for (let at = 0; at < values.length; at++) {
      if (Math.abs(values[at]) > LARGEST) return ['attributes', `"${name}" has ${values[at]}; the limit is ${LARGEST}`];
    }
  }
}

export function shapeAttributes(
  given: Record<string, Numbers> | undefined,
  count: number,
  blendAt?: ShapeAttributes['blendAt'],
): { attributes?: ShapeAttributes } {
  const values = Object.entries(given ?? {}).map(([name, list]) => [name, flatten(list)]);
  return values.length > 0 ? { attributes: { count, values: Object.fromEntries(values), blendAt } } : {};
}
