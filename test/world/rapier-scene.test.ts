import { describe, expect, test } from 'vitest';
import { CpuSimulation, Simulation } from 'silt-mpm';
import { RapierCoupling } from 'silt-mpm/rapier';
import { needsRapier } from '../../src/integrations/rapier/touch.ts';
import { resolveScene } from '../../src/scene/resolve.ts';
import { ball, bothBackends, box, cut, expectSameBits, near } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';

const device = await testDevice('shared');
const dry = (dim, colliders, changes = {}) => ({ dim, cellSize: 0.01, maxTimeStep: 1e-3, colliders, ...changes });
const floor = (dim) => ({ shape: { type: 'plane', point: cut(dim)([0, 0, 0]), normal: cut(dim)([0, 1, 0]) } });
const upright = (dim, type, y, radius, height) => ({ type, center: cut(dim)([0, y, 0]), radius, height });
const cubeMesh = (half, y) => ({
  type: 'mesh',
  vertices: [0, 1, 2, 3, 4, 5, 6, 7].flatMap((at) => [0, 1, 2].map((axis) => ((at >> axis) & 1 ? half : -half))),
  indices: [0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5],
  pose: { position: [0, y, 0] },
});
const square = (half, y) => ({
  type: 'polygon',
  vertices: [-half, y - half, half, y - half, half, y + half, -half, y + half],
});

async function after(seconds, scene) {
  const sim = await CpuSimulation.create(scene);
  const coupling = await RapierCoupling.create(sim);
  await coupling.step(seconds);
  coupling.destroy();
  return sim.colliders();
}

describe.each([2, 3])('%iD', (dim) => {
  const v = cut(dim);
  const block = dim === 2 ? square : cubeMesh;

  test('a body that touches nothing flies and tumbles as it does without Rapier', async () => {
    const spin = dim === 2 ? 3 : [1, 3, 2];
    const cone = { shape: upright(dim, 'cone', 9, 0.1, 0.4), density: 700, velocity: v([1, 2, 0]) };
    const scene = dry(dim, [{ ...cone, angularVelocity: spin }, floor(dim)], { maxTimeStep: 1 / 2400 });
    const alone = await CpuSimulation.create(scene);
    await alone.step(1);
    const [[expected], [coupled]] = [await alone.colliders(), await after(1, scene)];
    for (const field of ['position', 'velocity', 'angularVelocity']) {
      expect([coupled[field]].flat(), field).toEqual(near([expected[field]].flat(), 2));
    }
  });

  test.each([
    ['a plane', floor(dim), 0.03],
    ['a box', { shape: box(dim, [-1, -1, -1], [1, 0, 1]) }, 0.03],
    ['a mesh or polygon', { shape: block(0.2, -0.2) }, 0.03],
    ['a cup', { shape: { ...upright(dim, 'cylinder', 0.15, 0.1, 0.3), thickness: 0.004 } }, 0.034],
    ['a box container', { shape: box(dim, [-0.1, 0, -0.1], [0.1, 1, 0.1]), container: true }, 0.03],
    ['a cylinder container', { shape: upright(dim, 'cylinder', 0.2, 0.1, 0.4), container: true }, 0.03],
    ['a cone container', { shape: upright(dim, 'cone', 0.3, 0.2, 0.6), container: true }, 0.03],
    ['a capsule container', { shape: upright(dim, 'capsule', 0.2, 0.1, 0.2), container: true }, 0.03],
  ])('a ball comes to rest on %s', async (_, ground, height) => {
    const [{ position, velocity }] = await after(
      1,
      dry(dim, [{ shape: ball(dim, [0, 0.2, 0], 0.03), density: 1e3 }, ground]),
    );
    expect(Math.abs(position[1] - height)).toBeLessThan(1e-3);
    expect(Math.abs(velocity[1])).toBeLessThan(1e-3);
  });

  test.each([
    ['cup', { shape: { ...upright(dim, 'cylinder', 0, 0.104, 1), thickness: 0.004 } }],
    ['cylinder', { shape: upright(dim, 'cylinder', 0, 0.1, 1), container: true }],
    ['sphere', { shape: ball(dim, [0, 0, 0], 0.1), container: true }],
  ])('the side of a round %s stops a ball', async (_, round) => {
    const thrown = {
      shape: ball(dim, [0, 0, 0], 0.03),
      density: 1e3,
      velocity: v([0, 0, 0]).with(dim === 2 ? 0 : 2, 2),
    };
    const [{ position }] = await after(0.06, dry(dim, [thrown, round], { gravity: v([0, 0, 0]) }));
    expect(Math.abs(Math.hypot(...position) - 0.07)).toBeLessThan(5e-4);
  });

  test('a ball rolls into the hollow of a heightfield', async () => {
    const row = [1, 0, 0.5, 1, 1];
    const heights = dim === 2 ? row : [row.map(() => 1), row.map(() => 1), row, row.map(() => 1)];
    const ground = { shape: { ...box(dim, [0, 0, 0], [0.8, 0.1, 0.6]), type: 'heightfield', heights } };
    const [{ position }] = await after(
      3,
      dry(dim, [{ shape: ball(dim, [0.23, 0.1, 0.39], 0.02), density: 1e3 }, ground]),
    );
    expect(position).toEqual(near(v([0.2, 0.022, 0.4]), 1));
    expect(position[1]).toBeLessThan(0.03);
  });

  test('free bodies of every shape stand on a platform, which carries them', async () => {
    const shapes = [
      box(dim, [-0.03, 0, -0.03], [0.03, 0.06, 0.03]),
      { ...box(dim, [-0.03, 0, -0.03], [0.03, 0.06, 0.03]), thickness: 0.01 },
      upright(dim, 'cylinder', 0.03, 0.04, 0.06),
      upright(dim, 'cone', 0.03, 0.04, 0.06),
      block(0.03, 0.03),
    ];
    const bodies = shapes.map((shape, at) => {
      const position = v([0.15 * at, 0.002 + (shape.pose?.position[1] ?? 0), 0]);
      return { shape: { ...shape, pose: { position } }, density: 500, friction: 1 };
    });
    const oscillation = { amplitude: v([0.1, 0.05, 0]), frequency: 0.25, ramp: 1 };
    const platform = { shape: box(dim, [-1, -0.1, -1], [1, 0, 1]), friction: 1, oscillation };
    const states = await after(1, dry(dim, [...bodies, platform]));
    shapes.forEach((_, at) => expect(states[at].position).toEqual(near(v([0.15 * at + 0.1, 0.08, 0]), 2)));
  });

  test('a hinged flap swings down and rests against a peg', async () => {
    const flap = {
      shape: box(dim, [0, -0.01, -0.05], [0.3, 0.01, 0.05]),
      density: 500,
      hinge: { point: v([0, 0, 0]) },
    };
    const peg = { shape: ball(dim, [0.2 * Math.cos(0.6), -0.2 * Math.sin(0.6), 0], 0.02) };
    const [{ position }] = await after(1.5, dry(dim, [flap, peg]));
    expect(Math.hypot(...position)).toBeCloseTo(0.15, 5);
    expect(Math.atan2(-position[1], position[0])).toBeCloseTo(0.6 - Math.asin(0.03 / 0.2), 1.5);
  });
});

const pool = {
  dim: 2,
  cellSize: 0.02,
  realTime: true,
  materials: { water: { type: 'fluid' } },
  bodies: [{ material: 'water', shape: box(2, [0, 0], [0.3, 0.16]) }],
  colliders: [
    { name: 'ball', shape: ball(2, [0.15, 0.205], 0.04), density: 3000, friction: 0.3 },
    { shape: box(2, [0, 0], [0.3, 0.5]), container: true, friction: 0.3 },
  ],
};

test('a dense ball sinks, and rests on the floor', async () => {
  for (const sim of await bothBackends(device, pool)) {
    const coupling = await RapierCoupling.create(sim);
    await coupling.step(1.5);
    const [{ position, velocity }] = await sim.colliders();
    expect(Math.abs(position[1] - 0.04)).toBeLessThan(0.05 * pool.cellSize);
    expect(Math.abs(velocity[1])).toBeLessThan(0.01);
  }
});

test.each([
  ['GPU', () => Simulation.create(device, pool)],
  ['twin', () => CpuSimulation.create(pool)],
])('on the %s, a restored run and a reset one give the same bits', async (_, create) => {
  const sims = [await create(), await create()];
  const [first, second] = await Promise.all(sims.map((sim) => RapierCoupling.create(sim)));
  const start = async (coupling, sim) => {
    sim.moveCollider('ball', { position: [0.042, 0.22], velocity: [-0.2, -0.5], force: [-500, 0], teleport: true });
    await coupling.step(0.05);
  };
  const expectSame = async () => {
    await expectSameBits(...sims);
    expect(await sims[1].colliders()).toEqual(await sims[0].colliders());
  };
  await start(first, sims[0]);
  const [particles, bodies] = [await sims[0].checkpoint(), first.checkpoint()];
  await first.step(0.05);
  expect((await sims[0].colliders())[0].position[0]).toBeCloseTo(0.04, 2);

  await sims[1].restore(particles);
  expect(() => second.restore(bodies.subarray(0, -9))).toThrow(/cut short/);
  expect(() => second.restore(particles)).toThrow(/is not one/);
  second.restore(bodies);
  await second.step(0.05);
  await expectSame();

  await second.reset();
  await start(second, sims[1]);
  await second.step(0.05);
  await expectSame();
});

test('Rapier follows colliders that are added and removed, and the gravity', async () => {
  const sim = await CpuSimulation.create(dry(2, [floor(2)]));
  const coupling = await RapierCoupling.create(sim);
  const height = async (seconds) => {
    await coupling.step(seconds);
    return (await sim.colliders()).find(({ name }) => name === 'ball').position[1];
  };
  sim.addCollider({ name: 'ball', shape: ball(2, [0, 0.2], 0.03), density: 1000 });
  sim.addCollider({ name: 'shelf', shape: box(2, [-1, 0.1], [1, 0.11]) });
  expect(await height(0.5)).toBeCloseTo(0.14, 2);
  sim.removeCollider('shelf');
  expect(await height(0.5)).toBeCloseTo(0.03, 2);
  sim.setGravity([0, 2]);
  expect(await height(0.5)).toBeCloseTo(0.28, 2);
});

test('a scene needs Rapier only if a free body can touch another collider', () => {
  const needs = (...colliders) => needsRapier(resolveScene(dry(2, colliders)));
  const free = { shape: ball(2, [0, 0.5], 0.1), density: 1 };
  const wheel = { ...free, hinge: {} };
  expect([needs(free), needs(floor(2), floor(2)), needs(wheel, floor(2))]).toEqual([false, false, false]);
  expect(needs(free, floor(2))).toBe(true);
  expect(needs({ ...free, hinge: { point: [0, 0.25] } }, floor(2))).toBe(true);
  expect(needs(wheel, { ...floor(2), velocity: [0, 1] })).toBe(true);
});
