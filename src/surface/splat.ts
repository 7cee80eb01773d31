// The fill: the share of space that particles take up, with quadratic B-splines. The surface is where it is one half.
// Sheets and drops would stay below that, so a particle with little fill around it counts for more.
import type { Blocks } from './blocks.ts';

/** The variance of the B-spline, in voxels². */
export const SPLINE_VARIANCE = 0.25;
/** Each particle is made to see this much. That leaves a lone one wide enough to hold a node, wherever it is. */
export const LEAST_FILL = 0.57;

const [nodes, weights] = [new Int32Array(27), new Float64Array(27)];
const [first, spline] = [new Int32Array(3), new Float64Array(9)];

/** Writes a particle's `nodes` and `weights`, and gives how many there are. */
function stencil(blocks: Blocks, positions: Float64Array, at: number): number {
  const block = blocks.blockAt(positions[at], positions[at + 1], positions[at + 2]);
  for (let axis = 0; axis < 3; axis++) {
    const local = positions[at + axis] - blocks.origins[block][axis];
    const past = local - Math.floor(local + 0.5);
    const flat = axis >= blocks.dim;
    first[axis] = flat ? 0 : Math.floor(local - 0.5);
    spline[3 * axis] = flat ? 1 : 0.5 * (0.5 - past) ** 2;
    spline[3 * axis + 1] = 0.75 - past ** 2;
    spline[3 * axis + 2] = 0.5 * (0.5 + past) ** 2;
  }
  const count = 3 ** blocks.dim;
  for (let each = 0; each < count; each++) {
    const [x, y, z] = [each % 3, ((each / 3) | 0) % 3, (each / 9) | 0];
    nodes[each] = blocks.nodeAt(block, first[0] + x, first[1] + y, first[2] + z);
    weights[each] = spline[x] * spline[3 + y] * spline[6 + z];
  }
  return count;
}

/** Adds each particle's volume to `sums`. Given the blurred fill, it adds what thin material lacks instead. */
export function splat(
  blocks: Blocks,
  positions: Float64Array,
  volume: number,
  sums: Float64Array,
  fill?: Float64Array,
): void {
  for (let at = 0; at < positions.length; at += 3) {
    const count = stencil(blocks, positions, at);
    let share = 1;
    if (fill) {
      let seen = 0;
      for (let each = 0; each < count; each++) seen += weights[each] * fill[nodes[each]];
      share = LEAST_FILL / Math.max(seen, 1e-4) - 1;
    }
    for (let each = 0; each < count && share > 0; each++) sums[nodes[each]] += share * volume * weights[each];
  }
}
