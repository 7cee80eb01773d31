import { expect, test } from 'vitest';
import { Simulation } from 'silt-mpm';
import { CountersLayout } from '../../src/generated/mpm.ts';
import { testDevice } from '../support/device.ts';
import { ball, bothBackends, box, expectAlike, expectParity, mixedScene } from './scenes.ts';

const device = await testDevice('shared');

/** At rest until its fuse has burnt, and then under a pressure that nothing before it foretold. */
const charge = {
  type: 'custom',
  waveSpeed: 10,
  wgsl: `fn update(parameters: Parameters, state: ptr<function, State>, gradient: mat3x3f, dt: f32) -> mat3x3f {
    (*state).history.x += dt;
    return diagonal(select(0.0, -2e3, (*state).history.x > 0.0503));
  }`,
  twin(_, { history }, gradient, dt, stress) {
    history[0] += dt;
    stress.fill(0);
    stress[0] = stress[4] = stress[8] = history[0] > 0.0503 ? -2e3 : 0;
  },
};

// The moving wall, the emitter and the sink would each show a run that was counted twice.
const scene = mixedScene(2, {
  gravity: [0, 0],
  maxSpeed: 10,
  materials: { charge },
  bodies: [{ material: 'charge', shape: ball(2, [0, 0], 0.08) }],
  colliders: [{ shape: ball(2, [0.5, 0], 0.03), velocity: [0, 1] }],
  emitters: [{ material: 'charge', shape: box(2, [1, 0], [1.02, 0.04]), velocity: [2, 0] }],
  sinks: [{ shape: box(2, [1.05, -1], [2, 1]) }],
});

test('step does an overflowing run again with wider sums, and matches the twin', async () => {
  const [gpu, twin] = await bothBackends(device, scene);
  await Promise.all([gpu.step(0.07), twin.step(0.07)]);
  await expectParity(gpu, twin);
  expectAlike(await gpu.colliders(), await twin.colliders(), 1e-5);
  expect((await gpu.stats()).removed).toBeGreaterThan(0);
  expect(Math.min(...(await gpu.read()).velocities)).toBeLessThan(-0.3);
});

test('a sink takes nothing in a run that is done again', async () => {
  const sims = await bothBackends(device, { ...scene, maxParticles: 1000 });
  // It is out of the sink by the end of the run in which the charge goes off.
  const leaving = { material: 'charge', shape: box(2, [1.05, 0.5], [1.06, 0.54]), velocity: [-6, 0] };
  for (const sim of sims) {
    await sim.step(0.05);
    expect(await sim.addParticles(leaving)).toBeGreaterThan(0);
    await sim.step(0.002);
  }
  await expectParity(...sims);
});

test('a game loop counts the overflow and loses no particle', async () => {
  const sim = await Simulation.create(device, { ...scene, emitters: [], maxFrameTime: 0.07 });
  const { particles } = await sim.stats();
  sim.submit(0.07);
  const stats = await sim.stats();
  expect(stats.overflows).toBeGreaterThan(0);
  expect(stats).toMatchObject({ particles, time: expect.closeTo(0.07, 9) });
});

test('light tiles need no foresight, so a game loop of them has no overflow', async () => {
  const bodies = [{ material: 'charge', shape: ball(2, [0, 0], 0.04) }];
  const [gpu, twin] = await bothBackends(device, { ...scene, bodies, emitters: [], maxFrameTime: 0.07 });
  gpu.submit(0.07);
  await twin.step(0.07);
  await expectParity(gpu, twin);
  expect(Math.min(...(await gpu.read()).velocities)).toBeLessThan(-0.3);
});

test('what an interval has counted is taken back before it is done again', async () => {
  const sim = await Simulation.create(device, scene);
  const { storage, table } = sim.gpu;
  const names = ['escaped', 'nonFinite', 'clampedSpeeds', 'crushed'];
  const count = (value) => names.forEach((name) => storage.setWord('totals', CountersLayout.fields[name], value));
  count(7);
  await sim.step(1e-4);
  count(99);
  storage.restoreSnapshot(0, table.slots);
  expect(await sim.stats()).toMatchObject(Object.fromEntries(names.map((name) => [name, 7])));
});
