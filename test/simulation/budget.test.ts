import { CpuSimulation, Simulation } from 'silt-mpm';
import { RapierCoupling } from 'silt-mpm/rapier';
import { beforeEach, expect, test, vi } from 'vitest';
import { submitPass } from '../../src/gpu/submit.ts';
import { ball, box, CELL, expectSameBits, mean } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';

const device = await testDevice('shared');
const FRAME = 1 / 60;

let warnings;
beforeEach(() => {
  warnings = [];
  const spy = vi.spyOn(console, 'error').mockImplementation((text) => warnings.push(text));
  return () => spy.mockRestore();
});

const tank = { shape: box(2, [0, 0], [0.2, 0.4]), container: true };
const dam = (changes, water = {}) => ({
  ...{ dim: 2, cellSize: CELL, solver: 'explicit', materials: { water: { type: 'fluid', ...water } } },
  bodies: [{ material: 'water', shape: box(2, [0, 0], [0.1, 0.2]) }],
  colliders: [tank],
  ...changes,
});
const STIFF = { bulkModulus: 2e6 };

const substepsOf = async (scene) => (await CpuSimulation.create(scene)).cost().substeps;

test('a budget that the scene fits changes nothing', async () => {
  const maxSubsteps = await substepsOf(dam());
  const sims = [await Simulation.create(device, dam()), await Simulation.create(device, dam({ maxSubsteps }))];
  for (const sim of sims) sim.submit(FRAME);
  await expectSameBits(...sims);
  expect(warnings).toEqual([]);
});

test.each(['fluid', 'sand'])('default %s softens no more than fits, says so, and drops no time', async (type) => {
  const maxSubsteps = Math.round(0.75 * (await substepsOf(dam({}, { type }))));
  const scene = dam({ maxSubsteps }, { type });
  const sim = await (type === 'fluid' ? Simulation.create(device, scene) : CpuSimulation.create(scene));
  expect(warnings).toEqual([expect.stringMatching(/default materials\.water\.\w+Modulus [\d.]+ times lower/)]);
  await (type === 'fluid' ? sim.submit(FRAME) : sim.step(FRAME));
  expect(await sim.stats()).toMatchObject({ substeps: maxSubsteps, droppedTime: 0 });
});

test('the softest water stays stable, and keeps over 85% of its level', async () => {
  const twin = await CpuSimulation.create(dam({ maxSubsteps: 1, damping: 2 }));
  expect(warnings[0]).toMatch(/ [12]\d times lower/);
  for (let frame = 0; frame < 60; frame++) await twin.step(1 / 30);
  expect(await twin.stats()).toMatchObject({ clampedSpeeds: 0, nonFinite: 0, escaped: 0, droppedTime: 0 });
  expect((2 * mean((await twin.read()).positions, 2, 1)) / 0.1).toSatisfy((level) => level > 0.85 && level < 1);
});

test('water is not softened where a stiffer material sets the step anyway', async () => {
  const scene = dam({ maxSubsteps: 10 });
  scene.materials.rubber = { type: 'elastic', youngModulus: 1e7 };
  scene.bodies.push({ material: 'rubber', shape: ball(2, [0.15, 0.05], 0.03) });
  await CpuSimulation.create(scene);
  expect(warnings).toEqual([expect.stringMatching(/maxSubsteps is 10, but.*materials\.rubber\.youngModulus/)]);
});

test('past the budget, record drops time and counts it, and step takes every substep', async () => {
  const needed = await substepsOf(dam({}, STIFF));
  const sim = await Simulation.create(device, dam({ maxSubsteps: 20 }, STIFF));
  for (const dt of [FRAME, FRAME / 2, 0, 2 * FRAME]) submitPass(device, (pass) => sim.record(pass, dt));
  const { substeps, time, droppedTime } = await sim.stats();
  expect(substeps).toBe(70);
  expect(time + droppedTime).toBeCloseTo(3.5 * FRAME, 9);
  expect(time / (3.5 * FRAME)).toBeCloseTo(20 / needed, 2);
  await sim.step(FRAME);
  expect(await sim.stats()).toMatchObject({ substeps: 70 + needed, droppedTime });
});

test.each([0.002, 0.2])('a collider swept %d m a frame neither breaks the budget nor stops time', async (stride) => {
  const colliders = [tank, { name: 'bat', shape: ball(2, [0.15, 0.3], 0.02) }];
  const create = () => Simulation.create(device, dam({ maxSubsteps: 20, colliders }, STIFF));
  const [sim, resumed] = [await create(), await create()];
  const frame = (each, at) => {
    each.moveCollider('bat', { position: [0.15 + stride * (at % 2), 0.3] });
    each.submit(FRAME);
  };
  for (let at = 1; at < 8; at++) frame(sim, at);
  const before = await sim.stats();
  await resumed.restore(await sim.checkpoint());
  for (const each of [sim, resumed]) frame(each, 8);
  const after = await sim.stats();
  expect(after.substeps).toBe(160);
  expect(after.time - before.time).toBeGreaterThan(FRAME / 20);
  expect(await resumed.stats()).toEqual(after);
  await expectSameBits(sim, resumed);
});

test("Rapier's world slows down with the simulation", async () => {
  const colliders = [tank, { shape: ball(2, [0.15, 0.35], 0.02), density: 500 }];
  const sim = await Simulation.create(device, dam({ maxSubsteps: 20, colliders }, STIFF));
  const coupling = await RapierCoupling.create(sim);
  for (let frame = 0; frame < 10; frame++) {
    submitPass(device, (pass) => coupling.record(pass, FRAME));
    await coupling.finish();
  }
  const { time, substeps } = await sim.stats();
  expect([substeps, time < 3 * FRAME]).toEqual([200, true]);
  const body = coupling.world.bodies.getAll().find((each) => each.isDynamic());
  expect(body.linvel().y).toBeCloseTo(-9.81 * time, 3);
  coupling.destroy();
});
