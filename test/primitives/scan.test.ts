import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { evalCpu, PrefixSum, PrefixSumWorkspace } from 'silt-mpm/primitives';
import { createStorage, maxStorageBytes } from '../../src/gpu/buffers.ts';
import { submitPass } from '../../src/gpu/submit.ts';
import { tuningFor } from '../../src/primitives/tuning.ts';
import { testDevice } from '../support/device.ts';
import { ramp, randomWords, scanMatchesTwin, smallTuning } from './cases.ts';
import { download, expectSame, upload } from './support.ts';

const devices = { portable: await testDevice('default'), subgroup: await testDevice('best') };

const PATTERNS = {
  ones: (length: number) => new Uint32Array(length).fill(1),
  'a ramp': ramp,
  'random counts': (length: number) => randomWords(length, length).map((word) => word % 10_000),
  'overflowing sums': (length: number) => randomWords(length, length).map((word) => word | 0xc0000000),
};

const around = (length: number) => [-1, 0, 1, 4, 65].map((step) => length + step);

test('evalCpu scans in place, as if a 0 were prepended, and wraps at 2^32', () => {
  const values = Uint32Array.of(3, 1, 4);
  evalCpu(values);
  expect([...values]).toEqual([0, 3, 4]);
  expect([...evalCpu(Uint32Array.of(3, 1, 4), { inclusive: true })]).toEqual([3, 4, 8]);
  expect([...evalCpu(Uint32Array.of(0xffffffff, 3, 0))]).toEqual([0, 0xffffffff, 2]);
});

describe.each(Object.entries(devices))('the %s scan', async (path, device) => {
  const scan = await PrefixSum.create(device);
  const small = await PrefixSum.tuned(device, smallTuning(device));
  const { scan: shape, subgroups } = tuningFor(device);
  const { threads, quads } = shape;
  const tile = 4 * threads * quads;

  test('is the path that this device takes', () => expect(Boolean(subgroups)).toBe(path === 'subgroup'));

  test.each(Object.entries(PATTERNS))('equals evalCpu on %s', async (_, make) => {
    for (const length of [0, 1, 2, 3, 4, 5, 63, 64, 65, 255, 256, 257, 15_071, ...around(tile), ...around(2 * tile)]) {
      const values = make(length);
      expectSame(await scan.run(values), evalCpu(values.slice()));
      expectSame(await scan.run(values, { inclusive: true }), evalCpu(values, { inclusive: true }));
    }
  });

  test('equals evalCpu on both sides of the length that needs a second level', async () => {
    for (const length of [4 * threads * tile, 4 * threads * tile + 65]) {
      const values = randomWords(length);
      expectSame(await scan.run(values), evalCpu(values));
    }
  });

  test('to an output, equals evalCpu on both sides of the length that needs a second dispatch', async () => {
    const { directTiles } = tuningFor(device);
    for (const count of [2, 4, 5, directTiles - 1, directTiles].flatMap((tiles) => around(tiles * tile))) {
      const values = randomWords(count, count);
      const options = { input: upload(device, values), output: upload(device, values), count };
      scan.submit(options);
      expectSame(await download(device, options.output), evalCpu(values));
      const pass = { setPipeline() {}, setBindGroup() {}, dispatchWorkgroups: vi.fn() };
      scan.record(pass, options);
      expect(pass.dispatchWorkgroups).toHaveBeenCalledTimes(count <= directTiles * tile + 1 ? 1 : 2);
    }
  });

  test('with small tiles, equals evalCpu around every boundary of three levels', async () => {
    for (const length of [...around(128), ...around(128 ** 2), 128 ** 3, 128 ** 3 + 65]) {
      const values = randomWords(length);
      expectSame(await small.run(values), evalCpu(values));
    }
  });

  test('equals evalCpu with any options, and leaves data past the length alone', async () => {
    await fc.assert(scanMatchesTwin(device, scan, 20_000), { seed: 1, numRuns: 40 });
    await fc.assert(scanMatchesTwin(device, small, 30_000), { seed: 2, numRuns: 60 });
  });

  test('equals evalCpu when every look-back gives up and falls back', async () => {
    const impatient = await PrefixSum.tuned(device, smallTuning(device, 0));
    await fc.assert(scanMatchesTwin(device, impatient, 5_000), { seed: 3, numRuns: 25 });
  });

  test('one workspace serves a large, a small and a larger input in one pass', async () => {
    const workspace = PrefixSumWorkspace.withCapacity(device, 40_000);
    const before = workspace.byteLength;
    const inputs = [40_000, 7, 600_001].map((length) => randomWords(length, length));
    const buffers = inputs.map((values) => upload(device, values));
    submitPass(device, (pass) => {
      buffers.forEach((input, index) => scan.record(pass, { input, count: inputs[index].length, workspace }));
    });
    expect(workspace.byteLength).toBeGreaterThan(before);
    for (const [index, buffer] of buffers.entries()) expectSame(await download(device, buffer), evalCpu(inputs[index]));
    workspace.destroy();
  });

  test('two lengths on one buffer before one submit each see their own', async () => {
    const values = randomWords(9000);
    const input = upload(device, values);
    submitPass(device, (pass) => [9000, 101].forEach((count) => scan.record(pass, { input, count })));
    evalCpu(evalCpu(values).subarray(0, 101));
    expectSame(await download(device, input), values);
  });

  test('takes all its ranges from one buffer', async () => {
    const words = randomWords(2200);
    words[2048] = 777;
    const buffer = upload(device, words);
    const at = (word: number) => ({ buffer, offset: 4 * word });
    scan.submit({ input: at(0), output: at(1024), count: 1001, countBuffer: at(2048), total: at(2112) });
    words.set(evalCpu(words.slice(0, 777)), 1024);
    words[2112] = evalCpu(words.slice(0, 778))[777];
    expectSame(await download(device, buffer), words);
  });

  test('an output that is the input scans in place', async () => {
    const values = randomWords(5000);
    const input = upload(device, values);
    small.submit({ input, output: { buffer: input }, count: 5000 });
    expectSame(await download(device, input), evalCpu(values));
  });
});

describe('a workspace', async () => {
  const device = devices.subgroup;
  const scan = await PrefixSum.create(device);

  test('reserves every level up front, and never shrinks', () => {
    const count = 5_000_000;
    const workspace = PrefixSumWorkspace.withCapacity(device, count);
    const reserved = workspace.byteLength;
    const [input, output] = ['input', 'output'].map((label) => createStorage(device, label, 4 * count));
    scan.bind({ input, count, workspace });
    scan.bind({ input, output, count: count - 1, workspace });
    workspace.reserve(10);
    expect([workspace.capacity, workspace.byteLength]).toEqual([count, reserved]);
    for (const owner of [workspace, input, output]) owner.destroy();
  });

  test('stays under 1% of a large input', () => {
    for (const bytes of [2 ** 20, 2 ** 26, 4 * Math.floor(maxStorageBytes(device) / 4)]) {
      const workspace = PrefixSumWorkspace.withCapacity(device, bytes / 4);
      expect(workspace.byteLength).toBeLessThan(bytes / 100);
      workspace.destroy();
    }
  });

  test('keeps a bound scan valid when it grows', async () => {
    const values = randomWords(10_000);
    const input = upload(device, values);
    const workspace = PrefixSumWorkspace.withCapacity(device, 10_000);
    const bound = scan.bind({ input, count: 10_000, workspace });
    workspace.reserve(10_000_000);
    submitPass(device, bound.record);
    expectSame(await download(device, input), evalCpu(values));
    workspace.destroy();
  });
});
