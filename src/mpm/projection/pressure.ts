// The pressure projection (Chorin 1968), with the compact Laplacian, so that it is only approximate on collocated nodes:
//   Σ w (x − x_nb) / (ρ θ) + ε (x − x_old) / ρ = −div(w u) + u_collider · ∇w,    for the impulse x = p Δt / Δx.
// It starts from the pressure that the particles remember. The volume correction shares its matrix, and starts from zero.
import type { Twin } from '../twin.ts';
import { addBodies } from './bodies.ts';
import type { Cells } from './cells.ts';
import { COMPLIANCE, LIQUID } from './constants.ts';
import { Matrix } from './matrix.ts';
import { solve } from './solve.ts';

export function solvePressure(twin: Twin, cells: Cells): void {
  const { grid, kinds, conductances, densities, impulses, open } = cells;
  const matrix = new Matrix(grid);
  const [flows] = cells.vectors;
  const { faces } = matrix;
  let mass = 0;
  for (let cell = 0; cell < grid.cells; cell++) {
    if (kinds[cell] !== LIQUID) {
      impulses[cell] = 0;
      continue;
    }
    for (let face = 0; face < faces; face++) {
      const conductance = conductances[cells.face(cell, face)];
      if (kinds[grid.beyond(cell, face)] === LIQUID) matrix.couplings[faces * cell + face] = conductance;
      else matrix.held[cell] += conductance;
    }
    matrix.masses[cell] = (COMPLIANCE * open[cell]) / densities[cell];
    flows[cell] += matrix.masses[cell] * impulses[cell];
    mass += open[cell] * densities[cell];
  }
  const addRest = ([vector]: Float64Array[], [product]: Float64Array[]): void =>
    addBodies(twin, cells, vector, product);
  const system = { matrix: matrix.finish(), addRest, coupled: false, mass };
  cells.vectors = solve(twin, cells.levels, system, cells.vectors, [impulses, grid.array()]);
}
