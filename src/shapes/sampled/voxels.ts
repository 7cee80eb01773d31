// Reads the grid of distances and normals round a collider's triangles. `bake-voxels.ts` writes it.
import type { Vec3 } from '../../math/vectors.ts';

/**
 * The lowest node and the step come first, then the counts of nodes, and the parts that a brick cuts a voxel into along
 * an axis. A node is a normal, and a distance in steps.
 */
export const [GRID_STEP, GRID_COUNTS, BRICK_PARTS, GRID_NODES] = [3, 4, 7, 8];
/**
 * After the nodes, each voxel has a word for its kind. A COARSE one is out of contact, and only roughly right. A FOLDED
 * one is smooth once one side of its sheet counts as negative. A THIN one needs a search. Any other has a brick of finer
 * nodes, and its word says how many fours of words into the field that lies.
 */
export const [COARSE, SMOOTH, FOLDED, THIN] = [0, -1, -2, -3];

export class VoxelSample {
  /** Where the voxel's word lies. */
  voxel = 0;
  distance = 0;
  /** Not quite of unit length. */
  readonly gradient: Vec3 = [0.5, 0.5, 0.5];
  /** The point is at least this far from the surface, on the free side. */
  bound = 0;
  private readonly within: Vec3 = [0.5, 0.5, 0.5];
  private beyond = 0;

  /** Finds the voxel of a point, and gives its kind. */
  locate(field: Float32Array, point: Vec3): number {
    let first = 0;
    let nodes = 1;
    this.beyond = 0;
    for (let axis = 0; axis < 3; axis++) {
      const count = field[GRID_COUNTS + axis];
      const place = (point[axis] - field[axis]) / field[GRID_STEP];
      const clamped = Math.min(Math.max(place, 0), count - 1);
      const low = Math.max(Math.min(Math.floor(clamped), count - 2), 0);
      this.within[axis] = clamped - low;
      this.beyond += (place - clamped) ** 2;
      first += nodes * low;
      nodes *= count;
    }
    this.voxel = GRID_NODES + 4 * nodes + first;
    return field[this.voxel];
  }

  /**
   * Each node is carried half way to the point along its normal, which makes the interpolation exact for quadratics.
   * The squared distance less the point's own square is concave, which gives the bound.
   */
  take(field: Float32Array, point: Vec3, freeSide: number): number {
    const { within, gradient } = this;
    const kind = this.locate(field, point);
    let step = field[GRID_STEP];
    let row = field[GRID_COUNTS];
    let layer = row * field[GRID_COUNTS + 1];
    let base = GRID_NODES + 4 * (this.voxel - GRID_NODES - 4 * layer * field[GRID_COUNTS + 2]);
    if (kind > 0) {
      const parts = field[BRICK_PARTS];
      step /= parts;
      row = parts + 1;
      layer = row * row;
      base = 4 * kind;
      for (let axis = 0; axis < 3; axis++) {
        const low = Math.min(Math.floor(parts * within[axis]), parts - 1);
        within[axis] = parts * within[axis] - low;
        base += 4 * low * row ** axis;
      }
    }
    if (field[GRID_COUNTS + 2] === 1) layer = 0;
    // Far nodes have only rough distances, whose differences would mislead.
    const trust = kind === COARSE ? 0 : 1;
    let distance = 0;
    let squares = 0;
    gradient.fill(0);
    for (let corner = 0; corner < 8; corner++) {
      const i = corner & 1;
      const j = (corner >> 1) & 1;
      const k = corner >> 2;
      const at = (base + 4 * (i + j * row + k * layer)) | 0;
      const nx = field[at];
      const ny = field[at + 1];
      const nz = field[at + 2];
      const turn = kind === FOLDED && nx * field[base] + ny * field[base + 1] + nz * field[base + 2] < 0 ? -1 : 1;
      const along = nx * (within[0] - i) + ny * (within[1] - j) + nz * (within[2] - k);
      const value = turn * (field[at + 3] + 0.5 * along);
      const wx = i ? within[0] : 1 - within[0];
      const wy = j ? within[1] : 1 - within[1];
      const wz = k ? within[2] : 1 - within[2];
      const weight = wx * wy * wz;
      distance += weight * value;
      gradient[0] += trust * (2 * i - 1) * wy * wz * value + 0.5 * turn * weight * nx;
      gradient[1] += trust * (2 * j - 1) * wx * wz * value + 0.5 * turn * weight * ny;
      gradient[2] += trust * (2 * k - 1) * wx * wy * value + 0.5 * turn * weight * nz;
      squares += weight * Math.max(freeSide * field[at + 3], 0) ** 2;
    }
    const turn = kind === FOLDED && distance < 0 ? -1 : 1;
    for (let axis = 0; axis < 3; axis++) {
      gradient[axis] *= turn;
      squares -= within[axis] * (1 - within[axis]);
    }
    this.distance = turn * step * distance;
    this.bound = squares > 0 ? step * Math.sqrt(squares + this.beyond) : 0;
    return kind;
  }
}
