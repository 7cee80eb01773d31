import { expect, test } from 'vitest';
import { Simulation } from 'silt-mpm';
import { readStatus } from '../../src/backends/gpu/counters.ts';
import { submitPass } from '../../src/gpu/submit.ts';
import { openAdapter } from '../../src/node/device.ts';
import { testDevice } from '../support/device.ts';
import { ball, bothBackends, box, CELL, expectParity, expectSameBits, mean, mixedScene, weightless } from './scenes.ts';

const device = await testDevice('shared');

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
