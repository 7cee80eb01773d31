import { SiltError } from '../errors.ts';
import { CapacityLayout, CensusLayout } from '../generated/grid.ts';
import { ClockLayout, TallyLayout, WallLayout } from '../generated/solver.ts';
import { createStorage, createUniform, maxStorageBytes, uploadStorage } from '../gpu/buffers.ts';
import { Reader } from '../gpu/reader.ts';
import { packStructs } from '../gpu/struct.ts';
import { bankName, type Banks } from '../grid/banks.ts';
import { gridBytes, initialCapacity, tileBytes, withRoom, type Capacity } from '../grid/capacity.ts';
import { PrefixSumWorkspace } from '../primitives/index.ts';
import type { Counts } from '../scene/backend.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import { MAX_COLLIDERS } from '../scene/schema.ts';
import { PENDING_FRAMES } from './uniforms.ts';

/** Eight sums of two words. */
const LEDGER_BYTES = 64;
/** What `keep.wgsl` keeps of the tally. */
const UNDONE_COUNT_BYTES = 16;

/** A simulation's GPU buffers, by their names in the shaders. */
export class Storage {
  readonly buffers: Record<string, GPUBuffer> = {};
  readonly workspace: PrefixSumWorkspace;
  readonly reader: Reader;
  capacity: Capacity;
  /** Frames so far, recorded or stepped. */
  frames = 0;
  growths = 0;
  /** Replaced in that frame, but a pass that has been recorded and not yet submitted may still use them. */
  private outgrown: { buffer: GPUBuffer; frame: number }[] = [];

  constructor(
    readonly device: GPUDevice,
    private readonly scene: ResolvedScene,
    room: number,
    private readonly banks: Banks,
  ) {
    this.reader = new Reader(device);
    this.capacity = initialCapacity(scene, room, this.maxTiles, this.maxBlocks);
    const world = ClockLayout.size + MAX_COLLIDERS * WallLayout.size;
    this.allocate({
      ...banks.bytes,
      census: CensusLayout.size,
      books: TallyLayout.size + MAX_COLLIDERS * LEDGER_BYTES,
      world,
      undo: UNDONE_COUNT_BYTES + world,
    });
    this.allocateGrid(this.capacity);
    this.workspace = PrefixSumWorkspace.withCapacity(device, this.buffers.counts.size / 4);
  }

  column(array: 'home' | 'sorted', column: number): Required<GPUBufferBinding> {
    const { width } = this.banks;
    const size = 4 * this.capacity.particles;
    return { buffer: this.buffers[bankName(array, Math.floor(column / width))], offset: (column % width) * size, size };
  }

  /** Puts a new buffer in the place of one that pending frames may still need as it is. */
  upload(name: string, bytes: ArrayBuffer): void {
    this.replace(name, uploadStorage(this.device, name, bytes));
  }

  writeCounts(rows: number, counts: Counts): void {
    const { time, substeps, created, escaped, removed, withheld, overflows } = counts;
    const renamed = { non_finite: counts.nonFinite, clamped_speeds: counts.clampedSpeeds };
    const { queue } = this.device;
    queue.writeBuffer(this.buffers.census, 0, packStructs(CensusLayout, [{ rows, failures: counts.tableFull }]));
    queue.writeBuffer(this.buffers.world, 0, packStructs(ClockLayout, [{ time, substeps }]));
    queue.writeBuffer(
      this.buffers.books,
      0,
      packStructs(TallyLayout, [{ created, escaped, removed, withheld, overflows, ...renamed }]),
    );
  }

  get canGrow(): boolean {
    const { tiles, blocks } = this.capacity;
    return tiles < this.maxTiles || blocks < Math.min(tiles * 2 ** this.scene.dim, this.maxBlocks);
  }

  /** Puts everything back as it was before a run that was halted. */
  undoRun(rows: number, walls: number): void {
    const { undo, books, world, census } = this.buffers;
    const { queue } = this.device;
    const encoder = this.device.createCommandEncoder();
    encoder.copyBufferToBuffer(undo, 0, books, 0, UNDONE_COUNT_BYTES);
    encoder.copyBufferToBuffer(undo, UNDONE_COUNT_BYTES, world, 0, ClockLayout.size + walls * WallLayout.size);
    queue.submit([encoder.finish()]);
    queue.writeBuffer(census, CensusLayout.fields.rows.offset, Uint32Array.of(rows));
    queue.writeBuffer(census, CensusLayout.fields.halted.offset, Uint32Array.of(0));
  }

  /** Doubles the block table. The grid is scratch between runs, so nothing is carried over. */
  grow(): void {
    const { room, tiles, blocks } = this.capacity;
    if (!this.canGrow) {
      const advice = 'Ask the adapter for higher buffer limits, raise cellSize, or keep the spray in a container.';
      throw new SiltError(
        'limit-exceeded',
        `The particles cover over ${tiles} blocks, all that this device can bind. ${advice}`,
      );
    }
    const grown = Math.min(2 * tiles, this.maxTiles);
    this.allocateGrid(withRoom(room, grown, Math.min(2 * blocks, grown * 2 ** this.scene.dim, this.maxBlocks)));
    this.growths++;
  }

  /** Frees replaced buffers that are at least `age` frames old. No pass waits for more than the default. */
  releaseOutgrown(age = PENDING_FRAMES): void {
    if (this.outgrown.length === 0) return;
    for (const { buffer, frame } of this.outgrown) if (this.frames - frame >= age) buffer.destroy();
    this.outgrown = this.outgrown.filter(({ frame }) => this.frames - frame < age);
  }

  destroy(): void {
    this.releaseOutgrown(0);
    for (const buffer of Object.values(this.buffers)) buffer.destroy();
    this.workspace.destroy();
    this.reader.destroy();
  }

  private get maxTiles(): number {
    return this.banks.tiles * this.banks.sums.length;
  }

  private get maxBlocks(): number {
    return Math.floor(maxStorageBytes(this.device) / gridBytes(this.scene, withRoom(0, 0, 1)).nodes);
  }

  private allocateGrid(capacity: Capacity): void {
    const { sums, ...others } = gridBytes(this.scene, capacity);
    const full = this.banks.tiles * tileBytes(this.scene.dim);
    // A bank that the table has not grown into gets the least that can be bound.
    const banks = this.banks.sums.map((name, bank) => [name, Math.min(full, Math.max(sums - bank * full, 0))]);
    this.allocate({ ...others, ...Object.fromEntries(banks) });
    this.replace('capacity', createUniform(this.device, 'capacity', CapacityLayout.size));
    this.device.queue.writeBuffer(this.buffers.capacity, 0, packStructs(CapacityLayout, [capacity]));
    this.capacity = capacity;
  }

  private allocate(sizes: Record<string, number>): void {
    for (const [name, bytes] of Object.entries(sizes)) this.replace(name, createStorage(this.device, name, bytes));
  }

  private replace(name: string, buffer: GPUBuffer): void {
    if (name in this.buffers) this.outgrown.push({ buffer: this.buffers[name], frame: this.frames });
    this.buffers[name] = buffer;
  }
}
