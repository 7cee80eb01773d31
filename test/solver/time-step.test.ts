import fc from 'fast-check';
import { CpuSimulation, Simulation } from 'silt-mpm';
import { describe, expect, test } from 'vitest';
import { binningIntervals, frameTiming, speedBound } from '../../src/mpm/cfl.ts';
import { blockOf, blockSide } from '../../src/mpm/grid/blocks.ts';
import { resolveScene } from '../../src/scene/resolve.ts';
import { MAX_SUBSTEPS_PER_FRAME } from '../../src/simulation/check.ts';
import { encodeCheckpoint, joinCheckpoint } from '../../src/simulation/checkpoint/encode.ts';
import { TimeStepControl } from '../../src/simulation/time-step.ts';
import { testDevice } from '../support/device.ts';
import { ball, box, CELL, cut, mixedScene } from './scenes.ts';

const device = await testDevice('shared');

/** A block of the first material, whose top is 0.5 m over a floor. */
function dropped(dim, materials, changes = {}) {
  return resolveScene({
    ...{ dim, cellSize: CELL, materials },
    bodies: [{ material: Object.keys(materials)[0], shape: box(dim, [0, 0.4, 0], [0.1, 0.5, 0.1]) }],
    colliders: [{ shape: { type: 'plane', point: cut(dim)([0, 0, 0]), normal: cut(dim)([0, 1, 0]) } }],
    ...changes,
  });
}

/** Its waves travel at 10 m/s. */
const jelly = { type: 'elastic', density: 1000, youngModulus: 1e5, poissonRatio: 0 };
const JELLY_RATE = 10 / (0.45 * CELL);

describe('the CFL condition', () => {
  const rateOf = (scene, speed) => 1 / frameTiming(scene, 1 / 60, speed).stableStep;

  test('adds the rates of waves and viscosity, and that of flow in quadrature', () => {
    expect(rateOf(dropped(2, { jelly }), 3)).toBeCloseTo(Math.hypot(JELLY_RATE, 3 / (0.5 * CELL)), 6);
    const honey = { type: 'fluid', density: 2000, bulkModulus: 8e5, viscosity: 100 };
    const rates = Math.hypot(20 / (0.45 * CELL) + 0.05 / (0.15 * CELL ** 2), 7 / (0.5 * CELL));
    expect(rateOf(dropped(3, { honey }), 7)).toBeCloseTo(rates, 6);
  });

  test('follows the stiffest material in use', () => {
    const materials = { jelly, rubber: { ...jelly, youngModulus: 9e5 } };
    expect(rateOf(dropped(2, materials), 0)).toBeCloseTo(JELLY_RATE, 6);
    const bodies = Object.keys(materials).map((material, at) => ({ material, shape: ball(2, [at, 1], 0.1) }));
    expect(rateOf(dropped(2, materials, { bodies }), 0)).toBeCloseTo(3 * JELLY_RATE, 6);
  });

  test('cuts a frame into the fewest equal substeps that it and maxTimeStep allow', () => {
    const scene = dropped(2, { jelly });
    const { stableStep } = frameTiming(scene, 1, 3);
    const substepsOf = (steps) => frameTiming(scene, steps * stableStep, 3).substeps;
    expect([0, 0.01, 1, 1.01, 7, 7.4].map(substepsOf)).toEqual([0, 1, 1, 2, 7, 8]);
    expect(frameTiming(scene, 7.4 * stableStep, 3).dt / stableStep).toBeCloseTo(7.4 / 8, 12);
    const capped = frameTiming(dropped(2, { jelly }, { maxTimeStep: 1e-4 }), 0.01, 3);
    expect(capped).toMatchObject({ substeps: 100, stableStep });
  });
});

describe('the speed bound', () => {
  test.each([
    [2, 3.5],
    [3, 2.5],
  ])('in %iD is %d times the speed of the fall, or else maxSpeed', (dim, factor) => {
    expect(speedBound(dropped(dim, { jelly }), 10)).toBeCloseTo(factor * Math.sqrt(2 * 9.81 * 0.5), 9);
    expect(speedBound(dropped(dim, { jelly }, { maxSpeed: 2 }), 10)).toBe(2);
  });

  test('keeps just ahead of a fall with no floor', () => {
    const scene = dropped(2, { jelly }, { colliders: [] });
    for (const time of [1, 2, 4]) {
      expect(speedBound(scene, time) / (9.81 * time)).toBeGreaterThan(1);
      expect(speedBound(scene, time) / (9.81 * time)).toBeLessThan(1.5);
    }
  });
});

describe('binning intervals', () => {
  test.each([2, 3])("are as long as they can be before a particle's stencil leaves its tile, in %iD", (dim) => {
    const scene = dropped(dim, { jelly });
    const side = blockSide(dim);
    // From the first of its three nodes to the last, for particles from all over one block.
    const staysInTile = (cells) =>
      Array.from({ length: 1000 }, (_, at) => 100 + (side * at) / 1000).every((x) =>
        [x - cells, x + cells].every((moved) => {
          const node = Math.floor(moved - 0.5) - side * blockOf(x, dim);
          return node >= 0 && node + 2 < 2 * side;
        }),
      );
    for (const speed of [1, 2, 5, 13, 40, 1000]) {
      const { dt, binEvery } = frameTiming(scene, 1 / 60, speed);
      // P2G follows every move of an interval but the last.
      expect(staysInTile(((binEvery - 1) * speed * dt) / CELL)).toBe(true);
      expect(staysInTile((1.03 * binEvery * speed * dt) / CELL) && binEvery < 64).toBe(false);
    }
    expect(frameTiming(scene, 1 / 60, 0.01).binEvery).toBe(64);
  });

  test('are as few as can hold the substeps, and of nearly equal length', () => {
    const sharesOut = fc.property(fc.nat(500), fc.integer({ min: 1, max: 64 }), (substeps, binEvery) => {
      const lengths = binningIntervals({ substeps, binEvery });
      expect(lengths.reduce((total, length) => total + length, 0)).toBe(substeps);
      expect(lengths.length).toBe(Math.ceil(substeps / binEvery));
      expect(Math.max(...lengths)).toBeLessThanOrEqual(Math.min(binEvery, Math.min(...lengths) + 1));
    });
    fc.assert(sharesOut, { seed: 1, numRuns: 300 });
  });
});

describe.each([
  ['GPU', (scene) => Simulation.create(device, scene)],
  ['twin', (scene) => CpuSimulation.create(scene)],
])('on the %s', (backend, open) => {
  /** A ball that flies at `share` of its speed bound, which the scene could not have foreseen. */
  async function flying(share, changes = {}) {
    const bodies = [{ material: 'jelly', shape: ball(2, [0, 0], 0.03), velocity: [1, 0] }];
    const sim = await open(mixedScene(2, { gravity: [0, 0], colliders: [], bodies, ...changes }));
    const [saved, { speedLimit }] = [await sim.save(), await sim.stats()];
    [0.6, -0.8].forEach((part, axis) => saved.particles.velocities[axis].fill(part * share * speedLimit));
    await sim.restart(saved);
    const step = async () => {
      const before = await sim.stats();
      await sim.step(0.02);
      const after = await sim.stats();
      expect(after.clampedSpeeds).toBe(0);
      return { growth: after.speedLimit / speedLimit, substeps: after.substeps - before.substeps };
    };
    return { sim, step };
  }

  test('a particle at 79% of the speed bound leaves it alone', async () => {
    expect((await (await flying(0.79)).step()).growth).toBe(1);
  });

  test('a particle at 81% raises it by half, once, and the next frame has more substeps', async () => {
    const { sim, step } = await flying(0.81);
    const [first, second] = [await step(), await step()];
    expect(first.growth).toBeCloseTo(1.5, 12);
    expect(second.growth).toBe(first.growth);
    expect(second.substeps).toBeGreaterThan(first.substeps);
    await sim.reset();
    expect((await step()).growth).toBe(1);
  });

  test('a body that outruns the bound within one step is not slowed', async () => {
    const bodies = [{ material: 'jelly', shape: ball(2, [0, 0.03], 0.03) }];
    const colliders = [{ shape: { type: 'plane', point: [0, 0], normal: [0, 1] } }];
    const sim = await open(mixedScene(2, { colliders, bodies }));
    const [saved, { speedLimit }] = [await sim.save(), await sim.stats()];
    // The scene does not know that its floor has gone.
    saved.world.colliders[0].position[1] -= 500;
    await sim.restart(saved);
    const time = (1.15 * speedLimit) / 9.81;
    await sim.step(time);
    expect((await sim.read()).velocities[1] / speedLimit).toBeCloseTo(-1.15, 2);
    expect(await sim.stats()).toMatchObject({ clampedSpeeds: 0, tableFull: 0, time: expect.closeTo(time, 12) });
    expect((await sim.stats()).speedLimit / speedLimit).toBeCloseTo(1.5, 12);
  });

  test('maxSpeed is never raised', async () => {
    expect((await (await flying(0.95, { maxSpeed: 3 })).step()).growth).toBe(1);
  });

  if (backend === 'twin') return;
  test('a recorded frame does not raise the bound, and the next step does', async () => {
    const { sim, step } = await flying(0.9);
    const { speedLimit } = await sim.stats();
    sim.submit(0.01);
    expect(await sim.stats()).toMatchObject({ speedLimit, time: expect.closeTo(0.01, 9) });
    expect((await step()).growth).toBeCloseTo(1.5, 12);
  });
});

describe('a surge', () => {
  const scene = dropped(2, { jelly });
  const bound = speedBound(scene, 0);

  test("halves each second, whatever the frames' length, down to the scene's own bound", () => {
    for (const frames of [1, 60]) {
      const control = new TimeStepControl();
      control.expect(scene, 7.9 * bound);
      control.expect(scene, 2 * bound);
      // The bound is rounded up to a quarter of an octave.
      for (const times of [8, 4, 2, 1, 1]) {
        const timings = Array.from({ length: frames }, () => control.next(scene, 1 / frames));
        expect(timings[0].speedLimit / bound).toBeCloseTo(times, 9);
      }
    }
  });

  test('comes with a collider that code moves fast, in the frame of the move', async () => {
    const colliders = [{ name: 'bat', shape: ball(2, [1, 0], 0.1) }];
    const bodies = [{ material: 'jelly', shape: ball(2, [1.3, 0], 0.01) }];
    const sim = await CpuSimulation.create(mixedScene(2, { gravity: [0, 0], bodies, colliders }));
    expect((await sim.stats()).speedLimit).toBeLessThan(2);
    sim.moveCollider('bat', { position: [1.1, 0] });
    await sim.step(0.01);
    const { speedLimit, substeps } = await sim.stats();
    // What a bat of 10 m/s hits flies off at twice that.
    expect(speedLimit).toBeGreaterThan(20);
    expect(substeps).toBeGreaterThan((0.01 * 20) / (0.5 * CELL));
    await sim.step(0.25);
    expect((await sim.stats()).speedLimit / speedLimit).toBeCloseTo(0.5 ** 0.25, 9);
  });

  test("from a free body shortens the step, but leaves the contacts' stiffness as it was", () => {
    const timingOf = (speeds) => new TimeStepControl().next(scene, 0.01, speeds);
    const [calm, steered, free] = [{}, { steered: 20 }, { free: 20 }].map((speeds) =>
      timingOf({ steered: 0, free: 0, ...speeds }),
    );
    expect(steered.contactStep).toBeLessThan(calm.contactStep / 2);
    expect(free).toEqual({ ...steered, contactStep: calm.contactStep });
  });

  test.each([
    [4000, 1],
    [490, 0.7],
    [10, 0.5],
  ])('from a thrown body of %d kg/m³ allows for %d of its speed, and a checkpoint keeps it', async (density, share) => {
    const colliders = [{ name: 'ball', shape: ball(2, [1, 0], 0.1), density }];
    const bodies = [{ material: 'jelly', shape: ball(2, [0, 0], 0.01) }];
    const create = () =>
      CpuSimulation.create(mixedScene(2, { gravity: [0, 0], materials: { jelly }, bodies, colliders }));
    const [twin, resumed] = [await create(), await create()];
    twin.moveCollider('ball', { velocity: [10, 0] });
    await twin.step(0.001);
    await resumed.restore(await twin.checkpoint());
    const times = (await resumed.stats()).speedLimit / (3.5 * share * 10);
    expect(times).toBeGreaterThan(0.999);
    expect(times).toBeLessThan(2 ** 0.25);
  });

  test('is cut to what a frame can afford', () => {
    const control = new TimeStepControl();
    control.expect(scene, 1e12);
    const { substeps } = control.next(scene, 1 / scene.fps);
    expect(substeps).toBeGreaterThan(1000);
    expect(substeps).toBeLessThan(MAX_SUBSTEPS_PER_FRAME / 10);
  });
});

test.each([
  ['materials.jelly.youngModulus', {}],
  [
    'materials.jelly.poissonRatio',
    { materials: { water: { type: 'fluid' }, jelly: { ...jelly, poissonRatio: 0.4995 } } },
  ],
  ['materials.water.viscosity', { materials: { water: { type: 'fluid', viscosity: 2000 }, jelly } }],
  ['materials.water.bulkModulus', { materials: { water: { type: 'fluid', bulkModulus: 1e7 }, jelly } }],
  ['maxSpeed', { maxSpeed: 100 }],
  ['maxTimeStep', { maxTimeStep: 5e-5 }],
])('cost names %s, and foretells the substeps of the next frame', async (limitedBy, changes) => {
  const materials = { water: { type: 'fluid' }, jelly: { ...jelly, youngModulus: 2e6 } };
  const twin = await CpuSimulation.create(mixedScene(2, { materials, ...changes }));
  const cost = twin.cost();
  await twin.step(1 / 60);
  expect(cost).toMatchObject({ solver: 'explicit', limitedBy, substeps: (await twin.stats()).substeps });
});

test('cost follows a live change at once, and changes nothing', async () => {
  const sim = await Simulation.create(device, mixedScene(2));
  const checkpoint = await sim.checkpoint();
  expect(sim.cost().limitedBy).toBe('materials.water.bulkModulus');
  expect(await sim.checkpoint()).toEqual(checkpoint);
  sim.setMaterial('jelly', { youngModulus: 5e6 });
  const cost = sim.cost();
  await sim.step(1 / 60);
  expect(cost).toMatchObject({ limitedBy: 'materials.jelly.youngModulus', substeps: (await sim.stats()).substeps });
});

test('a material costs substeps only once code has added it, and a checkpoint keeps that', async () => {
  const scene = mixedScene(2, { maxParticles: 1000 });
  const plain = (await CpuSimulation.create(scene)).cost();
  scene.materials.rubber = { ...jelly, youngModulus: 1e7 };
  const [twin, resumed] = [await CpuSimulation.create(scene), await CpuSimulation.create(scene)];
  expect(twin.cost()).toEqual(plain);
  const shape = ball(2, [0.2, 0.2], 0.02);
  await twin.addParticles({ material: 'rubber', shape });
  const cost = twin.cost();
  expect(cost.limitedBy).toBe('materials.rubber.youngModulus');

  // As a checkpoint that does not list it.
  const saved = await twin.save();
  delete saved.changes.addedMaterials;
  await resumed.restore(joinCheckpoint(await encodeCheckpoint(twin.live.given, saved)));
  expect(resumed.cost()).toEqual(cost);

  await twin.removeParticles({ shape });
  await resumed.restore(await twin.checkpoint());
  expect(resumed.cost()).toEqual(twin.cost());
  await twin.reset();
  expect(twin.cost()).toEqual(plain);
});

test("a raised bound falls a quarter of an octave in each calm second, down to the scene's own", () => {
  const [scene, control] = [dropped(2, { jelly }), new TimeStepControl()];
  const bound = speedBound(scene, 0);
  control.heed(scene, control.next(scene, 0), 0, true);
  for (const times of [1.5 * 2 ** -0.25, 1.5 * 2 ** -0.5, 1]) {
    for (let frame = 0; frame < 8; frame++) {
      control.heed(scene, control.next(scene, 1 / 8), control.bounds.time, false);
    }
    expect(control.speedLimit(scene) / bound).toBeCloseTo(times, 9);
  }
});
