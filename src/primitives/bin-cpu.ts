import {
  BUCKET_RUN,
  MAX_COORDINATE,
  MIN_SCALED,
  REACH,
  resolveArrays,
  resolveGrid,
  type BinArrays,
  type Bins,
  type Grid,
  type ResolvedGrid,
} from './bin-grid.ts';
import { evalCpu } from './scan-cpu.ts';

const { abs, floor, fround, imul } = Math;

/** NaN for a coordinate that is in no grid. Rounds at each step as `bin_cell.wgsl` does. */
function cellAlong(grid: ResolvedGrid, axis: number, coordinate: number): number {
  const scaled = fround(fround(coordinate - grid.origin[axis]) * grid.inverseCellSize);
  if (!(abs(coordinate) < MAX_COORDINATE && abs(scaled) < REACH)) return NaN;
  return abs(scaled) < MIN_SCALED ? 0 : floor(scaled);
}

function hashCell(x: number, y: number, z: number, buckets: number): number {
  const along = x + 3 * y + 9 * z;
  let hash = imul(along >>> Math.log2(BUCKET_RUN), 0x9e3779b1) + imul(y, 0x85ebca77) + imul(z, 0xc2b2ae3d);
  hash = imul(hash ^ (hash >>> 15), 0x2c1b3c6d);
  hash ^= hash >>> 13;
  return ((hash >>> 0) % (buckets / BUCKET_RUN)) * BUCKET_RUN + (along & (BUCKET_RUN - 1));
}

function cellIndex({ cells, cellCount }: ResolvedGrid, x: number, y: number, z: number): number {
  if (Number.isNaN(x + y + z)) return cellCount;
  if (cells[0] === 0) return hashCell(x, y, z, cellCount);
  const inside = x >= 0 && y >= 0 && z >= 0 && x < cells[0] && y < cells[1] && z < cells[2];
  return inside ? x + cells[0] * (y + cells[1] * z) : cellCount;
}

/** The CPU twin of `GridBinner.run`. It is always stable. */
export function binCpu(grid: Grid, arrays: BinArrays): Bins {
  const resolved = resolveGrid(grid);
  const { positions, stride, offset, count } = resolveArrays(grid.dim, arrays);
  const pointCells = new Uint32Array(count).map((_, point) => {
    const word = (offset + point * stride) / 4;
    const along = (axis: number): number => (axis < grid.dim ? cellAlong(resolved, axis, positions[word + axis]) : 0);
    return cellIndex(resolved, along(0), along(1), along(2));
  });

  const counts = new Uint32Array(resolved.cellCount + 1);
  for (const cell of pointCells) counts[cell]++;
  const offsets = evalCpu(counts.slice());
  const next = offsets.slice();
  const indices = new Uint32Array(count);
  pointCells.forEach((cell, point) => (indices[next[cell]++] = point));
  return { counts, offsets, indices };
}
