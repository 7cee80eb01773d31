import { describe, expect, test } from 'vitest';
import { Simulation } from 'silt-mpm';
import { testDevice } from '../support/device.ts';
import { ball, bothBackends, box, cut, expectAlike, expectParity, mean, mixedScene, near } from './scenes.ts';

const device = await testDevice('shared');
const below = (dim, y) => ({ type: 'plane', point: cut(dim)([0, y, 0]), normal: cut(dim)([0, 1, 0]) });
const tap = (dim, changes = {}) => ({
  material: 'water',
  shape: box(dim, [-0.02, -0.01, -0.02], [0.02, 0.01, 0.02]),
  velocity: cut(dim)([0, -1, 0]),
  ...changes,
});
const open = (dim, changes) => mixedScene(dim, { origin: Array(dim).fill(0), bodies: [], colliders: [], ...changes });

describe.each([2, 3])('%iD', (dim) => {
  const v = cut(dim);

  test('an emitter makes an unbroken, symmetric jet between its start and stop, and a sink takes it', async () => {
    const emitters = [tap(dim, { start: 0.01, stop: 0.11 })];
    const sims = await bothBackends(
      device,
      open(dim, { gravity: v([0, 0, 0]), emitters, sinks: [{ shape: below(dim, -0.2) }] }),
    );
    await Promise.all(sims.map((sim) => sim.step(0.12)));
    await expectParity(...sims);
    const { count, positions } = await sims[0].read();
    expect(count).toBe(10 * 4 ** (dim - 1));
    expect(Math.abs(mean(positions, dim, 0))).toBeLessThan(2e-4);
    expect(mean(positions, dim, 1)).toBeCloseTo(-0.06, 2);
    for (const sim of sims) {
      await sim.step(0.25);
      expect(await sim.stats()).toMatchObject({ particles: 0, removed: count, withheld: 0 });
    }
  });

  test('probes, carried or not, match the twin and the particles', async () => {
    const everywhere = ball(dim, [0, 0, 0], 5);
    const probes = [
      { name: 'all', shape: everywhere },
      { name: 'jelly', shape: everywhere, material: 'jelly' },
      { name: 'under', shape: ball(dim, [-0.04, 0.03, 0], 0.03), collider: 'collider2' },
      { name: 'none', shape: ball(dim, [3, 3, 3], 0.1) },
    ];
    const base = mixedScene(dim);
    const materials = { ...base.materials, jelly: { ...base.materials.jelly, density: 3000 } };
    const sims = await bothBackends(device, { ...base, materials, probes });
    await Promise.all(sims.map((sim) => sim.step(0.03)));
    const readings = await sims[0].probes();
    expectAlike(readings, await sims[1].probes(), 2e-3);
    const [all, jelly, under, none] = readings;
    const particles = await sims[0].read();
    const of = (field) => particles[field].filter((_, at) => particles.materials[Math.floor(at / dim)] === 1);
    const count = of('positions').length / dim;
    expect(all).toMatchObject({ time: expect.closeTo(0.03, 9), count: particles.count });
    expect(jelly).toMatchObject({ count, mass: expect.closeTo(3000 * count * 0.01 ** dim, 5) });
    expect(jelly.centroid[1]).toBeCloseTo(mean(of('positions'), dim, 1), 6);
    expect(jelly.velocity[0]).toBeCloseTo(mean(of('velocities'), dim, 0), 5);
    expect(jelly.max[0]).toBe(Math.max(...of('positions').filter((_, at) => at % dim === 0)));
    expect(under.centroid.slice(0, 2)).toEqual(near([-0.037, 0.015], 2));
    expect(none).toMatchObject({ count: 0, mass: 0, centroid: v([0, 0, 0]) });
  });

  test('code adds and removes particles: ids are new, and freed room is used again at once', async () => {
    const lump = (x, material) => ({
      material,
      shape: box(dim, [x, 0, 0], [x + 0.04, 0.04, 0.04]),
      velocity: v([0, 1, 0]),
    });
    const each = 4 ** dim;
    const sims = await bothBackends(device, open(dim, { bodies: [lump(0, 'water')], maxParticles: 2 * each }));
    for (const sim of sims) {
      expect(await sim.addParticles({ ...lump(0.1, 'jelly'), angularVelocity: dim === 2 ? 3 : [1, 2, 3] })).toBe(each);
      await expect(sim.addParticles(lump(0.2, 'water'))).rejects.toThrow(
        /no room for \d+ more particles.*maxParticles/,
      );
      await sim.step(0.01);
      void sim.removeParticles({ shape: ball(dim, [0, 0, 0], 1), material: 'water' });
      void sim.addParticles(lump(0.2, 'water'));
      await sim.step(0.01);
      expect([...(await sim.read()).ids]).toEqual(Array.from({ length: 2 * each }, (_, at) => each + at));
    }
    await expectParity(...sims);
  });
});

test('at maxParticles an emitter pauses, says so, and goes on when there is room', async () => {
  const scene = open(2, { emitters: [tap(2, { rate: 0.1 })], maxParticles: 50 });
  for (const sim of await bothBackends(device, scene)) {
    await sim.step(0.08);
    expect(await sim.stats()).toMatchObject({ particles: 50, withheld: 30 });
    await sim.removeParticles({ shape: ball(2, [0, 0], 9) });
    await sim.step(0.02);
    expect([...(await sim.read()).ids]).toEqual(Array.from({ length: 20 }, (_, at) => 50 + at));
  }
});

test('what is emitted in a moving collider, or within its reach, is moved out and not thrown', async () => {
  // One row of the tap's sites is under the belt's surface, and the other is 2 mm over it.
  const colliders = [{ shape: below(2, 0.003), velocity: [0.01, 0] }];
  const emitters = [tap(2, { material: 'jelly', velocity: [0, 0], rate: 0.08, stop: 0.0105 })];
  for (const sim of await bothBackends(device, open(2, { gravity: [0, 0], maxSpeed: 2, emitters, colliders }))) {
    for (let frame = 0; frame < 3; frame++) await sim.step(0.01);
    const { positions, velocities } = await sim.read();
    expect([...positions.filter((_, at) => at % 2 === 1)]).toEqual(near(Array(9).fill(0.008), 4));
    expect(Math.max(...velocities.map(Math.abs))).toBeLessThan(0.01);
  }
});

test('a tap over a drain runs for 10,000 frames in the same buffers', async () => {
  const materials = { water: { type: 'fluid', bulkModulus: 1e4 } };
  const scene = open(2, { materials, emitters: [tap(2)], sinks: [{ shape: below(2, -0.05) }], maxParticles: 64 });
  const sim = await Simulation.create(device, scene);
  const buffers = Object.values(sim.gpu.storage.buffers);
  for (let frame = 1; frame <= 10_000; frame++) {
    sim.submit(5e-4);
    if (frame % 500 === 0) await sim.stats();
  }
  const { time, particles, removed, withheld, tableFull } = await sim.stats();
  expect({ time, made: particles + removed, withheld, tableFull }).toEqual({
    time: expect.closeTo(5, 9),
    made: 2000,
    withheld: 0,
    tableFull: 0,
  });
  expect(Object.values(sim.gpu.storage.buffers).every((buffer, at) => buffer === buffers[at])).toBe(true);
});
