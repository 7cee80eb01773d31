import type { Dim, Vec3 } from '../math/vectors.ts';
import { BLOCK_NODES, blockSide, keyAxis } from '../scene/blocks.ts';
import { GRID_CELLS } from '../scene/lattice.ts';
import type { Tile } from './bin.ts';
import { NODE_WORDS as NODE } from './stencil.ts';

const BLOCK = NODE * BLOCK_NODES;

/** The nodes of the touched blocks. */
export class Grid {
  /** Momentum and mass, as scattered. */
  sums = new Float64Array(0);
  /** Velocity, and in the last number the share of the node's space that particles fill. */
  nodes = new Float64Array(0);
  /** Numbers in a tile. */
  readonly tileLength: number;
  private length = 0;
  private keys: readonly number[] = [];
  /** Where each node of each corner's block lies in a tile. */
  private readonly placeInTile: Uint16Array;

  constructor(private readonly dim: Dim) {
    const side = blockSide(dim);
    this.tileLength = BLOCK * 2 ** dim;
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
    this.length = BLOCK * keys.length;
    if (this.length <= this.sums.length) return;
    this.sums = new Float64Array(2 * this.length);
    this.nodes = new Float64Array(2 * this.length);
  }

  loadTile({ blocks }: Tile, tile: Float64Array): void {
    const { nodes, placeInTile } = this;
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

  /** Adds a tile to blocks of `target`, and clears it. */
  flushTile({ blocks }: Tile, tile: Float64Array, target: Float64Array): void {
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

  /** Visits the nodes that hold mass, with the place of each in `nodes` and its grid coordinates. */
  private visit(visitor: (at: number, point: Vec3) => void): void {
    const side = blockSide(this.dim);
    const point: Vec3 = [0.5, 0.5, GRID_CELLS / 2];
    for (let at = 0; at < this.length; at += NODE) {
      if (!(this.sums[at + 3] > 0)) continue;
      const key = this.keys[Math.floor(at / BLOCK)];
      for (let axis = 0, rest = (at % BLOCK) / NODE; axis < this.dim; axis++, rest = Math.floor(rest / side)) {
        point[axis] = side * keyAxis(key, axis) + (rest % side);
      }
      visitor(at, point);
    }
  }

  /** Turns the sums into velocities a substep later, lets `act` change those, and clears the sums. */
  update(gravity: Vec3, dt: number, act?: (velocity: Vec3, point: Vec3) => void): void {
    const { sums, nodes } = this;
    for (let at = 0; at < this.length; at += NODE) {
      const mass = sums[at + 3];
      for (let c = 0; c < 3; c++) nodes[at + c] = mass > 0 ? sums[at + c] / mass + dt * gravity[c] : 0;
      nodes[at + 3] = 0;
    }
    if (act) {
      const velocity: Vec3 = [0.5, 0.5, 0.5];
      this.visit((at, point) => {
        for (let c = 0; c < 3; c++) velocity[c] = nodes[at + c];
        act(velocity, point);
        for (let c = 0; c < 3; c++) nodes[at + c] = velocity[c];
      });
    }
    sums.fill(0, 0, this.length);
  }
}
