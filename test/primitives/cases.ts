// Randomised comparisons with the CPU twins. They need no test runner, so that test/hardware/ can run them on any GPU.
import fc from 'fast-check';
import { readBuffer, Usage } from '../../src/gpu/buffers.ts';
import { checked } from '../../src/gpu/submit.ts';
import { binCpu, compactCpu, evalCpu, sortCpu } from '../../src/primitives/index.ts';
import type { Compactor, Grid, GridBinner, PrefixSum, RadixSort } from '../../src/primitives/index.ts';
import { tuningFor, type Tuning } from '../../src/primitives/tuning.ts';

export function randomWords(length: number, seed = 1): Uint32Array {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  const words = new Uint32Array(length);
  for (let i = 0; i < length; i++) {
    state ^= state << 13;
    state ^= state >>> 17;
    words[i] = state ^= state << 5;
  }
  return words;
}

export function randomFloats(length: number, low: number, high: number, seed = 1): Float32Array {
  return Float32Array.from(randomWords(length, seed), (word) => low + (word / 2 ** 32) * (high - low));
}

export const ramp = (length: number) => new Uint32Array(length).map((_, index) => index);

export const bitsOf = (array: Uint32Array | Int32Array | Float32Array) =>
  new Uint32Array(array.buffer, array.byteOffset, array.length);

export function firstMismatch(actual: ArrayLike<number>, expected: ArrayLike<number>): string | undefined {
  if (actual.length !== expected.length) return `The length is ${actual.length}, not ${expected.length}.`;
  for (let i = 0; i < actual.length; i++) {
    if (actual[i] !== expected[i]) return `Entry ${i} of ${actual.length} is ${actual[i]}, not ${expected[i]}.`;
  }
}

function assertSame(name: string, actual: ArrayLike<number>, expected: ArrayLike<number>): void {
  const mismatch = firstMismatch(actual, expected);
  if (mismatch) throw new Error(`${name}: ${mismatch}`);
}

/** What hardware may bring that a software driver does not: unrolled loops and a subgroup size that is not known. */
function hardwareTuning(device: GPUDevice): Tuning {
  const tuning = tuningFor(device);
  return { ...tuning, unroll: true, subgroups: tuning.subgroups && { minSize: 4, maxSize: 128 } };
}

/** Tiles of 128 values and a dispatch only 40 wide, so that short inputs reach every level and path. */
export function smallTuning(device: GPUDevice, maxPolls = 4): Tuning {
  const lookBack = { fromCount: 300, threads: 32, quads: 2, window: 8, maxPolls };
  return {
    ...hardwareTuning(device),
    threads: 32,
    scan: { threads: 32, quads: 1 },
    workgroupsPerDimension: 40,
    lookBack,
  };
}

/** Few chunks of small tiles, so that each workgroup takes several. */
export function smallSortTuning(device: GPUDevice): Tuning {
  return { ...hardwareTuning(device), threads: 32, sort: { threads: 64, keys: 3, maxChunks: 5, directChunks: 4 } };
}

const lengths = (max: number) =>
  fc.oneof(
    fc.nat(300),
    fc.nat(max).map((n) => max - n),
    fc.nat(max),
  );
const UNTOUCHED = 0xdeadbeef;

const buffersOn = (device: GPUDevice) => ({
  exact(words: Uint32Array) {
    const usage = Usage.STORAGE | Usage.COPY_SRC | Usage.COPY_DST;
    const buffer = device.createBuffer({ size: words.byteLength, usage });
    if (words.length > 0) device.queue.writeBuffer(buffer, 0, words.buffer);
    return buffer;
  },
  read: async (buffer: GPUBuffer) => new Uint32Array(await readBuffer(device, buffer)),
});

/** Buffers hold exactly `count + slack` words, so that their sizes are not always multiples of 16. */
export function scanMatchesTwin(device: GPUDevice, scan: PrefixSum, maxCount: number) {
  const options = fc.record({
    count: lengths(maxCount),
    slack: fc.nat(5),
    seed: fc.nat(),
    inclusive: fc.boolean(),
    inPlace: fc.boolean(),
    gpuShare: fc.option(fc.nat(110), { freq: 2 }),
  });
  return fc.asyncProperty(options, async ({ count, slack, seed, inclusive, inPlace, gpuShare }) => {
    const { exact, read } = buffersOn(device);
    const values = randomWords(count + slack, seed);
    const expected = inPlace ? values.slice() : new Uint32Array(values.length).fill(UNTOUCHED);
    const gpuCount = Math.floor((count * (gpuShare ?? 100)) / 100);
    const [input, output, total, length] = [values, expected, Uint32Array.of(UNTOUCHED), Uint32Array.of(gpuCount)].map(
      exact,
    );
    const countBuffer = gpuShare === null ? undefined : length;
    await checked(device, () =>
      scan.submit({ input, output: inPlace ? undefined : output, count, inclusive, total, countBuffer }),
    );

    const scanned = values.subarray(0, Math.min(count, gpuCount));
    expected.set(evalCpu(scanned.slice(), { inclusive }));
    assertSame('sums', await read(inPlace ? input : output), expected);
    assertSame('total', await read(total), [scanned.reduce((sum, value) => (sum + value) >>> 0, 0)]);
    if (!inPlace) assertSame('input', await read(input), values);
    for (const buffer of [input, output, total, length]) buffer.destroy();
  });
}

export function sortMatchesTwin(sort: RadixSort, maxCount: number) {
  // A byte that varies little makes equal keys, and one that does not vary makes its pass a copy or skips it.
  const byteMask = fc.constantFrom(0xff, 0, 0x81);
  const options = fc.record({
    count: lengths(maxCount),
    seed: fc.nat(),
    varying: fc.tuple(byteMask, byteMask, byteMask, byteMask),
    Keys: fc.constantFrom(Uint32Array, Int32Array, Float32Array),
    keyBits: fc.option(fc.integer({ min: 1, max: 32 }), { nil: undefined, freq: 3 }),
    withValues: fc.boolean(),
    descending: fc.boolean(),
  });
  return fc.asyncProperty(options, async ({ count, seed, varying, Keys, keyBits, withValues, descending }) => {
    const mask = varying.reduce<number>((bits, byte) => (bits << 8) | byte, 0);
    const [fixed] = randomWords(1, seed + 1);
    const words = randomWords(count, seed).map((word) => (word & mask) | (fixed & ~mask));
    const input = {
      keys: new Keys(words.buffer as ArrayBuffer),
      values: withValues ? randomWords(count, seed + 2) : undefined,
      keyBits: Keys === Uint32Array ? keyBits : undefined,
      descending,
    };
    const [actual, expected] = [await sort.run(input), sortCpu(input)];
    assertSame('keys', bitsOf(actual.keys), bitsOf(expected.keys));
    assertSame('values', actual.values ?? [], expected.values ?? []);
  });
}

export const GRIDS: Record<string, Grid> = {
  'bounded 2D': { dim: 2, cellSize: 0.1, origin: [-0.7, -0.33], cells: [17, 13] },
  'bounded 3D': { dim: 3, cellSize: 0.13, origin: [-0.9, -0.5, -0.77], cells: [12, 9, 11] },
  'hashed 2D': { dim: 2, cellSize: 0.07, buckets: 32 },
  'hashed 3D': { dim: 3, cellSize: 0.11, origin: [0.01, 0, -5], buckets: 1000 },
};

const ODD_COORDINATES = [NaN, Infinity, -Infinity, 3e38, -1e18, 1e7, -0, 1e-42, -1e-42, -1e-25];

export function binsMatchTwin(binner: GridBinner, grid: Grid, stable: boolean, maxCount: number) {
  const options = fc.record({ count: lengths(maxCount), seed: fc.nat(), padding: fc.nat(5), skipped: fc.nat(7) });
  return fc.asyncProperty(options, async ({ count, seed, padding, skipped }) => {
    const stride = grid.dim + padding;
    const positions = randomFloats(skipped + count * stride, -1, 1, seed);
    randomWords(positions.length, seed + 1).forEach((word, index) => {
      // On the line between two cells, any difference in rounding shows.
      const origin = grid.origin?.[(index + stride - (skipped % stride)) % stride] ?? 0;
      if (word % 4 === 0) positions[index] = origin + ((word >>> 8) % 14) * grid.cellSize;
      if (word % 61 === 0) positions[index] = ODD_COORDINATES[(word >>> 8) % ODD_COORDINATES.length];
    });
    const arrays = { positions, count, stride: 4 * stride, offset: 4 * skipped };
    const [actual, expected] = [await binner.run(arrays), binCpu(grid, arrays)];
    assertSame('counts', actual.counts, expected.counts);
    assertSame('offsets', actual.offsets, expected.offsets);
    if (!stable)
      actual.offsets.forEach((start, cell) => actual.indices.subarray(start, actual.offsets[cell + 1]).sort());
    assertSame('indices', actual.indices, expected.indices);
  });
}

/** A length that only the GPU knows: none, a few, about as many as fit, or too many. It is any word of its buffer. */
function withGpuCount(device: GPUDevice, maxCount: number, check: (call: GpuCountCall) => Promise<void>) {
  const options = fc.record({
    count: lengths(maxCount),
    share: fc.constantFrom(0, 0.01, 0.3, 0.6, 0.99, 1, 2),
    word: fc.nat(70),
    seed: fc.nat(),
  });
  return fc.asyncProperty(options, async ({ count, share, word, seed }) => {
    const words = new Uint32Array(72).fill(UNTOUCHED);
    words[word] = Math.ceil(count * share);
    const countBuffer = { buffer: buffersOn(device).exact(words), offset: 4 * word };
    await check({ count, length: Math.min(count, words[word]), countBuffer, words, seed });
  });
}

interface GpuCountCall {
  count: number;
  length: number;
  countBuffer: { buffer: GPUBuffer; offset: number };
  /** What the count's buffer holds. */
  words: Uint32Array;
  seed: number;
}

/** `all`, with `first` in place of its start. */
function overlaid(all: Uint32Array, first: Uint32Array) {
  const result = all.slice();
  result.set(first);
  return result;
}

export function sortTakesGpuCount(device: GPUDevice, sort: RadixSort, maxCount: number) {
  const { exact, read } = buffersOn(device);
  return withGpuCount(device, maxCount, async ({ count, length, countBuffer, seed }) => {
    const [given, order] = [
      { keys: randomWords(count, seed), values: ramp(count) },
      { keyBits: 32 - 8 * (seed % 4), descending: seed % 3 === 0 },
    ];
    const [keys, values] = [exact(given.keys), exact(given.values)];
    await checked(device, () => sort.submit({ keys, values, count, countBuffer, ...order }));
    const sorted = sortCpu({ keys: given.keys.subarray(0, length), values: ramp(length), ...order });
    assertSame('keys', await read(keys), overlaid(given.keys, sorted.keys));
    assertSame('values', await read(values), overlaid(given.values, sorted.values));
  });
}

export function binnerTakesGpuCount(
  device: GPUDevice,
  binner: GridBinner,
  grid: Grid,
  stable: boolean,
  maxCount: number,
) {
  const { exact, read } = buffersOn(device);
  return withGpuCount(device, maxCount, async ({ count, length, countBuffer, seed }) => {
    const [points, untouched] = [randomFloats(grid.dim * count, -1, 1, seed), new Uint32Array(count).fill(UNTOUCHED)];
    const [counts, offsets] = [0, 1].map(() => exact(randomWords(binner.cellCount + 1)));
    const [positions, indices] = [exact(bitsOf(points)), exact(untouched)];
    await checked(device, () => binner.submit({ positions, count, countBuffer, counts, offsets, indices }));
    const [expected, listed] = [binCpu(grid, { positions: points, count: length }), await read(indices)];
    assertSame('counts', await read(counts), expected.counts);
    assertSame('offsets', await read(offsets), expected.offsets);
    if (!stable)
      expected.offsets.forEach((start, cell) => listed.subarray(start, start + expected.counts[cell]).sort());
    assertSame('indices', listed, overlaid(untouched, expected.indices));
  });
}

/** The total takes the place of the count. */
export function compactionMatchesTwin(device: GPUDevice, compactor: Compactor, maxCount: number) {
  const { exact, read } = buffersOn(device);
  return withGpuCount(device, maxCount, async ({ count, length, countBuffer, words, seed }) => {
    const [width, share] = [seed % 4, [0, 0.02, 0.5, 0.5, 1][seed % 5]];
    const flags = randomWords(count, seed).map((word) => (word < share * 2 ** 32 ? word : 0));
    const items = width > 0 ? randomWords(width * count, seed + 1) : undefined;
    const stride = 4 * Math.max(width, 1);
    const untouched = new Uint32Array((stride / 4) * count).fill(UNTOUCHED);
    const buffers = { flags: exact(flags), values: items && exact(items), output: exact(untouched) };
    await checked(device, () => compactor.submit({ ...buffers, stride, count, countBuffer, total: countBuffer }));
    const kept = compactCpu({ flags: flags.subarray(0, length), values: items?.subarray(0, width * length), stride });
    assertSame('output', await read(buffers.output), overlaid(untouched, kept));
    words[countBuffer.offset / 4] = kept.byteLength / stride;
    assertSame('total', await read(countBuffer.buffer), words);
    assertSame(
      'run',
      await compactor.run({ flags, values: items, stride }),
      compactCpu({ flags, values: items, stride }),
    );
  });
}
