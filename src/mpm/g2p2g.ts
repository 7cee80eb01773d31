// The three stages that pass over the particles. A binning interval starts with P2G and ends with G2P. In between, one
// substep's G2P and the next one's P2G are a single pass, G2P2G (Wang et al. 2020), and v and C are never stored.
import { twinOf } from '../materials/twins/index.ts';
import { inReach } from '../scene/lattice.ts';
import { BURIED } from './attributes.ts';
import { averagingOf } from './average-constants.ts';
import { addResiduals } from './average.ts';
import { advect, gridToParticle } from './g2p.ts';
import type { Tile } from './grid/nodes.ts';
import { wrapPoint } from './grid/periodic.ts';
import { particleToGrid } from './p2g.ts';
import { POSITION, REST, ROW } from './particles.ts';
import { isCalm } from './sleep/rest.ts';
import { restWatcher } from './sleep/sleepers.ts';
import type { Twin } from './twin.ts';
import { correctVolume, measureTotalFill } from './volume.ts';

/** Moves the particle by `dt`, and updates its F and τ. False if that retires it. */
function advance(twin: Twin, tile: Tile, dt: number, reacts: boolean): boolean {
  const { particle, particles } = twin;
  const { material, velocity, stress: t } = particle;
  advect(twin, tile, dt, reacts);
  twinOf(material)(material.parameters, particle, particle.affine, dt, t);
  const stress = t[0] + t[1] + t[2] + t[3] + t[4] + t[5] + t[6] + t[7] + t[8];
  if (Number.isFinite(velocity[0] + velocity[1] + velocity[2] + stress)) {
    if (dt > 0) particles.save(particle);
    else if (particle.frictionSpring[0] === BURIED) particles.bury(particle.index);
    return true;
  }
  particles.retire(particle.index);
  twin.counters.nonFinite++;
  return false;
}

export function p2g(twin: Twin): void {
  const { materials, grid, particles, particle, contact } = twin;
  if (twin.clear.length < particles.count) twin.clear = new Uint8Array(particles.count);
  for (const tile of twin.tiles) {
    for (const index of tile.particles) {
      particles.load(index, particle, materials);
      particles.loadMotion(particle);
      twin.clear[index] = Number(contact.staysClear(tile.near, particle.position, tile.travel));
      // With no time step, this only finds the stress and the contact force.
      if (advance(twin, tile, 0, true)) particleToGrid(twin, tile);
    }
    grid.flushTile(tile, grid.sums);
  }
}

export function g2p2g(twin: Twin): void {
  const { materials, timing, grid, particles, particle } = twin;
  for (const tile of twin.tiles) {
    grid.loadTile(tile);
    for (const index of tile.particles) {
      if (!particles.load(index, particle, materials)) continue;
      gridToParticle(twin, tile);
      if (!advance(twin, tile, timing.dt, true)) continue;
      addResiduals(twin, 1);
      particleToGrid(twin, tile);
    }
    grid.flushTile(tile, grid.sums);
  }
}

export function g2p(twin: Twin): void {
  const { materials, timing, grid, particles, particle } = twin;
  const flipShares = new Map(
    materials.map((material) => [material, averagingOf(twin.scene, timing, material).flipShare]),
  );
  const watchRest = restWatcher(twin);
  const { rows } = particles;
  measureTotalFill(twin);
  twin.multifield?.shareFills(twin);
  for (const tile of twin.tiles) {
    grid.loadTile(tile);
    for (const index of tile.particles) {
      if (!particles.load(index, particle, materials)) continue;
      gridToParticle(twin, tile);
      if (!advance(twin, tile, timing.dt, false)) continue;
      // It would keep a liquid at rest astir.
      if (!isCalm(rows[ROW * index + REST])) correctVolume(twin, tile);
      addResiduals(twin, flipShares.get(particle.material)!);
      // FLIP would wind up the C of a film between two colliders, until it burst out as spray.
      if (twin.scene.highAccuracy && !particle.material.deforms && twin.contact.pinched) particle.affine.fill(0);
      watchRest(tile);
      particles.saveMotion(particle);
      wrapPoint(twin.scene, rows, ROW * index + POSITION);
      if (particle.position.every(inReach)) continue;
      particles.retire(index);
      twin.counters.escaped++;
    }
  }
}
