// The solutions' gradients at the nodes: along each axis, the mean of −Δx / (ρ θ) over the faces that meet there and
// touch liquid on its side of any wall, by their weights. The pressure's changes the velocity, and the volume
// correction's shifts particles.
import { NODE } from '../stencil.ts';
import type { Twin } from '../twin.ts';
import { airImpulse } from './capillarity.ts';
import type { Cells } from './cells.ts';
import { HERE, STRIDES } from './levels.ts';

export function takeGradient(twin: Twin, cells: Cells): void {
  const { grid, nodes, weights, conductances, changes, shifts, known } = cells;
  const [solved, volume] = cells.vectors;
  const pressure = cells.capillary ? solved.map((impulse, cell) => impulse + airImpulse(twin, cells, cell)) : solved;
  for (let node = 0; node < grid.cells; node++) {
    if (nodes[NODE * node + 3] === 0) continue;
    for (let axis = 0; axis < grid.dim; axis++) {
      let weight = 0;
      let change = 0;
      let shift = 0;
      for (const offset of grid.layout.nodeFaces[axis]) {
        const cell = grid.at(node, offset);
        const conductance = conductances[3 * cell + axis];
        if (conductance === 0) continue;
        const before = grid.beyond(cell, 2 * axis);
        if (cells.divides(cell, 2 * HERE - offset) || cells.divides(before, 2 * HERE - offset + STRIDES[axis]))
          continue;
        weight += weights[3 * cell + axis];
        change += conductance * (pressure[before] - pressure[cell]);
        shift += conductance * (volume[before] - volume[cell]);
      }
      if (weight === 0) continue;
      known[node] += 1 << axis;
      changes[3 * node + axis] = change / weight;
      shifts[3 * node + axis] = shift / weight;
    }
  }
}
