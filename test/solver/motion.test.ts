import { describe, expect, test } from 'vitest';
import { Simulation } from 'silt-mpm';
import { submitPass } from '../../src/gpu/submit.ts';
import { testDevice } from '../support/device.ts';
import {
  ball,
  bothBackends,
  box,
  CELL,
  cut,
  expectAlike,
  expectParity,
  expectSameBits,
  mean,
  mixedScene,
  near,
} from './scenes.ts';

const device = await testDevice('shared');
const empty = (dim, colliders, changes = {}) =>
  mixedScene(dim, { bodies: [], colliders, maxTimeStep: 1e-3, ...changes });
const slab = (dim) => box(dim, [-0.2, -0.04, -0.2], [0.2, 0, 0.2]);
const cube = (dim) => ({ material: 'jelly', shape: box(dim, [-0.03, 0, -0.03], [0.03, 0.04, 0.03]) });

test('oscillations and keyframes put colliders where the scene says, at any time', async () => {
  const shape = ball(2, [1, 2], 0.1);
  const keyframes = [
    { time: 0.1005, position: [1.2, 2] },
    { time: 0.3, rotation: 270 },
    { time: 0.5, position: [1, 1.8], rotation: 0 },
  ];
  const scene = empty(2, [
    { shape, oscillation: { amplitude: [0.1, 0], angle: 20, frequency: 2, phase: 30 }, velocity: [0, 1] },
    { shape, oscillation: { amplitude: [0, 0.1], frequency: 3, ramp: 0.5 } },
    { shape, keyframes },
  ]);
  for (const sim of await bothBackends(device, scene)) {
    let time = 0;
    for (const [dt, keyed, degrees] of [
      [0, [1, 2], 0],
      [0.20025, [1.2, 2], 135],
      [0.19975, [1.1, 1.9], 135],
      [0.3, [1, 1.8], 0],
    ]) {
      await sim.step(dt);
      time += dt;
      const [swung, ramped, led] = await sim.colliders();
      const swing = Math.sin(4 * Math.PI * time + Math.PI / 6);
      const grown = Math.min(time / 0.5, 1) ** 2 * (3 - 2 * Math.min(time / 0.5, 1));
      expect(swung).toMatchObject({
        position: near([1 + 0.1 * swing, 2 + time], 4),
        rotation: expect.closeTo(20 * swing, 2),
      });
      expect(ramped.position).toEqual(near([1, 2 + 0.1 * grown * Math.sin(6 * Math.PI * time)], 4));
      expect(led).toMatchObject({ position: near(keyed, 4), rotation: expect.closeTo(degrees, 2) });
    }
  }
});

test('a hinged body swings with the period of its pendulum, and a free one tumbles as it falls', async () => {
  const [arm, radius] = [0.5, 0.1];
  const lean = 0.05;
  const bob = { shape: ball(3, [arm * Math.sin(lean), -arm * Math.cos(lean), 0], radius), density: 500 };
  const cone = { type: 'cone', center: [0, 0, 0], radius: 0.1, height: 0.4 };
  const scene = empty(3, [
    { ...bob, hinge: { point: [0, 0, 0], axis: [0, 0, 2] } },
    { shape: cone, density: 700, velocity: [1, 0, 0], angularVelocity: [1, 3, 2] },
  ]);
  const halfPeriod = Math.PI * Math.sqrt((arm ** 2 + 0.4 * radius ** 2) / (9.81 * arm));
  const states = [];
  for (const sim of await bothBackends(device, scene)) {
    await sim.step(halfPeriod);
    const [pendulum, tumbler] = await sim.colliders();
    expect(pendulum.position).toEqual(near([-bob.shape.center[0], bob.shape.center[1], 0], 4));
    expect(tumbler.velocity).toEqual(near([1, -9.81 * halfPeriod, 0], 3));
    // The centre of a cone lies a quarter of its height from its centre of mass.
    const flown = [halfPeriod, -0.1 - (9.81 * halfPeriod ** 2) / 2, 0];
    expect(Math.hypot(...tumbler.position.map((x, axis) => x - flown[axis]))).toBeCloseTo(0.1, 2);
    states.push([tumbler]);
  }
  expectAlike(...states, 1e-3);
});

describe.each([2, 3])('%iD', (dim) => {
  const v = cut(dim);

  test('a platform moved from code reaches its pose in a frame, carries its load, and feels its weight', async () => {
    const scene = mixedScene(dim, {
      bodies: [cube(dim)],
      colliders: [{ name: 'lift', shape: slab(dim), friction: 1 }],
      settle: true,
    });
    for (const sim of await bothBackends(device, scene)) {
      const start = await sim.read();
      await sim.step(0.02);
      const weight = 9.81 * 1000 * 0.06 ** (dim - 1) * 0.04;
      expect((await sim.colliders())[0].force[1] / weight).toBeCloseTo(-1, 2);
      for (let frame = 1; frame <= 10; frame++) {
        const position = v([0.0002 * frame ** 2, -0.02, 0]);
        sim.moveCollider('lift', { position });
        await sim.step(0.02);
        expect((await sim.colliders())[0].position).toEqual(near(position, 6));
      }
      expect(mean((await sim.read()).positions, dim, 0) - mean(start.positions, dim, 0)).toBeCloseTo(0.02, 2);
    }
  });

  test('free, scripted, added and removed colliders match the twin, with their loads', async () => {
    const base = mixedScene(dim);
    const colliders = [
      { ...base.colliders[0], oscillation: { amplitude: v([0.002, 0, 0]), frequency: 5, ramp: 0.1 } },
      {
        name: 'float',
        shape: ball(dim, [-0.04, 0.07, 0], 0.03),
        density: 400,
        velocity: v([0.1, -1, 0]),
        friction: 0.4,
      },
    ];
    const sims = await bothBackends(device, { ...base, colliders });
    const lifts = [];
    const paddle = { name: 'paddle', shape: box(dim, [-0.09, -0.08, -0.02], [-0.07, -0.05, 0.02]) };
    for (const change of [
      () => undefined,
      (sim) => sim.addCollider(paddle),
      (sim) =>
        sim.moveCollider('paddle', { position: v([-0.075, -0.06, 0]), rotation: dim === 2 ? 10 : [0, 0, 0.1, 1] }),
      (sim) => sim.moveCollider('float', { force: v([1, 0, 0]), velocity: v([0, -0.5, 0]) }),
      (sim) => sim.removeCollider('paddle'),
    ]) {
      sims.forEach(change);
      await Promise.all(sims.map((sim) => sim.step(0.005)));
      await expectParity(...sims);
      const states = await sims[0].colliders();
      // The float's spin reaches 2 rad/s and then passes through zero, with the rounding that it has gathered.
      expectAlike(states, await sims[1].colliders(), 5e-3, { angularVelocity: 1 });
      lifts.push(states[1].force[1]);
    }
    expect(Math.max(...lifts)).toBeGreaterThan(0.1);
  });
});

test('jelly that hits a hinged door keeps its angular momentum about the hinge', async () => {
  const [length, width, density] = [0.2, 0.04, 2000];
  const scene = mixedScene(2, {
    gravity: [0, 0],
    bodies: [{ material: 'jelly', shape: box(2, [0.12, 0.03], [0.18, 0.07]), velocity: [0, -1] }],
    colliders: [{ shape: box(2, [0, -width / 2], [length, width / 2]), density, hinge: { point: [0, 0] } }],
  });
  const inertia = density * length * width * (length ** 2 / 3 + width ** 2 / 12);
  const jellyMomentum = async (sim) => {
    const { count, positions: x, velocities: v } = await sim.read();
    let sum = 0;
    for (let at = 0; at < 2 * count; at += 2) sum += x[at] * v[at + 1] - x[at + 1] * v[at];
    return 1000 * (CELL / 2) ** 2 * sum;
  };
  for (const sim of await bothBackends(device, scene)) {
    const before = await jellyMomentum(sim);
    await sim.step(0.05);
    const share = (inertia * (await sim.colliders())[0].angularVelocity) / before;
    expect(share).toBeGreaterThan(0.5);
    expect(share + (await jellyMomentum(sim)) / before).toBeCloseTo(1, 2);
  }
});

test('a teleport into a liquid moves it aside, and it then spreads out far slower than sound', async () => {
  const bodies = [{ material: 'water', shape: box(2, [-0.1, -0.1], [0.1, 0.1]) }];
  const colliders = [{ name: 'ball', shape: ball(2, [1, 1], 0.04) }];
  // A lower speed bound would hide a throw. Sound moves at 5 m/s.
  const scene = mixedScene(2, { gravity: [0, 0], maxSpeed: 2, bodies, colliders });
  for (const sim of await bothBackends(device, scene)) {
    sim.moveCollider('ball', { position: [0.1, 0], teleport: true });
    await sim.step(0.1);
    const { count, positions, velocities } = await sim.read();
    for (let at = 0; at < 2 * count; at += 2)
      expect(Math.hypot(positions[at] - 0.1, positions[at + 1])).toBeGreaterThan(0.04);
    expect(Math.max(...velocities.map(Math.abs))).toBeLessThan(0.15 * 5);
  }
});

test('moves between records in one pass, or before a dropped frame, act as they do between steps', async () => {
  const scene = mixedScene(2, { maxSpeed: 8 });
  const [recorded, stepped] = [await Simulation.create(device, scene), await Simulation.create(device, scene)];
  const moves = [{ position: [-0.04, 0.06] }, { position: [-0.06, 0.04], teleport: true }, { velocity: [0.5, 0] }];
  recorded.moveCollider('collider2', moves[0]);
  recorded.record(device.createCommandEncoder().beginComputePass(), 0.01);
  submitPass(device, (pass) =>
    moves.forEach((move, at) => {
      if (at > 0) recorded.moveCollider('collider2', move);
      recorded.record(pass, 0.01);
    }),
  );
  for (const move of moves) {
    stepped.moveCollider('collider2', move);
    await stepped.step(0.01);
  }
  await expectSameBits(recorded, stepped);
  expect((await recorded.colliders())[2].position).toEqual(near([-0.055, 0.04], 6));
});

test('300 colliders each feel their own share of a load, even where a block is near more than it can list', async () => {
  const pegs = Array.from({ length: 300 }, (_, at) => ({ shape: ball(2, [0.004 * (at - 150), -0.01], 0.01) }));
  const sims = await bothBackends(
    device,
    mixedScene(2, { bodies: [{ ...cube(2), velocity: [0, -0.2] }], colliders: pegs }),
  );
  await Promise.all(sims.map((sim) => sim.step(0.004)));
  await expectParity(...sims);
  const states = await sims[0].colliders();
  expectAlike(states, await sims[1].colliders(), 5e-3);
  const { velocities } = await sims[0].read();
  const impulse = 0.004 * states.reduce((sum, { force }) => sum + force[1], 0);
  expect(impulse / (2.4 * (-0.2 - 9.81 * 0.004 - mean(velocities, 2, 1)))).toBeCloseTo(1, 3);
});
