import { expect, test } from 'vitest';
import { readBuffers } from '../../src/gpu/buffers.ts';
import { Simulation, type Scene } from '../../src/index.ts';
import type { ParticleView } from '../../src/backends/gpu/view.ts';
import { testDevice } from '../support/device.ts';

const device = await testDevice('shared');

function sceneIn(dim: 2 | 3): Scene {
  const at = (x: number, y: number, z: number) => [100 + x, y, z - 7].slice(0, dim);
  return {
    dim,
    cellSize: 0.05,
    materials: { water: { type: 'fluid' }, jelly: { type: 'elastic', youngModulus: 2e4 } },
    bodies: [
      { material: 'water', shape: { type: 'box', min: at(0, 0, 0), max: at(0.2, 0.2, 0.2) } },
      { material: 'jelly', shape: { type: 'box', min: at(0.3, 0, 0), max: at(0.45, 0.15, 0.15) } },
    ],
    colliders: [{ shape: { type: 'box', min: at(0, 0, 0), max: at(0.6, 0.4, 0.2) }, container: true }],
  };
}

async function expectSameAsRead(sim: Simulation, view: ParticleView, dim: number) {
  const { drawArguments, ids, materials, positions, velocities, pressures } = view;
  const bytes = await readBuffers(device, [drawArguments, ids, materials, positions, velocities, pressures]);
  const [draw, id, material] = bytes.slice(0, 3).map((buffer) => new Uint32Array(buffer));
  const [position, velocity, pressure] = bytes.slice(3).map((buffer) => new Float32Array(buffer));
  const read = await sim.read({ fields: ['pressures', 'volumeRatios'] });
  expect([...draw]).toEqual([6, read.count, 0, 0]);

  const slots = Array.from({ length: read.count }, (_, slot) => slot).sort((a, b) => id[a] - id[b]);
  const vectors = (column: Float32Array) => slots.flatMap((slot) => [...column.subarray(4 * slot, 4 * slot + dim)]);
  const furthest = (ours: number[], theirs: ArrayLike<number>) =>
    Math.max(...ours.map((value, at) => Math.abs(value - theirs[at])));
  expect(slots.map((slot) => id[slot])).toEqual([...read.ids]);
  expect(slots.map((slot) => material[slot])).toEqual([...read.materials]);
  // One float32 step at 100 m.
  expect(furthest(vectors(position), read.positions)).toBeLessThan(2 ** -17);
  expect(vectors(velocity)).toEqual([...read.velocities]);
  expect(
    furthest(
      slots.map((slot) => velocity[4 * slot + 3]),
      read.volumeRatios,
    ),
  ).toBeLessThan(1e-6);
  expect(
    furthest(
      slots.map((slot) => pressure[slot]),
      read.pressures,
    ),
  ).toBeLessThan(0.01);
  return read;
}

test.each([2, 3] as const)('the %iD view is what read gives, after each way to change the particles', async (dim) => {
  const sim = await Simulation.create(device, sceneIn(dim));
  const view = await sim.view();
  const start = await expectSameAsRead(sim, view, dim);
  await sim.step(0.05);
  expect(Math.max(...(await expectSameAsRead(sim, view, dim)).pressures)).toBeGreaterThan(500);
  sim.submit(0.02);
  await expectSameAsRead(sim, view, dim);

  const water = sceneIn(dim).bodies![0];
  sim.removeParticles(water);
  sim.submit(0.01);
  const removed = await expectSameAsRead(sim, view, dim);
  expect(removed.count).toBeLessThan(start.count);
  sim.addParticles({
    material: 'water',
    shape: { type: 'sphere', center: [100.1, 0.3, -6.9].slice(0, dim), radius: 0.05 },
  });
  sim.submit(0.01);
  expect((await expectSameAsRead(sim, view, dim)).count).toBeGreaterThan(removed.count);
  sim.reset();
  expect((await expectSameAsRead(sim, view, dim)).positions).toEqual(start.positions);
  expect(await sim.view()).toBe(view);
  sim.destroy();
});
