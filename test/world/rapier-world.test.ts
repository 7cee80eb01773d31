import { describe, expect, test } from 'vitest';
import { CpuSimulation, Simulation } from 'silt-mpm';
import { collidersOf, RapierCoupling } from 'silt-mpm/rapier';
import { submitPass } from '../../src/gpu/submit.ts';
import { resolveScene } from '../../src/scene/resolve.ts';
import { box, cut, expectSameBits, mean, near } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';
import { softJelly } from './cases.ts';
import { numbers, packages, userWorld, vector } from './rapier.ts';

const device = await testDevice('shared');
const turn = (dim, angle) => (dim === 2 ? angle : { x: 0, y: 0, z: Math.sin(angle / 2), w: Math.cos(angle / 2) });
const dry = (dim) => ({ dim, cellSize: 0.02, maxTimeStep: 2e-3 });
const pool = {
  dim: 2,
  cellSize: 0.02,
  materials: { water: { type: 'fluid', bulkModulus: 1e5 } },
  bodies: [{ material: 'water', shape: box(2, [0, 0], [0.4, 0.16]) }],
  colliders: [{ shape: box(2, [0, 0], [0.4, 0.6]), container: true }],
};

async function coupled(scene, { rapier, world }, options = {}) {
  const sim = await CpuSimulation.create(scene);
  return { sim, coupling: await RapierCoupling.create(sim, { rapier, world, ...options }) };
}

describe.each([2, 3])('%iD', (dim) => {
  const v = cut(dim);

  test("each of Rapier's shapes has the same inside in Silt, wherever it is put", () => {
    const { rapier, world, add, shapes } = userWorld(dim);
    const cloud = Float32Array.from([[0, 0, 0], [0.6, 0, 0], [0.2, 0.1, 0.1], [0, 0.7, 0], [0.5, 0.4, 0.6]].flatMap(v)); // prettier-ignore
    const children = [new rapier.Ball(0.2), new rapier.Cuboid(0.3, 0.1, 0.2)];
    const places = [vector([0.3, 0, 0]), vector([-0.2, 0.2, 0])];
    const descs = [
      ...[shapes.ball(0.4), shapes.cuboid(0.2, 0.3, 0.4), shapes.capsule(0.3, 0.2), shapes.convexHull(cloud)],
      new shapes(new rapier.HalfSpace(vector([0.6, 0.8, 0]))),
      shapes.compound(children, places, [turn(dim, 0), turn(dim, 1)]),
      ...(dim === 3 ? [shapes.cylinder(0.3, 0.4), shapes.cone(0.4, 0.5)] : []),
      ...(dim === 2 ? [shapes.triangle(...[[0, 0], [0.5, 0.1], [0, 0.6]].map(vector))] : []), // prettier-ignore
    ];
    for (const desc of descs) {
      const body = add('fixed', [1, 2, 0], desc.setTranslation(0.1, 0, 0.1).setRotation(turn(dim, 0.3)));
      body.setRotation(turn(dim, 0.5), false);
      world.propagateModifiedBodyPositionsToColliders();
      const { colliders } = resolveScene({ ...dry(dim), colliders: collidersOf(world) });
      let inside = 0;
      for (let at = 0; at < 2000; at++) {
        const [x, y, z] = [0.7548777, 0.5698403, 0.3819661].map((step) => 1.6 * ((at * step) % 1) - 0.8);
        const point = [1 + x, 2 + y, dim === 3 ? z : 0];
        const distance = Math.min(...colliders.map(({ shape }) => shape.distance(...point)));
        if (Math.abs(distance) > 1e-3) expect(distance < 0).toBe(body.collider(0).containsPoint(vector(point)));
        inside += distance < 0;
      }
      expect(inside).toBeGreaterThan(10);
      world.removeRigidBody(body);
    }
  });

  test("Rapier's heightfield has the same surface in Silt", () => {
    const { rapier, world, add, shapes } = userWorld(dim);
    const heights = Float32Array.from({ length: 12 }, (_, at) => Math.sin(at * at));
    add('fixed', [1, 2, 0], shapes.heightfield(...(dim === 3 ? [2, 3] : []), heights, vector([3, 0.5, 2])));
    const [{ shape }] = resolveScene({ ...dry(dim), colliders: collidersOf(world) }).colliders;
    for (let at = 0; at < 50; at++) {
      const from = [2.4 - 2.8 * ((at * 0.7548777) % 1), 5, dim === 3 ? 0.9 - 1.8 * ((at * 0.5698403) % 1) : 0];
      const drop = world.colliders.getAll()[0].castRay(new rapier.Ray(vector(from), vector([0, -1, 0])), 9, true);
      expect(shape.distance(from[0], 5 - drop, from[2])).toBeCloseTo(0, 4);
    }
  });

  test("away from material, bodies move as in Rapier alone, under the user's own forces, damping and joints", async () => {
    const build = () => {
      const made = userWorld(dim, -5);
      const { rapier, world, add, shapes } = made;
      const pushed = add('dynamic', [0, 0, 0], shapes.ball(0.1).setDensity(100));
      pushed.addForce(vector([1, 0, 0]), true);
      pushed.setLinearDamping(0.5);
      const bob = add('dynamic', [3, 0, 0], shapes.ball(0.1).setDensity(100));
      const joint = rapier.JointData.revolute(vector([0, 0, 0]), vector([-1, 0, 0]), vector([0, 0, 1]));
      world.createImpulseJoint(joint, add('fixed', [2, 0, 0]), bob, true);
      return { ...made, bodies: [pushed, bob] };
    };
    const [ours, alone] = [build(), build()];
    const { coupling } = await coupled(dry(dim), ours);
    await coupling.step(1);
    for (let frame = 0; frame < 60; frame++) alone.world.step();
    ours.bodies.forEach((body, at) => {
      expect(numbers(body.translation())).toEqual(near(numbers(alone.bodies[at].translation()), 2));
    });
    expect(numbers(ours.bodies[0].userForce())).toEqual(v([1, 0, 0]));
    expect(ours.world.timestep).toBe(alone.world.timestep);
  });

  test('a body of two colliders that hits jelly in empty space keeps the momentum within 1%', async () => {
    const user = userWorld(dim, 0);
    const halves = [-0.02, 0.02].map((y) =>
      user.shapes.cuboid(0.02, 0.02, 0.03).setTranslation(0, y, 0).setDensity(2e3),
    );
    const body = user.add('dynamic', [-0.07, 0.01, 0], ...halves);
    body.setLinvel(vector([0.5, 0, 0]), true);
    const { sim, coupling } = await coupled(
      {
        ...{ dim, cellSize: 0.02, gravity: v([0, 0, 0]), materials: softJelly },
        bodies: [{ material: 'jelly', shape: box(dim, [-0.04, -0.04, -0.03], [0.04, 0.04, 0.03]) }],
      },
      user,
    );
    await coupling.step(0.2);
    const { count, velocities } = await sim.read();
    const share = (1000 * count * 0.01 ** dim * mean(velocities, dim, 0)) / (0.5 * body.mass());
    expect(share).toBeGreaterThan(0.4);
    expect(Math.abs(share + body.linvel().x / 0.5 - 1)).toBeLessThan(0.01);
  });
});

test("a light crate floats at its draught in the scene's tank, and a tethered cork stays under", async () => {
  const user = userWorld(2);
  const { rapier, world, add, shapes } = user;
  const crate = add('dynamic', [0.25, 0.2], shapes.cuboid(0.1, 0.04).setDensity(250));
  const cork = add('dynamic', [0.07, 0.06], shapes.ball(0.03).setDensity(100));
  const rope = rapier.JointData.rope(0.06, vector([0, 0]), vector([0, 0]));
  world.createImpulseJoint(rope, add('fixed', [0.07, 0]), cork, true);
  const { sim, coupling } = await coupled({ ...pool, damping: 3 }, user);
  await coupling.step(2);
  const { count } = await sim.read();
  const draught = 0.25 * 0.08;
  const level = (count * 1e-4 + 0.2 * draught + Math.PI * 0.03 ** 2) / 0.4;
  expect(Math.abs(crate.translation().y - (level - draught + 0.04))).toBeLessThan(0.25 * pool.cellSize);
  expect(numbers(cork.translation())).toEqual(near([0.07, 0.06], 1.7));
  expect(Math.hypot(...numbers(cork.linvel()))).toBeLessThan(0.03);
});

test('kinematic bodies of both kinds take their copies along', async () => {
  const user = userWorld(2);
  const led = user.add('kinematicPositionBased', [0, 0], user.shapes.ball(0.1).setTranslation(1, 0));
  const driven = user.add('kinematicVelocityBased', [0, 3], user.shapes.ball(0.1).setTranslation(1, 0));
  const { sim, coupling } = await coupled(dry(2), user);
  led.setNextKinematicTranslation(vector([0.1, 0]));
  driven.setAngvel(1, true);
  driven.setLinvel(vector([0, 2]), true);
  await coupling.step(0.1);
  expect(await sim.colliders()).toMatchObject([
    { position: near([1.1, 0], 5), velocity: near([1, 0], 3) },
    {
      position: near(numbers(driven.collider(0).translation()), 4),
      velocity: near([0, 2], 3),
      angularVelocity: expect.closeTo(1, 3),
    },
  ]);
});

test('Silt follows colliders that are added, changed, moved and removed, less sensors and those filtered out', async () => {
  const user = userWorld(2, 0);
  const { world, add, shapes } = user;
  const first = add('fixed', [0, 0], shapes.ball(0.1), shapes.ball(0.2).setSensor(true), shapes.ball(0.3));
  const scene = { ...dry(2), gravity: [0, 0], materials: pool.materials, maxParticles: 1000 };
  const { sim, coupling } = await coupled(scene, user, { filter: (collider) => collider.radius() < 0.25 });
  const places = async () => {
    await coupling.step(0.01);
    return Object.fromEntries((await sim.colliders()).map(({ name, position }) => [name, position]));
  };
  expect(await places()).toEqual({ rapier0: near([0, 0], 6) });
  first.setTranslation(vector([1, 0]), true);
  const second = add('dynamic', [0, 2], shapes.ball(0.1));
  expect(await places()).toEqual({ rapier0: near([1, 0], 6), rapier3: near([0, 2], 6) });
  world.removeRigidBody(second);
  first.collider(0).setRadius(0.2);
  await sim.addParticles({ material: 'water', shape: box(2, [1.15, 0], [1.16, 0.01]) });
  expect(await places()).toEqual({ rapier0: near([1, 0], 6) });
  await coupling.step(0.2);
  const [x, y] = (await sim.read()).positions;
  expect(Math.hypot(x - 1, y)).toBeCloseTo(0.205, 3);
});

test('a game loop of record, submit and finish gives the bits of step', async () => {
  const sides = [userWorld(2), userWorld(2)];
  const runs = [];
  for (const { rapier, world, add, shapes } of sides) {
    const crate = add('dynamic', [0.2, 0.21], shapes.cuboid(0.05, 0.04).setDensity(500));
    const colliders = [...pool.colliders, ...collidersOf(world)];
    const sim = await Simulation.create(device, { ...pool, colliders, maxSpeed: 8 });
    runs.push({ sim, crate, coupling: await RapierCoupling.create(sim, { rapier, world }) });
  }
  const [stepped, { sim, crate, coupling }] = runs;
  expect(() => coupling.record(device.createCommandEncoder(), 1 / 60)).toThrow(/pass: must be a GPUComputePass/);
  for (let frame = 0; frame < 10; frame++) {
    await stepped.coupling.step(1 / 60);
    submitPass(device, (pass) => coupling.record(pass, 1 / 60));
    await expect(coupling.step(0.01)).rejects.toThrow(/finish\(\) after record/);
    await coupling.finish();
  }
  await expectSameBits(sim, stepped.sim);
  expect(crate.translation()).toEqual(stepped.crate.translation());
  expect(crate.linvel().y).toBeGreaterThan(-0.5);
  coupling.destroy();
  expect(sides[1].world.bodies.len()).toBe(1);
});

test('a convex hull rests on the floor of a scene that started without it', async () => {
  const user = userWorld(2);
  const wedge = user.add('dynamic', [0, 0.1], user.shapes.convexHull(Float32Array.of(0, 0, 0.3, 0, 0, 0.1)));
  const floor = { shape: { type: 'plane', point: [0, 0], normal: [0, 1] } };
  const { sim, coupling } = await coupled({ ...dry(2), colliders: [floor] }, user);
  await coupling.step(2);
  expect(numbers(wedge.translation())).toEqual(near([0, 0], 2));
  expect((await sim.colliders())[1].position).toEqual(near([0.15, 0.05], 2));
  user.world.timestep = 0;
  await expect(coupling.step(1)).rejects.toThrow(/timestep must be above 0/);
});

test('a world of the wrong kind, and a shape that Silt lacks, are refused by name', async () => {
  const { rapier, world, add, shapes } = userWorld(3);
  await expect(coupled(dry(2), { rapier, world })).rejects.toThrow('The scene is 2D, but the Rapier world is 3D.');
  await expect(coupled(dry(3), { rapier: packages[2], world })).rejects.toThrow(/a World of that package/);
  add('fixed', [0, 0, 0], shapes.voxels(Int32Array.of(0, 0, 0), vector([1, 1, 1])));
  await expect(coupled(dry(3), { rapier, world })).rejects.toThrow(/rapier0: .*voxels.*"filter"/);
});
