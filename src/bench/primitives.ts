import { createStorage, maxStorageBytes } from '../gpu/buffers.ts';
import { isSoftware } from '../gpu/device.ts';
import { checked } from '../gpu/submit.ts';
import { Compactor, GridBinner, PrefixSum, RadixSort, type Grid } from '../primitives/index.ts';
import { Stopwatch, type Recording } from './stopwatch.ts';

const HARDWARE = { scanSizes: [2 ** 16, 2 ** 20, 2 ** 24, 2 ** 27], sortSizes: [2 ** 16, 2 ** 20, 2 ** 24] };
const SOFTWARE = { scanSizes: [2 ** 14, 2 ** 17], sortSizes: [2 ** 14] };
const POINTS_PER_CELL = 8;

interface Bench {
  device: GPUDevice;
  stopwatch: Stopwatch;
  /** Random words, which nothing overwrites. */
  random: GPUBuffer;
  buffers: [GPUBuffer, GPUBuffer];
}

type Measure = (count: number) => Promise<Record<string, number>>;

function randomWords(length: number): Uint32Array<ArrayBuffer> {
  const words = new Uint32Array(length);
  for (let i = 0, state = 1; i < length; i++) {
    state ^= state << 13;
    state ^= state >>> 17;
    words[i] = state ^= state << 5;
  }
  return words;
}

/** Prints a table with a column for each size. */
async function tabulate(title: string, sizes: number[], measure: Measure): Promise<void> {
  const rows: Record<string, unknown[]> = { [title]: sizes.map((size) => `2^${Math.log2(size)}`) };
  for (const size of sizes) {
    const figures = Object.entries(await measure(size));
    for (const [name, figure] of figures) (rows[`  ${name}`] ??= []).push(Number(figure.toPrecision(3)));
  }
  const width = Math.max(...Object.keys(rows).map(({ length }) => length));
  for (const [name, cells] of Object.entries(rows)) {
    console.log(name.padEnd(width) + cells.map((cell) => String(cell).padStart(10)).join(''));
  }
  console.log();
}

async function benchScan({ device, stopwatch, random, buffers: [output] }: Bench, sizes: number[]): Promise<void> {
  const scan = await PrefixSum.create(device);
  const hasTimestamps = device.features.has('timestamp-query');
  const repeats = isSoftware(device) ? 1 : 20;
  const time = (record: Recording): Promise<number> =>
    hasTimestamps ? stopwatch.onGpu(record, repeats) : stopwatch.onWall(record);
  await tabulate(`Scan, µs by ${hasTimestamps ? 'GPU timestamps' : 'wall clock'}`, sizes, async (count) => ({
    'copy kernel': await time(stopwatch.copy(random, output, count)),
    'input to output': await time(scan.bind({ input: random, output, count }).record),
    'in place': await time(scan.bind({ input: output, count }).record),
  }));
  scan.destroy();
}

async function benchSort(
  { device, stopwatch, random, buffers: [keys, values] }: Bench,
  sizes: number[],
): Promise<void> {
  const sort = await RadixSort.create(device);
  const short = createStorage(device, 'short keys', 4 * Math.max(0, ...sizes));
  device.queue.writeBuffer(
    short,
    0,
    randomWords(short.size / 4).map((word) => word >>> 16),
  );
  await tabulate('Sort, G keys/s by wall clock', sizes, async (count) => {
    // Sorted keys would sort faster, so each sample starts from random ones.
    const rate = async (source: GPUBuffer, values?: GPUBuffer): Promise<number> =>
      count /
      1000 /
      (await stopwatch.onWall(sort.bind({ keys, values, count }).record, stopwatch.copy(source, keys, count)));
    return {
      '32-bit keys with values': await rate(random, values),
      '16-bit keys with values, undeclared': await rate(short, values),
      '32-bit keys alone': await rate(random),
    };
  });
  sort.destroy();
  short.destroy();
}

async function benchCompactor(
  { device, stopwatch, random, buffers: [flags, output] }: Bench,
  sizes: number[],
): Promise<void> {
  const compactor = await Compactor.create(device);
  device.queue.writeBuffer(
    flags,
    0,
    randomWords(Math.max(0, ...sizes)).map((word) => word >>> 31),
  );
  await tabulate('Keep a random half, G items/s by wall clock', sizes, async (count) => {
    const rate = async (values?: GPUBuffer): Promise<number> =>
      count / 1000 / (await stopwatch.onWall(compactor.bind({ flags, values, output, count }).record));
    return { 'values of 4 bytes': await rate(random), indices: await rate() };
  });
  compactor.destroy();
}

async function benchBinner({ device, stopwatch, buffers: [indices] }: Bench, sizes: number[]): Promise<void> {
  return tabulate('Bin random 3D points, G points/s by wall clock', sizes, async (count) => {
    const side = Math.round(Math.cbrt(count / POINTS_PER_CELL));
    const positions = createStorage(device, 'positions', 12 * count);
    const words = randomWords(3 * count);
    device.queue.writeBuffer(
      positions,
      0,
      new Float32Array(words).map((word) => word / 2 ** 32),
    );
    const rate = async (grid: Grid, stable = false): Promise<number> => {
      const binner = await GridBinner.create(device, { ...grid, stable });
      const [counts, offsets] = ['counts', 'offsets'].map((label) =>
        createStorage(device, label, 4 * binner.cellCount + 4),
      );
      const microseconds = await stopwatch.onWall(binner.bind({ positions, count, counts, offsets, indices }).record);
      for (const owner of [binner, counts, offsets]) owner.destroy();
      return count / 1000 / microseconds;
    };
    const bounded: Grid = { dim: 3, cellSize: 1 / side, cells: [side, side, side] };
    const rates = {
      bounded: await rate(bounded),
      'bounded, stable': await rate(bounded, true),
      hashed: await rate({ dim: 3, cellSize: 1 / side, buckets: count }),
    };
    positions.destroy();
    return rates;
  });
}

/** Times each primitive at sizes that suit the adapter, and prints a table for each. */
export async function benchPrimitives(device: GPUDevice): Promise<void> {
  const software = isSoftware(device);
  const { scanSizes, sortSizes } = software ? SOFTWARE : HARDWARE;
  const bindable = (sizes: number[], bytesEach: number): number[] =>
    sizes.filter((size) => size * bytesEach <= maxStorageBytes(device));
  const largest = Math.max(...bindable([...scanSizes, ...sortSizes], 4));
  const [random, first, second] = await checked(device, () =>
    ['random', 'first', 'second'].map((label) => createStorage(device, label, 4 * largest)),
  );
  const stopwatch = await Stopwatch.create(device);
  try {
    device.queue.writeBuffer(random, 0, randomWords(largest));
    const bench: Bench = { device, stopwatch, random, buffers: [first, second] };
    await benchScan(bench, bindable(scanSizes, 4));
    await benchSort(bench, bindable(sortSizes, 4));
    await benchCompactor(bench, bindable(sortSizes, 4));
    await benchBinner(bench, bindable(sortSizes, 12));
  } finally {
    for (const owner of [stopwatch, random, first, second]) owner.destroy();
  }
}
