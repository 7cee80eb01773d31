// G2P (Jiang et al. 2015). Each particle takes its v and C from the nodes, and likewise the pressure and its gradient.
// It moves by Δt v, and by the shift that corrects the volume. In short steps it keeps FLIP's residuals on top of that.
import { vec3 } from 'gl-matrix';
import { clamp } from '../../math/scalars.ts';
import type { Vec3 } from '../../math/vectors.ts';
import { inReach } from '../../scene/lattice.ts';
import { averagingOf } from '../average-constants.ts';
import { addResiduals } from '../average.ts';
import { gridToParticle, limitSpeed } from '../g2p.ts';
import { wrapPoint } from '../grid/periodic.ts';
import { POSITION, REST, ROW } from '../particles.ts';
import { isCalm } from '../sleep/rest.ts';
import { restWatcher } from '../sleep/sleepers.ts';
import { NODE } from '../stencil.ts';
import type { Twin } from '../twin.ts';
import { advect } from './advection.ts';
import type { Cells } from './cells.ts';
import { LARGEST_SHIFT, DECLUMPING, LARGEST_CROWDING } from './constants.ts';
import { mixEddies } from './eddies.ts';
import { fitOwnNodes } from './one-sided.ts';
import type { Sides } from './sides.ts';
import { strainParticle } from './stresses.ts';

const step: Vec3 = [0.5, 0.5, 0.5];

const pushOf = (fill: number): number => (fill > 1 ? DECLUMPING * Math.min(fill - 1, LARGEST_CROWDING) : 0);

/** Sets `step` to the shift, and `history` to the pressure and its change across a cell. */
function interpolateMoves({ stencil, grid: { tileNodes, tileSums: moves } }: Twin, history: Float64Array): void {
  const { weights, offset, first, depth, rowStride, layerStride } = stencil;
  let [x, y, z, pressure, alongX, alongY, alongZ] = [0, 0, 0, 0, 0, 0, 0];
  for (let k = 0; k < depth; k++) {
    for (let j = 0; j < 3; j++) {
      const across = weights[3 + j] * weights[6 + k];
      const leverY = 4 * (j - offset[1]);
      const leverZ = 4 * (k - offset[2]);
      for (let i = 0, at = first + k * layerStride + j * rowStride; i < 3; i++, at += NODE) {
        const weight = weights[i] * across;
        const leverX = 4 * (i - offset[0]);
        const push = pushOf(tileNodes[at + 3]);
        x += weight * (moves[at] - push * leverX);
        y += weight * (moves[at + 1] - push * leverY);
        z += weight * (moves[at + 2] - push * leverZ);
        const share = weight * moves[at + 3];
        pressure += share;
        alongX += share * leverX;
        alongY += share * leverY;
        alongZ += share * leverZ;
      }
    }
  }
  vec3.set(step, x, y, z);
  history[0] = pressure;
  history[1] = alongX;
  history[2] = alongY;
  history[3] = alongZ;
}

export function g2p(twin: Twin, cells: Cells, sides: Sides): void {
  const { scene, materials, grid, particles, particle } = twin;
  const travel = twin.timing.dt / scene.cellSize;
  const flipShares = new Map(materials.map((each) => [each, averagingOf(scene, twin.timing, each).flipShare]));
  const watchRest = restWatcher(twin);
  for (const tile of twin.tiles) {
    grid.loadTile(tile, cells.nodes);
    grid.loadTile(tile, cells.moves, grid.tileSums);
    for (const index of tile.particles) {
      if (!particles.load(index, particle, materials)) continue;
      const side = sides.get(index);
      if (side?.beyond) {
        twin.stencil.place(particle.position, tile.origin);
        fitOwnNodes(twin, side, step, pushOf);
        limitSpeed(twin, particle.velocity);
      } else {
        gridToParticle(twin, tile);
        interpolateMoves(twin, particle.history);
      }
      mixEddies(particle.affine, particle.material.parameters.mixing, twin.timing.dt);
      const flipShare = flipShares.get(particle.material)!;
      // The shift follows time too. In full in each short step, it would stir the particles, and FLIP would keep that.
      // It would also keep a liquid at rest astir.
      const shifted = strainParticle(twin) * (isCalm(particles.rows[ROW * index + REST]) ? 0 : 1 - flipShare);
      for (let axis = 0; axis < 3; axis++) {
        step[axis] = travel * particle.velocity[axis] + shifted * clamp(step[axis], -LARGEST_SHIFT, LARGEST_SHIFT);
      }
      const finite = Number.isFinite(step[0] + step[1] + step[2]);
      // The average takes in both sides of a wall.
      addResiduals(twin, side ? 0 : flipShare);
      if (finite) advect(tile.near, particle, step, scene.cellSize, travel);
      watchRest(tile);
      particles.save(particle);
      particles.saveMotion(particle);
      wrapPoint(scene, particles.rows, ROW * index + POSITION);
      if (finite && particle.position.every(inReach)) continue;
      particles.retire(index);
      twin.counters[finite ? 'escaped' : 'nonFinite']++;
    }
  }
  grid.tileSums.fill(0);
}
