import { expect, test, vi } from 'vitest';
import { Simulation } from 'silt-mpm';
import { initialCapacity } from '../../src/backends/gpu/capacity.ts';
import { workgroupsFor } from '../../src/backends/gpu/stages.ts';
import { createStorage, readBuffer } from '../../src/gpu/buffers.ts';
import { submitPass } from '../../src/gpu/submit.ts';
import { resolveScene } from '../../src/scene/resolve.ts';
import { testDevice } from '../support/device.ts';
import { expectSameBits, mixedScene } from './scenes.ts';

const device = await testDevice();
const create = (changes = {}, dim = 2) => Simulation.create(device, mixedScene(dim, changes));

test('a frame only sets pipelines and bind groups and dispatches, and creates nothing', async () => {
  const sim = await create();
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  const used = new Set();
  const watched = new Proxy(
    {},
    {
      get:
        (_, name) =>
        (...args) => (used.add(name), pass[name](...args)),
    },
  );
  const creators = Object.keys(Object.getPrototypeOf(device)).filter((name) => name.startsWith('create'));
  expect(creators).toEqual(expect.arrayContaining(['createBuffer', 'createBindGroup', 'createCommandEncoder']));
  const spies = [
    ...creators.map((name) => vi.spyOn(device, name)),
    vi.spyOn(Object.getPrototypeOf(device.queue), 'submit'),
  ];
  for (const dt of [1 / 60, 1 / 30, 1 / 240]) sim.record(watched, dt);
  expect(spies.flatMap((spy) => spy.mock.calls)).toEqual([]);
  vi.restoreAllMocks();
  expect([...used].sort()).toEqual(['dispatchWorkgroups', 'setBindGroup', 'setPipeline']);
  pass.end();
  device.queue.submit([encoder.finish()]);
  expect((await sim.stats()).time).toBeCloseTo(1 / 60 + 1 / 30 + 1 / 240, 12);
});

test('room for more particles adds workgroups on a GPU, but only up to a point on a software driver', () => {
  const scene = resolveScene({ ...mixedScene(2), colliders: [] });
  const counts = (isFallbackAdapter, room) => {
    const stated = { limits: device.limits, adapterInfo: { isFallbackAdapter } };
    return workgroupsFor({ scene, device: stated, capacity: initialCapacity(scene, room) });
  };
  expect(counts(true, 2 ** 20)).toEqual(counts(true, 2 ** 17));
  expect(counts(false, 2 ** 20).rows).toBe(8 * counts(false, 2 ** 17).rows);
});

test('two records in one pass equal two submits, and two steps', async () => {
  const [together, apart, stepped] = [await create(), await create(), await create()];
  const steps = [1 / 60, 1 / 143];
  submitPass(device, (pass) => steps.forEach((dt) => together.record(pass, dt)));
  for (const dt of steps) submitPass(device, (pass) => apart.record(pass, dt));
  for (const dt of steps) await stepped.step(dt);
  await expectSameBits(together, apart);
  await expectSameBits(together, stepped);
});

test('a step like the last two submits what was encoded ahead', async () => {
  const sim = await create();
  for (let frame = 0; frame < 2; frame++) await sim.step(1 / 60);
  const encoders = vi.spyOn(device, 'createCommandEncoder');
  const submits = vi.spyOn(Object.getPrototypeOf(device.queue), 'submit');
  await sim.step(1 / 60);
  expect(submits.mock.invocationCallOrder[0]).toBeLessThan(encoders.mock.invocationCallOrder[0]);
  vi.restoreAllMocks();
});

test('what was encoded ahead is not used for a frame that differs', async () => {
  const [stepped, looped] = [await create(), await create()];
  const changes = [
    [1 / 240, () => {}],
    [1 / 241, (sim) => sim.setGravity([3, -2])],
    [1 / 120, () => {}],
    [1 / 120, (sim) => sim.addCollider({ shape: { type: 'plane', point: [-0.09, 0], normal: [1, 0] } })],
  ];
  for (const [dt, change] of changes) {
    for (const sim of [stepped, looped]) change(sim);
    for (let frame = 0; frame < 3; frame++) {
      await stepped.step(dt);
      looped.submit(dt);
    }
  }
  await expectSameBits(stepped, looped);
});

test('a frame like the last writes nothing, and any change before the same submit still counts', async () => {
  const [together, stepped] = [await create(), await create()];
  const changes = [
    () => {},
    (sim) => sim.setGravity([0, -9]),
    (sim) => sim.setForces([{ type: 'drag', rate: 5 }]),
    (sim) => sim.setMaterial(Object.keys(mixedScene(2).materials)[0], { density: 1001 }),
  ];
  const writes = vi.spyOn(Object.getPrototypeOf(device.queue), 'writeBuffer');
  submitPass(device, (pass) => {
    for (const change of changes) {
      change(together);
      for (let frame = 0; frame < 3; frame++) together.record(pass, 1e-3);
    }
  });
  // Its own place in the ring, and the mark on the place that has expired.
  expect(writes).toHaveBeenCalledTimes(2 * changes.length);
  vi.restoreAllMocks();
  // A read of stresses in between has uniforms of its own, so each of these steps writes its own.
  for (const change of changes) {
    change(stepped);
    for (let frame = 0; frame < 3; frame++)
      await stepped.step(1e-3).then(() => stepped.read({ fields: ['pressures'] }));
  }
  await expectSameBits(together, stepped);
});

test('64 frames may wait for one submit, and a 65th is refused', async () => {
  const [together, stepped] = [await create(), await create()];
  const steps = Array.from({ length: 64 }, (_, frame) => 1e-4 + frame * 1e-6);
  submitPass(device, (pass) => {
    for (const dt of steps) together.record(pass, dt);
    expect(() => together.record(pass, 1e-4)).toThrow(expect.objectContaining({ code: 'limit-exceeded' }));
  });
  for (const dt of steps) await stepped.step(dt);
  await expectSameBits(together, stepped);
});

test.each([2, 3])('two runs give the same bits in %iD', async (dim) => {
  const sims = [await create({}, dim), await create({}, dim)];
  for (let frame = 0; frame < 10; frame++) await Promise.all(sims.map((sim) => sim.step(1 / 60)));
  await expectSameBits(...sims);
});

test('record caps a long time step and says so; step does not', async () => {
  const sim = await create({ maxFrameTime: 0.01 });
  submitPass(device, (pass) => [5, 0].forEach((dt) => sim.record(pass, dt)));
  await sim.step(0.03);
  const { time, droppedTime } = await sim.stats();
  expect(time).toBeCloseTo(0.04, 12);
  expect(droppedTime).toBeCloseTo(4.99, 12);
});

test('a frame that is recorded and never submitted changes nothing', async () => {
  const [sim, other] = [await create(), await create()];
  const pass = device.createCommandEncoder().beginComputePass();
  sim.record(pass, 1 / 60);
  pass.end();
  await Promise.all([sim.step(0.01), other.step(0.01)]);
  await expectSameBits(sim, other);
  expect((await sim.stats()).time).toBeCloseTo(0.01, 12);
});

test.each([NaN, -1, Infinity, '0.01'])('a time step of %o is refused', async (dt) => {
  const message = expect.stringContaining(typeof dt === 'string' ? `not "${dt}"` : `not ${dt}`);
  await expect((await create()).step(dt)).rejects.toMatchObject({ code: 'invalid-argument', message });
});

test('destroy frees every buffer, and later calls say so', async () => {
  const created = vi.spyOn(device, 'createBuffer');
  const sim = await create();
  const buffers = created.mock.results.map(({ value }) => vi.spyOn(value, 'destroy'));
  sim.destroy();
  expect(buffers.length).toBeGreaterThan(10);
  expect(buffers.filter((destroy) => destroy.mock.calls.length === 0)).toEqual([]);
  vi.restoreAllMocks();
  await expect(sim.step(0.01)).rejects.toMatchObject({ code: 'destroyed' });
});

test('step rejects on a validation error', async () => {
  const created = vi.spyOn(device, 'createBuffer');
  const sim = await create();
  created.mock.results.find(({ value }) => value.label === 'nodes').value.destroy();
  vi.restoreAllMocks();
  await expect(sim.step(0.01)).rejects.toMatchObject({ code: 'gpu-validation' });
});

test('running out of GPU memory is a clear error, and frees what had been allocated', async () => {
  const buffers = [];
  const [createBuffer, popErrorScope] = [device.createBuffer.bind(device), device.popErrorScope.bind(device)];
  vi.spyOn(device, 'createBuffer').mockImplementation((descriptor) => {
    const buffer = createBuffer(descriptor);
    buffers.push(vi.spyOn(buffer, 'destroy'));
    if (descriptor.label === 'sums') {
      vi.spyOn(device, 'popErrorScope').mockImplementationOnce(() =>
        popErrorScope().then(() => ({ message: 'Full.' })),
      );
    }
    return buffer;
  });
  await expect(create()).rejects.toMatchObject({ code: 'out-of-memory', message: 'The GPU is out of memory: Full.' });
  expect(buffers.length).toBeGreaterThan(10);
  expect(buffers.filter((destroy) => destroy.mock.calls.length === 0)).toEqual([]);
  vi.restoreAllMocks();
});

test("a user's WGSL may use the names that Silt's own shaders have", async () => {
  const sim = await Simulation.create(device, mixedScene(2));
  const seen = createStorage(device, 'seen', 4);
  const code = `@group(2) @binding(0) var<storage, read_write> particles: atomic<u32>;
    const totals = 1u;
    fn visit(particle: ptr<function, Particle>, moment: Moment) { atomicAdd(&particles, totals); }`;
  await sim.addDispatch({ after: 'frame', code, buffers: [seen] });
  await sim.step(0.001);
  expect(new Uint32Array(await readBuffer(device, seen))[0]).toBe((await sim.stats()).particles);
});
