// Once a binning, each material's velocity and volume go to the grid and back with no force. What does not come back is
// too fine for the grid to carry, and three cures follow from it:
//   FLIP (Fei et al. 2021)   the residuals v − v̄ and C − C̄ are given back to fluid and sand in every substep. After the
//                            last, at a time t, exp(−t / T) of them is kept: so the loss follows time, not substeps.
//                            One without the other would not keep angular momentum, and a jet would burst. C's is
//                            kept without its trace, which builds up in a vortex and would brake it.
//   Pressure averaging       a fluid's log J moves toward its average, or it would lock like an elastic solid.
//   F-bar (Zhao et al. 2023) a nearly incompressible solid's F is scaled to the average volume.
// The same transfer gives the normals along which a liquid slips on a solid. The incompressible solver has only FLIP, and
// only in steps that are much shorter than its own.
import { mat3 } from 'gl-matrix';
import type { Material } from '../materials/index.ts';
import { clamp } from '../math/scalars.ts';
import { shearRate } from '../math/stretch.ts';
import { createMat3, type Vec3 } from '../math/vectors.ts';
import { usedMaterials } from '../scene/resolved.ts';
import { AVERAGING_PER_STRAIN, averagingOf, LARGEST_AVERAGED } from './average-constants.ts';
import { intervalTime } from './cfl.ts';
import { hasFlip } from './cures.ts';
import { interpolate } from './g2p.ts';
import type { Tile } from './grid/nodes.ts';
import { addToNodes } from './p2g.ts';
import type { Particle } from './particles.ts';
import { NODE } from './stencil.ts';
import type { Twin } from './twin.ts';
import { elasticLogVolume } from './volume.ts';

/** Numbers for each particle: those of v, and then those of C. */
const RESIDUAL = 12;

/** The log volume that is averaged. An expanded fluid has no pressure. A solid's `history[0]` undoes its last scaling. */
function averagedVolume(particle: Particle): number {
  const { material, history } = particle;
  const volume = material.deforms ? elasticLogVolume(particle) + history[0] : Math.min(history[0], 0);
  return clamp(volume, -LARGEST_AVERAGED, LARGEST_AVERAGED);
}

const [REST, OUTWARD, NO_CHANGE] = [[0, 0, 0] as Vec3, createMat3(), createMat3().fill(0)];
const q = createMat3();
const mean: Vec3 = [0.5, 0.5, 0.5];

/** Calls `visit` with each particle of one material loaded and its stencil placed. */
function eachParticle(twin: Twin, tile: Tile, material: Material, visit: () => void): void {
  const { particles, particle, materials, stencil } = twin;
  for (const index of tile.particles) {
    if (particles.materialOf(index, materials) !== material) continue;
    particles.load(index, particle, materials);
    particles.loadMotion(particle);
    stencil.place(particle.position, tile.origin);
    visit();
  }
}

/** Adds what `add` gives to `target`, with each node's weight in its last number. */
function toGrid(twin: Twin, material: Material, target: Float64Array, add: () => void): void {
  for (const tile of twin.tiles) {
    eachParticle(twin, tile, material, add);
    twin.grid.flushTile(tile, target);
  }
}

/** Calls `use` for each particle, with the average of what `add` gives in `mean`. */
function roundTrip(twin: Twin, material: Material, add: () => void, use: () => void): void {
  const { grid, stencil, scene } = twin;
  const { sums, nodes } = grid;
  toGrid(twin, material, sums, add);
  for (let at = 0; at < grid.length; at += NODE) {
    for (let c = 0; c < 3; c++) nodes[at + c] = sums[at + 3] > 0 ? sums[at + c] / sums[at + 3] : 0;
  }
  sums.fill(0, 0, grid.length);
  for (const tile of twin.tiles) {
    grid.loadTile(tile);
    eachParticle(twin, tile, material, () => {
      interpolate(stencil, grid.tileNodes, scene.cellSize, mean, q);
      use();
    });
  }
}

/** The particle moves and strains with the grid, and carries its residuals on top of that. */
export function addResiduals({ residuals, particle: { index, velocity, affine } }: Twin, share: number): void {
  if (residuals.length === 0) return;
  for (let axis = 0; axis < 3; axis++) velocity[axis] += share * residuals[RESIDUAL * index + axis];
  for (let entry = 0; entry < 9; entry++) affine[entry] += share * residuals[RESIDUAL * index + 3 + entry];
}

export function average(twin: Twin): void {
  const { scene, timing, grid, stencil, particles, particle } = twin;
  const { velocity, affine, history, deformation } = particle;
  const addVelocity = (): void =>
    addToNodes(stencil, grid.tileSums, 1, velocity, mat3.multiplyScalar(q, affine, scene.cellSize) as Float64Array);
  const addScalar = (value: number): void => addToNodes(stencil, grid.tileSums, 1, mean.fill(value) as Vec3, NO_CHANGE);
  const addVolume = (): void => addScalar(averagedVolume(particle));
  if (hasFlip(scene)) twin.residuals = new Float64Array(RESIDUAL * particles.count);
  grid.boundary.fill(0, 0, grid.length);
  for (const material of usedMaterials(scene)) {
    const { flipShare, pressureShare, firm, field, modulus } = averagingOf(scene, timing, material);
    if (firm) toGrid(twin, material, grid.boundary, () => addToNodes(stencil, grid.tileSums, 1, REST, OUTWARD));
    if (field > 0) toGrid(twin, material, grid.boundary, () => addScalar(-modulus * averagedVolume(particle)));
    if (flipShare > 0) {
      roundTrip(twin, material, addVelocity, () => {
        const at = RESIDUAL * particle.index;
        const divergence = affine[0] - q[0] + affine[4] - q[4] + affine[8] - q[8];
        for (let axis = 0; axis < scene.dim; axis++) {
          twin.residuals[at + axis] = velocity[axis] - mean[axis];
          for (let entry = axis; entry < 3 * scene.dim; entry += 3)
            twin.residuals[at + 3 + entry] = affine[entry] - q[entry];
          twin.residuals[at + 3 + 4 * axis] -= divergence / scene.dim;
        }
      });
    }
    if (pressureShare > 0) {
      roundTrip(twin, material, addVolume, () => {
        const sheared = material.yieldStress ? AVERAGING_PER_STRAIN * shearRate(affine) * intervalTime(timing) : 1;
        const change = Math.min(pressureShare, sheared) * (mean[0] - averagedVolume(particle));
        if (material.deforms) mat3.multiplyScalar(deformation, deformation, Math.exp((change + history[0]) / 3));
        history[0] = material.deforms ? -change : history[0] + change;
        particles.save(particle);
      });
    }
  }
}
