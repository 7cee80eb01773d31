import { checkKind } from '../arguments.ts';
import { SortParamsLayout, SortPassLayout } from '../generated/primitives.ts';
import { sortShaders } from '../generated/sort.ts';
import type { BufferLike } from '../gpu/buffers.ts';
import { packStruct } from '../gpu/struct.ts';
import type { Stage } from '../gpu/timestamps.ts';
import { checkApart, checkInteger, optionalRange, storageRange, wordRange } from './arguments.ts';
import { Dispatcher } from './dispatch.ts';
import { Primitive } from './primitive.ts';
import type { Scratch } from './scratch.ts';
import {
  asSorted,
  keyOrder,
  keyTypeOf,
  type KeyArray,
  type KeyType,
  type SortArrays,
  type Sorted,
} from './sort-keys.ts';
import { tuningFor, type Tuning } from './tuning.ts';

const DIGITS = 256;
const BYTES = 4;
const BATCH = 8;
/** Threads that rank keys together: one word must hold a 16-bit count and a bit for each of them. */
const WARP_SIZE = 16;

/** The buffers of one sort. */
export interface SortOptions {
  /** Sorted in place. Entries past `count` are left alone. */
  keys: BufferLike;
  /** Any 32 bits for each key, moved with it. */
  values?: BufferLike;
  /** How many keys. With `countBuffer`, the most that there can be. */
  count: number;
  /** Holds the length as one u32, which is read when the sort runs and capped at `count`. */
  countBuffer?: BufferLike;
  /** Puts the greatest first. Equal keys still keep their order. */
  descending?: boolean;
  /** By default `u32`. */
  keyType?: KeyType;
  /** Sort by this many of the lowest bits only. For u32 keys. */
  keyBits?: number;
}

type SortKernels = Record<'histograms' | 'plan' | 'count' | 'offsets' | 'scatterKeys' | 'scatterPairs', Dispatcher>;

/** A stable sort of 32-bit keys, with or without values. */
export class RadixSort extends Primitive<SortOptions> {
  private constructor(
    device: GPUDevice,
    private readonly tuning: Tuning,
    private readonly kernels: SortKernels,
  ) {
    super(device, 'RadixSort', {
      keys: 'any',
      values: 'any',
      count: 'any',
      countBuffer: 'any',
      keyType: 'any',
      keyBits: 'any',
      descending: 'boolean',
    });
  }

  /** Compiles the kernels. */
  static async create(device: GPUDevice): Promise<RadixSort> {
    checkKind('device', device, 'GPUDevice');
    return RadixSort.tuned(device, tuningFor(device));
  }

  /** @internal */
  static async tuned(device: GPUDevice, tuning: Tuning): Promise<RadixSort> {
    const { threads, keys, maxChunks } = tuning.sort;
    const scatter = { DIGITS, THREADS: threads, KEYS: keys, WARP_SIZE, WARPS: threads / WARP_SIZE };
    const [histograms, plan, count, offsets, scatterKeys, scatterPairs] = await Promise.all([
      Dispatcher.create(device, tuning, 'sort_count', { DIGITS, BATCH, ALL_BYTES: true }, sortShaders),
      Dispatcher.create(device, tuning, 'sort_plan', { DIGITS }, sortShaders),
      Dispatcher.create(device, tuning, 'sort_count', { DIGITS, BATCH }, sortShaders),
      Dispatcher.create(
        device,
        tuning,
        'sort_offsets',
        { DIGITS, CHUNKS_EACH: Math.ceil(maxChunks / tuning.threads) },
        sortShaders,
      ),
      Dispatcher.create(device, tuning, 'sort_scatter', scatter, sortShaders),
      Dispatcher.create(device, tuning, 'sort_scatter', { ...scatter, VALUES: true }, sortShaders),
    ]);
    return new RadixSort(device, tuning, { histograms, plan, count, offsets, scatterKeys, scatterPairs });
  }

  /** The keys and values in sorted order, as new arrays. */
  async run<Input extends SortArrays<KeyArray>>(input: Input): Promise<Sorted<Input>> {
    const keyType = keyTypeOf(input);
    const [sortedKeys, sortedValues] = await this.runOnce(({ upload }) => {
      const keys = upload('keys', input.keys);
      const values = input.values && upload('values', input.values);
      const options = {
        keys,
        values,
        count: input.keys.length,
        keyType,
        keyBits: input.keyBits,
        descending: input.descending,
      };
      return { options, read: values ? [keys, values] : [keys] };
    });
    return asSorted(keyType, sortedKeys, sortedValues);
  }

  /** @internal */
  stages(options: SortOptions, scratch: Scratch): Stage[] {
    const { device, kernels } = this;
    const { count, keyType = 'u32', keyBits = 32 } = options;
    checkInteger('count', count);
    const order = keyOrder(keyType, keyBits, options.descending);
    const keys = storageRange(device, 'keys', options.keys, 4 * count);
    const values = optionalRange(device, 'values', options.values, 4 * count);
    const countBuffer = wordRange(device, 'countBuffer', options.countBuffer);
    checkApart({ keys, values, countBuffer });
    if (count < 2) return [];

    const tile = this.tuning.sort.threads * this.tuning.sort.keys;
    const chunkKeys = tile * Math.ceil(count / tile / this.tuning.sort.maxChunks);
    const chunks = Math.ceil(count / chunkKeys);
    const chunksScanned = chunks > this.tuning.sort.directChunks;
    const shape = { count, countOnGpu: countBuffer !== undefined, chunkKeys, chunks, chunksScanned, ...order };
    const plan = scratch.storage('passes', BYTES * SortPassLayout.size);
    const tables = {
      plan,
      passes: plan,
      countBuffer: countBuffer ?? scratch.unused,
      histograms: scratch.storage('histograms', 4 * BYTES * DIGITS),
      digitOffsets: scratch.storage('digit offsets', 4 * BYTES * DIGITS),
      chunkTable: scratch.storage('chunk table', 4 * DIGITS * chunks),
    };
    const sides = [
      { keys, values },
      { keys: scratch.storage('keys', 4 * count), values: values && scratch.storage('values', 4 * count) },
    ];
    const scatter = values ? kernels.scatterPairs : kernels.scatterKeys;

    const stages: Stage[] = [];
    const sortedBytes = Math.ceil(keyBits / 8);
    // After an odd number of bytes, one more scatter copies the keys back.
    for (let byte = 0; byte < sortedBytes + (sortedBytes % 2); byte++) {
      const params = scratch.uniform(packStruct(SortParamsLayout, { ...shape, byte }));
      const target = sides[1 - (byte % 2)];
      const buffers = { ...tables, ...sides[byte % 2], sortedKeys: target.keys, sortedValues: target.values, params };
      if (byte === 0) {
        stages.push(kernels.histograms.stage('histograms', chunks, buffers), kernels.plan.stage('plan', 1, buffers));
      } else if (byte < sortedBytes) {
        stages.push(kernels.count.stage(`count byte ${byte}`, chunks, buffers));
      }
      if (byte < sortedBytes && chunksScanned)
        stages.push(kernels.offsets.stage(`offsets byte ${byte}`, DIGITS, buffers));
      stages.push(scatter.stage(byte < sortedBytes ? `scatter byte ${byte}` : 'copy back', chunks, buffers));
    }
    return stages;
  }
}
