// A liquid slips along a solid. With one velocity to a node, the solid would hold all the liquid within a cell and a
// half, and move as if it were that much larger. So the liquid has a velocity field of its own. At a node on the solid's
// surface the two agree only along the normal (Bardenhagen et al. 2000, with no friction). At a node further out they
// pass each other freely, and only the liquid's pressure acts between them.
import { floats } from '../gpu/constants.ts';
import { BLOCK } from './grid/nodes.ts';
import { NODE } from './stencil.ts';
import type { Twin } from './twin.ts';

/** In cells from the middle of the solid around it: where a node is deep inside, on the surface, and outside. */
const [INSIDE_OFFSET, SURFACE_OFFSET, OUTSIDE_OFFSET] = [0.02, 0.45, 0.78];
/** A node that solids now fill more of is no longer outside, whatever it was at the binning. */
const OUTSIDE_FILL = 0.2;
/** In and on a thick solid, fill + THICK_SLOPE (fill × offset)² is about 1. In a wall of one cell it is under THIN_FILL. */
const [THICK_SLOPE, THIN_FILL] = [14.4, 0.85];
/** Each of those limits is passed gradually, over this much, so that rounding cannot flip a node. */
const RAMP = 0.02;
/** A mean of less weight than this would be mostly rounding in the shader. */
const LEAST_WEIGHT = 1e-4;

export const SLIP_CONSTANTS = floats({
  ...{ INSIDE_OFFSET, SURFACE_OFFSET, OUTSIDE_OFFSET, OUTSIDE_FILL, THICK_SLOPE, THIN_FILL, RAMP, LEAST_WEIGHT },
});

const past = (value: number, limit: number): number => Math.min(Math.max((value - limit) / RAMP, 0), 1);

/** Passes momentum between the two fields' sums. Each field's fill must have been measured. */
export function coupleFields({ scene, timing, grid: { sums, nodes, boundary, length } }: Twin): void {
  const pressureScale = (4 * timing.dt * scene.particlesPerCell) / scene.cellSize;
  for (let block = 0; block < length; block += 2 * BLOCK) {
    for (let solid = block, liquid = block + BLOCK; solid < block + BLOCK; solid += NODE, liquid += NODE) {
      const [solidMass, liquidMass] = [sums[solid + 3], sums[liquid + 3]];
      if (!(solidMass > 0 && liquidMass > 0)) continue;
      const mean = (field: number, c: number): number =>
        boundary[field + 3] > LEAST_WEIGHT ? boundary[field + c] / boundary[field + 3] : 0;
      const merging = (c: number): number =>
        (solidMass * sums[liquid + c] - liquidMass * sums[solid + c]) / (solidMass + liquidMass);
      let [along, squared] = [0, 0];
      for (let c = 0; c < 3; c++) {
        along += merging(c) * mean(solid, c);
        squared += mean(solid, c) ** 2;
      }
      const [fill, distance] = [nodes[solid + 3], Math.sqrt(squared)];
      // Liquid that slid inside a thin wall would work its way through.
      const thick = past(fill + THICK_SLOPE * fill * fill * squared, THIN_FILL);
      const slips = past(distance, INSIDE_OFFSET) * Math.max(thick, past(distance, SURFACE_OFFSET));
      const outside = past(distance, OUTSIDE_OFFSET) * past(OUTSIDE_FILL, fill);
      const push = pressureScale * mean(liquid, 0) * Math.min(fill, nodes[liquid + 3]);
      const normal = ((1 - outside) * along) / Math.max(squared, INSIDE_OFFSET ** 2) - outside * push;
      for (let c = 0; c < 3; c++) {
        const impulse = (1 - slips) * merging(c) + slips * normal * mean(solid, c);
        sums[solid + c] += impulse;
        sums[liquid + c] -= impulse;
      }
    }
  }
}
