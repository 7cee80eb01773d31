import { expect, test } from 'vitest';
import { Simulation } from 'silt-mpm';
import { tileBytes } from '../../src/backends/gpu/capacity.ts';
import { readBuffer } from '../../src/gpu/buffers.ts';
import { blockSide } from '../../src/mpm/grid/blocks.ts';
import { openDevice } from '../../src/node/device.ts';
import { testDevice } from '../support/device.ts';
import { box, CELL, expectSameBits, mixedScene, weightless } from './scenes.ts';

const device = await testDevice('shared');

/** Dense particles on a sampled shape, which takes the last storage binding that a kernel may have. */
const onWedge = mixedScene(2, {
  particlesPerCell: 16,
  bodies: [
    { material: 'water', shape: box(2, [0, 0], [0.16, 0.32]), velocity: [0, -1] },
    { material: 'jelly', shape: box(2, [0.16, 0], [0.32, 0.32]), velocity: [0, -1] },
  ],
  colliders: [{ shape: { type: 'polygon', vertices: [-0.1, -0.1, 0.4, -0.1, 0.15, 0] } }],
});

/** A device that claims to bind only `bytes` to a buffer. Each size has shaders of its own, which are slow to compile. */
async function narrowDevice(bytes) {
  const narrow = await openDevice();
  const limits = {};
  for (const name in narrow.limits) limits[name] = narrow.limits[name];
  return Object.defineProperty(narrow, 'limits', { value: { ...limits, maxStorageBufferBindingSize: bytes } });
}

test('particles spread over the most buffers give the same bits as on a device with default limits', async () => {
  const narrow = await narrowDevice(5 * 4 * 4096);
  const sims = [await Simulation.create(device, onWedge), await Simulation.create(narrow, onWedge)];
  expect(Object.keys(sims[1].gpu.storage.buffers)).toEqual(expect.arrayContaining(['particles_3', 'binned_3']));
  for (const sim of sims) await sim.step(0.005);
  await expectSameBits(...sims);
  expect((await sims[0].colliders())[0].force[1]).toBeLessThan(0);
  narrow.destroy();
});

/** Over 120 spinning drops in a square or cube, each in a tile of its own. */
function drops(dim, across = dim === 2 ? 11 : 5) {
  const bodies = Array.from({ length: across ** dim }, (_, drop) => {
    const min = [0, 1, 2].map((axis) => ((Math.floor(drop / across ** axis) % across) * blockSide(dim) + 4) * CELL);
    const max = min.map((at) => at + CELL);
    const angularVelocity = dim === 2 ? 1 + drop / 10 : [0, 1, drop / 10];
    return { material: drop % 2 ? 'water' : 'sand', shape: box(dim, min, max), angularVelocity };
  });
  // With grains in place of a solid there is one velocity field, so the nodes fit a buffer as narrow as the sums'.
  return { ...weightless(dim, bodies), materials: { water: { type: 'fluid' }, sand: { type: 'sand' } } };
}

test('tiles spread over the most buffers give the same bits as in one', async () => {
  const dim = 3;
  const narrow = await narrowDevice(40 * tileBytes(dim));
  const sims = [await Simulation.create(device, drops(dim)), await Simulation.create(narrow, drops(dim))];
  for (const sim of sims) await sim.step(0.002);
  await expectSameBits(...sims);
  const last = await readBuffer(narrow, sims[1].gpu.storage.buffers.sums_3);
  expect(new Int32Array(last).some((word) => word !== 0)).toBe(true);
  narrow.destroy();
});

test('a table that outgrows one buffer goes on in the next', async () => {
  const narrow = await narrowDevice(40 * tileBytes(3));
  const sims = [await Simulation.create(device, drops(3)), await Simulation.create(narrow, drops(3))];
  const backend = sims[1].gpu;
  backend.storage.capacity = { ...backend.storage.capacity, tiles: 15, blocks: 30 };
  await backend.grow();
  for (const sim of sims) await sim.step(0.002);
  expect((await sims[1].stats()).tableFull).toBeGreaterThan(0);
  await expectSameBits(...sims);
  narrow.destroy();
});

test('particles that cover more tiles than all the buffers hold are a clear error', async () => {
  const narrow = await narrowDevice(40 * tileBytes(2));
  const sim = await Simulation.create(narrow, drops(2, 13));
  await expect(sim.step(0.002)).rejects.toThrow(/cover over 160 blocks/);
  narrow.destroy();
});
