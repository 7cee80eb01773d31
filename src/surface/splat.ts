// The fill: the share of space that particles take up, with quadratic B-splines. The surface is where it is one half.
// Sheets and drops would stay below that, so a particle with little fill around it counts for more.
import type { Blocks } from './blocks.ts';
import type { Settings } from './settings.ts';

const [nodes, weights] = [new Int32Array(27), new Float64Array(27)];
const [first, spline] = [new Int32Array(3), new Float64Array(9)];

/** Of the node `step` from the nearest one, for a point that is `past` that. */
export const splineWeight = (past: number, step: number): number =>
  step === 0 ? 0.75 - past ** 2 : 0.5 * (0.5 + step * past) ** 2;

/** Writes a particle's `nodes` and `weights`, and gives how many there are. */
function stencil(blocks: Blocks, positions: Float64Array, at: number): number {
  const block = blocks.blockAt(positions[at], positions[at + 1], positions[at + 2]);
  for (let axis = 0; axis < 3; axis++) {
    const local = positions[at + axis] - blocks.origins[block][axis];
    const past = local - Math.floor(local + 0.5);
    const flat = axis >= blocks.dim;
    first[axis] = flat ? 0 : Math.floor(local - 0.5);
    for (let step = -1; step <= 1; step++) spline[3 * axis + 1 + step] = flat ? 1 : splineWeight(past, step);
  }
  const count = 3 ** blocks.dim;
  for (let each = 0; each < count; each++) {
    const x = each % 3;
    const y = ((each / 3) | 0) % 3;
    const z = (each / 9) | 0;
    nodes[each] = blocks.nodeAt(block, first[0] + x, first[1] + y, first[2] + z);
    weights[each] = spline[x] * spline[3 + y] * spline[6 + z];
  }
  return count;
}

/** The particles' volume at each node. Given the blurred fill, it is what thin material lacks instead. */
export function splat(
  { particleVolume, leastFill }: Settings,
  blocks: Blocks,
  positions: Float64Array,
  fill?: Float64Array,
): Float64Array {
  const sums = new Float64Array(blocks.nodes);
  for (let at = 0; at < positions.length; at += 3) {
    const count = stencil(blocks, positions, at);
    let share = 1;
    if (fill) {
      let seen = 0;
      for (let each = 0; each < count; each++) seen += weights[each] * fill[nodes[each]];
      share = leastFill / Math.max(seen, 1e-4) - 1;
    }
    for (let each = 0; each < count && share > 0; each++) sums[nodes[each]] += share * particleVolume * weights[each];
  }
  return sums;
}
