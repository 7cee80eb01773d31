import { checkKind, checkOptions, type OptionTypes } from '../arguments.ts';
import { readBuffer } from '../gpu/buffers.ts';
import { checked, submitPass } from '../gpu/submit.ts';
import { profileStages, type Stage, type StageTime } from '../gpu/timestamps.ts';
import { checkBindable } from './arguments.ts';
import { RecentlyUsed } from './recent.ts';
import { Scratch } from './scratch.ts';

const CALLS_KEPT = 256;

/** A primitive with its buffers and length fixed. */
export interface BoundPrimitive {
  /** Only sets pipelines and bind groups and dispatches. It leaves the pass's pipeline and bind group 0 changed. */
  record(pass: GPUComputePassEncoder): void;
}

/** The buffers of one `run`, which are all destroyed when it ends. */
interface Transfer {
  upload(name: string, array: ArrayBufferView): GPUBufferBinding;
  allocate(name: string, bytes: number): GPUBufferBinding;
}

const identities = new WeakMap<object, number>();
let nextIdentity = 0;

/** Equal for equal options, also when a `GPUBufferBinding` is written out afresh for each call. */
function keyOf(value: unknown): string {
  if (typeof value !== 'object' || value === null) return `${typeof value} ${String(value)}`;
  if ('buffer' in value) {
    const { buffer, offset, size } = value as GPUBufferBinding;
    return `${keyOf(buffer)}:${offset}:${size}`;
  }
  if (!identities.has(value)) identities.set(value, nextIdentity++);
  return `#${identities.get(value)}`;
}

/** The forms that every primitive comes in. Each checks its options before it records anything. */
export abstract class Primitive<Options extends object> {
  private readonly calls = new RecentlyUsed<BoundPrimitive>(CALLS_KEPT);
  private readonly scratch: Scratch;

  protected constructor(
    protected readonly device: GPUDevice,
    private readonly name: string,
    private readonly optionTypes: OptionTypes<Options>,
  ) {
    this.scratch = new Scratch(device, name);
  }

  /** @internal Checks the options and gives the dispatches that carry them out. */
  abstract stages(options: Options, scratch: Scratch): Stage[];

  /** Fixes the buffers and the length, so that recording allocates nothing. */
  bind(options: Options): BoundPrimitive {
    const own = this.scratch;
    this.checkCall(options);
    const scratch = this.scratchFor(options);
    const stages = this.stages(options, scratch);
    return {
      record(pass) {
        own.assertAlive();
        scratch.assertAlive();
        checkKind('pass', pass, 'GPUComputePassEncoder');
        for (let i = 0; i < stages.length; i++) stages[i].record(pass);
      },
    };
  }

  /** Records into the caller's pass. A call that repeats a recent one creates no GPU object. */
  record(pass: GPUComputePassEncoder, options: Options): void {
    this.bindOnce(options).record(pass);
  }

  /** Submits at once, and does not wait. */
  submit(options: Options): void {
    submitPass(this.device, this.bindOnce(options).record);
  }

  /** Runs once, like `submit`, and gives the GPU time of each stage. The device needs `timestamp-query`. */
  async profile(options: Options): Promise<StageTime[]> {
    this.checkCall(options);
    return profileStages(this.device, this.stages(options, this.scratchFor(options)));
  }

  /** Frees the scratch memory. Submit whatever has been recorded first. */
  destroy(): void {
    this.scratch.destroy();
  }

  /** @internal */
  protected scratchFor(options: Options): Scratch;
  protected scratchFor(): Scratch {
    return this.scratch;
  }

  /** @internal Runs on the buffers that `prepare` makes, and gives the bytes of those that it lists. */
  protected async runOnce(
    prepare: (transfer: Transfer) => { options: Options; read: GPUBufferBinding[] },
  ): Promise<ArrayBuffer[]> {
    this.scratch.assertAlive();
    const { device } = this;
    const scratch = new Scratch(device, this.name);
    const allocate = (name: string, bytes: number): GPUBufferBinding => {
      checkBindable(device, name, bytes);
      return { buffer: scratch.storage(`run ${name}`, bytes), size: bytes };
    };
    const upload = (name: string, array: ArrayBufferView): GPUBufferBinding => {
      const { buffer, size } = allocate(name, array.byteLength);
      if (size) device.queue.writeBuffer(buffer, 0, array.buffer, array.byteOffset, size);
      return { buffer, size };
    };
    try {
      return await checked(device, () => {
        const { options, read } = prepare({ upload, allocate });
        const stages = this.stages(options, scratch);
        submitPass(device, (pass) => stages.forEach((stage) => stage.record(pass)));
        return Promise.all(read.map((range) => readBuffer(device, range)));
      });
    } finally {
      scratch.destroy();
    }
  }

  private checkCall(options: Options): void {
    this.scratch.assertAlive();
    checkOptions('options', options, this.optionTypes);
  }

  private bindOnce(options: Options): BoundPrimitive {
    const key = Object.entries(options ?? {}).map(([name, value]) => `${name}=${keyOf(value)}`);
    return this.calls.get(key.join(), () => this.bind(options));
  }
}
