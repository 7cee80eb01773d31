import { afterEach, expect, test, vi } from 'vitest';
import { Simulation } from 'silt-mpm';
import { ReaderById } from '../../src/backends/gpu/by-id.ts';
import { readColumns, readFields } from '../../src/backends/gpu/particles.ts';
import { uploadStorage } from '../../src/gpu/buffers.ts';
import { Reader } from '../../src/gpu/reader.ts';
import { STATE_NAMES } from '../../src/mpm/attributes.ts';
import { testDevice } from '../support/device.ts';
import { box, mixedScene } from './scenes.ts';

const device = await testDevice();
const holding = (...words) => uploadStorage(device, 'words', Uint32Array.from(words).buffer);
const wordsOf = (list) => list.map((bytes) => [...new Uint32Array(bytes)]);

afterEach(() => vi.restoreAllMocks());

test('once warm, step, stats and colliders allocate no buffer', async () => {
  const sim = await Simulation.create(device, mixedScene(2));
  const frame = () => sim.step(1 / 240).then(() => Promise.all([sim.stats(), sim.colliders()]));
  await frame();
  const created = vi.spyOn(device, 'createBuffer');
  const [{ time }] = await frame();
  expect(time).toBeCloseTo(1 / 120, 12);
  expect(created).not.toHaveBeenCalled();
});

test('reads that overlap each give their own moment, however many they are', async () => {
  const [reader, source] = [new Reader(device), holding(0, 0)];
  for (const round of [100, 200]) {
    const values = Array.from({ length: 9 }, (_, at) => round + at);
    const reads = values.map((value) => {
      device.queue.writeBuffer(source, 4, Uint32Array.of(value));
      return reader.read([{ buffer: source, offset: 4, size: 4 }]);
    });
    expect((await Promise.all(reads)).flatMap(wordsOf).flat()).toEqual(values);
  }
});

test('a read may be larger than the buffers that are kept', async () => {
  const many = Array.from({ length: 5000 }, (_, at) => at);
  expect(wordsOf(await new Reader(device).read([holding(...many), holding(1, 2, 3, 4)]))).toEqual([many, [1, 2, 3, 4]]);
});

test('a read outlives destroy, and leaves no buffer behind', async () => {
  const [reader, source] = [new Reader(device), holding(1, 2, 3, 4)];
  const created = vi.spyOn(device, 'createBuffer');
  const early = [reader.read([source]), reader.read([source])];
  const destroys = created.mock.results.map(({ value }) => vi.spyOn(value, 'destroy'));
  await Promise.all(early);
  const late = reader.read([source]);
  reader.destroy();
  expect(wordsOf(await late)).toEqual([[1, 2, 3, 4]]);
  expect(destroys.map((destroy) => destroy.mock.calls.length)).toEqual([1, 1]);
});

// A sink leaves holes among the rows, and an emitter has room that is not used yet.
test('the GPU orders particles as the host does, as they were at the call', async () => {
  const sinks = [{ shape: box(2, [-0.1, -0.1, -0.05], [-0.06, 0, 0.05]) }];
  const sim = await Simulation.create(device, mixedScene(2, { sinks, maxParticles: 5000 }));
  await sim.step(1 / 60);
  const { storage } = sim['gpu'];
  const byId = new ReaderById(storage, 0);
  const read = async () => {
    const fields = await readFields(storage.scene, storage, byId, ['ids', 'materials', 'positions', 'velocities']);
    return Object.fromEntries(Object.entries(fields).map(([name, [column]]) => [name, column]));
  };
  const { count, ...expected } = await sim.read();
  expect((await sim.stats()).removed).toBeGreaterThan(0);
  const compiled = vi.spyOn(device, 'createComputePipelineAsync');
  const state = await readColumns(storage, byId, STATE_NAMES);
  expect(compiled).not.toHaveBeenCalled();
  expect(await read()).toEqual(expected);
  expect(await readColumns(storage, byId, STATE_NAMES)).toEqual(state);

  await read();
  const [created, passes] = [
    vi.spyOn(device, 'createBuffer'),
    vi.spyOn(GPUCommandEncoder.prototype, 'beginComputePass'),
  ];
  const reading = read();
  expect(passes).toHaveBeenCalled();
  expect(created).not.toHaveBeenCalled();
  await sim.step(1 / 240);
  expect(await reading).toEqual(expected);
  expect(expected.ids).toHaveLength(count);
  expect((await read()).positions).toEqual((await sim.read()).positions);
});
