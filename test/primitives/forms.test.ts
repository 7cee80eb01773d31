import { describe, expect, test } from 'vitest';
import {
  binCpu,
  compactCpu,
  Compactor,
  evalCpu,
  GridBinner,
  PrefixSum,
  PrefixSumWorkspace,
  RadixSort,
  sortCpu,
} from 'silt-mpm/primitives';
import type { GridBinnerOptions } from 'silt-mpm/primitives';
import { createStorage, createUniform } from '../../src/gpu/buffers.ts';
import { submitPass } from '../../src/gpu/submit.ts';
import { profileStages } from '../../src/gpu/timestamps.ts';
import type { Primitive } from '../../src/primitives/primitive.ts';
import { testDevice } from '../support/device.ts';
import { randomFloats, randomWords } from './cases.ts';
import { deviceCalls, download, expectSame, refusal, untouchablePass, upload } from './support.ts';

const [plain, device] = [await testDevice('default'), await testDevice('best')];
const COUNT = 5000;
const grid = { dim: 2, cellSize: 0.25, cells: [4, 4] } as const;
const [scan, sort, binner, compactor] = await Promise.all([
  PrefixSum.create(device),
  RadixSort.create(device),
  GridBinner.create(device, grid),
  Compactor.create(device),
]);
const words = (length: number, label = '') => createStorage(device, label, 4 * length);

interface Job {
  /** Written out afresh on each call, as in a frame loop. */
  options(): object;
  result: GPUBuffer;
  expected: Uint32Array;
}

const PRIMITIVES: { name: string; primitive: Primitive<object>; labels: string[]; job(): Job }[] = [
  {
    name: 'PrefixSum',
    primitive: scan,
    labels: ['reduce level 0', 'scan level 0'],
    job() {
      const buffer = upload(device, randomWords(COUNT));
      return {
        options: () => ({ input: { buffer }, count: COUNT }),
        result: buffer,
        expected: evalCpu(randomWords(COUNT)),
      };
    },
  },
  {
    name: 'RadixSort',
    primitive: sort,
    labels: ['histograms', 'plan', 'scatter byte 0', 'copy back'],
    job() {
      const keys = upload(device, randomWords(COUNT));
      const expected = sortCpu({ keys: randomWords(COUNT), keyBits: 7 }).keys;
      return { options: () => ({ keys, count: COUNT, keyBits: 7 }), result: keys, expected };
    },
  },
  {
    name: 'GridBinner',
    primitive: binner,
    labels: ['clear', 'count', 'offsets: scan level 0', 'place'],
    job() {
      const positions = randomFloats(2 * COUNT, 0, 1.1);
      const counts = upload(device, randomWords(17));
      const buffers = { positions: upload(device, positions), counts, offsets: words(17), indices: words(COUNT) };
      const expected = binCpu(grid, { positions }).offsets;
      return { options: () => ({ ...buffers, count: COUNT }), result: buffers.offsets, expected };
    },
  },
  {
    name: 'Compactor',
    primitive: compactor,
    labels: ['count', 'offsets: scan level 0', 'scatter'],
    job() {
      const flags = randomWords(COUNT).map((word) => word & 8);
      const expected = compactCpu({ flags });
      const [buffer, output] = [upload(device, flags), words(COUNT)];
      const all = new Uint32Array(COUNT).map((_, at) => expected[at] ?? 0);
      return { options: () => ({ flags: buffer, output, count: COUNT }), result: output, expected: all };
    },
  },
];

describe.each(PRIMITIVES)('$name', ({ primitive, labels, job }) => {
  test('submit', async () => {
    const { options, result, expected } = job();
    primitive.submit(options());
    expectSame(await download(device, result), expected);
  });

  test('bind, then record with no call on the device', async () => {
    const { options, result, expected } = job();
    const bound = primitive.bind(options());
    submitPass(device, (pass) => expect(deviceCalls(device, () => bound.record(pass))).toEqual([]));
    expectSame(await download(device, result), expected);
  });

  test('record creates nothing the second time', async () => {
    const { options, result, expected } = job();
    const record = (pass: GPUComputePassEncoder) => deviceCalls(device, () => primitive.record(pass, options()));
    submitPass(device, (pass) => expect(record(pass)).toContain('createBindGroup'));
    expectSame(await download(device, result), expected);
    submitPass(device, (pass) => expect(record(pass)).toEqual([]));
  });

  test('profile runs it and times each stage', async () => {
    const { options, result, expected } = job();
    const times = await primitive.profile(options());
    expect(times.map(({ label }) => label)).toEqual(labels);
    expect(times.reduce((sum, { microseconds }) => sum + microseconds, 0)).toBeGreaterThan(0);
    expectSame(await download(device, result), expected);
  });
});

describe('mistakes are named before anything is recorded', () => {
  const [a, b, c, d] = ['a', 'b', 'c', 'd'].map((label) => words(256, label));
  const uniform = createUniform(device, 'settings', 1024);
  const bins = { positions: a, count: 100, counts: b, offsets: c, indices: d };

  test.each<[Primitive<object>, object, RegExp]>([
    [scan, { input: a, count: 257 }, /"input" \(buffer "a"\) is too small: it holds 1024 bytes and needs 1028/],
    [scan, { input: a, output: { buffer: b, size: 8 }, count: 3 }, /"output".*too small/],
    [scan, { input: uniform, count: 4 }, /"input" \(buffer "settings"\) lacks the usage GPUBufferUsage.STORAGE/],
    [scan, { input: a, countBuffer: uniform, count: 4 }, /"countBuffer".*lacks/],
    [scan, { input: a, output: { buffer: a, offset: 256 }, count: 65 }, /"output".*overlaps "input"/],
    [sort, { keys: a, countBuffer: { buffer: a, offset: 6 }, count: 1 }, /"countBuffer".*multiples of 4/],
    [sort, { keys: a, countBuffer: a, count: 4 }, /"countBuffer".*overlaps "keys"/],
    [compactor, { flags: a, output: a, count: 4 }, /"output".*overlaps "flags"/],
    [compactor, { flags: a, output: a, stride: 8, count: 4 }, /"stride" needs "values"/],
    [scan, { input: a, total: a, count: 4 }, /"total".*overlaps "input"/],
    [scan, { input: { buffer: a, offset: 2 }, count: 4 }, /"input".*starts at byte 2/],
    [scan, { input: { buffer: a, offset: 256, size: 1024 }, count: 4 }, /"input".*past the end/],
    [scan, { input: new Uint32Array(4), count: 4 }, /"input" must be a GPUBuffer/],
    [scan, { count: 4 }, /"input" must be a GPUBuffer/],
    [scan, { input: a, count: 1.5 }, /"count" must be a whole number/],
    [scan, { input: a, count: '4' }, /not "4"/],
    [scan, { input: a, count: 4, workspace: PrefixSumWorkspace.withCapacity(plain, 4) }, /another device/],
    [sort, { keys: a, count: -1 }, /"count"/],
    [sort, { keys: a, values: a, count: 4 }, /"values".*overlaps "keys"/],
    [sort, { keys: a, values: { buffer: b, size: 12 }, count: 4 }, /"values".*too small/],
    [sort, { keys: a, count: 4, keyBits: 33 }, /"keyBits"/],
    [sort, { keys: a, count: 4, keyBits: 16, keyType: 'f32' }, /needs u32 keys/],
    [sort, { keys: a, count: 4, keyType: 'f16' }, /"keyType"/],
    [binner, { ...bins, stride: 12 }, /"positions".*too small/],
    [binner, { ...bins, stride: 2 }, /"stride"/],
    [binner, { ...bins, offset: 6 }, /"offset" is in bytes/],
    [binner, { ...bins, offsets: { buffer: c, size: 64 } }, /"offsets".*needs 68/],
    [binner, { ...bins, indices: b }, /"indices".*overlaps "counts"/],
  ])('case %#', (primitive, options, message) => {
    expect(() => primitive.record(untouchablePass, options)).toThrow(refusal(message));
  });

  test.each<[object, RegExp]>([
    [{ ...grid, dim: 4 }, /"dim"/],
    [{ ...grid, cellSize: 0 }, /"cellSize"/],
    [{ ...grid, cellSize: '1 m' }, /"cellSize".*not "1 m"/],
    [{ ...grid, origin: [0, NaN] }, /"origin"/],
    [{ ...grid, cells: [4, 4, 4] }, /"cells" must have 2/],
    [{ ...grid, cells: [4, 0] }, /"cells\[1\]"/],
    [{ ...grid, cells: [1e6, 1e6] }, /use "buckets"/],
    [{ ...grid, buckets: 64 }, /either/],
    [{ dim: 2, cellSize: 1 }, /either/],
  ])('the grid %j', async (options, message) => {
    await expect(GridBinner.create(device, options as GridBinnerOptions)).rejects.toThrow(refusal(message));
  });

  test('arrays', async () => {
    await expect(scan.run(Float32Array.of(1) as never)).rejects.toThrow(refusal(/must be a Uint32Array, not Float32/));
    await expect(sort.run({ keys: randomWords(3), values: randomWords(2) })).rejects.toThrow(refusal(/"values" has 2/));
    await expect(binner.run({ positions: new Float32Array(5) })).rejects.toThrow(refusal(/middle of a point/));
    await expect(binner.run({ positions: new Float32Array(4), count: 3 })).rejects.toThrow(refusal(/holds 2 points/));
  });

  test('more than the device can bind', () => {
    const message = /maxStorageBufferBindingSize/;
    expect(() => PrefixSumWorkspace.withCapacity(plain, 2 ** 25 + 1)).toThrow(refusal(message, 'limit-exceeded'));
  });

  test('profiling without timestamps, or too many stages', async () => {
    const profile = (await PrefixSum.create(plain)).profile({ input: createStorage(plain, '', 16), count: 4 });
    await expect(profile).rejects.toThrow(refusal(/timestamp-query/, 'unsupported'));
    const stages = new Array(2049).fill({ label: '', record() {} });
    await expect(profileStages(device, stages)).rejects.toThrow(refusal(/2048/, 'limit-exceeded'));
  });

  test('use after destroy', async () => {
    const workspace = PrefixSumWorkspace.withCapacity(device, 4);
    const bound = scan.bind({ input: a, count: 4, workspace });
    workspace.destroy();
    expect(() => bound.record(untouchablePass)).toThrow(refusal(/PrefixSumWorkspace/, 'destroyed'));
    const spent = await GridBinner.create(device, grid);
    spent.submit(bins);
    spent.destroy();
    expect(() => spent.submit(bins)).toThrow(refusal(/GridBinner/, 'destroyed'));
    await expect(spent.run({ positions: new Float32Array(2) })).rejects.toThrow(refusal(/GridBinner/, 'destroyed'));
  });
});
