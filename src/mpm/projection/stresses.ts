// The yield stress and flow index of a Herschel-Bulkley liquid. A second P2G gives the nodes the force of the stress τ that
// its particles remember, as MLS-MPM does (Hu et al. 2018): (m v)_i −= w_ip V (4 Δt / Δx²) τ (x_i − x_p). It also gives them
// the harmonic mean of the viscosity K γ̇ⁿ⁻¹ at the last step's shear rate, and the yield stress with which a wall holds them.
import { mat3 } from 'gl-matrix';
import { shearStress } from '../../materials/twins/viscoplastic.ts';
import { apparentViscosity, LEAST_FLOW } from '../../materials/viscoplastic.ts';
import { shearRate } from '../../math/stretch.ts';
import { createMat3, type Vec3 } from '../../math/vectors.ts';
import { addToOwnNodes, NO_SLOPES } from '../p2g.ts';
import { NODE } from '../stencil.ts';
import type { Twin } from '../twin.ts';
import type { Cells } from './cells.ts';
import { SHIFT_PER_STRAIN } from './constants.ts';
import { VISCOUS_STEP } from './limits.ts';
import type { Sides } from './sides.ts';

const q = createMat3();
const [AT_REST, scalars] = [0, 1].map((): Vec3 => [0, 0, 0]);

export function applyStresses(twin: Twin, cells: Cells, sides: Sides): void {
  const { scene, timing, materials, grid, particles, particle, stencil } = twin;
  const { tileSums, tileNodes } = grid;
  const { nodes } = cells;
  const [impulses, sums] = [cells.grid.array(NODE), cells.grid.array(NODE)];
  const thickest = (VISCOUS_STEP * scene.cellSize ** 2) / timing.dt;
  for (const tile of twin.tiles) {
    for (const index of tile.particles) {
      if (!particles.load(index, particle, materials)) continue;
      const { density, diffusivity, yieldStress, parameters } = particle.material;
      if (yieldStress === undefined) continue;
      particles.loadMotion(particle);
      shearStress(parameters, 0, particle, particle.affine, 0, q);
      mat3.multiplyScalar(q, q, (-4 * timing.dt) / scene.cellSize);
      q[8] *= scene.dim - 2;
      const viscosity = apparentViscosity(parameters, shearRate(particle.affine));
      scalars[0] = 1 / Math.max(Math.min(viscosity, density * thickest), LEAST_FLOW);
      scalars[1] = density * diffusivity;
      scalars[2] = yieldStress;
      stencil.place(particle.position, tile.origin);
      const beyond = sides.get(index)?.beyond;
      addToOwnNodes(stencil, beyond, tileSums, 1, AT_REST, q);
      addToOwnNodes(stencil, beyond, tileNodes, 1, scalars, NO_SLOPES);
    }
    grid.flushTile(tile, impulses);
    grid.flushTile(tile, sums, tileNodes);
  }
  const yieldStresses = (cells.yieldStresses = cells.grid.array());
  for (let node = 0, at = 0; node < cells.grid.cells; node++, at += NODE) {
    const own = sums[at + 3];
    const all = nodes[at + 3] * scene.particlesPerCell;
    if (!(own > 0)) continue;
    for (let axis = 0; axis < 3; axis++) nodes[at + axis] += impulses[at + axis] / (all * cells.nodeDensities[node]);
    // P2G has given it the viscosity that the time step allows for.
    cells.viscosities[node] = Math.max(cells.viscosities[node] + (own ** 2 / sums[at] - sums[at + 1]) / all, 0);
    yieldStresses[node] = sums[at + 2] / all;
  }
}

/** For the particle that G2P has just given its C. Gives the share that it takes of the shift: a heap at rest must stay so. */
export function strainParticle({ particle, timing: { dt } }: Twin): number {
  const { material, affine, stress } = particle;
  if (material.yieldStress === undefined) return 1;
  shearStress(material.parameters, 0, particle, affine, dt, stress);
  return material.yieldStress > 0 ? Math.min(SHIFT_PER_STRAIN * shearRate(affine) * dt, 1) : 1;
}
