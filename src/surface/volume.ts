// Moves the surface in or out until it encloses as much as the particles nearby take up. Each block adds up what it lacks
// and its area, and a quadratic B-spline over the blocks gives the shift. Thin material may grow but never shrinks, and a
// flat surface ignores a small shift, which would only be the particles' unevenness.
import { clamp, saturate } from '../math/scalars.ts';
import { lift } from '../math/vectors.ts';
import { NO_NODE, type Blocks } from './blocks.ts';
import type { Levels } from './level.ts';
import type { Settings } from './settings.ts';
import { splineWeight } from './splat.ts';
import type { Walls } from './walls.ts';

export const VOLUME_NUMBERS = {
  /** In units of the spread: the largest shift, and the depth at which shifts have faded out. */
  MOST_SHIFT: 0.6,
  SHIFTED_DEPTH: 3,
  /** The mean roughness that gets half its shift. */
  HALF_ROUGH: 0.06,
  /** Added to the area, as a share of a block's face. It keeps a drop from moving much. */
  SPARE_AREA: 0.03,
  /** How far flat triangles lie under a rough surface, in voxels. */
  CHORD: 0.035,
};
const { MOST_SHIFT, SHIFTED_DEPTH, HALF_ROUGH, SPARE_AREA, CHORD } = VOLUME_NUMBERS;

/** For each block: the volume that it lacks, its area, and the area's bulk and roughness. */
function blockSums(
  blocks: Blocks,
  { open }: Walls,
  volumes: Float64Array,
  { depths, bulk, rough }: Levels,
): Float64Array {
  const sums = new Float64Array(4 * blocks.origins.length);
  depths.forEach((depth, node) => {
    const at = 4 * Math.floor(node / blocks.size);
    const area = open[node] * saturate(1 - Math.abs(depth));
    sums[at] += volumes[node] - open[node] * saturate(0.5 + depth) + CHORD * area * rough[node];
    sums[at + 1] += area;
    sums[at + 2] += area * bulk[node];
    sums[at + 3] += area * rough[node];
  });
  return sums;
}

/** Gives the depths after the shift. */
export function keepVolume(
  { spread }: Settings,
  blocks: Blocks,
  walls: Walls,
  volumes: Float64Array,
  levels: Levels,
): Float64Array {
  const { dim, side, size, origins } = blocks;
  const sums = blockSums(blocks, walls, volumes, levels);
  const point = lift();
  const step = lift();
  return levels.depths.map((depth, node) => {
    const fade = saturate(SHIFTED_DEPTH - Math.abs(depth) / spread);
    if (fade === 0) return depth;
    const block = Math.floor(node / size);
    const near = [0, 0, 0, 0];
    blocks.positionOf(point, node);
    for (let each = 0; each < 3 ** dim; each++) {
      let weight = 1;
      for (let axis = 0, rest = each; axis < dim; axis++, rest = (rest / 3) | 0) {
        step[axis] = (rest % 3) - 1;
        weight *= splineWeight((point[axis] - origins[block][axis] + 0.5) / side - 0.5, step[axis]);
      }
      const other = blocks.nodeAt(block, side * step[0], side * step[1], side * step[2]);
      for (let at = 0; at < 4 && other !== NO_NODE; at++) near[at] += weight * sums[(4 * other) / size + at];
    }
    const [lack, area, bulk, rough] = near;
    const [share, moving] = lack > 0 ? [1, area] : [levels.bulk[node], bulk];
    const shift = clamp(lack / (moving + (SPARE_AREA * size) / side), -MOST_SHIFT * spread, MOST_SHIFT * spread);
    const due = rough / (area + 1e-6) + (shift / spread) ** 2;
    return depth + (fade * share * shift * due) / (due + HALF_ROUGH);
  });
}
