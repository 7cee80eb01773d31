import { CpuSimulation, Simulation } from 'silt-mpm';
import { describe, expect, test, vi } from 'vitest';
import { ball, box, CELL, expectParity, expectSameBits, near } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';
import { backendsOn, block, particlesOf, play, playground } from './support.ts';

const device = await testDevice();
const VOLUME = CELL ** 2 / 4;
const hose = (angle, fields = {}) => ({
  ...{ name: 'hose', material: 'water', shape: ball(2, [0, 0], 0.02) },
  ...{ velocity: [3 * Math.cos(angle), 3 * Math.sin(angle)], ...fields },
});
const hand = (fields = {}) => ({ name: 'hand', shape: ball(2, [0, -0.3], 0.02), ...fields });

describe.each(backendsOn(device))('on %s', (_, create) => {
  test('a hose that is aimed anew in every frame gives an unbroken jet at its full rate', async () => {
    const sim = await create(playground());
    for (let frame = 0; frame < 12; frame++) {
      sim.setEmitters([hose(0.2 * frame)]);
      await sim.step(1 / 60);
    }
    const all = await particlesOf(sim);
    expect((all.length * VOLUME) / (0.04 * 3 * 0.2)).toBeCloseTo(1, 1);
    // Each frame's water lies 0.1 m from the last one's at the far end. Swept, it fills the way between.
    const angles = all.slice(20).map(({ position: [x, y] }) => [Math.atan2(y, x), Math.hypot(x, y)]);
    const far = angles
      .filter(([, radius]) => radius > 0.35)
      .map(([angle]) => angle)
      .sort((a, b) => a - b);
    expect(Math.max(...far.slice(1).map((angle, at) => angle - far[at]))).toBeLessThan(0.06);
  });

  test('an emitter that keeps its name keeps what it owes, and one with a new name starts afresh', async () => {
    const counts = [];
    for (const nameOf of [() => 'drip', (frame) => `drip${frame}`]) {
      const sim = await create(playground());
      for (let frame = 0; frame < 10; frame++) {
        sim.setEmitters([hose(frame, { name: nameOf(frame), rate: 0.3 * VOLUME * 60 })]);
        await sim.step(1 / 60);
      }
      counts.push((await sim.stats()).particles);
    }
    expect(counts).toEqual([3, 0]);
  });

  test('an emitter rides on a collider, and throws with its motion', async () => {
    const sim = await create(playground({ colliders: [hand()] }));
    sim.moveCollider('hand', { position: [1, 0], rotation: 90, teleport: true });
    sim.moveCollider('hand', { velocity: [0.5, 0] });
    sim.setEmitters([hose(0, { collider: 'hand' })]);
    await sim.step(0.02);
    for (const { position, velocity } of await particlesOf(sim)) {
      expect(Math.abs(position[0] - 0.71)).toBeLessThan(0.025);
      expect(velocity).toEqual(near([0.5, 3], 1));
    }
    expect((await sim.stats()).particles).toBeGreaterThan(20);
    expect(() => sim.removeCollider('hand')).toThrow('"hand" carries the emitter "hose"');
  });

  test('a sink and a probe ride on a collider, in a scene that started with neither', async () => {
    const bodies = [block('jelly', [0.2, 0], [0.3, 0.1])];
    const sim = await create(playground({ bodies, colliders: [hand({ velocity: [2, 0] })] }));
    sim.setSinks([{ shape: box(2, [-0.1, 0.05], [0.1, 0.2]), collider: 'hand' }]);
    sim.setProbes([{ name: 'below', shape: box(2, [-0.1, -0.1], [0.1, 0.05]), collider: 'hand' }]);
    expect((await sim.probes())[0].count).toBe(0);
    await sim.step(0.12);
    expect([(await sim.stats()).removed, (await sim.probes())[0].count]).toEqual([50, 50]);
    sim.setProbes([]);
    expect(await sim.probes()).toEqual([]);
  });

  test('a pin on a collider carries a jelly, and lets go of it', async () => {
    const bodies = [block('jelly', [0, 0], [0.1, 0.1], { name: 'jelly' })];
    const sim = await create(playground({ bodies, colliders: [hand({ velocity: [0.3, 0.1] })] }));
    sim.setPins([{ shape: ball(2, [0.05, 0.05], 0.1), collider: 'hand' }]);
    await sim.step(0.1);
    expect((await sim.bodies())[0].position).toEqual(near([0.08, 0.06], 3));
    sim.setPins([]);
    sim.moveCollider('hand', { velocity: [0, 0] });
    await sim.step(0.05);
    expect((await sim.bodies())[0].velocity).toEqual(near([0.3, 0.1], 3));
  });

  test('a hose that is held in a wall withholds its water', async () => {
    const sim = await create(playground({ colliders: [{ shape: ball(2, [0, 0], 0.1) }] }));
    sim.setEmitters([hose(0)]);
    await sim.step(0.02);
    expect(await sim.stats()).toMatchObject({ particles: 0, withheld: 24 });
  });

  test('a checkpoint in mid-sweep goes on to the same bits, and a reset undoes it all', async () => {
    const scene = playground({
      emitters: [hose(0)],
      colliders: [hand()],
      sinks: [{ shape: ball(2, [9, 9], 1), collider: 'hand' }],
    });
    const [sim, resumed] = [await create(scene), await create(scene)];
    await play(sim, 2);
    sim.setSinks([]);
    sim.removeCollider('hand');
    sim.setEmitters([hose(1, { name: 'second', material: 'jelly', shape: ball(2, [0, 0.2], 0.02) }), hose(0.3)]);
    await resumed.restore(await sim.checkpoint());
    for (const each of [sim, resumed]) {
      await play(each, 1);
      each.setEmitters([hose(0)]);
      await play(each, 1);
    }
    await expectSameBits(sim, resumed);
    await sim.reset();
    await play(sim, 1);
    expect(
      (await particlesOf(sim)).every(({ material, velocity }) => material === 0 && Math.abs(velocity[1]) < 0.1),
    ).toBe(true);
  });

  test('a collider tells how much of each material touches it, and how fast that came', async () => {
    const bodies = [
      block('jelly', [-0.1, 0.03], [0, 0.13], { velocity: [0, -1] }),
      block('water', [0.2, 0], [0.4, 0.1]),
    ];
    const floor = { name: 'floor', shape: box(2, [-1, -1], [1, 0]), reportTouches: true };
    const sim = await create(playground({ bodies, colliders: [floor, hand({ shape: ball(2, [5, 5], 1) })] }));
    const reports = [];
    for (let frame = 0; frame < 4; frame++) {
      await sim.step(1 / 60);
      reports.push((await sim.colliders())[0].touches);
    }
    expect(reports[0][0]).toEqual({
      material: 'water',
      mass: expect.closeTo(20 * 1000 * VOLUME, 5),
      speed: expect.closeTo(0, 1),
    });
    // It is about to touch.
    expect(reports[0][1]).toEqual({ material: 'jelly', mass: 0, speed: expect.closeTo(1, 3) });
    expect(reports[2][1].mass).toBeCloseTo(10 * 1000 * VOLUME, 5);
    await sim.restore(await sim.checkpoint());
    expect((await sim.colliders()).map(({ touches }) => touches)).toEqual([reports[3], undefined]);
  });
});

test('a pin that rides through incompressible water pushes it aside, alike on both backends', async () => {
  const scene = playground({
    materials: { water: { type: 'fluid' } },
    bodies: [block('water', [-0.2, -0.1], [0.2, 0.1])],
    colliders: [hand({ velocity: [0.5, 0] })],
  });
  const sims = [await Simulation.create(device, scene), await CpuSimulation.create(scene)];
  for (const sim of sims) {
    sim.setPins([{ shape: box(2, [-0.045, -0.045], [0.045, 0.045]), collider: 'hand' }]);
    await sim.step(0.004);
    const speedAt = async (x) =>
      (await particlesOf(sim)).find(({ position }) => Math.hypot(position[0] - x, position[1]) < 0.01).velocity[0];
    expect(await speedAt(0)).toBeCloseTo(0.5, 3);
    expect(Math.min(await speedAt(0.085), await speedAt(-0.085))).toBeGreaterThan(0.08);
  }
  await expectParity(sims[0], sims[1]);
});

test('frames that wait for one submit each have their own aim, and record makes nothing', async () => {
  const [stepped, recorded] = [
    await Simulation.create(device, playground({ maxSpeed: 9 })),
    await Simulation.create(device, playground({ maxSpeed: 9 })),
  ];
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  for (let frame = 0; frame < 4; frame++) {
    for (const sim of [stepped, recorded]) sim.setEmitters([hose(0.3 * frame)]);
    await stepped.step(1 / 60);
    const spies = ['createBuffer', 'createBindGroup'].map((name) => vi.spyOn(device, name));
    recorded.record(pass, 1 / 60);
    for (const spy of spies) {
      expect(spy).not.toHaveBeenCalled();
      spy.mockRestore();
    }
  }
  pass.end();
  device.queue.submit([encoder.finish()]);
  await expectSameBits(stepped, recorded);
});

test.each([
  [{ maxParticles: undefined }, [hose(0)], 'emitters: have no room for their particles; set "maxParticles"'],
  [{}, [hose(0), hose(1)], 'emitters[1].name: "hose" is taken'],
  [{}, [hose(0, { collider: 'hand' })], 'emitters[0].collider: "hand" is not in "colliders"'],
  [{}, hose(0), 'emitters: must be an array'],
])('with %j, a wrong list of emitters is refused', async (fields, list, message) => {
  const sim = await CpuSimulation.create(playground(fields));
  expect(() => sim.setEmitters(list)).toThrow(message);
});
