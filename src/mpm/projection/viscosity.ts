// Viscosity by backward Euler, in the full stress form so that a rigid turn is free of it (Batty and Bridson 2008):
//   ρ (u − u*) = Δt ∇ · μ (∇u + ∇uᵀ).
// The unknowns are the nodes outside stick colliders. The Laplacian acts along the cells' edges, and meets a stick
// collider at its true distance. The last pressure's gradient is added before and taken out after, or the weight of
// liquid at rest would shear it.
import { openShare } from '../../math/scalars.ts';
import { NODE } from '../stencil.ts';
import type { Twin } from '../twin.ts';
import type { Cells } from './cells.ts';
import { MOST_FILL, NEAREST_WALL, LEAST_FILL, LEAST_SHARE } from './constants.ts';
import { faceOffset, offsetAlong, STRIDES } from './levels.ts';
import { VISCOUS_LEVELS } from './limits.ts';
import { Matrix } from './matrix.ts';
import { solve } from './solve.ts';

/** The share of what a stick collider leaves open that is liquid. Zero if the node has no unknown. */
function freeFill({ nodes, wallDistances }: Cells, node: number): number {
  if (wallDistances[node] <= 0) return 0;
  return Math.min(nodes[NODE * node + 3] / Math.max(openShare(wallDistances[node]), LEAST_SHARE), MOST_FILL);
}

/** μ Δt / Δx² of each cell, times its fill. Zero if a corner is in the air, or beyond a wall. */
function cellViscosities(cells: Cells, fills: Float64Array, scale: number): Float64Array {
  const { grid, wallDistances, viscosities } = cells;
  const weights = grid.array();
  for (let cell = 0; cell < grid.cells; cell++) {
    let [sum, count, least] = [0, 0, Infinity];
    for (const corner of grid.layout.corners) {
      const node = grid.at(cell, corner);
      if (wallDistances[node] <= 0) continue;
      if (cells.divides(cell, corner)) least = 0;
      [sum, count, least] = [sum + fills[node] * viscosities[node], count + 1, Math.min(least, fills[node])];
    }
    if (count > 0 && least > LEAST_FILL) weights[cell] = (scale * sum) / count;
  }
  return weights;
}

/** The change of velocity that the remembered pressure would make, along one axis. */
function lastChange(cells: Cells, node: number, axis: number): number {
  const { grid, nodes, nodePressures, nodeDensities } = cells;
  const joined = cells.joined(node);
  let [sum, weight] = [0, 0];
  for (let face = 2 * axis; face < 2 * axis + 2; face++) {
    const other = grid.beyond(node, face);
    const fill = joined & (1 << faceOffset(face)) ? nodes[NODE * other + 3] : 0;
    sum += fill * (face & 1 ? 1 : -1) * (nodePressures[node] - nodePressures[other]);
    weight += fill;
  }
  return weight && sum / (weight * nodeDensities[node]);
}

/** Adds ∫ μ ∇uᵀ : ∇N for each node's shape function N, with one point to a cell. */
function addTransposed(
  { grid }: Cells,
  weights: Float64Array,
  vectors: Float64Array[],
  products: Float64Array[],
): void {
  const { dim } = grid;
  const { corners } = grid.layout;
  const slopes = corners.flatMap((corner) =>
    STRIDES.map((_, axis) => (4 * offsetAlong(corner, axis) - 2) / corners.length),
  );
  const gradient = new Float64Array(9);
  const nodes = new Int32Array(corners.length);
  for (let cell = 0; cell < grid.cells; cell++) {
    if (weights[cell] === 0) continue;
    gradient.fill(0);
    for (let corner = 0; corner < nodes.length; corner++) {
      const node = (nodes[corner] = grid.at(cell, corners[corner]));
      for (let a = 0; a < dim; a++)
        for (let b = 0; b < dim; b++) gradient[3 * a + b] += vectors[a][node] * slopes[3 * corner + b];
    }
    for (let corner = 0; corner < nodes.length; corner++) {
      for (let a = 0; a < dim; a++) {
        for (let b = 0; b < dim; b++)
          products[b][nodes[corner]] += weights[cell] * gradient[3 * a + b] * slopes[3 * corner + a];
      }
    }
  }
}

/** Sets a node's row, and adds to `given` what moving walls put in it. */
function assemble(cells: Cells, weights: Float64Array, matrix: Matrix, node: number, given: Float64Array[]): void {
  const { grid, wallDistances, wallVelocities } = cells;
  for (let face = 0; face < matrix.faces; face++) {
    const axis = face >> 1;
    const other = grid.beyond(node, face);
    const edges = grid.layout.nodeFaces[axis];
    let coupling = 0;
    for (const offset of edges)
      coupling += weights[grid.at(node, face & 1 ? offset : offset - STRIDES[axis])] / edges.length;
    if (wallDistances[other] > 0) {
      matrix.couplings[matrix.faces * node + face] = coupling;
      continue;
    }
    const way = Math.max(wallDistances[node] / (wallDistances[node] - wallDistances[other]), NEAREST_WALL);
    matrix.held[node] += coupling / way;
    given.forEach((vector, c) => {
      vector[node] += coupling * ((1 / way - 1) * wallVelocities[3 * node + c] + wallVelocities[3 * other + c]);
    });
  }
}

export function solveViscosity(twin: Twin, cells: Cells): void {
  const { cellSize } = twin.scene;
  const { dt } = twin.timing;
  const { grid, nodes, nodeDensities, wallDistances, wallVelocities, wallImpulses } = cells;
  const fills = grid.array().map((_, node) => freeFill(cells, node));
  const weights = cellViscosities(cells, fills, dt / cellSize ** 2);
  const matrix = new Matrix(grid);
  const [given, guesses, changes] = [0, 1, 2].map(() => STRIDES.slice(0, grid.dim).map(() => grid.array()));
  let mass = 0;
  for (let node = 0; node < grid.cells; node++) {
    const filled = nodes[NODE * node + 3] > 0;
    mass += matrix.masses[node] = fills[node] * nodeDensities[node];
    for (let axis = 0; axis < grid.dim; axis++) {
      if (filled) changes[axis][node] = (dt / cellSize) * lastChange(cells, node, axis);
      const velocity = nodes[NODE * node + axis];
      given[axis][node] = matrix.masses[node] * (velocity + changes[axis][node]);
      const free = filled ? velocity - dt * twin.scene.gravity[axis] : 0;
      guesses[axis][node] = wallDistances[node] > 0 ? free : wallVelocities[3 * node + axis];
    }
    if (fills[node] > 0) assemble(cells, weights, matrix, node, given);
  }
  const addRest = (vectors: Float64Array[], products: Float64Array[]): void =>
    addTransposed(cells, weights, vectors, products);
  const system = { matrix: matrix.finish(), addRest, coupled: true, mass };
  const solved = solve(twin, cells.levels.slice(0, VISCOUS_LEVELS), system, given, guesses);
  cells.wallCouplings.set(matrix.held);
  for (let node = 0; node < grid.cells; node++) {
    const own = nodes[NODE * node + 3] * nodeDensities[node];
    for (let axis = 0; own > 0 && axis < grid.dim; axis++) {
      const wall = wallVelocities[3 * node + axis];
      const at = NODE * node + axis;
      const free = wallDistances[node] > 0;
      const velocity = free ? solved[axis][node] : wall;
      wallImpulses[3 * node + axis] = free
        ? matrix.held[node] * (velocity - wall)
        : own * (nodes[at] + changes[axis][node] - wall);
      nodes[at] = velocity - changes[axis][node];
    }
  }
}
