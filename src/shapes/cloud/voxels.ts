// A dense grid about the origin, on which each node can learn which of many things is nearest.
import { mapAxes, type Dim, type Vec3 } from '../../math/vectors.ts';

const MAX_NODES = 1_000_000;

/** For each node: the nearest item, or -1, and its distance. */
export interface Field {
  items: Int32Array;
  distances: Float32Array;
}

export class Voxels {
  readonly counts: Vec3;
  readonly strides: Vec3;
  readonly length: number;

  constructor(
    halfExtents: Vec3,
    readonly step: number,
    readonly dim: Dim,
  ) {
    this.counts = mapAxes((axis) => (axis < dim ? 2 * Math.ceil(halfExtents[axis] / step) + 1 : 1));
    this.strides = [1, this.counts[0], this.counts[0] * this.counts[1]];
    this.length = this.strides[2] * this.counts[2];
  }

  private indexAlong(node: number, axis: number): number {
    return ((node / this.strides[axis]) | 0) % this.counts[axis];
  }

  placeOf(out: Vec3, node: number): Vec3 {
    for (let axis = 0; axis < 3; axis++)
      out[axis] = (this.indexAlong(node, axis) - (this.counts[axis] - 1) / 2) * this.step;
    return out;
  }

  nodeAt(point: Vec3): number {
    let node = 0;
    for (let axis = 0; axis < 3; axis++) {
      const last = this.counts[axis] - 1;
      node += this.strides[axis] * Math.min(Math.max(Math.round(point[axis] / this.step + last / 2), 0), last);
    }
    return node;
  }

  /** Visits the nodes that are one step from `node` along an axis. */
  eachBeside(node: number, visit: (other: number) => void): void {
    for (let axis = 0; axis < this.dim; axis++) {
      const index = this.indexAlong(node, axis);
      if (index > 0) visit(node - this.strides[axis]);
      if (index < this.counts[axis] - 1) visit(node + this.strides[axis]);
    }
  }

  emptyField(): Field {
    return { items: new Int32Array(this.length).fill(-1), distances: new Float32Array(this.length).fill(Infinity) };
  }

  /** Hands each node's item on to the nodes that have none nearer, in sweeps to and fro (Danielsson 1980). */
  spread({ items, distances }: Field, distance: (place: Vec3, item: number) => number): void {
    const place: Vec3 = [0.5, 0.5, 0.5];
    for (const way of [1, -1, 1, -1]) {
      for (let node = way > 0 ? 0 : this.length - 1; node >= 0 && node < this.length; node += way) {
        this.placeOf(place, node);
        for (let axis = 0; axis < this.dim; axis++) {
          // Past the end of a row this is some other node, whose item is as fair to try as any.
          const from = node - way * this.strides[axis];
          if (from < 0 || from >= this.length || items[from] < 0 || items[from] === items[node]) continue;
          const found = distance(place, items[from]);
          if (found >= distances[node]) continue;
          distances[node] = found;
          items[node] = items[from];
        }
      }
    }
  }
}

/** A grid that reaches `margin` and two steps past a box. */
export function voxelsAround(halfExtents: Vec3, margin: number, step: number, dim: Dim): Voxels {
  const reach = mapAxes((axis) => halfExtents[axis] + margin + 2 * step);
  return new Voxels(reach, step, dim);
}

/** `step`, or a longer one if that grid would have too many nodes. */
export function affordableStep(halfExtents: Vec3, margin: number, step: number, dim: Dim): number {
  while (voxelsAround(halfExtents, margin, step, dim).length > MAX_NODES) step *= 1.1;
  return step;
}
