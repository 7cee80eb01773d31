// Corrects the nodes' velocities, and gives G2P their shifts and pressures. A node just outside the liquid, or just
// inside a wall, has no face to take a gradient from, and takes the mean of its neighbours'.
import type { Vec3 } from '../../math/vectors.ts';
import { NODE } from '../stencil.ts';
import type { Twin } from '../twin.ts';
import type { Cells } from './cells.ts';
import { AIR } from './constants.ts';
import { faceOffset, HERE, offsetAlong } from './levels.ts';
import { isViscous } from './limits.ts';

const change: Vec3 = [0.5, 0.5, 0.5];

/** Sets `change`, and the shift, along one axis. */
function extend(cells: Cells, node: number, axis: number): void {
  const { grid, weights, known, changes, shifts, moves } = cells;
  if (known[node] & (1 << axis)) {
    change[axis] = changes[3 * node + axis];
    moves[NODE * node + axis] = shifts[3 * node + axis];
    return;
  }
  let [count, shift] = [0, 0];
  change[axis] = 0;
  const add = (other: number): void => {
    if (!(known[other] & (1 << axis))) return;
    count++;
    change[axis] += changes[3 * other + axis];
    shift += shifts[3 * other + axis];
  };
  const joined = cells.joined(node);
  for (const offset of grid.layout.around) if (joined & (1 << offset)) add(grid.at(node, offset));
  // Behind a thin part that does not divide the grid, the nearest is beyond the closed face.
  for (let face = 2 * axis; count === 0 && face < 2 * axis + 2; face++) {
    const next = grid.beyond(node, face);
    if (weights[3 * next + axis] === 0 && joined & cells.joined(next) & (1 << faceOffset(face)))
      add(grid.beyond(next, face));
  }
  change[axis] /= count || 1;
  moves[NODE * node + axis] = shift / (count || 1);
}

const total = { impulse: 0.5, weight: 0.5 };

/** Adds to `total` each cell of liquid around the node that is `step` from this one, along the gradient. */
function addCellsAround(cells: Cells, node: number, step: number): void {
  const { grid, kinds, open, vectors, nodeDensities } = cells;
  const other = grid.at(node, step);
  if (other >= grid.cells) return;
  for (const offset of grid.layout.adjoining) {
    const cell = grid.at(other, offset);
    if (kinds[cell] === AIR || cells.divides(cell, 2 * HERE - offset)) continue;
    let impulse = vectors[0][cell];
    for (let axis = 0; axis < grid.dim; axis++) {
      impulse += nodeDensities[node] * change[axis] * (offsetAlong(step, axis) + offsetAlong(offset, axis) + 0.5);
    }
    total.impulse += open[cell] * impulse;
    total.weight += open[cell];
  }
}

/**
 * The pressure's impulse at a node.
 * It is exact at rest, also at a wall or the surface. Viscosity needs that as far out as the change reaches, since it takes
 * this pressure's gradient for the next change. Any shortfall would lift the surface's particles off.
 */
function impulseAt(cells: Cells, node: number, viscous: boolean): number {
  total.impulse = total.weight = 0;
  addCellsAround(cells, node, HERE);
  const faces = viscous && total.weight === 0 ? 2 * cells.grid.dim : 0;
  for (let face = 0; face < faces; face++) {
    if (cells.joined(node) & (1 << faceOffset(face))) addCellsAround(cells, node, faceOffset(face));
  }
  return total.weight && total.impulse / total.weight;
}

export function correctNodes({ scene, timing }: Twin, cells: Cells): void {
  const { grid, nodes, moves } = cells;
  const viscous = isViscous(scene);
  for (let node = 0; node < grid.cells; node++) {
    if (nodes[NODE * node + 3] === 0) continue;
    for (let axis = 0; axis < grid.dim; axis++) {
      extend(cells, node, axis);
      nodes[NODE * node + axis] += change[axis];
    }
    moves[NODE * node + 3] = (impulseAt(cells, node, viscous) * scene.cellSize) / timing.dt;
  }
}
