import { describe, expect, test } from 'vitest';
import { CpuSimulation, Simulation } from 'silt-mpm';
import { resolveScene } from '../../src/scene/resolve.ts';
import { frameTiming } from '../../src/mpm/cfl.ts';
import { scheduleFor } from '../../src/mpm/schedule.ts';
import { testDevice } from '../support/device.ts';
import { ball, box, CELL, expectAlike, expectParity, expectSameBits, largestGap } from './scenes.ts';

const device = await testDevice('shared');

const [FRAME, G] = [1 / 60, 9.81];
const tank = (more = {}) => ({ name: 'tank', shape: box(2, [0, 0], [0.24, 0.3]), container: true, ...more });
const pool = (changes = {}, viscosity = 0.001, width = 0.24) => ({
  ...{ dim: 2, cellSize: CELL, solver: 'incompressible', origin: [0.006, 0.014], colliders: [tank()] },
  materials: { liquid: { type: 'fluid', viscosity } },
  bodies: [{ material: 'liquid', shape: box(2, [0, 0], [width, 0.16]) }],
  ...changes,
});

async function twinAfter(seconds, scene) {
  const twin = await CpuSimulation.create(scene);
  await twin.step(seconds);
  return twin;
}

const fastest = async (sim) => Math.max(...(await sim.read()).velocities.map(Math.abs));

describe('short steps', () => {
  test('keep as much of an eddy as long ones, but only with highAccuracy', async () => {
    const energy = async (changes) => {
      const bodies = [{ material: 'liquid', shape: box(2, [0, 0], [0.12, 0.12]), angularVelocity: 4 }];
      const colliders = [tank({ shape: box(2, [0, 0], [0.12, 0.12]), boundary: 'slip' })];
      const twin = await twinAfter(0.3, pool({ bodies, colliders, maxSpeed: 4, wallFunction: false, ...changes }));
      return Math.hypot(...(await twin.read()).velocities) ** 2;
    };
    const long = await energy({ maxTimeStep: 0.008 });
    expect((await energy({ maxTimeStep: 0.001 })) / long).toBeCloseTo(1, 0.7);
    expect((await energy({ maxTimeStep: 0.001, highAccuracy: false })) / long).toBeLessThan(0.8);
  });

  test('alone run the average', () => {
    const scene = resolveScene(pool());
    const { stableStep } = frameTiming(scene, 1, 6);
    const averages = (steps) =>
      scheduleFor(scene, frameTiming(scene, steps * stableStep, 6)).intervals[0].stages.includes('average');
    expect([0.49, 0.51, 1.01].map(averages)).toEqual([true, false, false]);
  });
});

describe('a free body', () => {
  test.each([
    [500, 0.008, 0.05],
    [100, 0.007, 0.15],
  ])('of %i kg/m³, with a grid line at %f, floats within %f cells of its draught', async (density, line, cells) => {
    const bodies = [{ material: 'liquid', shape: box(2, [0, 0], [0.72, 0.1]) }];
    const bottom = 0.1 - (0.06 * density) / 1000;
    const raft = { shape: box(2, [0.16, bottom], [0.56, bottom + 0.06]), density };
    const colliders = [raft, tank({ shape: box(2, [0, 0], [0.72, 0.2]) })];
    const twin = await twinAfter(0.7, pool({ bodies, colliders, origin: [0, line], damping: 8, maxSpeed: 3 }));
    const level = ((await twin.stats()).particles * (CELL / 2) ** 2 + 0.4 * (0.1 - bottom)) / 0.72;
    const error = (await twin.colliders())[0].position[1] - (level - 0.1 + bottom + 0.03);
    expect(Math.abs(error) / CELL).toBeLessThan(cells);
  });

  test.each([
    ['rough, in water', { friction: 0.5 }, 0.001],
    ['rough and hinged, in water', { friction: 0.5, hinge: { point: [0.12, 0.16] } }, 0.001],
    ['sticky, in honey', { boundary: 'stick' }, 500],
  ])('that is light and %s lies still', async (_, more, viscosity) => {
    const light = { shape: ball(2, [0.12, 0.19], 0.06), density: 150, angularVelocity: 0.5, ...more };
    if (more.hinge) light.shape = ball(2, more.hinge.point, 0.06);
    const twin = await twinAfter(1, pool({ colliders: [light, tank()], damping: 15, maxSpeed: 4 }, viscosity));
    const [{ velocity, angularVelocity }] = await twin.colliders();
    // The grid's pressure turns a disc slowly, against as much drag as is stable.
    expect(Math.hypot(...velocity, 0.06 * angularVelocity)).toBeLessThan(more.friction ? 1e-2 : 5e-3);
  });

  test('that sticks sinks in honey at the pace of a cylinder between two walls', async () => {
    const [radius, viscosity] = [0.04, 100];
    const bodies = [{ material: 'liquid', shape: box(2, [0, 0], [0.24, 0.48]) }];
    const heavy = { shape: ball(2, [0.12, 0.26], radius), density: 3000, boundary: 'stick' };
    const colliders = [heavy, tank({ shape: box(2, [0, 0], [0.24, 0.6]), boundary: 'stick' })];
    const twin = await twinAfter(0.3, pool({ bodies, colliders }, viscosity));
    // Faxén's drag, for the share k of the channel that it fills.
    const k = radius / 0.12;
    const drag =
      (4 * Math.PI * viscosity) / (-Math.log(k) - 0.9157 + 1.7244 * k ** 2 - 1.7302 * k ** 4 + 2.4056 * k ** 6);
    const pace = (2000 * G * Math.PI * radius ** 2) / drag;
    expect(-(await twin.colliders())[0].velocity[1] / pace).toBeCloseTo(1, 0.3);
  });
});

test('the surface of honey stays at rest', async () => {
  expect(await fastest(await twinAfter(0.6, pool({ colliders: [tank({ boundary: 'stick' })] }, 50)))).toBeLessThan(
    2e-3,
  );
});

test('a pinned wall of liquid does not move, and holds the rest still', async () => {
  const twin = await CpuSimulation.create(pool({ pins: [{ shape: box(2, [0.11, -0.1], [0.2, 0.3]) }] }, 0.001, 0.16));
  const before = (await twin.read()).positions;
  await twin.step(0.3);
  const after = (await twin.read()).positions;
  const inside = (_, at) => before[at - (at % 2)] > 0.14;
  expect(after.filter(inside)).toEqual(before.filter(inside));
  expect(largestGap(after, before)).toBeLessThan(CELL / 10);
  expect(await fastest(twin)).toBeLessThan(5e-3);
});

describe('sleep', () => {
  /** The oil lies in a cup of its own, many blocks away. */
  const scene = pool({
    ...{ solver: 'auto', realTime: true },
    materials: { liquid: { type: 'fluid' }, oil: { type: 'fluid', density: 800 } },
    bodies: [...pool().bodies, { material: 'oil', shape: box(2, [1, 0], [1.08, 0.06]) }],
    colliders: [
      { name: 'tank', shape: { ...box(2, [-0.06, -0.06], [0.3, 0.3]), thickness: 0.06 } },
      { shape: { ...box(2, [0.94, -0.06], [1.14, 0.2]), thickness: 0.06 } },
      { name: 'spoon', shape: ball(2, [0.12, 0.22], 0.02) },
    ],
  });
  const shareAsleep = (sim) => sim.stats().then(({ asleep, particles }) => asleep / particles);
  let calm;
  /** A few steps before it falls asleep. */
  async function drowsy(open) {
    if (!calm) {
      const twin = await CpuSimulation.create(scene);
      for (let frame = 0; frame < 120 && (await shareAsleep(twin)) === 0; frame++) {
        calm = await twin.checkpoint();
        await twin.step(FRAME);
      }
    }
    const sim = await open(scene);
    await sim.restore(calm);
    expect(await shareAsleep(sim)).toBe(0);
    return sim;
  }

  const backends = { GPU: (each) => Simulation.create(device, each), twin: (each) => CpuSimulation.create(each) };

  test('a pool falls asleep, keeps its place, pressure and weight through a checkpoint, and wakes alike', async () => {
    const sims = [];
    for (const open of Object.values(backends)) {
      const [sim, resumed] = [await drowsy(open), await open(scene)];
      await sim.step(2 * FRAME);
      const before = await sim.read({ fields: ['pressures'] });
      await resumed.restore(await sim.checkpoint());
      for (const each of [sim, resumed]) {
        await each.step(FRAME);
        expect([each.cost().solver, await shareAsleep(each)]).toEqual(['incompressible', 1]);
        expect(await each.read({ fields: ['pressures'] })).toEqual(before);
        expect((await each.colliders())[0].force[1] / (-1000 * G * 0.24 * 0.16)).toBeCloseTo(1, 1.3);
      }
      expectAlike(await resumed.colliders(), await sim.colliders(), 1e-6);
      for (const each of [sim, resumed]) {
        each.moveCollider('spoon', { velocity: [0, -2] });
        await each.step(2 * FRAME);
        expect(await shareAsleep(each)).toBe(0);
      }
      await expectSameBits(sim, resumed);
      sims.push(sim);
    }
    await expectParity(...sims);
  });

  test.each([
    ['gravity changes', (sim) => sim.setGravity([1, -G])],
    ['a collider is removed', (sim) => sim.removeCollider('tank')],
    ['particles are removed', (sim) => sim.removeParticles({ shape: box(2, [0, 0], [0.04, 0.04]) })],
    ['the explicit solver takes over', (sim) => sim.setMaterial('oil', { bulkModulus: 1e5 })],
  ])('all wakes when %s', async (_, change) => {
    const sim = await drowsy(backends.twin);
    await sim.step(2 * FRAME);
    await change(sim);
    await sim.step(FRAME);
    expect(await shareAsleep(sim)).toBe(0);
  });
});
