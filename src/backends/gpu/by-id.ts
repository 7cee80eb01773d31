// Reads columns of the live particles in ascending id.
import { SiltError } from '../../errors.ts';
import { backendsShaders } from '../../generated/backends.ts';
import { mpmShaders } from '../../generated/mpm.ts';
import { unsigned } from '../../gpu/constants.ts';
import { bindStage } from '../../gpu/dispatch.ts';
import { Kernel } from '../../gpu/kernel.ts';
import { Reader } from '../../gpu/reader.ts';
import { checked, submitPass } from '../../gpu/submit.ts';
import type { Stage } from '../../gpu/timestamps.ts';
import type { Range } from '../../primitives/arguments.ts';
import { Scratch } from '../../primitives/scratch.ts';
import { sortCpu } from '../../primitives/sort-cpu.ts';
import type { RadixSort } from '../../primitives/sort.ts';
import { RETIRED } from './columns.ts';
import { readStatus } from './counters.ts';
import { THREADS } from './kernels.ts';
import type { Storage } from './storage.ts';

/** The host orders fewer rows in a few milliseconds, which would never repay compiling the sort. */
const MANY_ROWS = 2 ** 16;

/** Reads up to `dim` columns, interleaved. The words that `take` gets last only until it returns. */
export type Gather = <T>(columns: Range[], take: (words: Uint32Array<ArrayBuffer>) => T) => Promise<T>;

type Sorter = [sort: RadixSort, list: Kernel, gather: Kernel];

const ignore = (): void => {};

async function compileSorter(device: GPUDevice): Promise<Sorter> {
  const { RadixSort } = await import('../../primitives/sort.ts');
  const shader = {
    sources: { ...mpmShaders, ...backendsShaders },
    root: 'backends/gpu/by_id.wgsl',
    constants: unsigned({ RETIRED, THREADS }),
  };
  const [list, gather] = [true, false].map((LISTS) => Kernel.create(device, { ...shader, conditions: { LISTS } }));
  return Promise.all([RadixSort.create(device), list, gather]);
}

function liveRowsById(firstWords: Uint32Array, ids: Uint32Array, rows: number): Uint32Array {
  const [keys, values] = [new Uint32Array(rows), new Uint32Array(rows)];
  let count = 0;
  for (let row = 0; row < rows; row++) {
    if (firstWords[row] === RETIRED) continue;
    keys[count] = ids[row];
    values[count++] = row;
  }
  return sortCpu({ keys: keys.subarray(0, count), values: values.subarray(0, count) }).values;
}

function gathered(columns: Uint32Array, stride: number, order: Uint32Array): Uint32Array<ArrayBuffer> {
  const words = new Uint32Array(stride * order.length);
  for (let offset = 0; offset < stride; offset++) {
    const first = (offset * columns.length) / stride;
    for (let index = 0; index < order.length; index++) words[index * stride + offset] = columns[first + order[index]];
  }
  return words;
}

/** Compiles and allocates nothing before the first read. That one cannot wait for kernels, so the host orders it. */
export class ReaderById {
  private readonly scratch: Scratch;
  private prepared: Promise<void> | undefined;
  private sorter: Sorter | undefined;

  constructor(
    private readonly storage: Storage,
    // A software driver sorts more slowly than the host.
    private readonly manyRows = storage.device.adapterInfo?.isFallbackAdapter ? Infinity : MANY_ROWS,
  ) {
    this.scratch = new Scratch(storage.device, 'read');
  }

  /** `work` must gather all that it needs before it awaits, and then has columns of one moment. */
  async read<T>(work: (gather: Gather) => Promise<T>): Promise<T> {
    const { reader, capacity } = this.storage;
    const reading = work(this.gatherer(reader));
    if (capacity.particles >= this.manyRows) this.prepared ??= this.prepare();
    return (await Promise.all([reading, this.prepared]))[0];
  }

  /** For a read that may not come again, such as a checkpoint's. It compiles nothing and keeps no buffer. */
  readOnce<T>(work: (gather: Gather) => Promise<T>): Promise<T> {
    const reader = new Reader(this.storage.device);
    return work(this.gatherer(reader)).finally(() => reader.destroy());
  }

  destroy(): void {
    this.scratch.destroy();
  }

  /** If the GPU has no room left for the sort, the host goes on ordering. */
  private async prepare(): Promise<void> {
    const { device, reader } = this.storage;
    const sorter = await compileSorter(device);
    try {
      await checked(device, () => this.onGpu(sorter, reader)([this.storage.column('ids')], ignore));
      this.sorter = sorter;
    } catch (error) {
      this.scratch.destroy();
      if (!(error instanceof SiltError && ['out-of-memory', 'destroyed'].includes(error.code))) throw error;
    }
  }

  private gatherer(reader: Reader): Gather {
    return this.sorter ? this.onGpu(this.sorter, reader) : this.onHost(reader);
  }

  private onHost(reader: Reader): Gather {
    const { storage } = this;
    const order = Promise.all([
      reader.read([storage.column('positions'), storage.column('ids')]),
      readStatus(storage),
    ]).then(([[firstWords, ids], { grid }]) =>
      liveRowsById(new Uint32Array(firstWords), new Uint32Array(ids), grid.rows),
    );
    return (columns, take) =>
      reader.borrow(columns, order, (bytes, rows) => take(gathered(new Uint32Array(bytes), columns.length, rows)));
  }

  private onGpu([sort, list, gather]: Sorter, reader: Reader): Gather {
    const { scratch } = this;
    const { device, scene, buffers } = this.storage;
    const rows = this.storage.capacity.particles;
    const own = {
      // First the sort's keys, and then each gather's result.
      words: scratch.storage('words', 4 * scene.dim * rows),
      order: scratch.storage('order', 4 * rows),
      listed: scratch.storage('listed', 8),
    };
    // A column may start where no binding can.
    const over = (kernel: Kernel, { buffer, offset }: Range, ...place: number[]): Stage => {
      const column = scratch.uniform(Uint32Array.of(offset / 4, ...place).buffer);
      return bindStage(kernel, { ...buffers, ...own, column, source: buffer }, rows / THREADS);
    };
    const submit = (stages: Stage[]): void =>
      submitPass(device, (pass) => stages.forEach(({ record }) => record(pass)));
    device.queue.writeBuffer(own.listed, 0, new Uint32Array(2));
    submit([
      over(list, this.storage.column('ids')),
      ...sort.stages({ keys: own.words, values: own.order, count: rows }, scratch),
    ]);
    const live = reader.read([own.listed]).then(([bytes]) => new Uint32Array(bytes)[0]);
    return (columns, take) => {
      const stride = columns.length;
      submit(columns.map((column, offset) => over(gather, column, offset, stride)));
      return reader.borrow([{ buffer: own.words, size: 4 * stride * rows }], live, (bytes, count) =>
        take(new Uint32Array(bytes, 0, stride * count)),
      );
    };
  }
}
