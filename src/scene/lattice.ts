import { mapAxes, type Dim, type Vec3 } from '../math/vectors.ts';

/** Cells along each axis of the space that grid coordinates can address. The scene's origin is in the middle. */
export const GRID_CELLS = 4096;
/** Cells each way from the origin. The margin holds the tiles and the last moves of particles on their way out. */
export const REACH = GRID_CELLS / 2 - 16;

/** On the GPU and in checkpoints, positions are fixed-point grid coordinates, with this many steps to a cell. */
export const CELL_STEPS = 2 ** 20;

/** A block has 64 cells in either dimension. */
export function blockSide(dim: Dim): number {
  return dim === 3 ? 4 : 8;
}

export interface Lattice {
  dim: Dim;
  cellSize: number;
  origin: Vec3;
}

/** Grid coordinates count cells, and nodes lie on whole numbers. */
export function toGrid({ origin, cellSize }: Lattice, point: Vec3): Vec3 {
  return mapAxes((axis) => (point[axis] - origin[axis]) / cellSize + GRID_CELLS / 2);
}

export function fromGrid({ origin, cellSize }: Lattice, coordinate: number, axis: number): number {
  return origin[axis] + (coordinate - GRID_CELLS / 2) * cellSize;
}

export function inReach(coordinate: number): boolean {
  return Math.abs(coordinate - GRID_CELLS / 2) <= REACH;
}

/** Float32 holds grid coordinates best when they count from the middle. */
export function fromMiddle(point: Vec3): Vec3 {
  return mapAxes((axis) => point[axis] - GRID_CELLS / 2);
}

/** Nearer than the grid's own reach, float32 world metres are as exact as a particle's place needs. */
export function isFar({ origin, cellSize }: Lattice): boolean {
  return origin.some((metres) => Math.abs(metres) > REACH * cellSize);
}

/** Cells from the grid's middle to the low end of a period. */
export const seamOf = (dim: Dim): number => (blockSide(dim) - 1) / 2;
