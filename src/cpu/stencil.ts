import type { Dim, Mat3, Vec3 } from '../math/vectors.ts';
import { blockSide } from '../scene/blocks.ts';

/** Numbers to a node: a vector, and its mass or fill. */
const NODE = 4;
export const NODE_WORDS = NODE;

function add(sums: Float64Array, at: number, mass: number, x: number, y: number, z: number): void {
  sums[at] += mass * x;
  sums[at + 1] += mass * y;
  sums[at + 2] += mass * z;
  sums[at + 3] += mass;
}

/** The 3x3(x3) nodes of a tile around a particle, with quadratic B-spline weights. */
export class Stencil {
  private readonly weights = new Float64Array(9);
  /** From the first node to the particle, in cells. */
  private readonly offset = new Float64Array(3);
  private first = 0;
  private readonly depth: number;
  private readonly rowStride: number;
  private readonly layerStride: number;

  constructor(private readonly dim: Dim) {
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

  /** The velocity and its gradient (Hu et al. 2018, equation 16). */
  gather(nodes: Float64Array, cellSize: number, velocity: Vec3, gradient: Mat3): void {
    const { weights, offset, first, depth, rowStride, layerStride, dim } = this;
    const scale = 4 / cellSize;
    const w0 = weights[0],
      w1 = weights[1],
      w2 = weights[2],
      u0 = weights[3],
      u1 = weights[4],
      u2 = weights[5];
    for (let c = 0; c < dim; c++) {
      let sum = 0;
      let alongX = 0;
      let alongY = 0;
      let alongZ = 0;
      for (let k = 0; k < depth; k++) {
        const a = first + k * layerStride + c;
        const b = a + rowStride;
        const d = b + rowStride;
        const a0 = u0 * nodes[a],
          a1 = u0 * nodes[a + 4],
          a2 = u0 * nodes[a + 8];
        const b0 = u1 * nodes[b],
          b1 = u1 * nodes[b + 4],
          b2 = u1 * nodes[b + 8];
        const d0 = u2 * nodes[d],
          d1 = u2 * nodes[d + 4],
          d2 = u2 * nodes[d + 8];
        const second = w1 * (a1 + b1 + d1);
        const third = w2 * (a2 + b2 + d2);
        const weight = weights[6 + k];
        const layer = weight * (w0 * (a0 + b0 + d0) + second + third);
        sum += layer;
        alongX += weight * (second + 2 * third);
        alongY += weight * (w0 * (b0 + 2 * d0) + w1 * (b1 + 2 * d1) + w2 * (b2 + 2 * d2));
        alongZ += k * layer;
      }
      velocity[c] = sum;
      gradient[c] = scale * (alongX - offset[0] * sum);
      gradient[3 + c] = scale * (alongY - offset[1] * sum);
      gradient[6 + c] = scale * (alongZ - offset[2] * sum);
    }
  }

  /** Adds weight × `mass` × (1, `velocity` + `affine` × cells from the particle to the node) to each node. */
  scatter(sums: Float64Array, mass: number, velocity: Vec3, affine: Mat3): void {
    const { weights, offset, first, depth, rowStride, layerStride } = this;
    const w0 = weights[0],
      w1 = weights[1],
      w2 = weights[2];
    const xx = affine[0],
      yx = affine[1],
      zx = affine[2],
      xy = affine[3],
      yy = affine[4],
      zy = affine[5];
    const dx = -offset[0],
      dy = -offset[1];
    for (let k = 0; k < depth; k++) {
      const dz = k - offset[2];
      const layerWeight = mass * weights[6 + k];
      let x = velocity[0] + xx * dx + xy * dy + affine[6] * dz;
      let y = velocity[1] + yx * dx + yy * dy + affine[7] * dz;
      let z = velocity[2] + zx * dx + zy * dy + affine[8] * dz;
      for (let j = 0; j < 3; j++, x += xy, y += yy, z += zy) {
        const at = first + k * layerStride + j * rowStride;
        const weight = layerWeight * weights[3 + j];
        add(sums, at, weight * w0, x, y, z);
        add(sums, at + NODE, weight * w1, x + xx, y + yx, z + zx);
        add(sums, at + 2 * NODE, weight * w2, x + 2 * xx, y + 2 * yx, z + 2 * zx);
      }
    }
  }

  /** Adds weight × `amount` to the last number of each node. */
  scatterFill(fills: Float64Array, amount: number): void {
    for (let k = 0; k < this.depth; k++) {
      for (let j = 0; j < 3; j++) {
        const at = this.first + k * this.layerStride + j * this.rowStride + 3;
        const weight = amount * this.weights[3 + j] * this.weights[6 + k];
        fills[at] += weight * this.weights[0];
        fills[at + NODE] += weight * this.weights[1];
        fills[at + 2 * NODE] += weight * this.weights[2];
      }
    }
  }

  /** The last number of the nodes, at the particle. */
  gatherFill(nodes: Float64Array): number {
    let fill = 0;
    for (let k = 0; k < this.depth; k++) {
      for (let j = 0; j < 3; j++) {
        const at = this.first + k * this.layerStride + j * this.rowStride + 3;
        const weight = this.weights[3 + j] * this.weights[6 + k];
        const w = this.weights;
        fill += weight * (w[0] * nodes[at] + w[1] * nodes[at + NODE] + w[2] * nodes[at + 2 * NODE]);
      }
    }
    return fill;
  }
}
