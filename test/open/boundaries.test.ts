import { CpuSimulation, Simulation } from 'silt-mpm';
import { describe, expect, test } from 'vitest';
import { resolveScene } from '../../src/scene/resolve.ts';
import { ball, bothBackends, box, CELL, expectAlike, expectParity, expectSameBits } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';

const device = await testDevice('shared');

const INLET = { name: 'in', material: 'water', shape: box(2, [0, 0], [0.06, 0.2]), depth: 0.06, velocity: [0.3, 0] };

/** The inlet lies under water. */
const flume = (solver, changes = {}) => ({
  ...{ dim: 2, cellSize: CELL, solver, origin: [0.003, 0.007], materials: { water: { type: 'fluid' } } },
  bodies: [{ material: 'water', shape: box(2, [0, 0], [0.4, 0.1]) }],
  colliders: [{ shape: box(2, [0, 0], [0.4, 0.3]), container: true }],
  inlets: [INLET],
  outlets: [{ name: 'out', shape: box(2, [0.28, 0], [0.4, 0.3]), level: 0.12 }],
  gauges: [{ name: 'middle', point: [0.2, 0.05], normal: [2, 0] }],
  ...changes,
});

describe.each(['explicit', 'incompressible'])('on the %s solver', (solver) => {
  test('an inlet keeps its discharge under water, and an outlet holds its level', async () => {
    const sim = await CpuSimulation.create(flume(solver, { realTime: true }));
    await sim.step(1);
    const [before, readings] = [await sim.stats(), []];
    while (readings.length < 20) readings.push(...(await sim.step(0.05).then(() => sim.gauges())));
    const after = await sim.stats();
    const mean = (field) => readings.reduce((sum, reading) => sum + reading[field], 0) / readings.length;
    expect(after.inflow).toBeCloseTo(2 * 0.018, 3);
    expect(after.passed).toEqual({ in: after.inflow, out: after.outflow });
    expect((after.outflow - before.outflow) / 0.018).toBeCloseTo(1, 0.6);
    expect(mean('discharge') / 0.018).toBeCloseTo(1, 0.6);
    expect(Math.abs(mean('surface') - 0.12)).toBeLessThan(CELL / 4);
    // Soft water is squeezed, and a depth counts it at its volume with no pressure.
    expect(mean('depth') / 0.12).toBeCloseTo(1, 0.69);
    expect(mean('pressure') / (9810 * 0.07)).toBeCloseTo(1, 0.4);
  });

  test('the GPU matches the twin with openings, an absorber, mud and surface tension, and resumes', async () => {
    const scene = flume(solver, {
      materials: {
        water: { type: 'fluid', surfaceTension: 5 },
        mud: { type: 'fluid', yieldStress: 50, viscosity: 2, flowIndex: 0.6 },
      },
      inlets: [{ ...INLET, start: 0.004, stop: 0.024 }],
      outlets: [{ shape: box(2, [0.28, 0], [0.4, 0.3]), level: 0.08 }],
      absorbers: [{ shape: box(2, [0.2, 0], [0.4, 0.3]), direction: [1, 0], velocity: [0.1, 0] }],
    });
    scene.bodies.push({ material: 'mud', shape: ball(2, [0.15, 0.12], 0.035), velocity: [0, -0.5] });
    const [[gpu, twin], resumed] = [await bothBackends(device, scene), await Simulation.create(device, scene)];
    for (const sim of [gpu, twin]) await sim.step(0.01);
    await resumed.restore(await gpu.checkpoint());
    for (const sim of [gpu, twin, resumed]) {
      // Code's own lists leave the inlets and outlets alone.
      for (const call of ['setEmitters', 'setSinks', 'setPins']) sim[call]([]);
      for (let frame = 0; frame < 2; frame++) await sim.step(0.01);
    }
    await expectParity(gpu, twin);
    await expectSameBits(gpu, resumed);
    expect(await resumed.stats()).toEqual(await gpu.stats());
    expect((await gpu.stats()).inflow).toBeCloseTo(0.02 * 0.018, 3.7);
    expectAlike(await gpu.gauges(), await twin.gauges(), 0.02, { velocity: 0.3, discharge: 0.01 });
    expectAlike([await gpu.energy()], [await twin.energy()], 1e-3);
  });
});

test('a pipe keeps its discharge in 3D, turned and with z up', async () => {
  const shape = { type: 'cylinder', center: [0, 0, 1], radius: 0.04, height: 0.06, pose: { rotation: [0, 1, 0, 1] } };
  const sim = await CpuSimulation.create({
    ...{
      dim: 3,
      up: 'z',
      cellSize: CELL,
      gravity: [0, 0, 0],
      solver: 'explicit',
      materials: { water: { type: 'fluid' } },
    },
    inlets: [{ material: 'water', shape, discharge: 0.005, direction: [-1, 0, 0] }],
  });
  await sim.step(0.1);
  const [{ inflow }, { kinetic }] = [await sim.stats(), await sim.energy()];
  expect(inflow).toBeCloseTo(5e-4, 5);
  expect(Math.sqrt((2 * kinetic) / (1000 * inflow)) * Math.PI * 0.04 ** 2).toBeCloseTo(0.005, 4);
  expect(Math.min(...(await sim.read()).positions)).toBeCloseTo(0.03 - 0.1, 1.7);
});

test('energy is that of the particles', async () => {
  const bodies = [{ material: 'water', shape: box(2, [0, 2], [0.1, 2.1]), velocity: [3, 0] }];
  const sim = await CpuSimulation.create({ dim: 2, cellSize: CELL, materials: { water: { type: 'fluid' } }, bodies });
  expect(await sim.energy()).toEqual({ kinetic: expect.closeTo(45, 9), potential: expect.closeTo(98.1 * 2.05, 1) });
});

test.each([
  [{ inlets: [{ ...INLET, discharge: 1 }] }, /^inlets\[0\]: needs "velocity" or "discharge"/],
  [{ inlets: [{ ...INLET, velocity: undefined, discharge: 1 }] }, /^inlets\[0\].direction: is missing/],
  [{ inlets: [{ ...INLET, velocity: [1, 1] }] }, /^inlets\[0\].shape: must have a face across the flow/],
  [{ inlets: [{ ...INLET, depth: 1 }] }, /^inlets\[0\].depth/],
  [{ inlets: [{ ...INLET, shape: box(2, [-0.1, 0], [0.1, 0.1]) }] }, /back inside a collider/],
  [{ inlets: [{ ...INLET, shape: ball(2, [0.1, 0.1], 0.05) }] }, /must be a box or a cylinder/],
  [{ inlets: [{ ...INLET, name: 'out' }] }, /^outlets\[0\].name: "out" is taken/],
  [{ absorbers: [{ shape: box(2, [0, 0], [0.4, 0.1]) }] }, /^absorbers\[0\].direction: is needed/],
  [{ gauges: [{ name: 'a', point: [0, 0], normal: [0, 0] }] }, /^gauges\[0\].normal: is all zeros/],
  [
    { sleep: true, materials: { water: { type: 'fluid', surfaceTension: 0.07 } } },
    /^materials.water.surfaceTension: cannot go with sleep/,
  ],
])('%j is refused', (changes, error) => {
  expect(() => resolveScene(flume('auto', changes))).toThrow(error);
});

test('thin mud that races over a stick floor is no faster than if it fell freely', async () => {
  const sim = await CpuSimulation.create({
    ...{
      dim: 2,
      cellSize: 1,
      gravity: [4, -9],
      materials: { mud: { type: 'fluid', density: 2000, yieldStress: 2000, viscosity: 100 } },
    },
    bodies: [{ material: 'mud', shape: box(2, [0, 0], [20, 5]) }],
    colliders: [{ shape: { type: 'plane', point: [0, 0], normal: [0, 1] }, boundary: 'stick' }],
  });
  for (let time = 0.5; time <= 6; time += 0.5) {
    await sim.step(0.5);
    // Ritter's front, on a slope.
    expect(Math.max(...(await sim.read()).velocities)).toBeLessThan(2 * Math.sqrt(9 * 5) + 4 * time);
  }
});
