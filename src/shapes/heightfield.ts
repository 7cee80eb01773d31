import * as z from 'zod/mini';
import { centerOf, lift, mapAxes, vectorSchema } from '../math/vectors.ts';
import { cornersFault } from './box.ts';
import { ANIMATION_FIELDS, framesFault, type AnimatedInput } from './deforming/input.ts';
import type { Fault, ShapeKind } from './kind.ts';
import { countOf, fileFault, fileSchema, flatten, numbersSchema, widthOf, type Numbers } from './numbers.ts';
import { outlineGeometry } from './polygon.ts';
import { EXACT_RANGE, piece } from './primitives.ts';
import { bakeTerrain, MAX_BAKED_SIDE } from './sampled/terrain.ts';

/** Cells of solid under the lowest point. */
export const BASE_DEPTH = 2;
const MAX_HEIGHTS_2D = 100_000;
const MAX_SIDE = 8193;

export const ENCODINGS = ['grey', 'terrain-rgb', 'terrarium'] as const;

export interface HeightfieldInput extends AnimatedInput {
  type: 'heightfield';
  /** The samples span this box along x and z. A height of 0 is at its bottom, and 1 at its top. */
  min: readonly number[];
  max: readonly number[];
  /** Along x; in 3D, row after row along z. */
  heights?: Numbers;
  /** Heights in a row, in 3D. Not needed where `heights` is an array of rows. */
  columns?: number;
  /** The places in `heights` that had no data. They hold no body, and no result. */
  gaps?: Numbers;
  /** The EPSG code or well-known text of its map, which rasters are given. */
  crs?: number | string;
  /** In a scene file: a PNG picture that gives `heights` and `columns`, or a GeoTIFF or ESRI ASCII grid that gives the box too. */
  file?: string;
  /** Of such a picture. By default `terrain-rgb` if it looks so, and else `grey`. */
  encoding?: (typeof ENCODINGS)[number];
  /** Metres: the height of the file's cells that have no data. By default, that of their neighbours. */
  noData?: number;
}

/** The heights in a row of a heightfield that has been checked. In 2D, all are one row. */
export function columnsOf({ min, heights, columns }: HeightfieldInput): number {
  return min.length === 2 ? countOf(heights!) : (columns ?? widthOf(heights!)!);
}

function readingFault(input: HeightfieldInput): Fault | undefined {
  const stray = (['encoding', 'noData'] as const).find((field) => input[field] !== undefined);
  if (stray) return [stray, 'is for a "file"; remove it'];
  const missing = (['min', 'max'] as const).find((field) => !input[field]);
  return missing && [missing, 'is missing; give a corner of the box that the heights span'];
}

function gridFault({ min, heights, columns }: HeightfieldInput): Fault | undefined {
  if (!heights) return ['heights', 'is missing; give an array of numbers'];
  const count = countOf(heights);
  const width = widthOf(heights);
  if (min.length === 2) {
    if (width !== undefined) return ['heights', 'must be one row of numbers in 2D'];
    if (count >= 2 && count <= MAX_HEIGHTS_2D) return undefined;
    return ['heights', `must have from 2 to ${MAX_HEIGHTS_2D.toLocaleString('en')} entries, not ${count}`];
  }
  const perRow = columns ?? width;
  if (perRow === undefined) return ['columns', 'is missing; give the number of heights in a row'];
  if (count % perRow !== 0 || perRow !== (width ?? perRow)) {
    return ['columns', `is ${perRow}, but the ${count} heights do not make rows of that many`];
  }
  if ([perRow, count / perRow].every((side) => side >= 2 && side <= MAX_SIDE)) return undefined;
  return ['heights', `is ${perRow} by ${count / perRow}; each side must be from 2 to ${MAX_SIDE.toLocaleString('en')}`];
}

/** The heights, interpolated onto a coarser grid if theirs is too fine to bake. */
function bakeable(heights: Float32Array, columns: number): { heights: Float32Array; columns: number } {
  const rows = heights.length / columns;
  const [across, down] = [columns, rows].map((side) => Math.min(side, MAX_BAKED_SIDE));
  if (across * down === heights.length) return { heights, columns };
  const coarse = new Float32Array(across * down).map((_, at) => {
    const x = ((at % across) * (columns - 1)) / (across - 1);
    const z = (Math.floor(at / across) * (rows - 1)) / (down - 1);
    const inRow = (row: number): number =>
      (1 - (x % 1)) * heights[row * columns + Math.floor(x)] + (x % 1) * heights[row * columns + Math.ceil(x)];
    return (1 - (z % 1)) * inRow(Math.floor(z)) + (z % 1) * inRow(Math.ceil(z));
  });
  return { heights: coarse, columns: across };
}

export const heightfield: ShapeKind<HeightfieldInput> = {
  type: 'heightfield',
  upright: true,
  fields: (dim) => ({
    min: z.optional(vectorSchema(dim)),
    max: z.optional(vectorSchema(dim)),
    heights: numbersSchema,
    gaps: numbersSchema,
    file: fileSchema,
    encoding: z.optional(z.enum(ENCODINGS)),
    noData: z.optional(z.number()),
    ...ANIMATION_FIELDS,
    ...(dim === 3 && {
      columns: z.optional(z.int().check(z.gte(2))),
      crs: z.optional(z.union([z.int().check(z.gte(1024), z.lte(32766)), z.string()])),
    }),
  }),
  fault: (input) =>
    fileFault(input.file, '"heights"') ??
    readingFault(input) ??
    cornersFault(input) ??
    gridFault(input) ??
    framesFault(input, input.heights!),
  geometry(input, dim, cellSize) {
    const min = lift(input.min);
    const max = lift(input.max);
    const [width, rise, depth] = mapAxes((axis) => max[axis] - min[axis]);
    const heights = new Float32Array(flatten(input.heights!)).map((height) => (height - 0.5) * rise);
    const base = heights.reduce((low, height) => Math.min(low, height), -rise / 2) - BASE_DEPTH * cellSize;
    const reach = heights.reduce((high, height) => Math.max(high, height), -base);
    const frame = { center: centerOf({ min, max }), halfExtents: lift([width / 2, reach, depth / 2]) };
    if (dim === 2) {
      const top = [...heights].flatMap((height, at) => [width * (at / (heights.length - 1) - 0.5), height, 0]);
      return outlineGeometry(frame, [...top, width / 2, base, 0, -width / 2, base, 0], cellSize, false);
    }
    const data = bakeTerrain({ ...bakeable(heights, columnsOf(input)), width, depth, base });
    const terrain = piece('terrain', [1, 0, EXACT_RANGE * cellSize], [-width / 2, 0, -depth / 2]);
    return { ...frame, pieces: [{ ...terrain, data }] };
  },
};
