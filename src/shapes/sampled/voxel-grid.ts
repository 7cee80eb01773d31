// A grid of voxels while it is baked: where its nodes lie, and the exact surface at them.
import { mapAxes, type Dim, type Vec3 } from '../../math/vectors.ts';
import { createSurface } from '../surface.ts';
import type { Sampled } from './need.ts';
import { NODES, surfaceWithin } from './triangles.ts';
import { GRID_NODES, VoxelSample } from './voxels.ts';

/** In cells: no particle's radius is longer. */
const CONTACT_RANGE = 0.5;

/** The nodes of a box that has `counts` along each axis, in order along x, then y, then z. */
export class NodeBox {
  readonly strides: Vec3;
  readonly count: number;
  /** From a voxel's lowest node to each of its corners. */
  readonly corners: number[];

  constructor(readonly counts: Vec3) {
    const strides = (this.strides = [1, counts[0], counts[0] * counts[1]]);
    this.count = strides[2] * counts[2];
    this.corners = Array.from({ length: counts[2] > 1 ? 8 : 4 }, (_, corner) =>
      strides.reduce((sum, stride, axis) => sum + stride * ((corner >> axis) & 1), 0),
    );
  }

  indexAlong(node: number, axis: number): number {
    return Math.floor(node / this.strides[axis]) % this.counts[axis];
  }

  /** Whether the node is the lowest of a voxel. */
  hasVoxel(node: number): boolean {
    return this.counts.every((count, axis) => count === 1 || this.indexAlong(node, axis) < count - 1);
  }
}

export class VoxelGrid extends NodeBox {
  readonly freeSide: number;
  readonly padding: number;
  readonly diagonal: number;
  /** How far from the triangles contact reaches, and how far off a corner of a voxel that it reaches can be. */
  readonly contact: number;
  readonly reach: number;
  readonly min: Vec3;
  readonly point: Vec3 = [0.5, 0.5, 0.5];
  readonly surface = createSurface();
  readonly sample = new VoxelSample();

  constructor(
    readonly piece: Sampled,
    readonly dim: Dim,
    readonly cellSize: number,
    readonly step: number,
  ) {
    const { data, size } = piece;
    const diagonal = Math.sqrt(dim) * step;
    const contact = size[1] + CONTACT_RANGE * cellSize;
    // The outermost voxels are out of contact, and an odd share of a step keeps nodes off flat faces.
    const margin = contact + 3.11 * step;
    const root = data.subarray(data[NODES]);
    super(mapAxes((axis) => (axis < dim ? Math.ceil((root[3 + axis] - root[axis] + 2 * margin) / step) + 1 : 1)));
    this.min = mapAxes((axis) => (axis < dim ? Math.fround(root[axis] - margin) : 0));
    [this.freeSide, this.padding] = [Math.sign(size[2]), size[1]];
    [this.diagonal, this.contact, this.reach] = [diagonal, contact, contact + diagonal / 2];
  }

  /** Where a voxel's word lies in the field. */
  wordOf(voxel: number): number {
    return GRID_NODES + 4 * this.count + voxel;
  }

  /** Moves `point` to `within` steps past a node along each axis. */
  place(node: number, within: number): Vec3 {
    for (let axis = 0; axis < 3; axis++) {
      this.point[axis] = axis < this.dim ? this.min[axis] + (this.indexAlong(node, axis) + within) * this.step : 0;
    }
    return this.point;
  }

  /** Sets `surface` for `point`. Past `range` it is rough, and takes the side that `side` says if none is known. */
  measure(range: number, side = this.freeSide): number {
    surfaceWithin(this.surface, this.piece.data, this.point, range, side, this.freeSide);
    return this.surface.distance;
  }
}
