// Where the liquid is. With the particles' volume V and the open share O averaged over a cell's corners, the liquid's
// fraction is φ = V / O, and its surface is where φ = 1/2. Corners beyond a thin wall do not count.
import { NODE } from '../stencil.ts';
import type { Twin } from '../twin.ts';
import type { Cells } from './cells.ts';
import { SURFACE_FRACTION, LEAST_SHARE } from './constants.ts';
import { fractionUnder, measureOverhangs } from './hulls.ts';

export function findSurface({ scene, timing }: Twin, cells: Cells): void {
  const { grid, nodes, nodeOpen, nodeDensities, nodePressures } = cells;
  const { corners } = grid.layout;
  measureOverhangs(cells, scene.gravity);
  for (let cell = 0; cell < grid.cells; cell++) {
    let open = 0;
    let volume = 0;
    let mass = 0;
    let pressure = 0;
    let weight = 0;
    let count = 0;
    for (let corner = 0; corner < corners.length; corner++) {
      if (cells.hidden[cell] & (1 << corner)) continue;
      const node = grid.at(cell, corners[corner]);
      count++;
      const fill = nodes[NODE * node + 3];
      open += nodeOpen[node];
      volume += fill;
      mass += fill * nodeDensities[node];
      // Weighed by their fill, the corners would give the pressure at the liquid's centroid and not at the centre.
      const share = Math.min(fill, LEAST_SHARE);
      pressure += share * nodePressures[node];
      weight += share;
    }
    cells.open[cell] = Math.max(open / (count || 1), LEAST_SHARE);
    if (volume === 0) continue;
    cells.fractions[cell] = fractionUnder(cells, cell, volume / count / cells.open[cell]);
    cells.densities[cell] = mass / volume;
    if (cells.fractions[cell] > SURFACE_FRACTION)
      cells.impulses[cell] = (pressure * timing.dt) / (weight * scene.cellSize);
  }
  cells.open.fill(1, grid.cells);
}
