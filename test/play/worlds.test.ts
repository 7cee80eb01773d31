import { CpuSimulation, Simulation } from 'silt-mpm';
import { describe, expect, test } from 'vitest';
import { ball, box, expectSameBits, largestGap, near } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';
import { backendsOn, block, particlesOf, play, playground } from './support.ts';

const device = await testDevice('shared');
const EVERYWHERE = { shape: ball(2, [0, 0], 30) };
const stateOf = async (sim) => ({ ...(await sim.read({ fields: ['pressures', 'vonMises'] })) });

const tank = (fields = {}) =>
  playground({
    gravity: [0, -9.81],
    bodies: [block('water', [0, 0], [0.1, 0.1]), block('jelly', [0.14, 0], [0.2, 0.06], { name: 'cube' })],
    colliders: [
      { shape: box(2, [0, 0], [0.3, 0.3]), container: true },
      { name: 'paddle', shape: ball(2, [0.1, 0.13], 0.02) },
    ],
    ...fields,
  });

describe.each(backendsOn(device))('on %s', (_, create) => {
  test('moving the origin changes nothing that it still reaches', async () => {
    const scene = tank({
      emitters: [{ material: 'water', shape: ball(2, [0.25, 0.2], 0.01), velocity: [0, -1] }],
      sinks: [{ shape: ball(2, [0, 0], 0.03) }],
      forces: [{ type: 'radial', center: [0.1, 0], strength: 3 }],
    });
    const [moved, fixed, resumed] = [await create(scene), await create(scene), await create(scene)];
    for (let frame = 1; frame <= 3; frame++) {
      expect(await moved.setOrigin([10 * frame, -5 * frame])).toEqual({ count: 0 });
      for (const sim of [moved, fixed]) {
        sim.moveCollider('paddle', { position: [0.1, 0.13 - 0.01 * frame] });
        await sim.step(0.01);
      }
    }
    expect(moved.origin).toEqual(near([30.08, -14.72], 9));
    const [ours, theirs] = [await moved.read(), await fixed.read()];
    expect(largestGap(ours.positions, theirs.positions)).toBeLessThan(1e-5);
    expect(largestGap(ours.velocities, theirs.velocities)).toBeLessThan(2e-3);
    await resumed.restore(await moved.checkpoint());
    for (const sim of [moved, resumed]) await sim.step(0.01);
    await expectSameBits(moved, resumed);
  });

  test('what is left behind 10 km away comes back exactly, and the world there works', async () => {
    const sim = await create(tank({ colliders: [{ shape: { type: 'plane', point: [0, 0], normal: [0, 1] } }] }));
    await play(sim, 3);
    const before = await stateOf(sim);
    const { count, chunk } = await sim.setOrigin([10_000, 0]);
    expect([count, (await sim.stats()).particles]).toEqual([136, 0]);
    await expect(sim.putParticles(chunk)).rejects.toThrow('origin: is out of reach of 136 particles');
    await sim.addParticles(block('jelly', [10_000, 0], [10_000.1, 0.1], { name: 'far' }));
    await play(sim, 3);
    expect((await sim.bodies())[1].position).toEqual(near([10_000.05, 0.048], 2));
    expect((await sim.setOrigin([0, 0])).count).toBe(100);
    expect(await sim.putParticles(chunk)).toBe(136);
    expect(await stateOf(sim)).toEqual(before);
    expect(await sim.stats()).toMatchObject({ particles: 136, removed: 100, escaped: 0 });
  });

  test('a region that is taken and put back goes on to the same bits', async () => {
    const [sim, other] = [await create(tank()), await create(tank())];
    for (const each of [sim, other]) await play(each, 2);
    const chunk = await sim.takeParticles({ shape: box(2, [0.05, -1], [0.17, 1]) });
    await sim.restore(await sim.checkpoint());
    expect(await sim.putParticles(chunk)).toBeGreaterThan(60);
    for (const each of [sim, other]) await play(each, 2);
    await expectSameBits(sim, other);
  });

  test('a chunk that is put back twice is a copy with new ids, and one with no room stays whole', async () => {
    const sim = await create(tank({ maxParticles: 180 }));
    const chunk = await sim.takeParticles({ ...EVERYWHERE, material: 'jelly' });
    await sim.addParticles(block('water', [0.2, 0.2], [0.26, 0.3]));
    await expect(sim.putParticles(chunk)).rejects.toThrow('no room for 36');
    await sim.removeParticles({ shape: box(2, [0.2, 0.2], [0.3, 0.3]) });
    await Promise.all([sim.putParticles(chunk), sim.putParticles(chunk)]);
    const jelly = (await particlesOf(sim)).filter(({ material }) => material === 1).map(({ id }) => id);
    expect([jelly[0], jelly[36], new Set(jelly).size, (await sim.bodies())[0].count]).toEqual([100, 196, 72, 36]);
    expect(await sim.putParticles(await sim.takeParticles({ shape: ball(2, [5, 5], 1) }))).toBe(0);
  });

  test('material that has stiffened since takes a chunk back at the pressure that it had', async () => {
    const floor = { shape: { type: 'plane', point: [0, -3], normal: [0, 1] } };
    const scene = tank({ materials: { water: { type: 'fluid' }, jelly: playground().materials.jelly } });
    const sim = await create({
      ...scene,
      colliders: [{ shape: { ...box(2, [-0.02, -0.02], [0.32, 0.3]), thickness: 0.02 } }, floor],
    });
    await play(sim, 3);
    const [before, { level }] = [await stateOf(sim), (await sim.save()).world];
    const chunk = await sim.takeParticles(EVERYWHERE);
    await sim.addParticles(block('water', [1, -2.9], [1.02, -2.88]));
    await sim.step(0.001);
    expect([level > 0, (await sim.save()).world.level]).toEqual([true, undefined]);
    await sim.putParticles(chunk);
    const { pressures } = await stateOf(sim);
    expect(largestGap(pressures.subarray(0, 136), before.pressures)).toBeLessThan(0.05 * Math.max(...before.pressures));
  });
});

test('a chunk goes between backends and scenes by name, and a damaged one is refused', async () => {
  const gpu = await Simulation.create(device, tank());
  await play(gpu, 2);
  const [before, chunk] = [await particlesOf(gpu), await gpu.takeParticles(EVERYWHERE)];
  const { water, jelly } = playground().materials;
  const twin = await CpuSimulation.create(
    playground({ origin: [0.003, 1], materials: { jelly, water }, attributes: { dye: 2 } }),
  );
  await twin.putParticles(chunk);
  expect(await particlesOf(twin)).toEqual(
    before.map((each) => ({ ...each, material: 1 - each.material, position: near(each.position, 9) })),
  );
  expect(new Set((await twin.read({ fields: ['attributes'] })).attributes.dye)).toEqual(new Set([2]));
  await expect(twin.putParticles(chunk.with(-9, chunk.at(-9) ^ 1))).rejects.toThrow('This chunk is damaged');
  await expect(twin.putParticles(await twin.checkpoint())).rejects.toThrow('This is not a Silt chunk');
  const dry = await CpuSimulation.create(playground({ materials: { jelly } }));
  await expect(dry.putParticles(chunk)).rejects.toThrow('materials.water: has 100 particles, but is not in the scene');
});

test('the origin may move between two frames of one pass, and after the last', async () => {
  const [sim, fixed] = [
    await Simulation.create(device, tank({ maxSpeed: 5 })),
    await Simulation.create(device, tank({ maxSpeed: 5 })),
  ];
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  for (let frame = 1; frame <= 2; frame++) {
    sim.record(pass, 0.01);
    void sim.setOrigin([7 * frame, 0]);
    await fixed.step(0.01);
  }
  pass.end();
  device.queue.submit([encoder.finish()]);
  expect((await sim.colliders())[1].position).toEqual(near([0.1, 0.13], 6));
  expect(largestGap((await sim.read()).positions, (await fixed.read()).positions)).toBeLessThan(1e-6);
});
