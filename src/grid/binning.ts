import { gridShaders } from '../generated/grid.ts';
import { mathShaders } from '../generated/math.ts';
import { allOf, bindStage } from '../gpu/dispatch.ts';
import { Kernel } from '../gpu/kernel.ts';
import type { Stage } from '../gpu/timestamps.ts';
import { PrefixSum, type PrefixSumWorkspace } from '../primitives/index.ts';
import { tuningFor } from '../primitives/tuning.ts';
import type { Capacity } from './capacity.ts';

export const BIN_THREADS = 256;
/** The rows that a thread counts. */
const ROWS_EACH = 4;
/** Twice the scan's own choice: a dispatch costs the host more than the longer sums cost the GPU. */
const DIRECT_TILES = 32;

type Kernels = Record<'count' | 'place', Kernel>;

/** Sorts particles into the blocks of a sparse, hashed grid. The solver's `list` then makes tiles of those. */
export class Binning {
  private constructor(
    private readonly kernels: Kernels,
    private readonly scan: PrefixSum,
    private readonly corners: number,
  ) {}

  static async create(
    device: GPUDevice,
    constants: Record<string, number>,
    conditions: Record<string, boolean>,
  ): Promise<Binning> {
    const sources = { ...mathShaders, ...gridShaders };
    const compile = (name: string): Promise<Kernel> =>
      Kernel.create(device, {
        sources,
        root: `grid/${name}.wgsl`,
        constants,
        conditions: { ...conditions, COUNTS: name === 'count' },
      });
    const [kernels, scan] = await Promise.all([
      allOf({ count: compile('count'), place: compile('place') }),
      PrefixSum.tuned(device, { ...tuningFor(device), directTiles: DIRECT_TILES }),
    ]);
    return new Binning(kernels, scan, 2 ** constants.DIM);
  }

  bind(buffers: Record<string, GPUBuffer>, capacity: Capacity, workspace: PrefixSumWorkspace): Stage[] {
    const stage = (name: keyof Kernels, threads: number): Stage =>
      bindStage(`bin: ${name}`, this.kernels[name], buffers, threads / BIN_THREADS);
    const { counts, offsets } = buffers;
    const scan = this.scan.bind({ input: counts, output: offsets, count: counts.size / 4, workspace });
    return [
      stage('count', capacity.particles / ROWS_EACH),
      { label: 'bin: scan', record: (pass) => scan.record(pass) },
      stage('place', Math.max(capacity.particles, capacity.table * this.corners)),
    ];
  }
}
