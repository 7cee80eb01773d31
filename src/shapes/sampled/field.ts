import type { Dim } from '../../math/vectors.ts';
import type { Piece } from '../primitives.ts';
import { bakeVoxels } from './bake-voxels.ts';
import { bakeSlopes } from './slopes.ts';
import type { Steps } from './steps.ts';
import { terrainIn } from './terrain.ts';

/** A collider's pieces, each with a baked field if it is sampled and fits the budget for one. */
export function* withFields(pieces: Piece[], dim: Dim, cellSize: number): Steps<Piece[]> {
  const all: Piece[] = [];
  for (const piece of pieces) {
    const { primitive, data, size } = piece;
    const baked =
      data &&
      (yield* primitive === 'terrain'
        ? bakeSlopes(terrainIn(data), cellSize)
        : bakeVoxels({ data, size }, dim, cellSize));
    all.push(baked ? { ...piece, ...baked } : piece);
  }
  return all;
}
