import { describe, expect, test } from 'vitest';
import { CpuSimulation } from 'silt-mpm';
import { RapierCoupling } from 'silt-mpm/rapier';
import { box, cut, near } from '../solver/scenes.ts';
import { userWorld } from './rapier.ts';

/** One yard at any place and scale. Times go as the root of the scale, so all of them should move alike. */
function yard(dim, { x = 0, scale = 1 }) {
  const v = cut(dim);
  const at = (...point) => v(point.map((value, axis) => value * scale + (axis ? 0 : x)));
  const block = (min, max) => ({ type: 'box', min: at(...min), max: at(...max) });
  const crate = (name, left, up) => {
    return { name, shape: block([left, up, -0.05], [left + 0.1, up + 0.1, 0.05]), density: 500, friction: 0.1 };
  };
  const time = Math.sqrt(scale);
  const heights = dim === 2 ? [0.5, 0.5] : [0, 1].map(() => [0.5, 0.5]);
  const corners = [at(0.7, 0.01, 0), at(0.9, 0.01, 0), at(0.8, 0.11, 0), at(0.8, 0.01, 0.15)];
  const wedge =
    dim === 2
      ? { type: 'polygon', vertices: corners.slice(0, 3) }
      : { type: 'mesh', vertices: corners, indices: [0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3] };
  const scene = {
    ...{ dim, cellSize: 0.025 * scale, origin: at(0, 0, 0), maxTimeStep: 1e-3 * time },
    colliders: [
      { shape: block([-1, -0.2, -1], [1, 0, 1]), friction: 0.1 },
      { shape: { ...block([1.2, -0.1, -1], [2, 0.1, 1]), type: 'heightfield', heights } },
      { ...crate('wedge', 0.7, 0), shape: wedge },
      { shape: { type: 'sphere', center: at(-0.6, 0.3, 0), radius: 0.02 * scale } },
      { ...crate('sliding', 0.3, 0), velocity: v([0.5 * time, 0, 0]) },
      ...[crate('lower', 0, 0.3), crate('upper', 0, 0.45), crate('on terrain', 1.5, 0.1), crate('pushed', 0, 2)],
      { shape: block([-0.8, 0.4, -0.05], [-0.5, 0.42, 0.05]), density: 500, hinge: { point: at(-0.8, 0.41, 0) } },
    ],
  };
  const torque = 0.01 * scale ** (dim + 1);
  const push = {
    ...{ position: at(-3, 2, 0), teleport: true, velocity: v([0, time, 0]) },
    ...{ force: v([-0.5 * scale ** dim, 0, 0]), torque: dim === 2 ? torque : [0, 0, torque / 10] },
  };
  const places = async (sim) =>
    (await sim.colliders()).flatMap(({ position, angularVelocity }) => [
      ...position.map((value, axis) => (value - (axis ? 0 : x)) / scale),
      [angularVelocity].flat().at(-1) * time * 0.01,
    ]);
  return { scene, push, time, places };
}

async function start(dim, where) {
  const { scene, push, time, places } = yard(dim, where);
  const sim = await CpuSimulation.create(scene);
  const coupling = await RapierCoupling.create(sim);
  sim.moveCollider('pushed', push);
  return { sim, coupling, step: (seconds) => coupling.step(seconds * time), places: () => places(sim) };
}

describe.each([2, 3])('%iD', (dim) => {
  test('bodies move alike 100 km from the origin, at a millimetre, and at 10 microns', async () => {
    const ends = [];
    for (const where of [{}, { x: 1e5 }, { scale: 0.01 }, { x: -300, scale: 1e-4 }]) {
      const { step, places } = await start(dim, where);
      await step(0.8);
      ends.push(await places());
    }
    for (const end of ends.slice(1)) expect(end).toEqual(near(ends[0], 2));
  });
});

test('material bears a body of a millimetre, far away, as it does a large one', async () => {
  const heightAt = async (x, scale) => {
    const block = (left, bottom, right, top) =>
      box(2, [x + left * scale, bottom * scale], [x + right * scale, top * scale]);
    const sim = await CpuSimulation.create({
      ...{ dim: 2, cellSize: 0.025 * scale, materials: { water: { type: 'fluid' } } },
      bodies: [{ material: 'water', shape: block(0, 0, 0.2, 0.1) }],
      colliders: [
        { shape: block(0.05, 0.1, 0.15, 0.15), density: 500 },
        { shape: block(0, 0, 0.2, 0.4), container: true },
      ],
    });
    await (await RapierCoupling.create(sim)).step(0.2 * Math.sqrt(scale));
    return (await sim.colliders())[0].position[1] / scale;
  };
  expect(await heightAt(1000, 1 / 64)).toBeCloseTo(await heightAt(0, 1), 3);
});

test('crates far smaller than a cell stack, and do not slow a large body', async () => {
  const crate = (up) => ({ shape: box(2, [0, up], [1e-3, up + 1e-3]), density: 500 });
  const thrown = { shape: box(2, [0, 5], [0.2, 5.2]), density: 500, velocity: [30, 0] };
  const colliders = [crate(3e-3), crate(4.5e-3), thrown, { shape: box(2, [-1, -1], [1, 0]) }];
  const sim = await CpuSimulation.create({ dim: 2, cellSize: 0.05, colliders });
  await (await RapierCoupling.create(sim)).step(0.1);
  const [, upper, large] = await sim.colliders();
  expect(upper.position[1] / 1e-3).toBeCloseTo(1.5, 1);
  expect(large.velocity[0]).toBeCloseTo(30, 2);
});

test('a small and distant world goes on from its checkpoint with the same bits', async () => {
  const where = { x: 1e3, scale: 0.01 };
  const [first, second] = [await start(2, where), await start(2, where)];
  await first.step(0.3);
  await second.sim.restore(await first.sim.checkpoint());
  second.coupling.restore(first.coupling.checkpoint());
  for (const { step } of [first, second]) await step(0.1);
  expect(await second.places()).toEqual(await first.places());
});

test.each([
  [{ x: 1e5 }, /wedge: the scene is 100000 m from the origin of the Rapier world/],
  [{ scale: 0.01 }, /wedge: a free body 0.002 m wide is too small/],
])("the caller's own world is refused by name at %o, and left as it was", async (where, message) => {
  const { rapier, world } = userWorld(2);
  const sim = await CpuSimulation.create(yard(2, where).scene);
  await expect(RapierCoupling.create(sim, { rapier, world })).rejects.toThrow(message);
  expect(world.bodies.len()).toBe(0);
});

test('a speck is refused until it is removed, but not as a piece of a larger body', async () => {
  const { rapier, world, add, shapes } = userWorld(2);
  add('dynamic', [0, 0], shapes.ball(1e-4), shapes.ball(0.1));
  const sim = await CpuSimulation.create({ dim: 2, cellSize: 0.02, maxTimeStep: 2e-3 });
  const coupling = await RapierCoupling.create(sim, { rapier, world });
  const speck = add('dynamic', [1, 0], shapes.ball(1e-4));
  for (let again = 0; again < 2; again++) await expect(coupling.step(0.01)).rejects.toThrow(/rapier2: .* too small/);
  world.removeRigidBody(speck);
  await coupling.step(0.01);
});

test('a collider that is put straight into a world with coordinates of its own is refused', async () => {
  const { coupling, step } = await start(2, { x: 1e5 });
  coupling.world.createCollider(userWorld(2).shapes.ball(0.1).setTranslation(1e5, 1));
  await expect(step(0.01)).rejects.toThrow(/coordinates of its own.*addCollider/);
});
