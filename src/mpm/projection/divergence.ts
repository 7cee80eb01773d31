// The two right-hand sides, and the faces' conductances w / (ρ θ). Toward air, θ is the share of the way to the surface:
// the ghost fluid method (Gibou et al. 2002). The pressure is to undo the divergence of the faces' velocities. The second
// solve undoes crowding and gaps, and moves only positions (Kugelstadt et al. 2019).
import { vec3 } from 'gl-matrix';
import { clamp } from '../../math/scalars.ts';
import { NODE } from '../stencil.ts';
import type { Twin } from '../twin.ts';
import { airImpulse } from './capillarity.ts';
import type { Cells } from './cells.ts';
import {
  NEAREST_SURFACE,
  VOLUME_RATE,
  LARGEST_GAP,
  LARGEST_CROWDING,
  VOLUME_NOISE,
  NOISE_RATE,
  LEAST_AIR,
  BESIDE_WALL,
  LEAST_PULL,
  AIR,
  LIQUID,
  RELEASED,
  SURFACE_FRACTION,
} from './constants.ts';
import { heightInHull } from './hulls.ts';
import { offsetAlong, STRIDES } from './levels.ts';

function conductance({ fractions, densities }: Cells, a: number, b: number): number {
  const most = Math.max(fractions[a], fractions[b]);
  if (most <= SURFACE_FRACTION) return 0;
  const least = Math.min(fractions[a], fractions[b]);
  const way = least > SURFACE_FRACTION ? 1 : Math.max((most - SURFACE_FRACTION) / (most - least), NEAREST_SURFACE);
  return (most + least) / ((fractions[a] * densities[a] + fractions[b] * densities[b]) * way);
}

const flow = { momentum: 0.5, mass: 0.5 };

/** Sets `flow` to the sums over the nodes of a cell's low or high face, on its own side of any wall. */
function sumFace(cells: Cells, cell: number, axis: number, high: 0 | 1): void {
  const { grid, nodes, nodeDensities } = cells;
  flow.momentum = flow.mass = 0;
  for (const low of grid.layout.faceNodes[axis]) {
    const offset = low + high * STRIDES[axis];
    if (cells.divides(cell, offset)) continue;
    const node = grid.at(cell, offset);
    const mass = nodes[NODE * node + 3] * nodeDensities[node];
    flow.momentum += mass * nodes[NODE * node + axis];
    flow.mass += mass;
  }
}

function inflow(cells: Cells, cell: number, axis: number): number {
  const next = cells.grid.beyond(cell, 2 * axis + 1);
  sumFace(cells, cell, axis, 0);
  const { momentum, mass } = flow;
  sumFace(cells, cell, axis, 1);
  // A face with no mass moves as the other does.
  const low = mass > 0 ? momentum / mass : flow.momentum / flow.mass;
  const high = flow.mass > 0 ? flow.momentum / flow.mass : low;
  return cells.weights[3 * cell + axis] * low - cells.weights[3 * next + axis] * high;
}

function isWalledOff(cells: Cells, cell: number, offset: number): boolean {
  return STRIDES.some((_, axis) => {
    const side = offsetAlong(offset, axis);
    return side !== 0 && cells.weights[cells.face(cell, 2 * axis + Number(side > 0))] === 0;
  });
}

function volumeError(cells: Cells, cell: number): number {
  const { grid, fractions, open } = cells;
  const error = (fractions[cell] - 1) * open[cell];
  if (error >= 0) return Math.min(error, LARGEST_CROWDING);
  // Beside air the fill is low anyway, but not beside that beyond a thin wall.
  for (const offset of grid.layout.around) {
    const other = grid.at(cell, offset);
    if (fractions[other] <= SURFACE_FRACTION && open[other] > LEAST_AIR && !isWalledOff(cells, cell, offset)) return 0;
  }
  return clamp(error, -LARGEST_GAP, 0);
}

export function measureDivergence(twin: Twin, cells: Cells): void {
  const { scene, timing } = twin;
  const { grid, weights, conductances, fractions, impulses, kinds } = cells;
  const { dim } = grid;
  const [flows, errors] = (cells.vectors = [grid.array(), grid.array()]);
  for (let cell = 0; cell < grid.cells; cell++) {
    for (let axis = 0; axis < dim; axis++) {
      conductances[3 * cell + axis] = weights[3 * cell + axis] * conductance(cells, cell, grid.beyond(cell, 2 * axis));
    }
  }
  for (let cell = 0; cell < grid.cells; cell++) {
    const open = fractions[cell] > SURFACE_FRACTION ? cells.openFaces(cell) : 0;
    kinds[cell] = open > 0 ? LIQUID : AIR;
    if (open === 0) continue;
    flows[cell] = cells.sources[cell];
    for (let axis = 0; axis < dim; axis++) flows[cell] += inflow(cells, cell, axis);
    for (let face = 0; cells.capillary && face < 2 * dim; face++) {
      flows[cell] += conductances[cells.face(cell, face)] * airImpulse(twin, cells, grid.beyond(cell, face));
    }
    const error = volumeError(cells, cell);
    const correction = VOLUME_RATE * error - (VOLUME_RATE - NOISE_RATE) * clamp(error, -VOLUME_NOISE, VOLUME_NOISE);
    errors[cell] = correction * Math.min(open / dim, 1);
    if (open > 2 * dim - BESIDE_WALL || cells.sticks(cell)) continue;
    // A wall does not pull. One Jacobi step from the last pressure shows where it would.
    let pressure = flows[cell];
    for (let face = 0; face < 2 * dim; face++) {
      pressure += conductances[cells.face(cell, face)] * impulses[grid.beyond(cell, face)];
    }
    const allowed = LEAST_PULL * timing.speedLimit + timing.dt * vec3.length(scene.gravity) * heightInHull(cells, cell);
    if (pressure < -allowed * open) kinds[cell] = RELEASED;
  }
}
