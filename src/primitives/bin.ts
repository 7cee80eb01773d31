import { checkKind, checkOptions } from '../arguments.ts';
import { binShaders } from '../generated/bin.ts';
import { BinParamsLayout, primitivesShaders, SiltGridLayout } from '../generated/primitives.ts';
import type { BufferLike } from '../gpu/buffers.ts';
import { packStruct } from '../gpu/struct.ts';
import type { Stage } from '../gpu/timestamps.ts';
import { link } from '../gpu/wesl/link.ts';
import { checkApart, checkBindable, checkInteger, storageRange, wordRange } from './arguments.ts';
import {
  CELL_CONSTANTS,
  POINT_OPTIONS,
  resolveArrays,
  resolveGrid,
  resolveLayout,
  type BinArrays,
  type Bins,
  type Grid,
  type PointLayout,
  type ResolvedGrid,
} from './bin-grid.ts';
import { Dispatcher, within } from './dispatch.ts';
import { Primitive } from './primitive.ts';
import { PrefixSum } from './scan.ts';
import type { Scratch } from './scratch.ts';
import { RadixSort } from './sort.ts';
import { tuningFor, type Tuning } from './tuning.ts';

/** The options of `GridBinner.create`. */
export type GridBinnerOptions = Grid & {
  /** Keep the points of a cell in ascending index, so that float sums over neighbours repeat. It costs a sort. */
  stable?: boolean;
};

/** Where the WGSL for finding neighbours puts its bindings. */
export interface NeighborOptions {
  group: number;
  binding?: number;
}

/** The buffers of one binning. */
export interface BinOptions extends PointLayout {
  positions: BufferLike;
  /** How many points. With `countBuffer`, the most that there can be. */
  count: number;
  /** Holds the number of points as one u32, which is read when the binner runs and capped at `count`. */
  countBuffer?: BufferLike;
  /** Receives `cellCount + 1` u32: the points in each cell, and last those outside the grid. */
  counts: BufferLike;
  /** Receives `cellCount + 1` u32: where each cell starts in `indices`, and last the total of all cells. */
  offsets: BufferLike;
  /** Receives `count` u32: every point's index, in order of cell, with those outside the grid last. */
  indices: BufferLike;
}

interface BinKernels {
  clear: Dispatcher;
  count: Dispatcher;
  scan: PrefixSum;
  order: RadixSort | Dispatcher;
}

/** Sorts 2D or 3D points into the cells of a uniform grid, for neighbour searches. */
export class GridBinner extends Primitive<BinOptions> {
  private constructor(
    device: GPUDevice,
    private readonly dim: number,
    private readonly grid: ResolvedGrid,
    private readonly threads: number,
    private readonly kernels: BinKernels,
  ) {
    super(device, 'GridBinner', {
      ...POINT_OPTIONS,
      counts: 'any',
      offsets: 'any',
      indices: 'any',
      countBuffer: 'any',
    });
  }

  /** Compiles the kernels for one grid. */
  static async create(device: GPUDevice, options: GridBinnerOptions): Promise<GridBinner> {
    checkKind('device', device, 'GPUDevice');
    return GridBinner.tuned(device, options, tuningFor(device));
  }

  /** @internal */
  static async tuned(device: GPUDevice, options: GridBinnerOptions, tuning: Tuning): Promise<GridBinner> {
    const grid = resolveGrid(options);
    checkBindable(device, options.cells ? 'cells' : 'buckets', 4 * (grid.cellCount + 1));
    const [clear, count, scan, order] = await Promise.all([
      Dispatcher.create(device, tuning, 'clear'),
      Dispatcher.create(
        device,
        tuning,
        'bin_count',
        { ...CELL_CONSTANTS, STABLE: Boolean(options.stable) },
        binShaders,
      ),
      PrefixSum.tuned(device, tuning),
      options.stable ? RadixSort.tuned(device, tuning) : Dispatcher.create(device, tuning, 'bin_place', {}, binShaders),
    ]);
    return new GridBinner(device, options.dim, grid, tuning.threads, { clear, count, scan, order });
  }

  /** The cells of a bounded grid, or the buckets of a hashed one. */
  get cellCount(): number {
    return this.grid.cellCount;
  }

  /** Bins points from typed arrays, and gives new ones. */
  async run(arrays: BinArrays): Promise<Bins> {
    const points = resolveArrays(this.dim, arrays);
    const results = await this.runOnce(({ upload, allocate }) => {
      const outputs = {
        counts: allocate('counts', 4 * (this.cellCount + 1)),
        offsets: allocate('offsets', 4 * (this.cellCount + 1)),
        indices: allocate('indices', 4 * points.count),
      };
      const positions = upload('positions', points.positions);
      return { options: { ...points, positions, ...outputs }, read: Object.values(outputs) };
    });
    const [counts, offsets, indices] = results.map((bytes) => new Uint32Array(bytes));
    return { counts, offsets, indices };
  }

  /**
   * Plain WGSL to put in a shader of your own. It reads `offsets` at `binding` and `indices` at `binding + 1`:
   *
   *     var search = siltNeighbors(position);
   *     while (siltNextNeighbor(&search)) { let other = search.index; }
   *
   * The loop visits each binned point within `cellSize` once, and some that are further away.
   */
  async neighborWgsl(options: NeighborOptions): Promise<string> {
    checkOptions('options', options, { group: 'any', binding: 'any' });
    const { group, binding = 0 } = options;
    const { maxBindGroups, maxBindingsPerBindGroup } = this.device.limits;
    checkInteger('group', group, 0, maxBindGroups - 1);
    checkInteger('binding', binding, 0, maxBindingsPerBindGroup - 2);
    const { origin, inverseCellSize, cells, cellCount } = this.grid;
    const float = (value: number): string => `${value.toExponential()}f`;
    return link({
      sources: { ...primitivesShaders, ...binShaders },
      root: 'primitives/bin_neighbors.wgsl',
      conditions: { THREE_D: this.dim === 3 },
      constants: {
        ...CELL_CONSTANTS,
        SILT_GROUP: group,
        SILT_BINDING: binding,
        SILT_DIM: this.dim,
        SILT_ORIGIN: `vec3f(${origin.map(float).join()})`,
        SILT_INVERSE_CELL_SIZE: float(inverseCellSize),
        SILT_CELLS: `vec3i(${cells.join()})`,
        SILT_CELL_COUNT: `${cellCount}u`,
      },
    }).code;
  }

  /** @internal */
  stages(options: BinOptions, scratch: Scratch): Stage[] {
    const { device, dim, kernels } = this;
    const { count } = options;
    checkInteger('count', count);
    const { stride, offset } = resolveLayout(dim, options);
    const entries = this.cellCount + 1;
    const positionBytes = count === 0 ? 0 : offset + (count - 1) * stride + 4 * dim;
    const positions = storageRange(device, 'positions', options.positions, positionBytes);
    const counts = storageRange(device, 'counts', options.counts, 4 * entries);
    const offsets = storageRange(device, 'offsets', options.offsets, 4 * entries);
    const indices = storageRange(device, 'indices', options.indices, 4 * count);
    const countBuffer = wordRange(device, 'countBuffer', options.countBuffer);
    checkApart({ positions, counts, offsets, indices, countBuffer });

    const clear = kernels.clear.stage('clear', Math.ceil(entries / this.threads), { words: counts });
    const scan = within('offsets', kernels.scan.stages({ input: counts, output: offsets, count: entries }, scratch));
    if (count === 0) return [clear, ...scan];

    const { order } = kernels;
    const params = {
      count,
      countOnGpu: countBuffer !== undefined,
      dim,
      strideWords: stride / 4,
      offsetWords: offset / 4,
    };
    const buffers = {
      params: scratch.uniform(packStruct(BinParamsLayout, params)),
      grid: scratch.uniform(packStruct(SiltGridLayout, this.grid)),
      pointCells: scratch.storage('point cells', 4 * count),
      ranks: order instanceof RadixSort ? undefined : scratch.storage('ranks', 4 * count),
      countBuffer: countBuffer ?? scratch.unused,
      positions,
      counts,
      offsets,
      indices,
    };
    const workgroups = Math.ceil(count / this.threads);
    const keyBits = 32 - Math.clz32(this.cellCount);
    const ordering =
      order instanceof RadixSort
        ? within(
            'sort',
            order.stages(
              { keys: buffers.pointCells, values: indices, count, keyBits, countBuffer: options.countBuffer },
              scratch,
            ),
          )
        : [order.stage('place', workgroups, buffers)];
    return [clear, kernels.count.stage('count', workgroups, buffers), ...scan, ...ordering];
  }
}
