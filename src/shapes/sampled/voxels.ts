// Reads the grid of distances and normals round a collider's triangles. `bake-voxels.ts` writes it.
import type { Vec3 } from '../../math/vectors.ts';

/** The lowest node and the step come first, then the counts of nodes. A node is a normal, and a distance in steps. */
export const [GRID_STEP, GRID_COUNTS, GRID_NODES] = [3, 4, 8];
/**
 * After the nodes, each voxel has a word: SMOOTH, or where its list starts, or 0. A list has the triangles nearest to
 * the voxel's centre in order, each as its distance and its index. It ends with an index of -1.
 */
export const SMOOTH = -1;

export class VoxelSample {
  /** Where the voxel's word lies. */
  voxel = 0;
  distance = 0;
  /** Not quite of unit length. */
  readonly gradient: Vec3 = [0.5, 0.5, 0.5];
  /** The point is at least this far from the surface, on the free side. */
  bound = 0;
  fromCenter = 0;
  private readonly within: Vec3 = [0.5, 0.5, 0.5];

  /**
   * Each node is carried half way to the point along its normal, which makes the interpolation exact for quadratics.
   * The squared distance less the point's own square is concave, which gives the bound.
   */
  take(field: Float32Array, point: Vec3, freeSide: number, isSheet: boolean): void {
    const { within, gradient } = this;
    const step = field[GRID_STEP];
    let [first, nodes, beyond, spread] = [0, 1, 0, 0];
    for (let axis = 0; axis < 3; axis++) {
      const count = field[GRID_COUNTS + axis];
      const place = (point[axis] - field[axis]) / step;
      const clamped = Math.min(Math.max(place, 0), count - 1);
      const low = Math.max(Math.min(Math.floor(clamped), count - 2), 0);
      within[axis] = clamped - low;
      first += nodes * low;
      nodes *= count;
      beyond += (place - clamped) ** 2;
      spread += within[axis] * (1 - within[axis]);
      gradient[axis] = 0;
    }
    this.voxel = GRID_NODES + 4 * nodes + first;
    const row = field[GRID_COUNTS];
    const layer = field[GRID_COUNTS + 2] > 1 ? row * field[GRID_COUNTS + 1] : 0;
    const base = GRID_NODES + 4 * first;
    // A sheet's distance has a crease at the sheet, unless one side is counted as negative.
    const aligns = isSheet && field[this.voxel] === SMOOTH;
    let [distance, squares] = [0, 0];
    for (let corner = 0; corner < 8; corner++) {
      const i = corner & 1;
      const j = (corner >> 1) & 1;
      const k = corner >> 2;
      const at = (base + 4 * (i + j * row + k * layer)) | 0;
      const nx = field[at];
      const ny = field[at + 1];
      const nz = field[at + 2];
      const turn = aligns && nx * field[base] + ny * field[base + 1] + nz * field[base + 2] < 0 ? -1 : 1;
      const value = turn * (field[at + 3] + 0.5 * (nx * (within[0] - i) + ny * (within[1] - j) + nz * (within[2] - k)));
      const wx = i ? within[0] : 1 - within[0];
      const wy = j ? within[1] : 1 - within[1];
      const wz = k ? within[2] : 1 - within[2];
      const weight = wx * wy * wz;
      distance += weight * value;
      gradient[0] += (2 * i - 1) * wy * wz * value + 0.5 * turn * weight * nx;
      gradient[1] += (2 * j - 1) * wx * wz * value + 0.5 * turn * weight * ny;
      gradient[2] += (2 * k - 1) * wx * wy * value + 0.5 * turn * weight * nz;
      squares += weight * Math.max(freeSide * field[at + 3], 0) ** 2;
    }
    const turn = aligns && distance < 0 ? -1 : 1;
    for (let axis = 0; axis < 3; axis++) gradient[axis] *= turn;
    this.distance = turn * step * distance;
    this.bound = squares > spread ? step * Math.sqrt(squares - spread + beyond) : 0;
    this.fromCenter = step * Math.sqrt((layer > 0 ? 0.75 : 0.5) - spread);
  }
}
