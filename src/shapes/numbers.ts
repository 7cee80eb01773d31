// Long lists of numbers in a scene: plain arrays, arrays of points, or typed arrays.
import * as z from 'zod/mini';
import { show } from '../errors.ts';
import { vectorSchema, type Dim } from '../math/vectors.ts';
import type { Fault } from './kind.ts';

/** A list of numbers, flat or in rows. Typed arrays serve for either. */
export type Numbers = ArrayLike<number> | readonly ArrayLike<number>[];

const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);

function listFault(list: unknown): string | undefined {
  if (!isList(list)) return 'must be an array or a typed array of numbers';
  const width = isList(list[0]) ? list[0].length : undefined;
  for (let at = 0; at < list.length; at++) {
    const entry = list[at];
    if (width === undefined) {
      if (!Number.isFinite(entry)) return `entry ${at} must be a finite number, not ${show(entry)}`;
    } else if (!isList(entry) || entry.length !== width || !(entry as number[]).every(Number.isFinite)) {
      return `entry ${at} must be an array of ${width} finite numbers`;
    }
  }
}

/** Checked in place: a schema for each entry would copy a large mesh, and take no typed array. */
export const numbersSchema = z.optional(
  z
    .unknown()
    .check(
      z.superRefine((list, context) => {
        const message = listFault(list);
        if (message) context.addIssue({ code: 'custom', message });
      }),
    )
    .register(z.globalRegistry, { type: 'array' }),
);

export const fileSchema = z.optional(z.string());

export function fileFault(file: string | undefined, arrays: string): Fault | undefined {
  if (file === undefined) return undefined;
  return ['file', `is read only by loadScene from "silt-mpm/node"; load the scene with that, or give ${arrays}`];
}

/** How many numbers are in each entry, if the entries are arrays. */
export function widthOf(list: Numbers): number | undefined {
  return typeof list[0] === 'object' ? list[0].length : undefined;
}

export function countOf(list: Numbers): number {
  return list.length * (widthOf(list) ?? 1);
}

export function flatten(list: Numbers): ArrayLike<number> {
  if (widthOf(list) === undefined) return list as ArrayLike<number>;
  return (list as ArrayLike<number>[]).flatMap((entry) => (Array.isArray(entry) ? entry : Array.from(entry)));
}

export function scaleSchema(dim: Dim): z.ZodMiniType {
  const nonZero = z.refine((scale) => ![scale].flat().includes(0), 'cannot be 0');
  return z.optional(z.union([z.number(), vectorSchema(dim)]).check(nonZero));
}

/** Three coordinates to a point, whatever `dim`. */
export function scaledPoints(list: Numbers, dim: Dim, scale: number | readonly number[] = 1): Float64Array {
  const given = flatten(list);
  const scaled = new Float64Array((3 * given.length) / dim);
  for (let axis = 0; axis < dim; axis++) {
    const factor = typeof scale === 'number' ? scale : scale[axis];
    for (let from = axis, to = axis; from < given.length; from += dim, to += 3) scaled[to] = factor * given[from];
  }
  return scaled;
}

/** A fault unless `list` is from `least` to `most` items of `width` numbers. */
export function groupsFault(
  field: string,
  list: Numbers | undefined,
  { item, width, least, most }: { item: string; width: number; least: number; most: number },
): Fault | undefined {
  if (list === undefined) return [field, `is missing; give ${width} numbers for each ${item}`];
  const count = countOf(list) / width;
  if (!Number.isInteger(count) || (widthOf(list) ?? width) !== width) {
    return [field, `must have ${width} numbers for each ${item}, but has ${widthOf(list) ?? list.length}`];
  }
  if (count < least) return [field, `must give at least ${least}, not ${count}, at ${width} numbers for each ${item}`];
  if (count <= most) return undefined;
  return [field, `gives ${count.toLocaleString('en')}, and the limit is ${most.toLocaleString('en')}; simplify it`];
}

/** A fault unless each of `indices` is that of a vertex. */
export function strayIndexFault(indices: ArrayLike<number>, vertexCount: number): Fault | undefined {
  for (let at = 0; at < indices.length; at++) {
    if (Number.isInteger(indices[at]) && indices[at] >= 0 && indices[at] < vertexCount) continue;
    return ['indices', `entry ${at} is ${indices[at]}, but the vertices count from 0 to ${vertexCount - 1}`];
  }
}
