import type { Dim } from '../../math/vectors.ts';
import { blockSide } from '../../scene/lattice.ts';

/** A block has 64 cells in either dimension. A tile is the nodes of 2 blocks each way. */
export const BLOCK_NODES = 64;

export { blockSide };

/** Cells that a particle can move from where it was binned before its stencil leaves its tile. */
export function tileSlack(dim: Dim): number {
  return blockSide(dim) / 2 - 1;
}

/** The block whose tile has a grid coordinate in its middle half. */
export function blockOf(coordinate: number, dim: Dim): number {
  return Math.floor((coordinate - 0.5 - tileSlack(dim)) / blockSide(dim));
}

export const KEY_BITS = 10;

export function blockKey(x: number, y: number, z: number): number {
  return x | (y << KEY_BITS) | (z << (2 * KEY_BITS));
}

export function keyAxis(key: number, axis: number): number {
  return (key >> (KEY_BITS * axis)) & ((1 << KEY_BITS) - 1);
}

/** What to add to a block's key for each of the blocks that its tile covers. */
export function cornerKey(corner: number): number {
  return blockKey(corner & 1, (corner >> 1) & 1, corner >> 2);
}
