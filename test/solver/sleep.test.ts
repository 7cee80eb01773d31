import { CpuSimulation, Simulation } from 'silt-mpm';
import { describe, expect, test } from 'vitest';
import { testDevice } from '../support/device.ts';
import { ball, box, CELL, cut, expectParity, expectSameBits, largestGap, mean } from './scenes.ts';

const device = await testDevice('shared');
const [FRAME, G] = [1 / 60, 9.81];
const onGpu = (scene) => Simulation.create(device, scene);
const onTwin = (scene) => CpuSimulation.create(scene);
const LENGTH = 1.2;

/** A long, shallow bed. */
const bed = (dim, changes = {}, type = 'sand') => ({
  ...{ dim, cellSize: CELL, realTime: true, materials: { stuff: { type } } },
  solver: 'explicit',
  bodies: [{ material: 'stuff', shape: box(dim, [0, 0, 0], [LENGTH, 0.04, 0.02]) }],
  colliders: [
    { name: 'tank', shape: box(dim, [0, 0, 0], [LENGTH, 0.3, 0.02]), container: true, friction: 0.6 },
    { name: 'spade', shape: ball(dim, [0.1, 0.1, 0.01], 0.04) },
  ],
  ...changes,
});

async function run(sim, seconds) {
  for (let time = 0; time < seconds - 1e-9; time += 2 * FRAME) await sim.step(2 * FRAME);
}

async function shareAsleep(sim) {
  const { asleep, particles } = await sim.stats();
  return asleep / particles;
}

const checkpoints = new Map();

/** The twin takes it to rest, once for each scene. */
async function asleep(open, scene) {
  const key = JSON.stringify(scene);
  if (!checkpoints.has(key)) {
    const twin = await onTwin(scene);
    for (let round = 0; round < 20 && (await shareAsleep(twin)) < 1; round++) await run(twin, 0.2);
    checkpoints.set(key, await twin.checkpoint());
  }
  const sim = await open(scene);
  await sim.restore(checkpoints.get(key));
  expect(await shareAsleep(sim)).toBe(1);
  return sim;
}

describe.each([
  ['GPU', onGpu],
  ['twin', onTwin],
])('on the %s', (_, open) => {
  test('sand falls asleep, and stays just as it is', async () => {
    const sim = await open(bed(2));
    await run(sim, 0.3);
    expect(await shareAsleep(sim)).toBe(0);
    await run(sim, 1.2);
    expect(await shareAsleep(sim)).toBe(1);
    const before = await sim.read({ fields: ['pressures'] });
    sim.moveCollider('spade', { velocity: [0, 0.5] });
    await run(sim, 0.1);
    expect(before.velocities.every((speed) => speed === 0)).toBe(true);
    const after = await sim.read({ fields: ['pressures'] });
    const far = (values, width) => [...values].filter((_, at) => before.positions[2 * Math.floor(at / width)] > 0.9);
    expect(far(after.positions, 2)).toEqual(far(before.positions, 2));
    expect(far(after.pressures, 1)).toEqual(far(before.pressures, 1));
  });

  test('sand that is far from any collider falls asleep too, and stops', async () => {
    const bodies = [{ material: 'stuff', shape: ball(2, [0.5, 0.5], 0.03), velocity: [1e-6, 0] }];
    const sim = await open(bed(2, { gravity: [0, 0], bodies, colliders: [] }));
    await run(sim, 1);
    expect(await shareAsleep(sim)).toBe(1);
    expect((await sim.read()).velocities.every((speed) => speed === 0)).toBe(true);
  });

  test.each(['sand', 'fluid'])('sleeping %s bears on its tank, however stiff contacts have become', async (type) => {
    const scene = bed(2, {}, type);
    const sim = await asleep(open, scene);
    const weight = (await sim.stats()).particles * (CELL / 2) ** 2 * { sand: 1600, fluid: 1000 }[type] * G;
    for (const speed of [0, 30]) {
      sim.timeStep.expect(sim.live.scene, speed);
      // As if a dispatch could stir it, so that each frame allows for the worst.
      sim.workload.dispatches.binning = 1;
      await sim.step(FRAME);
      expect(await shareAsleep(sim)).toBe(1);
      expect((await sim.colliders())[0].force[1] / weight).toBeCloseTo(-1, 1);
    }
  });

  test.each([
    ['gravity changes', (sim) => sim.setGravity([1, -G])],
    ['a force is set', (sim) => sim.setForces([{ type: 'uniform', acceleration: [1, 0] }])],
    ['the material changes', (sim) => sim.setMaterial('stuff', { frictionAngle: 5 })],
    ['a collider is removed', (sim) => sim.removeCollider('tank')],
    ['a collider is added', (sim) => sim.addCollider({ shape: ball(2, [1, 0.2], 0.01) })],
    ['a collider jumps', (sim) => sim.moveCollider('tank', { position: [0.6, 0], teleport: true })],
    ['its floor moves', (sim) => sim.moveCollider('tank', { velocity: [0, -0.001] })],
    ['particles are removed', (sim) => sim.removeParticles({ shape: box(2, [0.5, 0], [0.6, 0.02]) })],
  ])('all wakes at once when %s, also through a checkpoint', async (_, change) => {
    const [sim, resumed] = [await asleep(open, bed(2)), await open(bed(2))];
    await change(sim);
    await resumed.restore(await sim.checkpoint());
    for (const each of [sim, resumed]) await each.step(FRAME);
    expect(await shareAsleep(sim)).toBe(0);
    await expectSameBits(sim, resumed);
  });

  test('what changes nothing wakes nothing', async () => {
    const sim = await asleep(open, bed(2));
    for (let frame = 0; frame < 3; frame++) {
      sim.setGravity([0, -G]);
      sim.setForces([]);
      sim.setMaterial('stuff', { color: '#102030' });
      sim.moveCollider('spade', { position: [0.1, 0.1], rotation: 0 });
      await sim.removeParticles({ shape: ball(2, [0.5, 0.2], 0.01) });
      await sim.step(FRAME);
    }
    expect(await shareAsleep(sim)).toBe(1);
  });

  test('water wakes all over when one end is touched', async () => {
    const sim = await asleep(open, bed(2, {}, 'fluid'));
    sim.moveCollider('spade', { velocity: [0, -0.1] });
    await sim.step(FRAME);
    expect(await shareAsleep(sim)).toBe(0);
  });
});

test.each([2, 3])('a spade wakes only its end of a bed, alike on both backends and in a loop, in %iD', async (dim) => {
  const scene = bed(dim, { sinks: [{ shape: box(dim, [0.15, 0.037, -1], [0.3, 0.2, 1]) }] });
  const [gpu, loop, twin] = [await asleep(onGpu, scene), await asleep(onGpu, scene), await asleep(onTwin, scene)];
  const resumed = await onGpu(scene);
  for (const sim of [gpu, loop, twin]) sim.moveCollider('spade', { velocity: cut(dim)([0.4, -0.5, 0]) });
  for (let frame = 0; frame < 9; frame++) {
    await Promise.all([gpu.step(FRAME), frame < 2 && twin.step(FRAME), frame > 2 && resumed.step(FRAME)]);
    loop.submit(FRAME);
    if (frame === 1) {
      await expectParity(gpu, twin);
      expect(await shareAsleep(gpu)).toBe(await shareAsleep(twin));
    }
    if (frame === 2) await resumed.restore(await gpu.checkpoint());
  }
  expect((await gpu.stats()).removed).toBeGreaterThan(0);
  expect(await shareAsleep(gpu)).toBeGreaterThan(0.4);
  expect(await shareAsleep(gpu)).toBeLessThan(0.9);
  for (const sim of [loop, resumed]) await expectSameBits(gpu, sim);
});

test('a spade digs as it does with no sleep, and a free body is borne', async () => {
  const dug = async (sleep) => {
    const scene = bed(2, { sleep });
    scene.colliders.push({ shape: box(2, [0.9, 0.04], [1, 0.08]), density: 800, friction: 0.5 });
    const sim = await onTwin(scene);
    await run(sim, 1.6);
    const share = await shareAsleep(sim);
    sim.moveCollider('spade', { velocity: [0.2, -0.1] });
    await run(sim, 0.4);
    sim.moveCollider('spade', { velocity: [0.2, 0] });
    await run(sim, 0.6);
    return { share, positions: (await sim.read()).positions, crate: (await sim.colliders())[2].position };
  };
  const [ours, theirs] = [await dug(true), await dug(false)];
  expect(ours.share).toBeGreaterThan(0.3);
  expect(theirs.share).toBe(0);
  for (const axis of [0, 1]) expect(mean(ours.positions, 2, axis)).toBeCloseTo(mean(theirs.positions, 2, axis), 3);
  expect(largestGap(ours.crate, theirs.crate) / CELL).toBeLessThan(0.05);
});

test('a piston that is too slow to see pushes a whole bed along', async () => {
  const pushed = async (sleep) => {
    const scene = bed(2, { sleep });
    scene.bodies[0].shape = box(2, [0.1, 0], [1.1, 0.02]);
    scene.colliders[0].friction = 0.003;
    scene.materials.stuff = { type: 'sand', frictionAngle: 60, youngModulus: 3e4 };
    scene.colliders[1] = { shape: box(2, [0.05, 0], [0.1, 0.1]), velocity: [5e-4, 0] };
    const sim = await onTwin(scene);
    await run(sim, 2);
    const before = mean((await sim.read()).positions, 2, 0);
    await run(sim, 10);
    return mean((await sim.read()).positions, 2, 0) - before;
  };
  const awake = await pushed(false);
  expect(awake).toBeGreaterThan(3e-3);
  expect((await pushed(true)) / awake).toBeGreaterThan(0.9);
});

test('a creep of a third of a millimetre a second goes on', async () => {
  const crept = async (sleep) => {
    const sim = await onTwin({
      ...{ dim: 2, cellSize: CELL, solver: 'explicit', realTime: true, sleep, gravity: [0.01, -G] },
      materials: { tar: { type: 'fluid', viscosity: 30 } },
      bodies: [{ material: 'tar', shape: box(2, [0, 0], [0.1, 0.02]) }],
      colliders: [{ shape: { type: 'plane', point: [0, 0], normal: [0, 1] }, boundary: 'stick' }],
    });
    await run(sim, 6);
    const before = (await sim.read()).positions;
    await run(sim, 2);
    return largestGap((await sim.read()).positions, before);
  };
  const awake = await crept(false);
  expect(awake).toBeGreaterThan(1e-4);
  expect((await crept(true)) / awake).toBeCloseTo(1, 1);
});

describe("a user's dispatch", () => {
  const kick = 'if (*particle).position.x < 0.1 { (*particle).velocity.y = 1; }';
  const VISITS = {
    binning: (body) => `fn visit(particle: ptr<function, Particle>, block: Block, now: Moment) { ${body} }`,
    frame: (body) => `fn visit(particle: ptr<function, Particle>, now: Moment) { ${body} }`,
  };

  test.each(['binning', 'frame'])('after the %s visits sleepers, and wakes those that it changes', async (after) => {
    const sim = await asleep(onGpu, bed(2));
    await sim.addDispatch({ after, code: VISITS[after]('') });
    await sim.step(FRAME);
    expect(await shareAsleep(sim)).toBe(1);
    const remove = await sim.addDispatch({ after, code: VISITS[after](kick) });
    await sim.step(1e-4);
    remove();
    await sim.step(2 * FRAME);
    const heights = (await sim.read()).positions.filter((_, at) => at % 2);
    expect(Math.max(...heights)).toBeGreaterThan(0.06);
    expect(await shareAsleep(sim)).toBeGreaterThan(0.4);
  });

  test('that removes a sleeper wakes all', async () => {
    const sim = await asleep(onGpu, bed(2));
    await sim.addDispatch({ after: 'frame', code: VISITS.frame('(*particle).removed = (*particle).id == 0;') });
    for (const share of [1, 0]) {
      await sim.step(FRAME);
      expect(await shareAsleep(sim)).toBe(share);
    }
  });

  test('after the grid update keeps all awake', async () => {
    const sim = await asleep(onGpu, bed(2));
    await sim.addDispatch({ after: 'grid', code: 'fn visit(node: ptr<function, Node>, now: Moment) {}' });
    await sim.step(FRAME);
    expect(await shareAsleep(sim)).toBe(0);
  });
});
