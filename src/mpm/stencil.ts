import { vec3 } from 'gl-matrix';
import type { Dim, Vec3 } from '../math/vectors.ts';
import { blockSide } from './grid/blocks.ts';

/** Numbers to a node: a vector, and its mass or fill. */
export const NODE = 4;

/** The 3x3(x3) nodes of a tile around a particle, with quadratic B-spline weights. */
export class Stencil {
  readonly weights = new Float64Array(9);
  /** From the first node to the particle, in cells. */
  readonly offset = new Float64Array(3);
  first = 0;
  readonly depth: number;
  readonly rowStride: number;
  readonly layerStride: number;

  constructor(readonly dim: Dim) {
    const side = 2 * blockSide(dim);
    this.depth = dim === 3 ? 3 : 1;
    this.rowStride = (NODE * side) | 0;
    this.layerStride = NODE * side * side;
    this.weights[6] = 1;
  }

  place(position: Vec3, tileOrigin: Vec3): void {
    const x = this.placeAxis(0, position[0] - tileOrigin[0]);
    const y = this.placeAxis(1, position[1] - tileOrigin[1]);
    const z = this.dim === 3 ? this.placeAxis(2, position[2] - tileOrigin[2]) : 0;
    this.first = (x * NODE + y * this.rowStride + z * this.layerStride) | 0;
  }

  /** Gives the first node. */
  private placeAxis(axis: number, local: number): number {
    const { weights } = this;
    const node = (local - 0.5) | 0;
    const f = (this.offset[axis] = local - node);
    weights[3 * axis] = 0.5 * (1.5 - f) * (1.5 - f);
    weights[3 * axis + 1] = 0.75 - (f - 1) * (f - 1);
    weights[3 * axis + 2] = 0.5 * (f - 0.5) * (f - 0.5);
    return node;
  }
}

const lever: Vec3 = [0.5, 0.5, 0.5];

/** Gives each node's bit, its place in the tile, its weight, and the way to it from the particle. */
export function forEachNode(
  stencil: Stencil,
  visit: (bit: number, at: number, weight: number, lever: Vec3) => void,
): void {
  const { weights, offset, first, depth, rowStride, layerStride } = stencil;
  for (let k = 0, bit = 1; k < depth; k++) {
    for (let j = 0; j < 3; j++) {
      for (let i = 0; i < 3; i++, bit <<= 1) {
        vec3.set(lever, i - offset[0], j - offset[1], k - offset[2]);
        visit(
          bit,
          first + k * layerStride + j * rowStride + i * NODE,
          weights[i] * weights[3 + j] * weights[6 + k],
          lever,
        );
      }
    }
  }
}
