// The sparse levels of the multigrid (Setaluri et al. 2014). Each is made of blocks of 64 cells, like the grid itself,
// with cells twice as wide as the level before. A block exists only over blocks of the level before.
import { memoized } from '../../math/records.ts';
import type { Dim, Vec3 } from '../../math/vectors.ts';
import { GRID_CELLS } from '../../scene/lattice.ts';
import { BLOCK_NODES, blockKey, blockSide, KEY_BITS, keyAxis } from '../grid/blocks.ts';
import { isPeriodic, wrapCoordinate, wrapKey, type Periodic } from '../grid/periodic.ts';

/** The 3×3×3 offsets around a cell are numbered. One along an axis adds its stride to that of the cell itself. */
export const [HERE, STRIDES] = [13, [1, 3, 9]];
const OFFSETS = 27;

export const offsetAlong = (offset: number, axis: number): number => (Math.floor(offset / STRIDES[axis]) % 3) - 1;

/** Faces are numbered low and then high, for each axis in turn. */
export const faceOffset = (face: number): number => (face & 1 ? HERE + STRIDES[face >> 1] : HERE - STRIDES[face >> 1]);

/** What is the same for every block. A node is the lowest corner of the cell of its number. */
export interface Layout {
  /** The offsets of a cell and its neighbours; of its corner nodes; and of the cells around a node. */
  around: number[];
  corners: number[];
  adjoining: number[];
  /** For each axis: the offsets of the nodes of a cell's low face, and of the cells whose low faces meet at a node. */
  faceNodes: number[][];
  nodeFaces: number[][];
  /** For each cell and axis, its place in the block. */
  places: Uint8Array;
  /** For each cell and offset: the offset of the block that this leads to, and the cell there. */
  across: Uint8Array;
  within: Uint8Array;
}

const layoutOf = memoized((dim: Dim): Layout => {
  const side = blockSide(dim);
  const axes = [0, 1, 2].slice(0, dim);
  const around = [...Array(OFFSETS).keys()].filter((offset) => dim === 3 || offsetAlong(offset, 2) === 0);
  const [corners, adjoining] = [-1, 1].map((barred) =>
    around.filter((offset) => axes.every((axis) => offsetAlong(offset, axis) !== barred)),
  );
  const [faceNodes, nodeFaces] = [corners, adjoining].map((offsets) =>
    axes.map((axis) => offsets.filter((offset) => offsetAlong(offset, axis) === 0)),
  );
  const places = new Uint8Array(3 * BLOCK_NODES).map((_, at) => Math.floor(at / 3 / side ** (at % 3)) % side);
  const [across, within] = [HERE, 0].map((start) => new Uint8Array(OFFSETS * BLOCK_NODES).fill(start));
  across.forEach((_, at) => {
    for (const axis of axes) {
      const place = places[3 * Math.floor(at / OFFSETS) + axis] + offsetAlong(at % OFFSETS, axis);
      across[at] += STRIDES[axis] * Math.floor(place / side);
      within[at] += side ** axis * ((place + side) % side);
    }
  });
  return { around, corners, adjoining, faceNodes, nodeFaces, places, across, within };
});

export class Level {
  readonly layout: Layout;
  /** In its blocks. Arrays have a block more, of zeros, which stands for every block that is not there. */
  readonly cells: number;
  /** For each block and offset, the first cell of the block there. */
  private readonly neighbours: Int32Array;
  /** For each cell, the one of the next level that holds it. */
  parents = new Int32Array(0);

  constructor(
    readonly dim: Dim,
    readonly keys: readonly number[],
    /** In cells of the grid itself, whose depth is 0. */
    readonly period: Vec3,
    private readonly depth = 0,
  ) {
    [this.layout, this.cells] = [layoutOf(dim), BLOCK_NODES * keys.length];
    this.neighbours = new Int32Array(OFFSETS * keys.length);
    const blocks = new Map(keys.map((key, block) => [key, block]));
    const periodic = isPeriodic(this);
    for (const offset of this.layout.around) {
      const shift = STRIDES.reduce((sum, _, axis) => sum + offsetAlong(offset, axis) * 2 ** (KEY_BITS * axis), 0);
      keys.forEach((key, block) => {
        this.neighbours[OFFSETS * block + offset] =
          BLOCK_NODES * (blocks.get(periodic ? wrapKey(this, key + shift, depth) : key + shift) ?? keys.length);
      });
    }
  }

  /** Zeros, `width` for each cell. */
  array(width = 1): Float64Array {
    return new Float64Array(width * (this.cells + BLOCK_NODES));
  }

  at(cell: number, offset: number): number {
    const entry = OFFSETS * (cell & 63) + offset;
    return this.neighbours[OFFSETS * (cell >> 6) + this.layout.across[entry]] + this.layout.within[entry];
  }

  beyond(cell: number, face: number): number {
    const offset = faceOffset(face);
    return this.depth > 0 && this.period[face >> 1] > 0 ? this.acrossSeam(cell, face, offset) : this.at(cell, offset);
  }

  /** On a coarse level a period may end inside a block. */
  private acrossSeam(cell: number, face: number, offset: number): number {
    const axis = face >> 1;
    const side = blockSide(this.dim);
    const place = this.layout.places[3 * (cell & 63) + axis];
    const last = (this.period[axis] - 1) >> this.depth;
    const along = side * keyAxis(this.keys[cell >> 6], axis) + place - ((GRID_CELLS / 2) >> this.depth);
    if (along !== (face & 1 ? last : 0)) return this.at(cell, offset);
    return (
      this.neighbours[OFFSETS * (cell >> 6) + offset] +
      (cell & 63) +
      ((face & 1 ? 0 : last % side) - place) * side ** axis
    );
  }

  /** The grid coordinates of a node, and `shift` more along each axis. */
  point(out: Vec3, node: number, shift = 0): Vec3 {
    const { dim, keys, layout } = this;
    out[2] = GRID_CELLS / 2;
    for (let axis = 0; axis < dim; axis++) {
      out[axis] = blockSide(dim) * keyAxis(keys[node >> 6], axis) + layout.places[3 * (node & 63) + axis];
      out[axis] = wrapCoordinate(this, out[axis], axis) + shift;
    }
    return out;
  }

  coarser(): Level {
    const { dim, keys, layout } = this;
    const side = blockSide(dim);
    const blocks = new Map<number, number>();
    this.parents = new Int32Array(this.cells);
    keys.forEach((key, block) => {
      const parent = blockKey(keyAxis(key, 0) >> 1, keyAxis(key, 1) >> 1, keyAxis(key, 2) >> 1);
      if (!blocks.has(parent)) blocks.set(parent, blocks.size);
      const first = BLOCK_NODES * blocks.get(parent)!;
      for (let cell = 0; cell < BLOCK_NODES; cell++) {
        let place = 0;
        for (let axis = dim - 1; axis >= 0; axis--) {
          place = side * place + (((keyAxis(key, axis) & 1) * side + layout.places[3 * cell + axis]) >> 1);
        }
        this.parents[BLOCK_NODES * block + cell] = first + place;
      }
    });
    return new Level(dim, [...blocks.keys()], this.period, this.depth + 1);
  }
}

/** From the grid's own to the coarsest. */
export function buildLevels({ dim, period }: Periodic, keys: readonly number[], count: number): Level[] {
  const levels = [new Level(dim, keys, period)];
  while (levels.length < count) levels.push(levels.at(-1)!.coarser());
  return levels;
}
