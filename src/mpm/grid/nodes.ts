import { mapAxes, type Dim, type Vec3 } from '../../math/vectors.ts';
import { GRID_CELLS } from '../../scene/lattice.ts';
import { pointAt } from '../../shapes/sampled/faces.ts';
import type { NearPiece } from '../colliders/geometry.ts';
import { NODE } from '../stencil.ts';
import { BLOCK_NODES, blockSide, keyAxis } from './blocks.ts';
import { wrapPoint } from './periodic.ts';

/** Numbers to a block of one velocity field. */
export const BLOCK = NODE * BLOCK_NODES;

/** The particles of one block and velocity field, and what they need until the next binning. */
export interface Tile {
  key: number;
  /** Zero unless a node can have several fields: see `multifield/keys.ts`. */
  fieldKey: number;
  /** Indices into the particle store. */
  particles: Uint32Array;
  /** Its field's part of the blocks that it covers, by corner. */
  blocks: number[];
  /** Its first node. */
  origin: Vec3;
  near: NearPiece[];
  /** Cells that anything can move before the next binning. */
  travel: number;
  /** Whether its particles' time at rest starts again. */
  disturbed?: boolean;
}

/** The middle of where a tile's particles can be, given its first node. */
export function tileCenter(origin: Vec3, dim: Dim): Vec3 {
  return mapAxes((axis) => origin[axis] + (axis < dim ? blockSide(dim) - 0.5 : 0));
}

/** The nodes of the active blocks. If there are two velocity fields, each block has the one and then the other. */
export class Grid {
  /** Momentum and mass, from P2G. */
  sums = new Float64Array(0);
  /** Velocity, and in the last number the share of the node's space that particles fill. */
  nodes = new Float64Array(0);
  /** With two fields, as of the binning: Σ w (x_i − x_p) and Σ w of the firm solids, and Σ w p and Σ w of the liquids. */
  boundary = new Float64Array(0);
  /** The first two for the tile that is being worked on, dense so that a stencil needs no look-up. */
  readonly tileSums: Float64Array;
  readonly tileNodes: Float64Array;
  /** The numbers in use. */
  length = 0;
  /** Of the active blocks. */
  keys: readonly number[] = [];
  /** Where each node of each corner's block lies in a tile. */
  private readonly placeInTile: Uint16Array;

  constructor(
    readonly dim: Dim,
    readonly fields: number,
    readonly period: Vec3 = [0, 0, 0],
  ) {
    const side = blockSide(dim);
    [this.tileSums, this.tileNodes] = [0, 1].map(() => new Float64Array(BLOCK * 2 ** dim));
    this.placeInTile = Uint16Array.from({ length: BLOCK_NODES * 2 ** dim }, (_, index) => {
      const corner = Math.floor(index / BLOCK_NODES);
      let place = 0;
      for (let axis = 0; axis < dim; axis++) {
        const within = Math.floor((index % BLOCK_NODES) / side ** axis) % side;
        place += (((corner >> axis) & 1) * side + within) * (2 * side) ** axis;
      }
      return NODE * place;
    });
  }

  resize(keys: readonly number[]): void {
    this.keys = keys;
    this.length = BLOCK * this.fields * keys.length;
    if (this.length <= this.sums.length) return;
    this.sums = new Float64Array(2 * this.length);
    this.nodes = new Float64Array(2 * this.length);
    if (this.fields > 1) this.boundary = new Float64Array(2 * this.length);
  }

  /** Where a node of one of a block's layers begins in `sums` and `nodes`. */
  nodeAt(block: number, layer: number, node: number): number {
    return BLOCK * (this.fields * block + layer) + NODE * node;
  }

  loadTile({ blocks }: Tile, nodes: Float64Array = this.nodes, tile = this.tileNodes): void {
    const { placeInTile } = this;
    for (let corner = 0, index = 0; corner < blocks.length; corner++) {
      for (let at = BLOCK * blocks[corner], end = at + BLOCK; at < end; at += NODE) {
        const place = placeInTile[index++];
        tile[place] = nodes[at];
        tile[place + 1] = nodes[at + 1];
        tile[place + 2] = nodes[at + 2];
        tile[place + 3] = nodes[at + 3];
      }
    }
  }

  /** Adds the tile's sums to its blocks in `target`, and clears them. */
  flushTile({ blocks }: Tile, target: Float64Array, tile = this.tileSums): void {
    const { placeInTile } = this;
    for (let corner = 0, index = 0; corner < blocks.length; corner++) {
      for (let at = BLOCK * blocks[corner], end = at + BLOCK; at < end; at += NODE) {
        const place = placeInTile[index++];
        if (!(tile[place + 3] > 0)) continue;
        target[at] += tile[place];
        target[at + 1] += tile[place + 1];
        target[at + 2] += tile[place + 2];
        target[at + 3] += tile[place + 3];
      }
    }
    tile.fill(0);
  }

  /** Lets `change` alter the velocity of each node that `matters`, given the node's grid coordinates. */
  changeVelocities(matters: (at: number) => boolean, change: (velocity: Vec3, point: Vec3, at: number) => void): void {
    const velocity: Vec3 = [0.5, 0.5, 0.5];
    const side = blockSide(this.dim);
    const point: Vec3 = [0.5, 0.5, GRID_CELLS / 2];
    for (let at = 0; at < this.length; at += NODE) {
      if (!matters(at)) continue;
      const key = this.keys[Math.floor(at / (BLOCK * this.fields))];
      for (let axis = 0, rest = (at % BLOCK) / NODE; axis < this.dim; axis++, rest = Math.floor(rest / side)) {
        point[axis] = side * keyAxis(key, axis) + (rest % side);
      }
      wrapPoint(this, point);
      change(pointAt(velocity, this.nodes, at), point, at);
      for (let c = 0; c < 3; c++) this.nodes[at + c] = velocity[c];
    }
  }
}
