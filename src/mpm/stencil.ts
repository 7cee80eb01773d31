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
