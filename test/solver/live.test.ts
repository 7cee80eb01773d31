import { describe, expect, test } from 'vitest';
import { CpuSimulation, Simulation } from 'silt-mpm';
import { readBuffer, uploadStorage } from '../../src/gpu/buffers.ts';
import { testDevice } from '../support/device.ts';
import { ball, bothBackends, box, cut, expectParity, expectSameBits, mean, mixedScene } from './scenes.ts';

const device = await testDevice('shared');
const adrift = (dim, changes = {}) => {
  const bodies = [{ material: 'jelly', shape: ball(dim, [1, 0, 0], 0.03) }];
  return mixedScene(dim, { gravity: Array(dim).fill(0), bodies, colliders: [], ...changes });
};
const meanVelocity = async (sim, dim) => {
  const { velocities } = await sim.read();
  return Array.from({ length: dim }, (_, axis) => mean(velocities, dim, axis));
};

describe.each([2, 3])('%iD', (dim) => {
  const v = cut(dim);

  test('each force field gives its acceleration, and may change every frame', async () => {
    const sims = await bothBackends(device, adrift(dim));
    const cases = [
      [{ type: 'uniform', acceleration: v([1, 2, 3]) }, v([1, 2, 3])],
      [{ type: 'radial', strength: -4 }, v([-4, 0, 0])],
      [{ type: 'radial', strength: 4, radius: 2 }, v([4 * 0.75 ** 2, 0, 0])],
      [{ type: 'radial', strength: 4, radius: 0.5 }, v([0, 0, 0])],
      [{ type: 'vortex', strength: 2 }, dim === 2 ? [0, 2] : [0, 0, -2]],
    ];
    for (const [force, acceleration] of cases) {
      const before = await meanVelocity(sims[0], dim);
      for (const sim of sims) sim.setForces([force]);
      await Promise.all(sims.map((sim) => sim.step(0.01)));
      (await meanVelocity(sims[0], dim)).forEach((speed, axis) =>
        expect((speed - before[axis]) / 0.01).toBeCloseTo(acceleration[axis], 1),
      );
    }
    await expectParity(...sims);
  });

  test('a pin holds the end of a beam, and the rest sags', async () => {
    const bodies = [{ material: 'jelly', shape: box(dim, [0, 0, 0], [0.2, 0.04, 0.04]) }];
    const pins = [{ shape: box(dim, [-0.1, -0.1, -0.1], [0.06, 0.1, 0.1]) }];
    const sims = await bothBackends(device, mixedScene(dim, { bodies, pins, colliders: [] }));
    const start = await sims[0].read();
    await Promise.all(sims.map((sim) => sim.step(0.04)));
    await expectParity(...sims);
    const { positions } = await sims[0].read();
    expect(positions.slice(0, dim)).toEqual(start.positions.slice(0, dim));
    expect(start.positions.at(1 - dim) - positions.at(1 - dim)).toBeGreaterThan(0.005);
  });
});

test('damping and drag act at their rates', async () => {
  const forces = [{ type: 'drag', velocity: [3, 0], rate: 4 }];
  for (const sim of await bothBackends(device, adrift(2, { damping: 2, forces }))) {
    await sim.step(0.2);
    expect((await meanVelocity(sim, 2))[0]).toBeCloseTo(2 * (1 - Math.exp(-1.2)), 2);
  }
});

const tank = (changes) =>
  mixedScene(2, {
    solver: 'explicit',
    materials: { water: { type: 'fluid' } },
    bodies: [{ material: 'water', shape: box(2, [0, 0], [0.06, 0.3]) }],
    colliders: [{ shape: box(2, [0, 0], [0.06, 0.5]), container: true }],
    ...changes,
  });

test('a settled tank starts at time zero, at rest and under its own weight', async () => {
  for (const sim of await bothBackends(device, tank({ settle: true }))) {
    expect(await sim.stats()).toMatchObject({ time: 0, substeps: 0, particles: 180 });
    for (let frame = 0; frame < 4; frame++) {
      await sim.step(0.02);
      expect((await sim.colliders())[0].force[1] / (18 * 9.81)).toBeCloseTo(-1, 1);
    }
  }
});

test('a settled body keeps the velocity that it was given, and one with nothing to lie on is refused', async () => {
  const bodies = [{ material: 'jelly', shape: box(2, [0, -0.1], [0.04, -0.06]), velocity: [0.5, 0] }];
  const twin = await CpuSimulation.create(mixedScene(2, { bodies, settle: true }));
  expect(await meanVelocity(twin, 2)).toEqual([0.5, 0]);
  await expect(CpuSimulation.create(mixedScene(2, { bodies, colliders: [], settle: true }))).rejects.toThrow(
    /^settle: .* does not come to rest/,
  );
});

test('the real-time setting cuts the substeps of a tank, and keeps its level within 5%', async () => {
  const runs = [];
  for (const realTime of [false, true]) {
    const twin = await CpuSimulation.create(tank({ realTime, settle: true }));
    await twin.step(0.3);
    expect(mean((await twin.read()).positions, 2, 1) / 0.15).toBeGreaterThan(0.95);
    runs.push(await twin.stats());
  }
  expect(runs[1].substeps / runs[0].substeps).toBeLessThan(0.65);
});

test('gravity and materials change live on both backends, and reset undoes it all', async () => {
  const sims = await bothBackends(device, mixedScene(2));
  const fresh = await bothBackends(device, mixedScene(2));
  for (const sim of sims) {
    sim.setGravity([9, 0]);
    sim.setMaterial('jelly', { youngModulus: 4e5 });
    sim.removeCollider('collider1');
    await sim.step(0.02);
  }
  await Promise.all(fresh.map((sim) => sim.step(0.02)));
  await expectParity(...sims);
  expect((await meanVelocity(sims[0], 2))[0]).toBeGreaterThan((await meanVelocity(fresh[0], 2))[0] + 0.1);
  expect((await sims[0].stats()).substeps).toBeGreaterThan((await fresh[0].stats()).substeps);
  for (const [at, sim] of sims.entries()) {
    await sim.reset();
    await sim.step(0.02);
    await expectSameBits(sim, fresh[at]);
    expect(await sim.stats()).toEqual(await fresh[at].stats());
  }
});

test.each([
  [(sim) => sim.setGravity([0, NaN]), /^gravity\[1\]: must be a finite number/],
  [(sim) => sim.setMaterial('jely', {}), /did you mean "jelly"/],
  [(sim) => sim.setMaterial('jelly', { youngModulus: 1e16 }), /^materials.jelly: needs .* substeps/],
  [(sim) => sim.setMaterial('water', { type: 'sand' }), /^materials.water.type: cannot change/],
  [(sim) => sim.setForces([{ type: 'radial' }]), /^forces\[0\].strength: is missing/],
  [(sim) => sim.addCollider({ name: 'collider0', shape: ball(2, [0, 0], 1) }), /is taken/],
  [(sim) => sim.moveCollider('collider0', { position: [1, 2, 3] }), /^move.position: must have 2 entries/],
  [(sim) => sim.moveCollider('collider0', { force: [1, 2] }), /is for a free body/],
])('a bad change is refused by name, and changes nothing: %s', async (change, message) => {
  const [sim, other] = [await CpuSimulation.create(mixedScene(2)), await CpuSimulation.create(mixedScene(2))];
  expect(() => change(sim)).toThrow(message);
  await Promise.all([sim.step(0.005), other.step(0.005)]);
  await expectSameBits(sim, other);
});

test("users' dispatches run after binning, the grid update and the frame, until they are taken out", async () => {
  const sim = await Simulation.create(device, adrift(2));
  const { count } = await sim.read();
  const seen = uploadStorage(device, 'seen', new ArrayBuffer(16));
  const counter = `@group(2) @binding(0) var<storage, read_write> tiles: array<atomic<u32>>;
    fn visit(particle: ptr<function, Particle>, block: Block, moment: Moment) {
      for (var index = block.first; index < block.first + block.count; index++) {
        if moment.time == 0 && particle_at(index).id == (*particle).id { atomicAdd(&tiles[0], 1); }
      }
    }`;
  await sim.addDispatch({ after: 'binning', code: counter, buffers: [seen] });
  const wind =
    'fn visit(node: ptr<function, Node>, moment: Moment) { (*node).velocity.y += moment.dt * (*node).position.x; }';
  const stop = await sim.addDispatch({ after: 'grid', code: wind });
  await sim.step(0.05);
  stop();
  const wrap = `fn visit(particle: ptr<function, Particle>, moment: Moment) {
    (*particle).position.x -= 2;
    (*particle).removed = (*particle).id == 0;
  }`;
  await sim.addDispatch({ after: 'frame', code: wrap });
  sim.submit(0.05);
  expect((await meanVelocity(sim, 2))[1]).toBeCloseTo(0.05, 3);
  expect(mean((await sim.read()).positions, 2, 0)).toBeCloseTo(-1, 2);
  expect(await sim.stats()).toMatchObject({ particles: count - 1, removed: 1 });
  expect(new Uint32Array(await readBuffer(device, seen))[0]).toBe(count);
  await expect(sim.addDispatch({ after: 'binning', code: counter })).rejects.toThrow(/needs buffers\[0\]/);
  await expect(sim.addDispatch({ after: 'grid', code: wind.replace('.dt', '.step') })).rejects.toThrow(
    /does not compile.*step/s,
  );
  await expect(sim.addDispatch({ after: 'grid', code: 'fn visit( {' })).rejects.toMatchObject({
    code: 'invalid-shader',
  });
});
