import { checkKind } from '../arguments.ts';
import { compactShaders } from '../generated/compact.ts';
import { CompactParamsLayout } from '../generated/primitives.ts';
import type { BufferLike } from '../gpu/buffers.ts';
import { packStruct } from '../gpu/struct.ts';
import type { Stage } from '../gpu/timestamps.ts';
import { checkApart, checkInteger, optionalRange, storageRange, wordRange } from './arguments.ts';
import { asCompacted, checkCompactArrays, checkStride, type CompactArrays, type Compacted } from './compact-cpu.ts';
import { Dispatcher, within } from './dispatch.ts';
import { Primitive } from './primitive.ts';
import { PrefixSum } from './scan.ts';
import type { Scratch } from './scratch.ts';
import { tuningFor, type Tuning } from './tuning.ts';

/** Flags to a thread. A tile's list then takes half of the workgroup memory that every device has. */
const ITEMS = 8;

/** The buffers of one compaction. */
export interface CompactOptions {
  /** A u32 for each item, which is kept if that is not 0. */
  flags: BufferLike;
  /** How many items. With `countBuffer`, the most that there can be. */
  count: number;
  /** Receives the items that are kept, in order. It must have room for `count`. Entries past them are left alone. */
  output: BufferLike;
  /** The items. Without them, `output` gets the indices of the flags that are set. */
  values?: BufferLike;
  /** The bytes of an item: a multiple of 4, and by default 4. */
  stride?: number;
  /** Receives how many were kept, as one u32. It may be the same word as `countBuffer`. */
  total?: BufferLike;
  /** Holds the length as one u32, which is read when the compaction runs and capped at `count`. */
  countBuffer?: BufferLike;
}

type CompactKernels = Record<'count' | 'indices' | 'values', Dispatcher> & { scan: PrefixSum };

/** Stream compaction: keeps the items whose flag is set, in their order. */
export class Compactor extends Primitive<CompactOptions> {
  private constructor(
    device: GPUDevice,
    private readonly tileItems: number,
    private readonly kernels: CompactKernels,
  ) {
    super(device, 'Compactor', {
      flags: 'any',
      count: 'any',
      output: 'any',
      values: 'any',
      stride: 'any',
      total: 'any',
      countBuffer: 'any',
    });
  }

  /** Compiles the kernels. */
  static async create(device: GPUDevice): Promise<Compactor> {
    checkKind('device', device, 'GPUDevice');
    return Compactor.tuned(device, tuningFor(device));
  }

  /** @internal */
  static async tuned(device: GPUDevice, tuning: Tuning): Promise<Compactor> {
    const [count, indices, values, scan] = await Promise.all([
      Dispatcher.create(device, tuning, 'compact_count', { ITEMS }, compactShaders),
      Dispatcher.create(device, tuning, 'compact_scatter', { ITEMS }, compactShaders),
      Dispatcher.create(device, tuning, 'compact_scatter', { ITEMS, VALUES: true }, compactShaders),
      PrefixSum.tuned(device, tuning),
    ]);
    return new Compactor(device, ITEMS * tuning.threads, { count, indices, values, scan });
  }

  /** The items that are kept, or their indices, as a new array. */
  async run<Input extends CompactArrays>(input: Input): Promise<Compacted<Input>> {
    const stride = checkCompactArrays(input);
    const [items, kept] = await this.runOnce(({ upload, allocate }) => {
      const flags = upload('flags', input.flags);
      const values = input.values && upload('values', input.values);
      const count = input.flags.length;
      const output = allocate('output', stride * count);
      const total = allocate('total', 4);
      return { options: { flags, values, stride, count, output, total }, read: [output, total] };
    });
    return asCompacted(input, items.slice(0, stride * new Uint32Array(kept)[0]));
  }

  /** @internal */
  stages(options: CompactOptions, scratch: Scratch): Stage[] {
    const { device, kernels } = this;
    const { count } = options;
    checkInteger('count', count);
    const stride = checkStride(options);
    const flags = storageRange(device, 'flags', options.flags, 4 * count);
    const values = optionalRange(device, 'values', options.values, stride * count);
    const output = storageRange(device, 'output', options.output, stride * count);
    const countBuffer = wordRange(device, 'countBuffer', options.countBuffer);
    // No kernel has both words.
    checkApart({ flags, values, output, countBuffer });
    checkApart({ flags, values, output, total: wordRange(device, 'total', options.total) });

    const tiles = Math.ceil(count / this.tileItems);
    const tileCounts = scratch.storage('tile counts', 4 * tiles);
    const scan = within(
      'offsets',
      kernels.scan.stages({ input: tileCounts, count: tiles, total: options.total }, scratch),
    );
    if (count === 0) return scan;
    const params = { count, countOnGpu: countBuffer !== undefined, tiles, strideWords: stride / 4 };
    const buffers = {
      flags,
      values,
      output,
      tileCounts,
      keptCount: scratch.storage('length', 4),
      countBuffer: countBuffer ?? scratch.unused,
      params: scratch.uniform(packStruct(CompactParamsLayout, params)),
    };
    const scatter = values ? kernels.values : kernels.indices;
    return [kernels.count.stage('count', tiles, buffers), ...scan, scatter.stage('scatter', tiles, buffers)];
  }
}
