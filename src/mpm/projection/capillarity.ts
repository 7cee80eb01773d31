// With surface tension, the air beside a curved surface has the pressure σ κ (the ghost fluid method, Kang et al. 2000).
import { NODE } from '../stencil.ts';
import type { Twin } from '../twin.ts';
import type { Cells } from './cells.ts';
import { SURFACE_FRACTION } from './constants.ts';

/** As an impulse, from the cell's corners. It is zero in a cell of liquid. */
export function airImpulse({ scene, timing }: Twin, cells: Cells, cell: number): number {
  const { grid, capillary, fractions } = cells;
  if (!capillary || cell >= grid.cells || fractions[cell] > SURFACE_FRACTION) return 0;
  let [sum, weight] = [0, 0];
  for (const corner of grid.layout.corners) {
    sum += capillary[NODE * grid.at(cell, corner)];
    weight += capillary[NODE * grid.at(cell, corner) + 1];
  }
  return (sum * timing.dt) / (Math.max(weight, 1e-6) * scene.cellSize);
}
