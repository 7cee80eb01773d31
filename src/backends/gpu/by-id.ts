// Reads columns of the live particles in ascending id.
import { SiltError } from '../../errors.ts';
import { isSoftware } from '../../gpu/device.ts';
import { Reader } from '../../gpu/reader.ts';
import { checked } from '../../gpu/submit.ts';
import { readStatus } from './counters.ts';
import type { Gather, Sorter } from './sorter.ts';
import type { Storage } from './storage.ts';

/** The host orders fewer rows in a few milliseconds, which would never repay compiling the sort. */
const MANY_ROWS = 2 ** 16;

const ignore = (): void => {};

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
  private prepared: Promise<void> | undefined;
  private sorter: Sorter | undefined;
  private sorts = false;

  constructor(
    private readonly storage: Storage,
    // A software driver sorts more slowly than the host.
    private readonly manyRows = isSoftware(storage.device) ? Infinity : MANY_ROWS,
  ) {}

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
    this.sorter?.destroy();
  }

  /** If the GPU has no room left for the sort, the host goes on ordering. */
  private async prepare(): Promise<void> {
    const { device, reader } = this.storage;
    const { Sorter } = await import('./sorter.ts');
    const sorter = (this.sorter = await Sorter.create(this.storage));
    try {
      await checked(device, () => sorter.gatherer(reader)([this.storage.column('ids')], ignore));
      this.sorts = true;
    } catch (error) {
      sorter.destroy();
      if (!(error instanceof SiltError && ['out-of-memory', 'destroyed'].includes(error.code))) throw error;
    }
  }

  private gatherer(reader: Reader): Gather {
    return this.sorts ? this.sorter!.gatherer(reader) : this.onHost(reader);
  }

  private onHost(reader: Reader): Gather {
    const { storage } = this;
    const order = Promise.all([
      reader.read([storage.column('positions'), storage.column('ids')]),
      readStatus(storage),
      import('./host-order.ts'),
    ]).then(([[firstWords, ids], { grid }, { liveRowsById }]) =>
      liveRowsById(new Uint32Array(firstWords), new Uint32Array(ids), grid.rows),
    );
    return (columns, take) =>
      reader.borrow(columns, order, (bytes, rows) => take(gathered(new Uint32Array(bytes), columns.length, rows)));
  }
}
