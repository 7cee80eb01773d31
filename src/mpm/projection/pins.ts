// Pins. The nodes in them count as inside a stick wall that is at rest, and the faces between those are closed. So the pin
// bears the liquid around it, and what lies in it has no pressure. After the projection those nodes are stopped.
import type { Vec3 } from '../../math/vectors.ts';
import { PIN_MARGIN } from '../regions/pin.ts';
import { inRegion, toGridRegion } from '../regions/region.ts';
import { NODE } from '../stencil.ts';
import type { Twin } from '../twin.ts';
import type { Cells } from './cells.ts';

const point: Vec3 = [0.5, 0.5, 0.5];

export function closePins({ scene }: Twin, cells: Cells): void {
  const { grid, pinned } = cells;
  const regions = scene.pins.map((each) => toGridRegion(scene, each));
  for (let node = 0; node < grid.cells; node++) {
    if (regions.some((region) => inRegion(region, grid.point(point, node), PIN_MARGIN))) pinned.add(node);
  }
  for (const node of pinned) {
    cells.wallDistances[node] = 0;
    cells.wallVelocities.fill(0, 3 * node, 3 * node + 3);
    grid.layout.faceNodes.forEach((corners, axis) => {
      if (corners.every((corner) => pinned.has(grid.at(node, corner)))) cells.weights[3 * node + axis] = 0;
    });
  }
}

export function stopPinned({ pinned, nodes, moves }: Cells): void {
  for (const node of pinned) {
    for (const layer of [nodes, moves]) layer.fill(0, NODE * node, NODE * node + 3);
    // Crowding would shift particles too.
    nodes[NODE * node + 3] = Math.min(nodes[NODE * node + 3], 1);
  }
}
