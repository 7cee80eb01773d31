import type { Dim } from '../math/vectors.ts';
import { evalCpu } from '../primitives/index.ts';
import { blockKey, blockOf, cornerKey } from '../scene/blocks.ts';
import { POSITION, ROW, type ParticleStore } from './particles.ts';

export interface Tile {
  key: number;
  /** Indices into the particle store. */
  particles: Uint32Array;
  /** The blocks of nodes that it covers, by corner. */
  blocks: number[];
}

export interface Bins {
  tiles: Tile[];
  /** The key of each block of nodes. */
  blockKeys: number[];
}

function indexIn(table: Map<number, number>, key: number): number {
  let index = table.get(key);
  if (index === undefined) table.set(key, (index = table.size));
  return index;
}

/** Touch blocks, count particles, scan, scatter into block order; then find the blocks of nodes under each tile. */
export function binParticles({ rows, count }: ParticleStore, dim: Dim): Bins {
  const table = new Map<number, number>();
  const blocks = new Uint32Array(count);
  for (let index = 0; index < count; index++) {
    const at = ROW * index + POSITION;
    const z = dim === 3 ? blockOf(rows[at + 2], dim) : 0;
    blocks[index] = indexIn(table, blockKey(blockOf(rows[at], dim), blockOf(rows[at + 1], dim), z));
  }
  const offsets = new Uint32Array(table.size + 1);
  for (const block of blocks) offsets[block]++;
  evalCpu(offsets);
  const order = new Uint32Array(count);
  const next = offsets.slice();
  for (let index = 0; index < count; index++) order[next[blocks[index]]++] = index;

  const tiles = [...table.keys()].map((key, block) => ({
    key,
    particles: order.subarray(offsets[block], offsets[block + 1]),
    blocks: Array.from({ length: 2 ** dim }, (_, corner) => indexIn(table, key + cornerKey(corner))),
  }));
  return { tiles, blockKeys: [...table.keys()] };
}
