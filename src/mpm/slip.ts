// A liquid slips along a solid. With one velocity to a node, the solid would hold all the liquid within a cell and a
// half, and move as if it were that much larger. So the liquid has a velocity field of its own. At a node on the solid's
// surface the two agree only along the normal (Bardenhagen et al. 2000, with no friction). At a node further out they
// pass each other freely, and only the liquid's pressure acts between them.
import { clamp } from '../math/scalars.ts';
import { BLOCK } from './grid/nodes.ts';
import {
  INSIDE_OFFSET,
  LEAST_WEIGHT,
  OUTSIDE_FILL,
  OUTSIDE_OFFSET,
  RAMP,
  SURFACE_OFFSET,
  THICK_SLOPE,
  THIN_FILL,
} from './slip-constants.ts';
import { NODE } from './stencil.ts';
import type { Twin } from './twin.ts';

const past = (value: number, limit: number): number => clamp((value - limit) / RAMP, 0, 1);

/** Passes momentum between the two fields' sums. Each field's fill must have been measured. */
export function coupleFields({ scene, timing, grid: { sums, nodes, boundary, length } }: Twin): void {
  const pressureScale = (4 * timing.dt * scene.particlesPerCell) / scene.cellSize;
  for (let block = 0; block < length; block += 2 * BLOCK) {
    for (let solid = block, liquid = block + BLOCK; solid < block + BLOCK; solid += NODE, liquid += NODE) {
      const solidMass = sums[solid + 3];
      const liquidMass = sums[liquid + 3];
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
      const fill = nodes[solid + 3];
      const distance = Math.sqrt(squared);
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
