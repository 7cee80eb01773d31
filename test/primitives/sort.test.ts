import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { RadixSort, sortCpu } from 'silt-mpm/primitives';
import { SortPassLayout } from '../../src/generated/primitives.ts';
import { submitPass } from '../../src/gpu/submit.ts';
import { Scratch } from '../../src/primitives/scratch.ts';
import { tuningFor } from '../../src/primitives/tuning.ts';
import { testDevice } from '../support/device.ts';
import {
  bitsOf,
  ramp,
  randomFloats,
  randomWords,
  smallSortTuning,
  sortMatchesTwin,
  sortTakesGpuCount,
} from './cases.ts';
import { download, expectSame, upload } from './support.ts';

const devices = { portable: await testDevice('default'), subgroup: await testDevice('best') };

describe('sortCpu', () => {
  test('agrees with the stable sort of JavaScript', () => {
    const words = randomWords(3000).map((word) => word & 0x83018107);
    for (const keys of [
      words,
      new Int32Array(words.buffer),
      randomFloats(3000, -9, 9).map((x) => Math.round(x) + 0.5),
    ]) {
      const order = [...ramp(3000)].sort((a, b) => keys[a] - keys[b]);
      const sorted = sortCpu({ keys, values: ramp(3000) });
      expectSame(sorted.values, order);
      expectSame(sorted.keys, keys.slice().sort());
      const falling = [...ramp(3000)].sort((a, b) => keys[b] - keys[a]);
      expectSame(sortCpu({ keys, values: ramp(3000), descending: true }).values, falling);
    }
  });

  test('ignores the bits above keyBits, and keeps them', () => {
    expect([...sortCpu({ keys: Uint32Array.of(0x13, 0x21, 0x03), keyBits: 4 }).keys]).toEqual([0x21, 0x13, 0x03]);
  });
});

describe.each(Object.entries(devices))('the %s sort', async (_, device) => {
  const sort = await RadixSort.create(device);

  test('takes its count from a buffer, and leaves the rest alone', async () => {
    await fc.assert(sortTakesGpuCount(device, sort, 15_000), { seed: 1, numRuns: 12 });
    await fc.assert(sortTakesGpuCount(device, await RadixSort.tuned(device, smallSortTuning(device)), 3000), {
      seed: 1,
      numRuns: 12,
    });
  });

  test('equals sortCpu around the size of a tile', async () => {
    const { threads, keys } = tuningFor(device).sort;
    for (const count of [0, 1, 2, 255, 256, 257, threads * keys - 1, threads * keys, threads * keys + 1, 15_071]) {
      // The largest key is also what pads a tile.
      const input = { keys: randomWords(count).map((word) => (word % 5 ? word : ~0)), values: ramp(count) };
      const [actual, expected] = [await sort.run(input), sortCpu(input)];
      expectSame(actual.keys, expected.keys);
      expectSame(actual.values, expected.values);
    }
  });

  test('equals sortCpu for any key type, key bits and spread of keys', async () => {
    await fc.assert(sortMatchesTwin(sort, 12_000), { seed: 1, numRuns: 30 });
  });

  test('equals sortCpu when each workgroup takes several tiles', async () => {
    const small = await RadixSort.tuned(device, smallSortTuning(device));
    await fc.assert(sortMatchesTwin(small, 8_000), { seed: 2, numRuns: 20 });
  });

  test('orders floats totally, and keeps their bits', async () => {
    const [negativeNaN, positiveNaN] = [0xffc00001, 0x7f800123];
    const finite = bitsOf(Float32Array.of(-Infinity, -2, -1e-42, -0, 0, 1e-42, 0.5, Infinity));
    const expected = Uint32Array.of(negativeNaN, ...finite, positiveNaN);
    const { keys } = await sort.run({ keys: new Float32Array(expected.slice().reverse().buffer) });
    expectSame(bitsOf(keys), expected);
  });

  test.each([
    ['32-bit keys', (word: number) => word, [true, true, true, true]],
    ['16-bit keys', (word: number) => word & 0xffff, [true, true, false, false]],
    ['keys that share their upper half', (word: number) => word | 0xffff0000, [true, true, false, false]],
    ['17-bit keys', (word: number) => word & 0x1ffff, [true, true, true, true]],
    ['equal keys', () => 7, [false, false, false, false]],
  ])('gives workgroups only to the passes that %s need', async (_, shape, expected) => {
    const words = randomWords(5000).map(shape);
    const keys = upload(device, words);
    const scratch = new Scratch(device, 'test');
    submitPass(device, (pass) => sort.stages({ keys, count: 5000 }, scratch).forEach((stage) => stage.record(pass)));
    const plan = await download(device, scratch.storage('passes', 0));
    expect([0, 1, 2, 3].map((byte) => plan[(byte * SortPassLayout.size) / 4] > 0)).toEqual(expected);
    expectSame(await download(device, keys), words.sort());
    scratch.destroy();
  });

  test('sorts growing ranges of shared buffers in one pass, and leaves the rest alone', async () => {
    const jobs = [3000, 10, 9001].map((count) => {
      const words = randomWords(20_000, count);
      return { count, words, buffer: upload(device, words) };
    });
    submitPass(device, (pass) => {
      for (const { buffer, count } of jobs)
        sort.record(pass, { keys: buffer, values: { buffer, offset: 4 * 10_240 }, count });
    });
    for (const { count, words, buffer } of jobs) {
      const sorted = sortCpu({ keys: words.slice(0, count), values: words.slice(10_240, 10_240 + count) });
      words.set(sorted.keys);
      words.set(sorted.values, 10_240);
      expectSame(await download(device, buffer), words);
    }
  });
});
