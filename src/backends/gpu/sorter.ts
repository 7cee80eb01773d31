// Puts columns in ascending id on the GPU.
import { mpmShaders } from '../../generated/mpm.ts';
import { sorterShaders } from '../../generated/sorter.ts';
import { unsigned } from '../../gpu/constants.ts';
import { threadsFor } from '../../gpu/device.ts';
import { bindStage } from '../../gpu/dispatch.ts';
import { Kernel } from '../../gpu/kernel.ts';
import type { Reader } from '../../gpu/reader.ts';
import { submitPass } from '../../gpu/submit.ts';
import type { Stage } from '../../gpu/timestamps.ts';
import type { Range } from '../../primitives/arguments.ts';
import { Scratch } from '../../primitives/scratch.ts';
import { RadixSort } from '../../primitives/sort.ts';
import { RETIRED } from './columns.ts';
import type { Storage } from './storage.ts';

/** Reads up to `dim` columns, interleaved. The words that `take` gets last only until it returns. */
export type Gather = <T>(columns: Range[], take: (words: Uint32Array<ArrayBuffer>) => T) => Promise<T>;

export class Sorter {
  private readonly scratch: Scratch;

  private constructor(
    private readonly storage: Storage,
    private readonly kernels: [sort: RadixSort, list: Kernel, gather: Kernel],
  ) {
    this.scratch = new Scratch(storage.device, 'read');
  }

  static async create(storage: Storage): Promise<Sorter> {
    const { device } = storage;
    const shader = {
      sources: { ...mpmShaders, ...sorterShaders },
      root: 'backends/gpu/by_id.wgsl',
      constants: unsigned({ RETIRED, THREADS: threadsFor(storage.device) }),
    };
    const [list, gather] = [true, false].map((LISTS) => Kernel.create(device, { ...shader, conditions: { LISTS } }));
    return new Sorter(storage, await Promise.all([RadixSort.create(device), list, gather]));
  }

  destroy(): void {
    this.scratch.destroy();
  }

  gatherer(reader: Reader): Gather {
    const { scratch } = this;
    const [sort, list, gather] = this.kernels;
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
      return bindStage(kernel, { ...buffers, ...own, column, source: buffer }, rows / threadsFor(device));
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
