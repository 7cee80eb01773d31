import { CpuSimulation, Simulation } from 'silt-mpm';
import { expect, test } from 'vitest';
import { testDevice } from '../support/device.ts';
import { ball, bothBackends, box, CELL, expectParity, expectSameBits } from './scenes.ts';

const device = await testDevice('shared');

const JELLY = { type: 'elastic', youngModulus: 5e4 };
const weightless = (fields) => ({ dim: 2, cellSize: CELL, gravity: [0, 0], materials: { jelly: JELLY }, ...fields });
const brick = (name, x, speed, fields = {}) => ({
  ...{ name, material: 'jelly', shape: box(2, [x, 0], [x + 0.08, 0.08]), velocity: [speed, 0] },
  ...fields,
});
const speeds = async (sim) => (await sim.bodies()).map(({ velocity }) => velocity[0]);

test('bodies that touch weld without friction, and part freely with it', async () => {
  for (const friction of [undefined, 0.5]) {
    const sim = await CpuSimulation.create(
      weightless({ bodies: [brick('a', 0, -0.1), brick('b', 0.08, 0.1, { friction })] }),
    );
    await sim.step(0.3);
    const [, { position }] = await sim.bodies();
    expect(position[0] - 0.12).toBeCloseTo(friction ? 0.03 : 0, 2);
  }
});

test('a sliding body that code adds, or puts back, still slides', async () => {
  const sims = await bothBackends(device, weightless({ bodies: [brick('a', 0, 0)], maxParticles: 200 }));
  for (const sim of sims) {
    await sim.addParticles(brick('b', 0.08, 0.1, { friction: 0.2 }));
    await sim.putParticles(await sim.takeParticles({ shape: box(2, [0.08, 0], [0.2, 0.1]) }));
    await sim.step(0.05);
    expect(await speeds(sim)).toEqual([expect.closeTo(0, 4), expect.closeTo(0.1, 4)]);
  }
  await expectParity(...sims);
});

test('nine sliding bodies that share nodes all fly apart freely, and collide alike on both backends', async () => {
  const places = Array.from({ length: 9 }, (_, at) => [(at % 3) - 1, Math.floor(at / 3) - 1]);
  for (const speed of [0.1, -0.5]) {
    const bodies = places.map((place, at) => ({
      ...{ name: `${at}`, material: 'jelly', friction: 0.3, velocity: place.map((each) => speed * each) },
      shape: box(2, ...[0, 1].map((end) => place.map((each) => (each + end) * CELL))),
    }));
    const sims = await bothBackends(device, weightless({ bodies }));
    for (const sim of sims) await sim.step(0.02);
    await expectParity(...sims);
    const kept = places.map(([x]) => expect.closeTo(speed * x, 4));
    if (speed > 0) expect(await speeds(sims[0])).toEqual(kept);
    else expect(await speeds(sims[0])).not.toEqual(kept);
  }
});

test('a body that slides on a pinned one has the same bits in a game loop, which has spare substeps', async () => {
  const floor = box(2, [-0.1, -0.06], [0.3, 0]);
  const scene = {
    ...{ dim: 2, cellSize: CELL, materials: { jelly: { ...JELLY, youngModulus: 5e3 } }, pins: [{ shape: floor }] },
    bodies: [{ material: 'jelly', shape: floor }, brick('a', 0, 0.3, { friction: 0.3 })],
    colliders: [{ shape: box(2, [-0.2, -30], [0.4, 1]), container: true }],
  };
  const [stepped, looped] = [await Simulation.create(device, scene), await Simulation.create(device, scene)];
  // Only some lengths of frame have an interval that is partly spare.
  for (let milliseconds = 2; milliseconds < 14; milliseconds++) {
    await stepped.step(milliseconds / 1000);
    looped.submit(milliseconds / 1000);
  }
  await expectSameBits(stepped, looped);
});

const torn = weightless({
  materials: { jelly: { ...JELLY, strength: 500 } },
  bodies: [brick('a', 0, -0.4), brick('b', 0.08, 0.4)],
});

test('a solid cracks in the middle, on both backends, and its pieces do not heal', async () => {
  for (const sim of await bothBackends(device, torn)) {
    await sim.step(0.06);
    const { damages, positions } = await sim.read({ fields: ['damages', 'positions'] });
    expect(Math.max(...damages)).toBe(1);
    expect(damages[0]).toBe(0);
    expect(positions.length).toBe(2 * damages.length);
    const [{ mass }] = await sim.bodies();
    // Pressed together again, and then pulled apart gently.
    for (const [strength, time] of [
      [-8, 0.25],
      [1, 0.5],
    ]) {
      sim.setForces([
        { type: 'radial', center: [0.08, 0.04], strength },
        { type: 'drag', rate: 10 },
      ]);
      await sim.step(time);
    }
    const [left, right] = await sim.bodies();
    expect(left.mass).toBe(mass);
    expect(right.velocity[0] - left.velocity[0]).toBeGreaterThan(0.1);
  }
});

test('broken pieces go on from a checkpoint with the same bits, also in a changed scene', async () => {
  const [first, second] = [await Simulation.create(device, torn), await Simulation.create(device, torn)];
  for (let frame = 0; frame < 4; frame++) await first.step(0.02);
  const saved = await first.checkpoint();
  await second.restore(saved);
  for (const sim of [first, second]) await sim.step(0.03);
  await expectSameBits(first, second);
  const patched = await CpuSimulation.create({ ...torn, materials: { other: JELLY, ...torn.materials } });
  await patched.restore(saved, { acceptChanges: true });
  expect(new Set((await patched.save()).particles.fragments[0]).size).toBeGreaterThan(1);
  expect(Math.max(...(await patched.read({ fields: ['damages'] })).damages)).toBe(1);
});

test('what cannot slide or crack is refused by name', async () => {
  const water = { materials: { jelly: { type: 'fluid' } }, solver: 'incompressible' };
  const sliding = weightless({ ...water, bodies: [brick('a', 0, 0, { friction: 0.1 })] });
  await expect(CpuSimulation.create(sliding)).rejects.toThrow(/bodies\[0\].friction/);
  const sim = await CpuSimulation.create(weightless({ bodies: [brick('a', 0, 0)] }));
  expect(() => sim.setMaterial('jelly', { strength: 100 })).toThrow(/strength/);
  const cracking = await CpuSimulation.create(torn);
  cracking.setMaterial('jelly', { strength: 1e6 });
  await cracking.step(0.03);
  expect(Math.max(...(await cracking.read({ fields: ['damages'] })).damages)).toBe(0);
});

test('material that a press crushes through the floor is counted, and material with a way out is not', async () => {
  for (const crushes of [true, false]) {
    const scene = {
      ...{ dim: 2, cellSize: CELL, materials: { jelly: JELLY }, maxSpeed: 5 },
      bodies: [{ material: 'jelly', shape: box(2, [0, 0], [0.08, 0.04]) }],
      colliders: [
        { shape: box(2, [0, 0], [0.08, 0.3]), container: true },
        { shape: crushes ? box(2, [-0.1, 0.04], [0.3, 0.2]) : ball(2, [0.04, 0.09], 0.03), velocity: [0, -0.5] },
      ],
    };
    for (const sim of await bothBackends(device, scene)) {
      await sim.step(crushes ? 0.12 : 0.06);
      expect((await sim.stats()).crushed > 0).toBe(crushes);
    }
  }
});

test('a lone particle of rubble that expands gains no energy', async () => {
  const sim = await CpuSimulation.create({
    ...{
      dim: 3,
      cellSize: CELL,
      gravity: [0, 0, 0],
      materials: { chalk: { type: 'elastic', youngModulus: 1e5, strength: 1 } },
    },
    bodies: [{ material: 'chalk', shape: { type: 'points', positions: [0, 0, 0] } }],
  });
  const saved = await sim.save();
  for (const entry of [0, 4, 8]) saved.particles.affine[entry].fill(40);
  await sim.restart(saved);
  await sim.step(1);
  expect((await sim.save()).particles.affine[0][0]).toBeCloseTo(40, 1);
});

test('rubble that has flown apart settles to a heap, and not a cloud', async () => {
  const [side, width] = [0.04, 0.24];
  const scene = {
    ...{ dim: 2, cellSize: 0.01, materials: { chalk: { type: 'elastic', youngModulus: 1e5, strength: 100 } } },
    bodies: [{ material: 'chalk', shape: box(2, [0.1, 0.02], [0.1 + side, 0.02 + side]), angularVelocity: 80 }],
    colliders: [{ shape: box(2, [0, 0], [width, 0.3]), container: true, friction: 0.5 }],
  };
  const sim = await CpuSimulation.create(scene);
  await sim.step(0.8);
  const { positions, count } = await sim.read();
  const meanHeight = positions.reduce((sum, value, at) => sum + (at % 2) * value, 0) / count;
  expect(2 * meanHeight * width).toBeLessThan(3 * side ** 2);
});

test('a game loop has room from the start for many small sliding bodies in a tight container', async () => {
  const bodies = Array.from({ length: 144 }, (_, at) => {
    const corner = [at % 12, Math.floor(at / 12)].map((place) => 2 * CELL * place);
    const end = corner.map((low) => low + 2 * CELL);
    return { material: 'jelly', friction: 0.3, shape: box(2, corner, end) };
  });
  const colliders = [{ shape: box(2, [0, 0], [24 * CELL, 24 * CELL]), container: true }];
  const sim = await Simulation.create(device, weightless({ bodies, colliders }));
  sim.submit(0.002);
  expect(await sim.stats()).toMatchObject({ tableFull: 0, time: expect.closeTo(0.002, 9) });
});

test('a thin wall divides material right down to a thin floor, which is the nearer to some of it', async () => {
  const bodies = [brick('a', -0.081, 0, { velocity: [-0.2, 0] }), brick('b', 0.001, 0)];
  const colliders = [{ shape: box(2, [-0.001, 0], [0.001, 0.2]) }, { shape: box(2, [-0.3, -0.002], [0.3, 0]) }];
  const sims = await bothBackends(device, weightless({ bodies, colliders }));
  for (const sim of sims) {
    await sim.step(0.02);
    expect(await speeds(sim)).toEqual([expect.closeTo(-0.2, 3), expect.closeTo(0, 3)]);
  }
  await expectParity(...sims);
});
