// The primitives against their twins at sizes that only a real GPU gets through, and many times over, since a race
// between workgroups shows rarely. It throws at the first mismatch.
//
//   npm run shaders && npx tsx test/hardware/primitives-parity.ts
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { createStorage, maxStorageBytes, readBuffer } from '../../src/gpu/buffers.ts';
import { checked, submitPass } from '../../src/gpu/submit.ts';
import { openAdapter, openDevice } from '../../src/node/device.ts';
import { Compactor, evalCpu, GridBinner, PrefixSum, RadixSort, sortCpu } from '../../src/primitives/index.ts';
import { tuningFor } from '../../src/primitives/tuning.ts';
import * as cases from '../primitives/cases.ts';

type Recording = (pass: GPUComputePassEncoder) => void;

const devices = { subgroup: await openDevice(), portable: await (await openAdapter()).requestDevice() };
const software = devices.subgroup.adapterInfo.isFallbackAdapter;
const { count, repeats, numRuns } = software
  ? { count: 2 ** 14, repeats: 4, numRuns: 5 }
  : { count: 2 ** 24, repeats: 1000, numRuns: 60 };

const inputs = [1, 2].map((seed) => cases.randomWords(count, seed));
const sums = inputs.map((words) => evalCpu(words.slice()));
const sorted = sortCpu({ keys: inputs[0], values: inputs[1] });

/** Runs `statement` for each index `i` of `a`, which has the same length as `b`. */
function forEachWord(
  device: GPUDevice,
  statement: string,
  tally: GPUBuffer,
): (a: GPUBuffer, b: GPUBuffer) => Recording {
  const code = `
    @group(0) @binding(0) var<storage, read_write> a: array<u32>;
    @group(0) @binding(1) var<storage, read> b: array<u32>;
    @group(0) @binding(2) var<storage, read_write> mismatches: atomic<u32>;
    @compute @workgroup_size(256)
    fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) size: vec3u) {
      _ = &b;
      _ = &mismatches;
      for (var i = id.x; i < arrayLength(&a); i += 256 * size.x) { ${statement} }
    }`;
  const pipeline = device.createComputePipeline({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code }) },
  });
  return (a, b) => (pass) => {
    const entries = [a, b, tally].map((buffer, binding) => ({ binding, resource: { buffer } }));
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(software ? 8 : 4096);
  };
}

async function checkProperties(device: GPUDevice, scan: PrefixSum, sort: RadixSort): Promise<void> {
  const check = <T>(property: fc.IAsyncProperty<T>, runs = numRuns) =>
    fc.assert(property, { seed: 1, numRuns: runs, endOnFailure: true });
  const fewRuns = Math.ceil(numRuns / 5);
  await check(cases.scanMatchesTwin(device, scan, 40_000));
  await check(cases.scanMatchesTwin(device, scan, Math.floor(0.3 * count)), fewRuns);
  await check(cases.scanMatchesTwin(device, await PrefixSum.tuned(device, cases.smallTuning(device)), 40_000));
  await check(cases.sortMatchesTwin(sort, 20_000));
  await check(cases.sortMatchesTwin(sort, count / 32), fewRuns);
  await check(cases.sortMatchesTwin(await RadixSort.tuned(device, cases.smallSortTuning(device)), 20_000), fewRuns);
  for (const most of [20_000, count / 32]) {
    await check(cases.sortTakesGpuCount(device, sort, most), fewRuns);
    await check(cases.compactionMatchesTwin(device, await Compactor.create(device), most), fewRuns);
  }
  for (const grid of Object.values(cases.GRIDS)) {
    for (const stable of [false, true]) {
      const binner = await GridBinner.create(device, { ...grid, stable });
      await check(cases.binsMatchTwin(binner, grid, stable, 20_000), fewRuns);
      await check(cases.binnerTakesGpuCount(device, binner, grid, stable, 20_000), fewRuns);
    }
  }
}

for (const [path, device] of Object.entries(devices)) {
  const [scan, sort] = await Promise.all([PrefixSum.create(device), RadixSort.create(device)]);
  await checkProperties(device, scan, sort);
  console.log(`${path}: scan, sort, compaction and binner equal their twins`);

  const tally = createStorage(device, 'mismatches', 4);
  const copy = forEachWord(device, 'a[i] = b[i];', tally);
  const compare = forEachWord(device, 'if (a[i] != b[i]) { atomicAdd(&mismatches, 1); }', tally);
  const upload = (words: Uint32Array): GPUBuffer => {
    const buffer = createStorage(device, '', words.byteLength);
    device.queue.writeBuffer(buffer, 0, words.buffer);
    return buffer;
  };
  const repeat = async (name: string, times: number, steps: (turn: number) => Recording[]): Promise<void> => {
    await checked(device, () => {
      for (let i = 0; i < times; i++) submitPass(device, (pass) => steps(i % 2).forEach((step) => step(pass)));
    });
    assert.equal(new Uint32Array(await readBuffer(device, tally))[0], 0, `${path}: ${name}`);
    console.log(`${path}: ${name}, ${times} times, no mismatch`);
  };
  const [sources, expected] = [inputs.map(upload), sums.map(upload)];
  const [keys, values] = [sorted.keys, sorted.values].map(upload);
  const [first, second] = ['first', 'second'].map((label) => createStorage(device, label, 4 * count));

  // Two inputs take turns, so that anything left over from the run before is wrong.
  const toOutput = (scanner: PrefixSum) => (turn: number) => [
    scanner.bind({ input: sources[turn], output: first, count }).record,
    compare(first, expected[turn]),
  ];
  await repeat(`scan of ${count} to an output`, repeats, toOutput(scan));
  const tuning = tuningFor(device);
  const impatient = await PrefixSum.tuned(device, {
    ...tuning,
    lookBack: { ...tuning.lookBack, fromCount: 0, maxPolls: 1 },
  });
  await repeat('the same, falling back at the first miss', repeats, toOutput(impatient));
  await repeat(`scan of ${count} in place`, repeats, (turn) => [
    copy(first, sources[turn]),
    scan.bind({ input: first, count }).record,
    compare(first, expected[turn]),
  ]);
  await repeat(`sort of ${count} pairs`, repeats, () => [
    copy(first, sources[0]),
    copy(second, sources[1]),
    (pass) => sort.record(pass, { keys: first, values: second, count }),
    compare(first, keys),
    compare(second, values),
  ]);

  const longest = software ? count + 1 : Math.floor(Math.min(maxStorageBytes(device), 2 ** 31) / 4);
  const [input, output] = ['input', 'output'].map((label) => createStorage(device, label, 4 * longest));
  // The first i odd numbers sum to i squared.
  const fillOdd = forEachWord(device, 'a[i] = 2 * i + 1;', tally);
  const expectSquares = forEachWord(device, 'if (a[i] != i * i) { atomicAdd(&mismatches, 1); }', tally);
  await repeat(`scan of ${longest}, to an output and in place`, 2, () => [
    fillOdd(input, first),
    scan.bind({ input, output, count: longest }).record,
    scan.bind({ input, count: longest }).record,
    expectSquares(output, first),
    expectSquares(input, first),
  ]);
  device.destroy();
}
