import { afterEach, expect, test, vi } from 'vitest';
import { Simulation } from 'silt-mpm';
import { uploadStorage } from '../../src/gpu/buffers.ts';
import { Reader } from '../../src/gpu/reader.ts';
import { testDevice } from '../support/device.ts';
import { mixedScene } from './scenes.ts';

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
