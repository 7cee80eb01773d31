import { writeFileSync } from 'node:fs';
import { CpuSimulation, Simulation } from 'silt-mpm';
import { RapierCoupling } from 'silt-mpm/rapier';
import { describe, expect, test, vi } from 'vitest';
import { contentsOf, PUDDLE, readTable, silt, useScratchFolder } from '../cli/harness.ts';
import { backendsOn, block, play, playground } from '../play/support.ts';
import { ball, box, expectParity, expectSameBits, mean, near } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';
import { readBack } from '../support/python.ts';

const device = await testDevice('shared');

const jelly = block('jelly', [0, 0], [0.04, 0.04], { name: 'jelly' });
const speedOf = async (sim, axis) => mean((await sim.read()).velocities, 2, axis);

/** Every kind of call, between frames and within them. */
const BUSY = playground({
  bodies: [jelly, block('water', [0.1, 0], [0.2, 0.06])],
  colliders: [
    { name: 'floor', shape: { type: 'plane', point: [0, 0], normal: [0, 1] } },
    { name: 'gate', shape: box(2, [0.2, 0], [0.24, 0.1]) },
  ],
  events: [
    { time: 0, duration: 0.045, setGravity: [0, -5] },
    { time: 0.003, setMaterial: { name: 'jelly', youngModulus: 1e4 }, duration: 0.03 },
    { time: 0.012, removeCollider: 'gate' },
    { time: 0.012, addCollider: { name: 'ball', shape: ball(2, [0.15, 0.09], 0.02) } },
    { time: 0.015, moveCollider: { name: 'ball', velocity: [0, -0.5] } },
    { time: 0.024, push: { name: 'jelly', impulse: [0.2, 0.1] } },
    { time: 0.033, removeParticles: { shape: box(2, [0.1, 0.04], [0.12, 0.1]) } },
    { time: 0.026, addParticles: block('water', [0.1, 0.04], [0.14, 0.1]) },
    { time: 0.03, setForces: [{ type: 'drag', rate: 3 }] },
  ],
});

describe.each(backendsOn(device))('on %s', (_, create) => {
  test('an event happens at its time, and a ramp gives its integral, however long the frames are', async () => {
    const events = [
      { time: 0.013, setGravity: [2, 0] },
      { time: 0.03, duration: 0.06, setGravity: [2, -4] },
    ];
    for (const frames of [1, 7]) {
      const sim = await create(playground({ bodies: [jelly], events }));
      await play(sim, frames, 0.1 / frames);
      expect([await speedOf(sim, 0), await speedOf(sim, 1)]).toEqual(near([2 * 0.087, -4 * (0.03 + 0.01)], 5));
      expect((await sim.stats()).time).toBeCloseTo(0.1, 9);
    }
  });

  test('a frame that events cut is still one frame to a collider that code sweeps', async () => {
    const colliders = ['swept', 'other'].map((name, at) => ({ name, shape: ball(2, [1, at], 0.05) }));
    const events = [
      { time: 0.001, setForces: [] },
      { time: 0.011, moveCollider: { name: 'other', velocity: [1, 0] } },
    ];
    const sim = await create(playground({ bodies: [jelly], colliders, events }));
    for (const x of [1.01, 1.02]) {
      sim.moveCollider('swept', { position: [x, 0] });
      await sim.step(0.01);
      expect((await sim.colliders())[0]).toMatchObject({ position: near([x, 0], 5), velocity: near([1, 0], 3) });
    }
    expect((await sim.colliders())[1].position).toEqual(near([1.009, 1], 5));
  });

  test('a checkpoint in mid-ramp goes on to the same bits, and a reset starts again', async () => {
    const [sim, resumed] = [await create(BUSY), await create(BUSY)];
    await play(sim, 2, 0.01);
    await resumed.restore(await sim.checkpoint());
    for (const each of [sim, resumed]) await play(each, 3, 0.01);
    await expectSameBits(sim, resumed);
    await resumed.reset();
    await play(resumed, 5, 0.01);
    await expectSameBits(sim, resumed);
    expect((await sim.colliders()).map(({ name }) => name)).toEqual(['floor', 'ball']);
    // Four of the particles that were dug out had just been added.
    expect(await sim.stats()).toMatchObject({ particles: 16 + 60 + 24 - 16, removed: 16 });
  });

  test('particles that find no room count as withheld', async () => {
    const events = [{ time: 0, addParticles: block('water', [1, 0], [1.04, 0.04]) }];
    const sim = await create(playground({ bodies: [jelly], maxParticles: 20, events }));
    await sim.step(0.001);
    expect(await sim.stats()).toMatchObject({ particles: 16, withheld: 16 });
  });
});

test('record gives the bits of step, with all frames in one pass and no submit', async () => {
  const [stepped, recorded] = [await Simulation.create(device, BUSY), await Simulation.create(device, BUSY)];
  const twin = await CpuSimulation.create(BUSY);
  for (const sim of [stepped, twin]) await play(sim, 5, 0.01);
  const [encoder, submit] = [device.createCommandEncoder(), vi.spyOn(device.queue, 'submit')];
  const pass = encoder.beginComputePass();
  for (let frame = 0; frame < 5; frame++) recorded.record(pass, 0.01);
  expect(submit).not.toHaveBeenCalled();
  submit.mockRestore();
  pass.end();
  device.queue.submit([encoder.finish()]);
  await expectSameBits(stepped, recorded);
  expect(await recorded.colliders()).toEqual(await stepped.colliders());
  await expectParity(stepped, twin);
});

test("a collider's load is the mean over the whole of a frame that is cut", async () => {
  const forceWith = async (events) => {
    const sim = await CpuSimulation.create({ ...PUDDLE, solver: 'explicit', events });
    await sim.step(0.02);
    return (await sim.colliders())[0].force[1];
  };
  expect((await forceWith([{ time: 0.018, setForces: [] }])) / (await forceWith(undefined))).toBeCloseTo(1, 1);
});

test('a later event takes a number over from a ramp, and the default stiffness allows for the gravity to come', async () => {
  const events = [
    { time: 0, duration: 1, setMaterial: { name: 'water', density: 2000, viscosity: 1.001 } },
    { time: 0.05, setMaterial: { name: 'water', density: 500 } },
    { time: 5, setGravity: [0, -9.81] },
  ];
  const [sim, plain] = await Promise.all(
    [{ gravity: [0, 0], events }, {}].map((fields) =>
      CpuSimulation.create({ ...PUDDLE, solver: 'explicit', ...fields }),
    ),
  );
  expect(sim.live.scene.materials[0].settings).toEqual(plain.live.scene.materials[0].settings);
  await sim.step(0.1);
  expect(sim.live.scene.materials[0].settings).toMatchObject({ density: 500, viscosity: expect.closeTo(0.093, 3) });
});

test('a scene whose events have changed takes up only those that are still to come', async () => {
  const sim = await CpuSimulation.create(playground({ bodies: [jelly] }));
  await sim.step(0.01);
  const events = [0.005, 0.01].map((time) => ({ time, push: { name: 'jelly', impulse: [16 * time, 0] } }));
  const patched = await CpuSimulation.create(playground({ bodies: [jelly], events }));
  const { lost } = await patched.restore(await sim.checkpoint(), { acceptChanges: true });
  await patched.step(0.01);
  expect([lost, await speedOf(patched, 0)]).toEqual([[expect.stringMatching(/^events:/)], expect.closeTo(0.1, 6)]);
});

test('with Rapier, a crate falls once its shelf is taken away', async () => {
  const colliders = [
    { name: 'shelf', shape: box(2, [1, 0], [1.2, 0.1]) },
    { name: 'crate', shape: box(2, [1, 0.1], [1.1, 0.2]), density: 500 },
  ];
  const events = [{ time: 0.101, removeCollider: 'shelf' }];
  const sim = await CpuSimulation.create(playground({ gravity: [0, -10], colliders, events }));
  const coupling = await RapierCoupling.create(sim);
  await coupling.step(0.2);
  expect((await sim.colliders())[0].velocity[1]).toBeCloseTo(-1, 1);
  coupling.destroy();
});

test.each([
  [{}, 'events[1]: does nothing'],
  [{ setGravity: [0, 0], removeCollider: 'floor' }, 'events[1].removeCollider: cannot go with "setGravity"'],
  [{ removeColider: 'floor' }, 'events[1].removeColider: is not a known key'],
  [{ removeCollider: 'floor', duration: 1 }, 'events[1].duration: is only for'],
  [{ removeCollider: 'gate' }, 'events[1].removeCollider: "gate" is not in "colliders"'],
  [{ addCollider: { name: 'gate', shape: ball(2, [0, 1], 0.1) } }, 'events[1].addCollider.name: "gate" has been used'],
  [{ moveCollider: { name: 'floor', force: [1, 0] } }, 'events[1].moveCollider.force: is for a free body'],
  [{ setMaterial: { name: 'jelly', cohesion: 1 } }, 'events[1].setMaterial.cohesion: is not a known key'],
  [{ setMaterial: { name: 'mud', density: 1 } }, 'events[1].setMaterial.name: "mud" is not in "materials"'],
  [{ setMaterial: { name: 'jelly', color: '#ffffff' }, duration: 1 }, 'events[1].setMaterial.color: is no number'],
  [{ addParticles: block('water', [0, 1], [1, 2]) }, 'events[1].addParticles: has 10000 particles'],
  [{ push: { name: 'duck', impulse: [1, 0] } }, 'events[1].push.name: "duck" is not in "bodies"'],
])('%j is refused before the run', async (call, message) => {
  const events = [
    { time: 1, removeCollider: 'gate' },
    { time: 2, ...call },
  ];
  await expect(CpuSimulation.create({ ...BUSY, events })).rejects.toThrow(message);
});

describe('silt run', () => {
  useScratchFolder();

  test('shows each collider while it is there, and resumes to the same files', async () => {
    const colliders = [{ name: 'gate', shape: box(2, [0.2, 0], [0.25, 0.3]) }, ...PUDDLE.colliders];
    const events = [
      { time: 0.02, removeCollider: 'gate' },
      { time: 0.02, duration: 0.06, setGravity: [3, -9] },
      { time: 0.05, addCollider: { name: 'rock', shape: ball(2, [0.4, 0], 0.05) } },
      { time: 0.05, setProbes: [{ name: 'late', shape: ball(2, [0, 0], 1), collider: 'rock' }] },
    ];
    writeFileSync('gate.json', JSON.stringify({ ...PUDDLE, colliders, events }));
    const options = '--backend cpu --format png,usd --size 64';
    expect((await silt(`run gate.json --out a ${options}`)).code).toBe(0);
    await silt(`run gate.json --out b ${options} --duration 0.067`);
    await silt('run gate.json --out b --resume --backend cpu');
    expect(contentsOf('b')).toEqual(contentsOf('a'));
    const logged = (file) => readTable(file).slice(1).map(([frame, , name]) => frame + name); // prettier-ignore
    expect(logged('a/colliders.csv')).toEqual(['0gate', '0tank', '1tank', '2tank', '2rock', '3tank', '3rock']);
    expect(logged('a/probes.csv')).toEqual(['2late', '3late']);
    const [{ frames }] = readBack('a/stage.usda');
    const shown = (name) =>
      frames.map((prims) => Number(`${prims[`/Silt/Colliders/${name}`].visibility}` === 'inherited'));
    expect([shown('gate'), shown('rock')]).toEqual([
      [1, 0, 0, 0],
      [0, 0, 1, 1],
    ]);
  });
});
