import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CpuSimulation, Simulation } from 'silt-mpm';
import { submitPass } from '../../src/gpu/submit.ts';
import { ball, box, expectSameBits, mixedScene } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';

const device = await testDevice('shared');
const create = { cpu: (scene) => CpuSimulation.create(scene), gpu: (scene) => Simulation.create(device, scene) };
const scene = mixedScene(2, { maxParticles: 400, probes: [{ name: 'all', shape: box(2, [-1, -1], [1, 1]) }] });

const number = fc.integer({ min: 0, max: 10 }).map((tenths) => tenths / 10);
const collider = fc.constantFrom('collider2', 'added0', 'added1');
const spot = (x) => ball(2, [0.2 * x, 0.15], 0.02);
const call = (name, ...parameters) => fc.tuple(fc.constant(name), ...parameters);

/** Some of these are refused, such as a move of a collider that is not there. */
const anyCall = (gpu) =>
  fc.oneof(
    {
      weight: 4,
      arbitrary: call(
        'step',
        number.map((x) => x / 200),
      ),
    },
    call(
      'setGravity',
      number.map((x) => [10 * x, -9]),
    ),
    call(
      'setMaterial',
      fc.constant('water'),
      number.map((viscosity) => ({ viscosity })),
    ),
    call(
      'setForces',
      number.map((x) => [{ type: 'uniform', acceleration: [x, 0] }]),
    ),
    call(
      'addCollider',
      number.map((x) => ({ shape: spot(x), velocity: [0, -x] })),
    ),
    call('removeCollider', collider),
    call(
      'moveCollider',
      collider,
      fc.record({ position: number.map((x) => [0.01 * x, 0.1]), teleport: fc.constant(true) }),
    ),
    call(
      'moveCollider',
      collider,
      number.map((x) => ({ velocity: [x, 0] })),
    ),
    call(
      'addParticles',
      number.map((x) => ({ material: 'water', shape: spot(x), velocity: [x, 0] })),
    ),
    call(
      'removeParticles',
      number.map((x) => ({ shape: ball(2, [-0.1 * x, 0], 0.02) })),
    ),
    ...['read', 'stats', 'colliders', 'probes', 'checkpoint', 'reset', 'restore', 'restoreDamaged'].map((name) =>
      call(name),
    ),
    ...(gpu
      ? [
          call(
            'submit',
            number.map((x) => x / 200),
          ),
        ]
      : []),
  );

/** Changes every number in an argument, as a caller that reuses its objects does. */
function spoil(value) {
  for (const key of Object.keys(Object(value))) {
    if (typeof value[key] === 'number') value[key] += 7;
    else if (typeof value[key] === 'object') spoil(value[key]);
  }
}

function make(sim, saved, [name, ...given]) {
  const parameters = name.startsWith('restore')
    ? [saved.slice(0, name === 'restore' ? undefined : -1)]
    : structuredClone(given);
  const result = (async () => sim[name.replace('Damaged', '')](...parameters))().catch(({ code, message }) => ({
    code,
    message,
  }));
  if (name.startsWith('restore')) parameters[0].fill(7);
  else parameters.forEach(spoil);
  return result;
}

test.each(['cpu', 'gpu'])('calls that are not awaited do what they do one by one, on the %s', async (backend) => {
  const [patient, hasty] = [await create[backend](scene), await create[backend](scene)];
  patient.addCollider({ shape: spot(1) });
  await patient.step(0.002);
  const saved = await patient.checkpoint();
  const calls = fc.array(fc.tuple(anyCall(backend === 'gpu'), fc.nat(5)), { minLength: 12, maxLength: 20 });
  const property = fc.asyncProperty(calls, async (list) => {
    const all = [[['reset'], 0], ...list, [['checkpoint'], 0]];
    const [expected, results] = [[], []];
    for (const [each] of all) expected.push(await make(patient, saved, each));
    for (const [each, dice] of all) {
      results.push(make(hasty, saved, each));
      if (dice === 0) await results.at(-1);
    }
    const text = (values) =>
      values.map((value) => JSON.stringify(value, (_, item) => (ArrayBuffer.isView(item) ? item.join() : item)));
    expect(text(await Promise.all(results))).toEqual(text(expected));
  });
  await fc.assert(property, { seed: 14, numRuns: backend === 'cpu' ? 30 : 10, endOnFailure: true });
});

test('a recorded frame follows the steps and changes before it, though it cannot wait for them', async () => {
  const [patient, hasty] = [await create.gpu(scene), await create.gpu(scene)];
  const steps = [];
  for (const sim of [patient, hasty]) {
    for (const gravity of [
      [5, 0],
      [0, 5],
    ]) {
      steps.push(sim.step(0.004));
      if (sim === patient) await steps.at(-1);
      sim.setGravity(gravity);
    }
    submitPass(device, (pass) => sim.record(pass, 0.004));
  }
  await Promise.all(steps);
  await expectSameBits(patient, hasty);
});

test('a step follows a dispatch that is still being compiled, and precedes its removal', async () => {
  const sim = await create.gpu(scene);
  const code =
    'fn visit(particle: ptr<function, Particle>, moment: Moment) { (*particle).velocity = vec3f(0.25, 0, 0); }';
  const [added] = [sim.addDispatch({ after: 'frame', code }), sim.step(0.001)];
  const remove = await added;
  const last = sim.step(0.001);
  remove();
  await last;
  expect(new Set((await sim.read()).velocities)).toEqual(new Set([0.25, 0]));
});

test('frames in separate passes keep their own time steps up to the limit, and more are reported', async () => {
  const sim = await create.gpu(scene);
  const inOneSubmit = (frames) => {
    const encoder = device.createCommandEncoder();
    for (let frame = 1; frame <= frames; frame++) {
      const pass = encoder.beginComputePass();
      sim.record(pass, frame * 1e-6);
      pass.end();
    }
    device.queue.submit([encoder.finish()]);
    return sim.stats();
  };
  for (const round of [1, 2, 3]) expect((await inOneSubmit(64)).time).toBeCloseTo(round * 32 * 65e-6, 12);
  for (const frames of [65, 200]) await expect(inOneSubmit(frames)).rejects.toThrow(/Over 64 recorded frames/);
  await inOneSubmit(64);
});
