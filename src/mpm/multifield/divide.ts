// Gives a block its nodes once for each key that covers it.
import { BLOCK_NODES } from '../grid/blocks.ts';

/** The velocity fields of one binning. Each has a block of the grid to itself. */
export class Fields {
  /** For each of the grid's blocks: its key, and the place of its nodes. */
  readonly keys: number[] = [];
  readonly places: number[] = [];
  /** For each place, its blocks by their keys. */
  readonly byPlace = new Map<number, Map<number, number>>();
  /** The blocks of each place that has several, in descending order of key. */
  divided: number[][] = [];
  /** For each node: its field's smoothed moment and fill as of the binning, and its own fill now. */
  moments = new Float64Array(0);
  fills = new Float64Array(0);
  /** For each node: the block of the first field that its own moves with, and which side of a wall that is on. */
  leaders = new Uint32Array(0);
  sides = new Uint8Array(0);
  /** For each node, the mass of each layer, and whether a pin holds it. */
  masses = new Float64Array(0);
  pinned = new Uint8Array(0);

  blockFor(place: number, key: number): number {
    const blocks = this.byPlace.get(place) ?? this.byPlace.set(place, new Map()).get(place)!;
    if (!blocks.has(key)) blocks.set(key, this.places.push(place) - 1);
    this.keys[blocks.get(key)!] = key;
    return blocks.get(key)!;
  }

  /** Once every tile has its blocks. */
  close(): void {
    const all = [...this.byPlace.values()].filter(({ size }) => size > 1);
    this.divided = all.map((blocks) => [...blocks].sort(([a], [b]) => b - a).map(([, block]) => block));
    const nodes = BLOCK_NODES * this.keys.length;
    this.leaders = Uint32Array.from({ length: nodes }, (_, node) => node / BLOCK_NODES);
    [this.moments, this.fills, this.masses] = [4, 1, 2].map((width) => new Float64Array(width * nodes));
    [this.sides, this.pinned] = [new Uint8Array(nodes), new Uint8Array(nodes)];
  }
}

/** A block's particles by their keys. */
export function byKey(keys: Uint32Array, indices: Uint32Array): Map<number, number[]> {
  const groups = new Map<number, number[]>();
  for (const index of indices) (groups.get(keys[index]) ?? groups.set(keys[index], []).get(keys[index])!).push(index);
  return groups;
}
