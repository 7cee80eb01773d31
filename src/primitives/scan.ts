import { checkKind, checkOptions } from '../arguments.ts';
import { ScanParamsLayout } from '../generated/primitives.ts';
import type { BufferLike } from '../gpu/buffers.ts';
import { packStruct } from '../gpu/struct.ts';
import type { Stage } from '../gpu/timestamps.ts';
import {
  checkApart,
  checkArray,
  checkInteger,
  invalid,
  optionalRange,
  storageRange,
  wordRange,
  type Range,
} from './arguments.ts';
import { Dispatcher } from './dispatch.ts';
import { Primitive } from './primitive.ts';
import type { ScanArrayOptions } from './scan-cpu.ts';
import {
  ALIGNMENT,
  alignUp,
  boundQuads,
  FIRST_LEVEL_OFFSET,
  needsLevelAbove,
  OPTIONAL_BINDINGS,
  scratchBytes,
  tileCount,
} from './scan-layout.ts';
import { PrefixSumWorkspace } from './scan-workspace.ts';
import type { Scratch } from './scratch.ts';
import { tuningFor, type Tuning } from './tuning.ts';

/** The buffers of one scan. */
export interface ScanOptions {
  /** u32 values. Those past the length are left alone. */
  input: BufferLike;
  /** How many values to scan. With `countBuffer`, the most that there can be. */
  count: number;
  /** By default, the scan is in place. */
  output?: BufferLike;
  /** Whether each sum includes its own value. By default the result is as if a 0 were prepended. */
  inclusive?: boolean;
  /** Receives the sum of all values, as one u32. */
  total?: BufferLike;
  /** Holds the length as one u32, which is read when the scan runs and capped at `count`. */
  countBuffer?: BufferLike;
  /** By default, one that the `PrefixSum` owns. */
  workspace?: PrefixSumWorkspace;
}

interface ScanKernels {
  reduce: Dispatcher;
  inPlace: Dispatcher;
  toOutput: Dispatcher;
  singlePass?: { clear: Dispatcher; scan: Dispatcher };
}

/** The checked options of one level. Without `output`, it is in place. */
interface Level {
  input: Range;
  output?: Range;
  total?: Range;
  countBuffer?: Range;
  inclusive?: boolean;
}

/** Prefix sums of u32 values, wrapping at 2^32. */
export class PrefixSum extends Primitive<ScanOptions> {
  private constructor(
    device: GPUDevice,
    private readonly tuning: Tuning,
    private readonly kernels: ScanKernels,
  ) {
    super(device, 'PrefixSum', {
      input: 'any',
      count: 'any',
      output: 'any',
      inclusive: 'boolean',
      total: 'any',
      countBuffer: 'any',
      workspace: 'any',
    });
  }

  /** Compiles the kernels. */
  static async create(device: GPUDevice): Promise<PrefixSum> {
    checkKind('device', device, 'GPUDevice');
    return PrefixSum.tuned(device, tuningFor(device));
  }

  /** @internal */
  static async tuned(device: GPUDevice, tuning: Tuning): Promise<PrefixSum> {
    const { fromCount, threads, quads, window, maxPolls } = tuning.lookBack;
    const lookBack = { LOOK_BACK: true, THREADS: threads, QUADS: quads, WINDOW: window, MAX_POLLS: maxPolls };
    const tile = { THREADS: tuning.scan.threads, QUADS: tuning.scan.quads };
    const hasSinglePass = Number.isFinite(fromCount);
    const [reduce, inPlace, toOutput, clear, scan] = await Promise.all([
      Dispatcher.create(device, tuning, 'scan_reduce', tile),
      Dispatcher.create(device, tuning, 'scan_tiles', { ...tile, IN_PLACE: true }),
      Dispatcher.create(device, tuning, 'scan_tiles', tile),
      hasSinglePass ? Dispatcher.create(device, tuning, 'clear') : undefined,
      hasSinglePass ? Dispatcher.create(device, tuning, 'scan_tiles', lookBack) : undefined,
    ]);
    return new PrefixSum(device, tuning, { reduce, inPlace, toOutput, singlePass: clear && scan && { clear, scan } });
  }

  /** The prefix sums of `values`, as a new array. */
  async run(values: Uint32Array, options: ScanArrayOptions = {}): Promise<Uint32Array> {
    checkOptions('options', options, { inclusive: 'boolean' });
    checkArray('values', values, Uint32Array);
    const [sums] = await this.runOnce(({ upload }) => {
      const input = upload('values', values);
      return { options: { input, count: values.length, inclusive: options.inclusive }, read: [input] };
    });
    return new Uint32Array(sums);
  }

  /** @internal */
  stages(options: ScanOptions, scratch: Scratch): Stage[] {
    const { count } = options;
    const level = this.check(options);
    if (count === 0 && !level.total) return [];
    options.workspace?.reserve(count);
    const levels = scratch.storage('levels', scratchBytes(count, this.tuning));
    // In place, the fallback of the single pass could read a tile that has already been overwritten.
    const singlePass = level.output && count >= this.tuning.lookBack.fromCount && this.kernels.singlePass;
    if (!singlePass) return this.reduceThenScan(level, scratch, levels, FIRST_LEVEL_OFFSET, 0);

    const tiles = tileCount(count, this.tuning.lookBack);
    const tileStates = { buffer: levels, offset: FIRST_LEVEL_OFFSET, size: 8 * tiles };
    return [
      singlePass.clear.stage('clear tile states', Math.ceil((2 * tiles) / this.tuning.threads), { words: tileStates }),
      singlePass.scan.stage('scan in one pass', tiles, { ...bindingsOf(level, scratch, levels), tileStates }),
    ];
  }

  /** @internal */
  protected override scratchFor(options: ScanOptions): Scratch {
    const { workspace } = options;
    if (workspace === undefined) return super.scratchFor(options);
    if (!(workspace instanceof PrefixSumWorkspace)) throw invalid('"workspace" must be a PrefixSumWorkspace.');
    if (workspace.scratch.device !== this.device) throw invalid('"workspace" belongs to another device.');
    return workspace.scratch;
  }

  private check(options: ScanOptions): Level {
    const { count, inclusive } = options;
    checkInteger('count', count);
    const input = storageRange(this.device, 'input', options.input, 4 * count);
    const output = optionalRange(this.device, 'output', options.output, 4 * count);
    const inPlace = output?.buffer === input.buffer && output.offset === input.offset;
    const ranges = {
      input,
      output: inPlace ? undefined : output,
      total: wordRange(this.device, 'total', options.total),
      countBuffer: wordRange(this.device, 'countBuffer', options.countBuffer),
    };
    checkApart(ranges);
    return { ...ranges, inclusive };
  }

  /** The sums of this level's tiles go in `levels` at `offset`, and those of higher levels after them. */
  private reduceThenScan(level: Level, scratch: Scratch, levels: GPUBuffer, offset: number, depth: number): Stage[] {
    const { reduce, inPlace, toOutput } = this.kernels;
    const scan = level.output ? toOutput : inPlace;
    const tiles = tileCount(level.input.size / 4, this.tuning.scan);
    const sumsScanned = needsLevelAbove(tiles, this.tuning);
    const direct = tiles <= (level.output ? this.tuning.directTiles : 1);
    const bindings = bindingsOf(level, scratch, levels, { sumsScanned, direct });
    if (direct) return [scan.stage(`scan level ${depth}`, tiles, bindings)];

    const tileSums = { buffer: levels, offset, size: 4 * alignUp(tiles, 4) };
    const nextOffset = offset + alignUp(tileSums.size, ALIGNMENT);
    return [
      reduce.stage(`reduce level ${depth}`, tiles - 1, { ...bindings, tileSums }),
      ...(sumsScanned ? this.reduceThenScan({ input: tileSums }, scratch, levels, nextOffset, depth + 1) : []),
      scan.stage(`scan level ${depth}`, tiles, { ...bindings, tileSums }),
    ];
  }
}

function bindingsOf(
  level: Level,
  scratch: Scratch,
  levels: GPUBuffer,
  { sumsScanned = false, direct = false } = {},
): Record<string, BufferLike> {
  const { input, output, total, countBuffer, inclusive } = level;
  const count = input.size / 4;
  const quads = boundQuads(count);
  const body = (range?: Range): Range | undefined => range && { ...range, size: 16 * quads };
  const tail = (range?: Range): Range | undefined =>
    range && { buffer: range.buffer, offset: range.offset + 16 * quads, size: range.size - 16 * quads };
  const given: Record<string, Range | undefined> = {
    input: body(input),
    inputTail: tail(input),
    output: body(output),
    outputTail: tail(output),
    total,
    countBuffer,
  };
  const ranges = OPTIONAL_BINDINGS.map((name, index) => [
    name,
    given[name]?.size ? given[name] : { buffer: levels, offset: index * ALIGNMENT, size: 16 },
  ]);
  const params = { count, countOnGpu: countBuffer !== undefined, boundQuads: quads, inclusive, sumsScanned, direct };
  return { ...Object.fromEntries(ranges), params: scratch.uniform(packStruct(ScanParamsLayout, params)) };
}
