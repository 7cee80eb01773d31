// P2G with no stress (Jiang et al. 2015). Each particle p adds to each node i around it
//   m_i += w_ip m_p,    (m v)_i += w_ip m_p (v_p + C_p (x_i − x_p)),
// and likewise its volume, its viscosity, and the pressure that it remembers, from which the solve starts.
import { createMat3, type Vec3 } from '../../math/vectors.ts';
import { addToOwnNodes } from '../p2g.ts';
import type { Twin } from '../twin.ts';
import type { Sides } from './sides.ts';

const [q, slopes] = [createMat3(), createMat3()];
const scalars: Vec3 = [0.5, 0.5, 0];

/** Σ w ρ v and Σ w ρ; and Σ w p, Σ w μ, nothing and Σ w. */
export type Sums = [momenta: Float64Array, volumes: Float64Array];

export function p2g(twin: Twin, [momenta, volumes]: Sums, sides: Sides): void {
  const { scene, materials, grid, particles, particle, stencil } = twin;
  const { velocity, affine, history } = particle;
  // `tileNodes` is free until G2P, so it holds the second set of sums.
  const { tileSums, tileNodes } = grid;
  tileNodes.fill(0);
  slopes.fill(0);
  for (const tile of twin.tiles) {
    for (const index of tile.particles) {
      particles.load(index, particle, materials);
      particles.loadMotion(particle);
      let sum = velocity[0] + velocity[1] + velocity[2] + history[0];
      for (let entry = 0; entry < 9; entry++) sum += q[entry] = scene.cellSize * affine[entry];
      if (!Number.isFinite(sum)) {
        particles.retire(index);
        twin.counters.nonFinite++;
        continue;
      }
      const { density, diffusivity } = particle.material;
      stencil.place(particle.position, tile.origin);
      for (let axis = 0; axis < scene.dim; axis++) slopes[3 * axis] = history[1 + axis];
      scalars[0] = history[0];
      scalars[1] = density * diffusivity;
      const beyond = sides.get(index)?.beyond;
      addToOwnNodes(stencil, beyond, tileSums, density, velocity, q);
      addToOwnNodes(stencil, beyond, tileNodes, 1, scalars, slopes);
    }
    grid.flushTile(tile, momenta);
    grid.flushTile(tile, volumes, tileNodes);
  }
}
