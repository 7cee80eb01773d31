// What sleeping particles still do. They press on colliders as they did when they fell asleep, and they hold the nodes
// that they cover still, which bears whatever is awake beside them.
import { alwaysFlows } from '../../materials/model.ts';
import { fromTicks } from '../../math/ticks.ts';
import { lift } from '../../math/vectors.ts';
import { contactLaw } from '../colliders/constants.ts';
import { BLOCK_NODES, blockSide, tileSlack } from '../grid/blocks.ts';
import type { Tile } from '../grid/nodes.ts';
import { MATERIAL, REST, ROW, SLEEP_STIFFNESS } from '../particles.ts';
import type { Twin } from '../twin.ts';
import { ASLEEP, CLOCK_PERIOD } from './constants.ts';
import { rested } from './rest.ts';

/** For the end of a binning interval: a function that counts the time at rest of the particle that is being worked on. */
export function restWatcher({
  scene,
  timing,
  counters,
  substeps,
  particles,
  particle,
  resting,
}: Twin): (tile: Tile) => void {
  const { cellSize, sleep } = scene;
  const { rows } = particles;
  const elapsed = { now: fromTicks(counters.time) % CLOCK_PERIOD, time: substeps * timing.dt, cellSize };
  return ({ disturbed }) => {
    if (!sleep) return;
    const row = ROW * particle.index;
    rows[row + SLEEP_STIFFNESS] = 0;
    rows[row + REST] = disturbed ? 0 : rested(rows[row + REST], particle, resting[rows[row + MATERIAL]], elapsed);
  };
}

/** Once a binning interval, with the load of all its substeps. */
export function bearSleepers(twin: Twin): void {
  const { scene, timing, particles, particle, materials, contact, substeps } = twin;
  const { stiffness } = contactLaw(scene, timing);
  const { rows } = particles;
  for (const tile of twin.sleepers) {
    for (const index of tile.particles) {
      const row = ROW * index;
      if (rows[row + REST] >= ASLEEP && tile.near.length === 0) continue;
      particles.load(index, particle, materials);
      particle.velocity.fill(0);
      if (rows[row + REST] < ASLEEP) {
        particle.affine.fill(0);
        particles.saveMotion(particle);
        rows[row + REST] += ASLEEP;
        rows[row + SLEEP_STIFFNESS] = stiffness;
      }
      // Its colliders keep their own last load.
      if (scene.solver === 'incompressible') continue;
      const { density } = particle.material;
      contact.density = density;
      contact.mass = (density * scene.particleVolume * substeps * rows[row + SLEEP_STIFFNESS]) / stiffness;
      contact.resolve(tile.near, particle, lift(), 0, alwaysFlows(particle.material));
    }
  }
}

export function holdSleepersNodes({ scene: { dim }, grid, sleepers, fields }: Twin): void {
  const side = blockSide(dim);
  const slack = tileSlack(dim);
  for (const { blocks } of sleepers) {
    blocks.forEach((entry, corner) => {
      const own = Math.floor(entry / grid.fields);
      const all = fields ? [...fields.byPlace.get(fields.places[own])!.values()] : [own];
      for (let node = 0; node < BLOCK_NODES; node++) {
        let held = true;
        for (let axis = 0; axis < dim; axis++) {
          const place = ((corner >> axis) & 1) * side + (Math.floor(node / side ** axis) % side);
          held &&= place >= slack && place < 2 * side - slack;
        }
        if (!held) continue;
        for (const block of all) {
          for (let layer = 0; layer < grid.fields; layer++) {
            const at = grid.nodeAt(block, layer, node);
            grid.nodes.fill(0, at, at + 3);
          }
        }
      }
    });
  }
}
