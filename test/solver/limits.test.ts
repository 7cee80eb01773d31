import { expect, test } from 'vitest';
import { Simulation } from 'silt-mpm';
import { tileBytes } from '../../src/backends/gpu/capacity.ts';
import { readStatus } from '../../src/backends/gpu/counters.ts';
import { readBuffer } from '../../src/gpu/buffers.ts';
import { submitPass } from '../../src/gpu/submit.ts';
import { blockSide } from '../../src/mpm/grid/blocks.ts';
import { openAdapter, openDevice } from '../../src/node/device.ts';
import { testDevice } from '../support/device.ts';
import { ball, bothBackends, box, CELL, expectParity, expectSameBits, mean, mixedScene } from './scenes.ts';

const device = await testDevice('shared');
const weightless = (dim, bodies, changes = {}) =>
  mixedScene(dim, { gravity: Array(dim).fill(0), origin: Array(dim).fill(0), colliders: [], bodies, ...changes });

test.each([2, 3])('bodies 2,000 cells each way from the centre move alike in %iD', async (dim) => {
  const far = 2000 * CELL;
  const bodies = [-far, far].map((at) => ({
    material: 'jelly',
    shape: ball(dim, [at, at, at], 0.03),
    velocity: Array(dim).fill(0.5),
  }));
  const [gpu, twin] = await bothBackends(device, weightless(dim, bodies));
  const before = await gpu.read();
  await Promise.all([gpu.step(0.1), twin.step(0.1)]);
  await expectParity(gpu, twin);
  (await gpu.read()).positions.forEach((x, index) => expect(x - before.positions[index]).toBeCloseTo(0.05, 5));
});

test('particles that leave the reach are retired and counted, and the rest keep their ids', async () => {
  const bodies = [
    { material: 'water', shape: box(2, [-40.6, 0], [-40.56, 0.04]), velocity: [-5, 0] },
    { material: 'jelly', shape: box(2, [0, 0], [0.04, 0.04]) },
  ];
  for (const sim of await bothBackends(device, weightless(2, bodies))) {
    await sim.step(0.03);
    expect(await sim.stats()).toMatchObject({ particles: 16, escaped: 16, nonFinite: 0 });
    expect([...(await sim.read()).ids]).toEqual(Array.from({ length: 16 }, (_, index) => 16 + index));
  }
});

test('a particle that turns non-finite is retired and counted, and spoils no other', async () => {
  const sim = await Simulation.create(device, mixedScene(2));
  const { count } = await sim.read();
  const { buffer, offset } = sim.gpu.storage.column('velocities');
  device.queue.writeBuffer(buffer, offset + 4 * 20, Float32Array.of(NaN, Infinity));
  await sim.step(1 / 60);
  const after = await sim.read();
  expect(await sim.stats()).toMatchObject({ particles: count - 2, nonFinite: 2 });
  expect(after.count).toBe(count - 2);
  expect([...after.ids.subarray(19, 21)]).toEqual([19, 22]);
  expect(after.velocities.every(Number.isFinite)).toBe(true);
});

test('creep far under one step of a position is not rounded away', async () => {
  const speed = 2e-6;
  const bodies = [{ material: 'jelly', shape: ball(2, [30, 30], 0.03), velocity: [speed, 0] }];
  const sim = await Simulation.create(device, weightless(2, bodies));
  const before = mean((await sim.read()).positions, 2, 0);
  await sim.step(1);
  expect((mean((await sim.read()).positions, 2, 0) - before) / speed).toBeCloseTo(1, 1);
});

test('speeds over maxSpeed are cut and counted', async () => {
  const bodies = [{ material: 'jelly', shape: ball(2, [0, 0], 0.03), velocity: [3, 4] }];
  for (const sim of await bothBackends(device, weightless(2, bodies, { maxSpeed: 1 }))) {
    await sim.step(0.01);
    const { count, velocities } = await sim.read();
    expect((await sim.stats()).clampedSpeeds).toBeGreaterThanOrEqual(count);
    expect(Math.hypot(velocities[0], velocities[1])).toBeCloseTo(1, 4);
  }
});

/** A simulation of spray whose block table has room for its start only. */
async function cramped(changes = {}, tiles = 3) {
  const bodies = [{ material: 'water', shape: ball(2, [0, 0], 0.08), angularVelocity: 100 }];
  const scene = weightless(2, bodies, { maxSpeed: 20, ...changes });
  const [small, roomy] = [await Simulation.create(device, scene), await Simulation.create(device, scene)];
  const backend = small.gpu;
  backend.storage.capacity = { ...backend.storage.capacity, tiles, blocks: 2 * tiles };
  await backend.grow();
  return [small, roomy];
}

test('step grows a full block table, and gives the same bits as with room to spare', async () => {
  const [small, roomy] = await cramped();
  await Promise.all([small.step(0.1), roomy.step(0.1)]);
  expect((await small.stats()).tableFull).toBeGreaterThan(0);
  expect(await roomy.stats()).toMatchObject({ tableFull: 0, substeps: (await small.stats()).substeps });
  await expectSameBits(small, roomy);
});

test('a sink takes nothing while a full table holds time back', async () => {
  const [small, roomy] = await cramped({ sinks: [{ shape: box(2, [0, 0], [1, 1]) }] }, 1);
  await Promise.all([small.step(0.001), roomy.step(0.001)]);
  expect((await small.stats()).removed).toBeGreaterThan(0);
  await expectSameBits(small, roomy);
});

test('a restored checkpoint has the table that its run had grown to', async () => {
  const [[unbroken], [resumed]] = [await cramped(), await cramped()];
  await unbroken.step(0.1);
  await resumed.restore(await unbroken.checkpoint());
  await Promise.all([unbroken.step(0.001), resumed.step(0.001)]);
  expect(await resumed.stats()).toEqual(await unbroken.stats());
});

test('in a game loop a full table holds time back, loses nothing, and grows when stats are read', async () => {
  const [sim] = await cramped();
  const { count } = await sim.read();
  submitPass(device, (pass) => sim.record(pass, 0.1));
  const stalled = await sim.stats();
  expect(stalled.tableFull).toBeGreaterThan(0);
  expect(stalled.time).toBeLessThan(0.1);
  expect((await sim.read()).count).toBe(count);
  submitPass(device, (pass) => sim.record(pass, 0.001));
  expect((await sim.stats()).time).toBeCloseTo(stalled.time + 0.001, 12);
});

test('a table that has been full is left clean for particles that fit it', async () => {
  const [small, roomy] = await cramped();
  small.submit(0.1);
  // Reading the stats would grow the table.
  expect((await readStatus(small.gpu.storage)).grid.stalled).toBeGreaterThan(0);
  await small.reset();
  for (const sim of [small, roomy]) sim.submit(0.001);
  expect(await small.stats()).toEqual(await roomy.stats());
  await expectSameBits(small, roomy);
});

test('a scene that the device cannot bind is refused with the sizes', async () => {
  const scene = weightless(3, [{ material: 'jelly', shape: box(3, [0, 0, 0], [1.1, 1.1, 1.1]) }]);
  await expect(Simulation.create(device, scene)).rejects.toThrow(/particles need .* this device binds/);
});

test('a lost device is a clear error', async () => {
  const doomed = await (await openAdapter()).requestDevice();
  const sim = await Simulation.create(doomed, mixedScene(2));
  doomed.destroy();
  await doomed.lost;
  await expect(sim.step(0.01)).rejects.toMatchObject({ code: 'device-lost' });
});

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
