import { setTimeout } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { CpuSimulation, Simulation } from 'silt-mpm';
import { collidersOf, RapierCoupling } from 'silt-mpm/rapier';
import { submitPass } from '../../src/gpu/submit.ts';
import { ball, bothBackends, box, cut, expectSameBits, near } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';
import { numbers, userWorld, vector } from './rapier.ts';

const device = await testDevice('shared');
const FRAME = 1 / 60;
const dry = (dim, colliders) => ({ dim, cellSize: 0.05, maxTimeStep: 2e-3, colliders });
const floor = (dim) => ({ shape: { type: 'plane', point: cut(dim)([0, 0, 0]), normal: cut(dim)([0, 1, 0]) } });
const STUFF = {
  water: { solver: 'explicit', materials: { stuff: { type: 'fluid' } } },
  'incompressible water': { materials: { stuff: { type: 'fluid' } } },
  sand: { materials: { stuff: { type: 'sand' } } },
};
const tank = (type, depth, ...colliders) => ({
  ...{ dim: 2, cellSize: 0.05, realTime: true, maxSpeed: 6, ...STUFF[type] },
  bodies: [{ material: 'stuff', shape: box(2, [0, 0], [0.6, depth]) }],
  colliders: [...colliders, { shape: box(2, [0, 0], [0.6, 1.3]), container: true, friction: 0.3 }],
});

const crate = ({ add, shapes }, x, y, halfWidth, density) =>
  add('dynamic', [x, y], shapes.cuboid(halfWidth, 0.06).setDensity(density));

function cork({ rapier, world, add, shapes }) {
  const body = add('dynamic', [0.3, 0.1], shapes.ball(0.06).setDensity(100));
  const rope = rapier.JointData.rope(0.1, vector([0, 0]), vector([0, 0]));
  world.createImpulseJoint(rope, add('fixed', [0.3, 0]), body, true);
  return [body];
}

test.each([
  ...['water', 'incompressible water'].flatMap((water) => [
    [`a raft with a load on ${water}`, 8, water, 0.25, (user) => [crate(user, 0.3, 0.31, 0.2, 300), crate(user, 0.3, 0.43, 0.06, 500)]],
    [`a cork on a rope in ${water}`, 8, water, 0.25, cork],
  ]),
  ['a stack on sand', 3, 'sand', 0.15, (user) => [0.2, 0.38, 0.29].map((x, at) => crate(user, x, at < 2 ? 0.215 : 0.34, 0.075, 400))],
])('%s comes to rest with a delay of %i just where it does with none', async (_, delay, type, depth, build) => {
  const ends = [];
  for (const options of [{}, { delay }]) {
    const user = userWorld(2);
    const bodies = build(user);
    const sim = await CpuSimulation.create(tank(type, depth, ...collidersOf(user.world)));
    // Incompressible water keeps its waves for longer.
    await (await RapierCoupling.create(sim, { rapier: user.rapier, world: user.world, ...options })).step(STUFF[type].solver || type === 'sand' ? 3 : 6);
    ends.push({ bodies, states: await sim.colliders() });
  }
  const [prompt, late] = ends;
  late.bodies.forEach((body, at) => {
    const { position, velocity } = late.states[at];
    expect(Math.abs(position[1] - prompt.states[at].position[1])).toBeLessThan(0.005);
    expect(numbers(body.translation())).toEqual(near(position, 2));
    expect(Math.hypot(...velocity, ...numbers(body.linvel()))).toBeLessThan(0.03);
  });
}); // prettier-ignore

describe.each([2, 3])('%iD', (dim) => {
  test('away from material, both copies of a body go as in Rapier alone, whatever the user does to it', async () => {
    const [ours, alone] = [userWorld(dim), userWorld(dim)];
    const bodies = [ours, alone].map(({ add, shapes }) => {
      add('fixed', [0, -1, 0], shapes.cuboid(9, 1, 9));
      return add('dynamic', [0, 0.5, 0], shapes.cuboid(0.1, 0.1, 0.1).setDensity(400));
    });
    const sim = await CpuSimulation.create(dry(dim, []));
    const coupling = await RapierCoupling.create(sim, { rapier: ours.rapier, world: ours.world, delay: 8 });
    for (let frame = 0; frame < 150; frame++) {
      for (const body of bodies) {
        if (frame === 70) body.applyImpulse(vector([body.mass(), 2 * body.mass(), 0]), true);
        if (frame === 120) body.setTranslation(vector([2, 0.3, 0]), true);
      }
      alone.world.step();
      await coupling.step(FRAME);
      expect(bodies[0].translation()).toEqual(bodies[1].translation());
      expect((await sim.colliders())[1].position).toEqual(near(numbers(bodies[1].translation()), 1.5));
    }
  });
});

test('in 3D, on both backends, a box tips onto a platform, which carries it with no lag', async () => {
  const shape = {
    ...box(3, [-0.1, 0.05, -0.1], [0.1, 0.25, 0.1]),
    pose: { rotation: [0.08, 0, 0.17, 0.98] },
  };
  const oscillation = { amplitude: [0.1, 0.1, 0], frequency: 0.5, ramp: 0.5 };
  const platform = { shape: box(3, [-1, -0.1, -1], [1, 0, 1]), friction: 1, oscillation };
  const scene = dry(3, [{ shape, density: 500, friction: 1 }, platform]);
  const ends = [];
  for (const sim of await bothBackends(device, { ...scene, maxTimeStep: 1e-3 })) {
    await (await RapierCoupling.create(sim, { delay: 8 })).step(1);
    const [carried, carrier] = await sim.colliders();
    expect(carried.position[1] - carrier.position[1]).toBeCloseTo(0.15, 2.5);
    ends.push(carried.position);
  }
  expect(ends[0]).toEqual(near(ends[1], 3));
});

test('a hinged flap rests against a peg, and a small ball on the floor, in worlds of their own', async () => {
  const flap = { shape: box(2, [0, -0.01], [0.3, 0.01]), density: 500, hinge: { point: [0, 0] } };
  const peg = { shape: ball(2, [0.2 * Math.cos(0.6), -0.2 * Math.sin(0.6)], 0.02) };
  const bead = { shape: ball(2, [0, 0.02], 0.002), density: 1000 };
  const after = async (seconds, scene) => {
    const sim = await CpuSimulation.create(scene);
    await (await RapierCoupling.create(sim, { delay: 8 })).step(seconds);
    return (await sim.colliders())[0].position;
  };
  const [x, y] = await after(1.5, dry(2, [flap, peg]));
  expect(Math.hypot(x, y)).toBeCloseTo(0.15, 5);
  expect(Math.atan2(-y, x)).toBeCloseTo(0.6 - Math.asin(0.03 / 0.2), 1.5);
  expect(await after(0.3, { ...dry(2, [bead, floor(2)]), cellSize: 5e-4 })).toEqual(near([0, 0.002], 4));
});

describe('a game loop', () => {
  const scene = tank('water', 0.15, {
    name: 'ball',
    shape: ball(2, [0.1, 0.3], 0.08),
    density: 2000,
    velocity: [-1, 0],
  });
  const start = async () => {
    const sim = await Simulation.create(device, scene);
    const coupling = await RapierCoupling.create(sim, { delay: 2 });
    const play = async (frames: number) => {
      for (let frame = 0; frame < frames; frame++) {
        submitPass(device, (pass) => coupling.record(pass, 1 / 240));
        await coupling.finish();
      }
    };
    return { sim, coupling, play };
  };
  const expectSame = async (a, b) => {
    await expectSameBits(a.sim, b.sim);
    await Promise.all([a.coupling.flush(), b.coupling.flush()]);
    expect(a.coupling.checkpoint()).toEqual(b.coupling.checkpoint());
  };

  test('does not wait for the last readbacks, and has the bits of step however late they come', async () => {
    const [stepped, looped] = [await start(), await start()];
    for (let frame = 0; frame < 42; frame++) await stepped.coupling.step(1 / 240);
    const read = looped.sim.colliders.bind(looped.sim);
    let [calls, hold] = [0, () => setTimeout(5 * (calls++ % 3))];
    vi.spyOn(looped.sim, 'colliders').mockImplementation(async () => (await Promise.all([read(), hold()]))[0]);
    await looped.play(40);
    let release;
    const held = new Promise((resolve) => (release = resolve));
    hold = () => held;
    await looped.play(2);
    release();
    await expectSame(stepped, looped);
  });

  test('goes on from a checkpoint, and after a reset, with the same bits', async () => {
    const [first, second] = [await start(), await start()];
    await first.play(36);
    expect(() => first.coupling.checkpoint()).toThrow(/Await flush\(\) before checkpoint/);
    await first.coupling.flush();
    const [particles, bodies] = [await first.sim.checkpoint(), first.coupling.checkpoint()];
    await first.play(10);
    await second.sim.restore(particles);
    second.coupling.restore(bodies);
    await second.play(10);
    await expectSame(first, second);
    await second.coupling.reset();
    await second.play(46);
    await expectSame(first, second);
  });
});

test('colliders come and go while readings are under way', async () => {
  const sim = await CpuSimulation.create(dry(2, [floor(2)]));
  const coupling = await RapierCoupling.create(sim, { delay: 8 });
  const add = (x: number) => sim.addCollider({ name: 'ball', shape: ball(2, [x, 0.2], 0.05), density: 1000 });
  add(0);
  await coupling.step(0.4);
  sim.removeCollider('ball');
  add(1);
  await coupling.step(0.4);
  expect((await sim.colliders())[1].position).toEqual(near([1, 0.05], 2.5));
  sim.moveCollider('ball', { position: [2, 0.3], velocity: [0, 0] });
  await coupling.step(0.4);
  expect((await sim.colliders())[1].position).toEqual(near([2, 0.05], 2.5));
});

test('a bad delay, and a body in pieces, are refused by name', async () => {
  const { rapier, world, add, shapes } = userWorld(2);
  const sim = await CpuSimulation.create(dry(2, []));
  for (const delay of [-1, 0.5, 17, '2']) {
    await expect(RapierCoupling.create(sim, { delay })).rejects.toThrow(/options\.delay: must be a whole number/);
  }
  await expect(RapierCoupling.create(sim, { delay: 2, rapier })).rejects.toThrow(/a World of that package/);
  add('dynamic', [0, 0], shapes.ball(0.1), shapes.ball(0.2));
  await expect(RapierCoupling.create(sim, { rapier, world, delay: 2 })).rejects.toThrow(
    /rapier0 and rapier1 are pieces/,
  );
});
