// Each frame's time step follows where the material is, and how fast.
import { CpuSimulation, Simulation } from 'silt-mpm';
import { describe, expect, test } from 'vitest';
import { frameTiming, speedBound } from '../../src/mpm/cfl.ts';
import { resolveScene } from '../../src/scene/resolve.ts';
import { candidatesFor } from '../../src/simulation/candidates.ts';
import { testDevice } from '../support/device.ts';
import { ball, box, CELL, cut, largestGap, mean } from './scenes.ts';

const device = await testDevice('shared');
const FRAME = 1 / 60;
const onGpu = (scene) => Simulation.create(device, scene);
const BACKENDS = [
  ['GPU', onGpu],
  ['twin', (scene) => CpuSimulation.create(scene)],
];

/** A puddle 0.1 m deep in a cup, over a pit. */
function ledge(dim, height, { type = 'fluid', ...changes } = {}) {
  return {
    ...{ dim, cellSize: 0.025, solver: 'explicit', materials: { stuff: { type } } },
    bodies: [{ material: 'stuff', shape: box(dim, [0, 0, 0], [0.1, 0.1, 0.05]) }],
    colliders: [
      { name: 'cup', shape: box(dim, [0, 0, 0], [0.1, 0.3, 0.05]), container: true },
      { name: 'pit', shape: box(dim, [0, -height, 0], [0.1, 0.3, 0.05]), container: true },
    ],
    ...changes,
  };
}
/** The same, with a cup that is no floor to the host, since its top is open. */
function openLedge(dim, height, changes) {
  const scene = ledge(dim, height, changes);
  const shape = { ...box(dim, [-0.025, -0.025, -0.025], [0.125, 0.2, 0.075]), thickness: 0.025 };
  return { ...scene, colliders: [{ name: 'cup', shape }, scene.colliders[1]] };
}

async function substepsOf(sim, run = () => sim.step(FRAME)) {
  const before = (await sim.stats()).substeps;
  await run();
  return (await sim.stats()).substeps - before;
}

describe.each(BACKENDS)('on the %s', (backend, open) => {
  test.each([false, true])(
    'a puddle 30 m up costs what it does on the ground, as cost foretells, with realTime %s',
    async (realTime) => {
      const [low, high] = [await open(openLedge(2, 0.025, { realTime })), await open(openLedge(2, 30, { realTime }))];
      for (let frame = 0; frame < 4; frame++) {
        const { substeps } = high.cost();
        expect(await substepsOf(high)).toBe(substeps);
        expect(substeps).toBeLessThan(1.2 * (await substepsOf(low)));
      }
    },
  );

  test.each(['fluid', 'sand'])('%s keeps its stress when a level makes it stiffer', async (type) => {
    const sim = await open(openLedge(2, 30, { type, damping: 200 }));
    for (let frame = 0; frame < 10; frame++) await sim.step(0.04);
    const stresses = () => sim.read({ fields: ['pressures', 'vonMises'] });
    const [before, soft] = [await stresses(), sim.cost().substeps];
    // So fast that only full stiffness will do, for too short a time to change anything.
    sim.moveCollider('cup', { velocity: [1e3, 0] });
    await sim.step(1e-17);
    expect((await sim.save()).world.level).toBeUndefined();
    expect(sim.cost().substeps).toBeGreaterThan(10 * soft);
    const after = await stresses();
    const most = Math.max(...before.pressures);
    expect(most).toBeGreaterThan(500);
    // The modulus is 200 times higher. What is left is of second order in strains of up to 3%.
    expect(largestGap(after.pressures, before.pressures) / most).toBeLessThan(0.1);
    expect(largestGap(after.vonMises, before.vonMises) / most).toBeLessThan(0.1);
  });

  test('a racing collider costs nothing until its path meets the material', async () => {
    const bodies = [{ material: 'stuff', shape: box(2, [0, 0], [0.1, 0.05]) }];
    const colliders = [
      { name: 'bat', shape: ball(2, [5, 0.05], 0.05) },
      { shape: { type: 'plane', point: [0, 0], normal: [0, 1] } },
    ];
    const sim = await open(ledge(2, 0, { bodies, colliders }));
    const plain = await substepsOf(sim);
    sim.moveCollider('bat', { position: [0.5, 0.05] });
    expect(await substepsOf(sim)).toBe(plain);
    expect(await substepsOf(sim)).toBe(plain);
    sim.moveCollider('bat', { position: [0.1, 0.05] });
    expect(await substepsOf(sim)).toBeGreaterThan(3 * plain);
    await sim.step(FRAME);
    expect(Math.min(...(await sim.read()).velocities)).toBeLessThan(-20);
    expect((await sim.stats()).clampedSpeeds).toBe(0);
  });
});

test('water that falls from its ledge stiffens on the way, and keeps its volume when it lands', async () => {
  const sim = await CpuSimulation.create(openLedge(2, 3));
  await sim.step(FRAME);
  sim.removeCollider('cup');
  const levels = new Set();
  let least = 1;
  for (let frame = 0; frame < 120; frame++) {
    await sim.step(FRAME / 2);
    levels.add((await sim.save()).world.level ?? 0);
    least = Math.min(least, mean((await sim.read({ fields: ['volumeRatios'] })).volumeRatios, 1, 0));
  }
  expect([...levels]).toEqual([2, 1, 0]);
  expect((await sim.stats()).clampedSpeeds).toBe(0);
  expect(mean((await sim.read({ fields: ['volumeRatios'] })).volumeRatios, 1, 0)).toBeGreaterThan(0.99);
  expect(least).toBeGreaterThan(0.85);
});

test.each([2, 3])('the GPU chooses in recorded frames as the host does in step, in %iD', async (dim) => {
  const scene = openLedge(dim, 2.5, { realTime: true });
  scene.colliders.push({ name: 'bat', shape: ball(dim, [9, 0, 0], 0.05) });
  const [stepped, recorded, resumed] = [await onGpu(scene), await onGpu(scene), await onGpu(scene)];
  const twin = await CpuSimulation.create(scene);
  const counts = new Set();
  for (let frame = 0; frame < 12; frame++) {
    for (const sim of frame > 5 ? [stepped, recorded, twin, resumed] : [stepped, recorded, twin]) {
      if (frame === 1) sim.removeCollider('cup');
      if (frame === 3) sim.moveCollider('bat', { position: cut(dim)([9.2, 0, 0]) });
    }
    counts.add(await substepsOf(stepped, () => stepped.step(0.02)));
    recorded.submit(0.02);
    await twin.step(0.02);
    if (frame === 5) await resumed.restore(await recorded.checkpoint());
    if (frame > 5) await resumed.step(0.02);
  }
  expect(counts.size).toBeGreaterThan(1);
  const [particles, { substeps }] = [await stepped.read(), await stepped.stats()];
  for (const sim of [recorded, resumed]) expect(await sim.read()).toEqual(particles);
  for (const sim of [recorded, resumed, twin]) expect((await sim.stats()).substeps).toBe(substeps);
  expect(largestGap((await twin.read()).positions, particles.positions) / 0.025).toBeLessThan(1e-3);
});

test("a user's dispatch after the grid update sees no spare substep", async () => {
  const sim = await onGpu(openLedge(2, 30, { gravity: [0, -1] }));
  sim.removeCollider('cup');
  const code = 'fn visit(node: ptr<function, Node>, now: Moment) { (*node).velocity.y += now.dt; }';
  await sim.addDispatch({ after: 'grid', code });
  sim.submit(FRAME);
  expect(Math.abs(mean((await sim.read()).velocities, 2, 1))).toBeLessThan(1e-6);
  expect((await sim.stats()).time).toBeCloseTo(FRAME, 9);
});

test('a large scene that is calm is binned less often, with the same contacts', () => {
  const scene = resolveScene(ledge(3, 0, { realTime: true, cellSize: CELL / 10 }));
  const worst = frameTiming(scene, FRAME, speedBound(scene, 0));
  const offered = (room) => candidatesFor(scene, { worst, contactLimit: worst.speedLimit, sweeps: [], room });
  const [calm, last] = offered(1e6);
  expect(last.timing).toBe(worst);
  expect(calm.timing).toMatchObject({ speedLimit: worst.speedLimit / 2, contactStep: worst.contactStep });
  expect(calm.timing.binEvery).toBeGreaterThan(worst.binEvery);
  expect(calm.conditions.fastest).toBeLessThan(calm.timing.speedLimit / 2.5);
});
