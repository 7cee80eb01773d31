// Pins. The nodes in them count as inside a stick wall that moves as the pin does, and the faces between those are closed. So
// the pin bears the liquid around it, and what lies in it has no pressure. After the projection those nodes move with it.
import type { Vec3 } from '../../math/vectors.ts';
import { pinFinder } from '../regions/pin.ts';
import { NODE } from '../stencil.ts';
import type { Twin } from '../twin.ts';
import type { Cells } from './cells.ts';

const [point, velocity] = [0, 1].map((): Vec3 => [0.5, 0.5, 0.5]);

export function closePins(twin: Twin, cells: Cells): void {
  const { grid, pinned, wallVelocities, meanWeights } = cells;
  const findPin = pinFinder(twin);
  for (let node = 0; node < grid.cells; node++) {
    if (!findPin(velocity, grid.point(point, node))) continue;
    pinned.add(node);
    cells.wallDistances[node] = 0;
    wallVelocities.set(velocity, 3 * node);
  }
  for (const node of pinned) {
    grid.layout.faceNodes.forEach((offsets, axis) => {
      const corners = offsets.map((corner) => grid.at(node, corner));
      if (!corners.every((corner) => pinned.has(corner))) return;
      cells.weights[3 * node + axis] = 0;
      // The closed face pushes liquid out of the cell below it, and into its own.
      const speed = corners.reduce((sum, corner) => sum + wallVelocities[3 * corner + axis], 0) / corners.length;
      const below = grid.beyond(node, 2 * axis);
      cells.sources[node] += meanWeights[3 * node + axis] * speed;
      if (below < grid.cells) cells.sources[below] -= meanWeights[3 * below + axis] * speed;
    });
  }
}

export function movePinned(twin: Twin, { grid, pinned, nodes, moves }: Cells): void {
  const findPin = pinFinder(twin);
  for (const node of pinned) {
    findPin(velocity, grid.point(point, node));
    nodes.set(velocity, NODE * node);
    moves.fill(0, NODE * node, NODE * node + 3);
    // Crowding would shift particles too.
    nodes[NODE * node + 3] = Math.min(nodes[NODE * node + 3], 1);
  }
}
