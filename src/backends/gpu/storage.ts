import { SiltError } from '../../errors.ts';
import {
  CapacityLayout,
  ClockLayout,
  ColliderLayout,
  CountersLayout,
  GridCountersLayout,
  ListHeadLayout,
  SnapshotHeadLayout,
} from '../../generated/mpm.ts';
import { createStorage, maxStorageBytes, totalBytes, uploadStorage, uploadUniform } from '../../gpu/buffers.ts';
import { Reader } from '../../gpu/reader.ts';
import { packStruct, unpackStruct, type FieldLayout } from '../../gpu/struct.ts';
import { isDerived, type AttributeName } from '../../mpm/attributes.ts';
import { PrefixSumWorkspace } from '../../primitives/scan-workspace.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { MAX_COLLIDERS } from '../../scene/schema.ts';
import { gridBytes, initialCapacity, tileBytes, withRoom, type Capacity } from './capacity.ts';
import { columnLayout, type ColumnLayout } from './columns.ts';
import { mostProjectionBlocks } from './projection-layout.ts';
import type { Shards } from './shards.ts';

/** Calls of `record` that may wait for one submit. */
export const PENDING_FRAMES = 64;
/** A collider's force, mass, torque and inertia, as sums of two words. */
export const IMPULSE_ENTRIES = 8;
const SNAPSHOT = SnapshotHeadLayout.fields;

const OF_REGIONS = /^(emitters|sites|sinks |pins |probes )/;

/** A kind of region keeps its buffers under names that begin with its own. */
export function regionBuffers(buffers: Record<string, GPUBuffer>, kind: string): Record<string, GPUBuffer> {
  return { ...buffers, region_pieces: buffers[`${kind} region_pieces`], shape_data: buffers[`${kind} shape_data`] };
}

/** A simulation's GPU buffers, by their names in the shaders. */
export class Storage {
  readonly buffers: Record<string, GPUBuffer> = {};
  readonly workspace: PrefixSumWorkspace;
  readonly reader: Reader;
  columns!: ColumnLayout;
  capacity!: Capacity;
  /** Whether the explicit solver has taken over from the incompressible one. */
  tookOver = false;
  /** Frames so far, recorded or stepped. */
  frames = 0;
  growths = 0;
  /** Replaced in that frame, but a pass that has been recorded and not yet submitted may still use them. */
  private outgrown: { buffer: GPUBuffer; frame: number }[] = [];
  private readonly madeAt = new Map<string, number>();

  constructor(
    readonly device: GPUDevice,
    /** As it started, on the present solver. Other live changes alter nothing that storage depends on. */
    public scene: ResolvedScene,
    room: number,
    public shards: Shards,
  ) {
    this.reader = new Reader(device);
    this.allocateScratch(room);
    this.allocateShards('particles', this.columns.counts.particles, shards.columns, 4 * this.capacity.particles);
    const world = ClockLayout.size + MAX_COLLIDERS * ColliderLayout.size;
    this.allocate({
      grid_counters: GridCountersLayout.size,
      totals: CountersLayout.size + MAX_COLLIDERS * 8 * IMPULSE_ENTRIES,
      world,
      snapshot: SNAPSHOT.clock.offset + world,
    });
    this.workspace = PrefixSumWorkspace.withCapacity(device, this.buffers.counts.size / 4);
  }

  /** The particles and the world stay where they are, since both solvers lay a liquid's columns out alike. */
  changeSolver(scene: ResolvedScene, shards: Shards): void {
    const scratch = [Object.keys(gridBytes(this.scene, this.capacity)), this.shards.sums, this.shards.binned];
    for (const name of scratch.flat()) this.retire(name);
    this.tookOver = scene.solver === 'explicit' && (this.tookOver || this.scene.solver !== 'explicit');
    [this.scene, this.shards, this.growths] = [scene, shards, 0];
    this.allocateScratch(this.capacity.room);
  }

  column(name: AttributeName, word = 0): Required<GPUBufferBinding> {
    const { shards } = this;
    const column = this.columns.first[name] + word;
    const size = 4 * this.capacity.particles;
    const shard = shards[isDerived(name) ? 'binned' : 'particles'][Math.floor(column / shards.columns)];
    return { buffer: this.buffers[shard], offset: (column % shards.columns) * size, size };
  }

  /** Puts new buffers in the place of those that pending frames may still need as they are. */
  upload(contents: Record<string, ArrayBuffer>, prefix = ''): void {
    for (const [name, bytes] of Object.entries(contents))
      this.replace(prefix + name, uploadStorage(this.device, name, bytes));
  }

  uploadUniform(name: string, bytes: ArrayBuffer): GPUBuffer {
    this.replace(name, uploadUniform(this.device, name, bytes));
    return this.buffers[name];
  }

  setWord(buffer: string, { offset }: FieldLayout, value: number): void {
    this.device.queue.writeBuffer(this.buffers[buffer], offset, Uint32Array.of(value));
  }

  async usage(): Promise<{ bytes: number; tiles: number }> {
    const [head] = await this.reader.read([{ buffer: this.buffers.tiles, size: ListHeadLayout.size }]);
    return { bytes: totalBytes(Object.values(this.buffers)), tiles: unpackStruct(ListHeadLayout, head).count };
  }

  get canGrow(): boolean {
    const { tiles, blocks } = this.capacity;
    return tiles < this.maxTiles || blocks < Math.min(tiles * 2 ** this.scene.dim, this.maxBlocks);
  }

  /** Puts everything back as it was before a binning interval that was halted. */
  restoreSnapshot(rows: number, colliders: number): void {
    const { snapshot, totals, world } = this.buffers;
    const encoder = this.device.createCommandEncoder();
    const worldBytes = ClockLayout.size + colliders * ColliderLayout.size;
    encoder.copyBufferToBuffer(snapshot, 0, totals, 0, 4 * SNAPSHOT.counts.words);
    encoder.copyBufferToBuffer(snapshot, SNAPSHOT.clock.offset, world, 0, worldBytes);
    this.device.queue.submit([encoder.finish()]);
    this.setWord('grid_counters', GridCountersLayout.fields.rows, rows);
    this.setWord('grid_counters', GridCountersLayout.fields.halted, 0);
  }

  /** Doubles the block table. The grid is scratch between binnings, so nothing is carried over. */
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

  /** For a buffer that a recorded pass may still use. */
  discard(buffer: GPUBuffer): void {
    this.outgrown.push({ buffer, frame: this.frames });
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
    return this.shards.tiles * this.shards.sums.length;
  }

  private get maxBlocks(): number {
    const limit = maxStorageBytes(this.device);
    const { nodes, channels = 0 } = gridBytes(this.scene, withRoom(0, 0, 1));
    const most = Math.floor(limit / Math.max(nodes, channels));
    return this.scene.solver === 'incompressible' ? Math.min(mostProjectionBlocks(limit), most) : most;
  }

  /** What holds nothing between frames. */
  private allocateScratch(room: number): void {
    this.columns = columnLayout(this.scene);
    this.allocateGrid(initialCapacity(this.scene, room, this.maxTiles, this.maxBlocks));
    this.allocateShards('binned', this.columns.counts.binned, this.shards.columns, 4 * this.capacity.particles);
  }

  private allocateGrid(capacity: Capacity): void {
    const { sums, ...others } = gridBytes(this.scene, capacity);
    this.allocate(others);
    this.allocateShards('sums', sums, this.shards.tiles * tileBytes(this.scene.dim), 1);
    this.uploadUniform('capacity', packStruct(CapacityLayout, capacity));
    this.capacity = capacity;
  }

  /** A shard that the array has not grown into gets the least that can be bound. */
  private allocateShards(array: 'particles' | 'binned' | 'sums', items: number, each: number, itemBytes: number): void {
    this.shards[array].forEach((name, shard) => {
      this.allocate({ [name]: itemBytes * Math.min(each, Math.max(items - shard * each, 0)) });
    });
  }

  private allocate(sizes: Record<string, number>): void {
    for (const [name, bytes] of Object.entries(sizes)) this.replace(name, createStorage(this.device, name, bytes));
  }

  private replace(name: string, buffer: GPUBuffer): void {
    this.retire(name);
    this.buffers[name] = buffer;
    this.madeAt.set(name, this.frames);
  }

  private retire(name: string): void {
    // One that no frame has used can go at once. Those of a hose that is aimed in a paused game would pile up.
    if (this.madeAt.get(name) === this.frames && OF_REGIONS.test(name)) this.buffers[name]?.destroy();
    else if (name in this.buffers) this.discard(this.buffers[name]);
    delete this.buffers[name];
  }
}
