// The sparse lattice of the surface: blocks of 8×8×8 or 16×16 nodes around the particles, in the order of their keys'
// hashes. That order does not depend on the size of the GPU's table, nor on which thread came first.
import type { Dim, Vec3 } from '../math/vectors.ts';

export const blockSide = (dim: Dim): number => (dim === 3 ? 8 : 16);
export const keyBits = (dim: Dim): number => (dim === 3 ? 10 : 15);

/** Voxels each way from the origin in which particles are meshed. The margin holds their blocks and those blocks' neighbours. */
export const reachOf = (dim: Dim): number => blockSide(dim) * (2 ** (keyBits(dim) - 1) - 4);

/** Odd, so that a key can be had back from its hash. */
export const MIXERS = { FIRST_MIXER: 0x9e3779b1, SECOND_MIXER: 0x85ebca6b };

function hash(key: number): number {
  const mixed = Math.imul(key, MIXERS.FIRST_MIXER);
  return Math.imul(mixed ^ (mixed >>> 16), MIXERS.SECOND_MIXER) >>> 0;
}

export const NO_NODE = -1;

export class Blocks {
  readonly side: number;
  /** The nodes of a block. */
  readonly size: number;
  /** Each block's first node. */
  readonly origins: Vec3[];
  private readonly byKey = new Map<number, number>();
  /** For each block, the 27 around it. */
  private readonly neighbours: Int32Array;
  private readonly shift: number;

  /** `positions` has three numbers for each particle, in voxels. */
  constructor(
    readonly dim: Dim,
    positions: Float64Array,
    halo: number,
  ) {
    const side = (this.side = blockSide(dim));
    [this.size, this.shift] = [side ** dim, Math.log2(side)];
    const found = new Map<number, Vec3>();
    const haloZ = dim === 3 ? halo : 0;
    const first = (voxels: number): number => side * Math.floor(voxels / side);
    for (let at = 0; at < positions.length; at += 3) {
      for (let z = first(positions[at + 2] - haloZ); z <= positions[at + 2] + haloZ; z += side) {
        for (let y = first(positions[at + 1] - halo); y <= positions[at + 1] + halo; y += side) {
          for (let x = first(positions[at] - halo); x <= positions[at] + halo; x += side) {
            if (!found.has(this.keyOf(x, y, z))) found.set(this.keyOf(x, y, z), [x, y, z]);
          }
        }
      }
    }
    const keys = [...found.keys()].sort((a, b) => hash(b) - hash(a));
    keys.forEach((key, block) => this.byKey.set(key, block));
    this.origins = keys.map((key) => found.get(key)!);
    this.neighbours = new Int32Array(27 * keys.length).map((_, at) => {
      const [x, y, z] = this.origins[Math.floor(at / 27)].map(
        (voxels, axis) => voxels + side * ((Math.floor(at / 3 ** axis) % 3) - 1),
      );
      return this.blockAt(x, y, z);
    });
  }

  get nodes(): number {
    return this.size * this.origins.length;
  }

  /** The block that holds a point, or `NO_NODE`. */
  blockAt(x: number, y: number, z: number): number {
    return this.byKey.get(this.keyOf(Math.floor(x), Math.floor(y), Math.floor(z))) ?? NO_NODE;
  }

  /** The node at an offset from a block's first, which may be in one of the blocks around. */
  nodeAt(block: number, x: number, y: number, z: number): number {
    const { shift, side } = this;
    const home = this.neighbours[27 * block + 13 + (x >> shift) + 3 * (y >> shift) + 9 * (z >> shift)];
    if (home === NO_NODE) return NO_NODE;
    return home * this.size + (x & (side - 1)) + side * ((y & (side - 1)) + side * (z & (side - 1)));
  }

  /** The node some steps along an axis from another, up to a block's side away. */
  step(node: number, axis: number, steps: number): number {
    const shift = this.shift * axis;
    const from = (node >> shift) & (this.side - 1);
    const to = from + steps;
    const block = node >> (this.shift * this.dim);
    const home = this.neighbours[27 * block + 13 + (to >> this.shift) * (axis === 2 ? 9 : 1 + 2 * axis)];
    if (home === NO_NODE) return NO_NODE;
    return node + (home - block) * this.size + (((to & (this.side - 1)) - from) << shift);
  }

  positionOf(out: Vec3, node: number): Vec3 {
    const origin = this.origins[node >> (this.shift * this.dim)];
    for (let axis = 0; axis < 3; axis++) {
      out[axis] = axis < this.dim ? origin[axis] + ((node >> (this.shift * axis)) & (this.side - 1)) : 0;
    }
    return out;
  }

  private keyOf(x: number, y: number, z: number): number {
    const { shift } = this;
    const bits = keyBits(this.dim);
    const middle = 1 << (bits - 1);
    const plane = (x >> shift) + middle + (((y >> shift) + middle) << bits);
    return this.dim === 3 ? plane + (((z >> shift) + middle) << (2 * bits)) : plane;
  }
}
