// Along a periodic axis, the block after the last is the first again. Particles are brought back between the ends before
// each binning, so nothing else in a transfer knows of the seam.
import type { Vec3 } from '../../math/vectors.ts';
import { GRID_CELLS, seamOf, type Lattice } from '../../scene/lattice.ts';
import { blockKey, blockSide, keyAxis } from './blocks.ts';

export interface Periodic extends Pick<Lattice, 'dim'> {
  /** In cells; zero along an axis that does not repeat. */
  period: Vec3;
}

export const isPeriodic = ({ period }: Periodic): boolean => period[0] + period[1] + period[2] > 0;

/** Into the range of that length from `first`. With no length, it stays. */
function wrap(value: number, first: number, length: number): number {
  return length === 0 ? value : value - length * Math.floor((value - first) / length);
}

/** A grid coordinate, between the ends. */
export function wrapCoordinate({ dim, period }: Periodic, coordinate: number, axis: number): number {
  return wrap(coordinate, GRID_CELLS / 2 + seamOf(dim), period[axis]);
}

/** In place, for the point that begins at `at`. */
export function wrapPoint(scene: Periodic, point: Vec3 | Float64Array, at = 0): void {
  for (let axis = 0; axis < scene.dim; axis++) point[at + axis] = wrapCoordinate(scene, point[at + axis], axis);
}

/** For the blocks of a level of the multigrid, too. Its last block may be only part full. */
export function wrapKey({ dim, period }: Periodic, key: number, level = 0): number {
  const width = blockSide(dim) << level;
  const along = (axis: number): number =>
    wrap(keyAxis(key, axis), GRID_CELLS / 2 / width, Math.ceil(period[axis] / width));
  return blockKey(along(0), along(1), along(2));
}
