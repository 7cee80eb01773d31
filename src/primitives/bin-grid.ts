import { checkOptions } from '../arguments.ts';
import { show } from '../errors.ts';
import type { SiltGridLayout } from '../generated/primitives.ts';
import type { StructFields } from '../gpu/struct.ts';
import { checkArray, checkInteger, invalid } from './arguments.ts';

interface GridBase {
  dim: 2 | 3;
  cellSize: number;
  /** The lowest corner of cell 0. By default, zero. */
  origin?: ArrayLike<number>;
}

/** A box of cells, x running fastest. */
export interface BoundedGrid extends GridBase {
  /** How many cells there are along each axis. */
  cells: ArrayLike<number>;
  buckets?: undefined;
}

/** Cells without bounds, hashed into a table. */
export interface HashedGrid extends GridBase {
  /** The size of the table, rounded up to a multiple of 32. About the number of points is a good choice. */
  buckets: number;
  cells?: undefined;
}

/** The cells that points are binned into. */
export type Grid = BoundedGrid | HashedGrid;

/** Where the f32 coordinates of each point are. */
export interface PointLayout {
  /** Bytes from one point to the next. By default they are packed: 8 in 2D, 12 in 3D. */
  stride?: number;
  /** Bytes before the first point. */
  offset?: number;
}

/** The points for `GridBinner.run` and `binCpu`. */
export interface BinArrays extends PointLayout {
  positions: Float32Array;
  /** By default, all the points that `positions` holds. */
  count?: number;
}

/** Points in the order of their cells. */
export interface Bins {
  /** The points in each cell, and last those outside the grid. */
  counts: Uint32Array;
  /** Where each cell starts in `indices`, and last the total of all cells, which is where those outside start. */
  offsets: Uint32Array;
  /** Every point's index, in order of cell. */
  indices: Uint32Array;
}

/** A grid as the shaders' `SiltGrid` holds it: in three dimensions, and rounded to f32. */
export type ResolvedGrid = StructFields<typeof SiltGridLayout>;

/** Beyond this many cells, an f32 no longer tells neighbouring cells apart. */
export const REACH = 2 ** 24;
export const MAX_COORDINATE = 2 ** 60;
/** Less than this, in cells, counts as zero, so that GPUs which flush subnormal numbers agree with the rest. */
export const MIN_SCALED = 2 ** -64;
/** Buckets come in runs with room for the 27 cells around a point. */
export const BUCKET_RUN = 32;
/** What `bin_cell.wgsl` imports. */
export const CELL_CONSTANTS = {
  SILT_REACH: `${REACH}`,
  SILT_MAX_COORDINATE_BITS: `${new Uint32Array(Float32Array.of(MAX_COORDINATE).buffer)[0]}u`,
  SILT_MIN_SCALED: `${MIN_SCALED}f`,
  SILT_RUN_BITS: `${Math.log2(BUCKET_RUN)}u`,
};
const MAX_CELLS = 2 ** 30;

function vectorOf(name: string, vector: ArrayLike<number>, dim: number, z: number): number[] {
  if (vector?.length !== dim) throw invalid(`"${name}" must have ${dim} numbers.`);
  return [...Array.from(vector), z].slice(0, 3);
}

export const POINT_OPTIONS = { positions: 'any', count: 'any', stride: 'any', offset: 'any' } as const;

/** The twin takes the binner's options, and is stable with or without `stable`. */
export function resolveGrid(grid: Grid & { stable?: boolean }): ResolvedGrid {
  checkOptions('grid', grid, {
    dim: 'any',
    cellSize: 'any',
    origin: 'any',
    cells: 'any',
    buckets: 'any',
    stable: 'boolean',
  });
  const { dim, cellSize, buckets } = grid;
  checkInteger('dim', dim, 2, 3);
  if (!(typeof cellSize === 'number' && cellSize >= 1e-15 && cellSize <= 1e15)) {
    throw invalid(`"cellSize" must be from 1e-15 to 1e15, not ${show(cellSize)}.`);
  }
  const origin = vectorOf('origin', grid.origin ?? new Array(dim).fill(0), dim, 0).map(Math.fround);
  if (!origin.every((x) => Math.abs(x) < MAX_COORDINATE)) throw invalid('"origin" must be finite and below 2^60.');
  if ((grid.cells === undefined) === (buckets === undefined)) {
    throw invalid('Give either "cells", for a bounded grid, or "buckets", for a hashed one.');
  }
  const common = { origin, inverseCellSize: Math.fround(1 / cellSize) };
  if (buckets !== undefined) {
    checkInteger('buckets', buckets, 1, MAX_CELLS);
    return { ...common, cells: [0, 0, 0], cellCount: BUCKET_RUN * Math.ceil(buckets / BUCKET_RUN) };
  }
  const cells = vectorOf('cells', grid.cells, dim, 1);
  cells.forEach((length, axis) => checkInteger(`cells[${axis}]`, length, 1, REACH));
  const cellCount = cells[0] * cells[1] * cells[2];
  if (cellCount > MAX_CELLS) throw invalid(`"cells" makes ${cellCount} cells. Above 2^30, use "buckets" instead.`);
  return { ...common, cells, cellCount };
}

export function resolveLayout(dim: number, { stride = 4 * dim, offset = 0 }: PointLayout): Required<PointLayout> {
  checkInteger('stride', stride, 4 * dim);
  checkInteger('offset', offset);
  if (stride % 4 !== 0) throw invalid(`"stride" is in bytes and must be a multiple of 4, not ${stride}.`);
  if (offset % 4 !== 0) throw invalid(`"offset" is in bytes and must be a multiple of 4, not ${offset}.`);
  return { stride, offset };
}

/** Checks the arrays, and fills in their defaults. */
export function resolveArrays(dim: number, arrays: BinArrays): Required<BinArrays> {
  checkOptions('arrays', arrays, POINT_OPTIONS);
  const { positions } = arrays;
  checkArray('positions', positions, Float32Array);
  const { stride, offset } = resolveLayout(dim, arrays);
  const held = Math.max(0, Math.floor((positions.byteLength - offset - 4 * dim) / stride) + 1);
  const { count = held } = arrays;
  checkInteger('count', count);
  if (count > held) throw invalid(`"positions" is too small: it holds ${held} points, and "count" is ${count}.`);
  if (arrays.count === undefined && positions.byteLength > offset + held * stride) {
    throw invalid(`"positions" ends in the middle of a point: check "dim" and "stride", or give "count".`);
  }
  return { positions, stride, offset, count };
}
