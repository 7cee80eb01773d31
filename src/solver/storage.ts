import { SiltError } from '../errors.ts';
import { CapacityLayout, CensusLayout } from '../generated/grid.ts';
import { TallyLayout } from '../generated/solver.ts';
import { createStorage, createUniform, maxStorageBytes } from '../gpu/buffers.ts';
import { packStructs } from '../gpu/struct.ts';
import { gridBytes, initialCapacity, tileBytes, withRoom, type Capacity } from '../grid/capacity.ts';
import { PrefixSumWorkspace } from '../primitives/index.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import { toWall } from '../scene/walls.ts';
import { particleBytes } from './memory.ts';
import { packParts, packWalls, wallOffset } from './walls.ts';

function mebibytes(bytes: number): string {
  return `${Math.ceil(bytes / 2 ** 20)} MiB`;
}

/** A simulation's GPU buffers, by their names in the shaders. */
export class Storage {
  readonly buffers: Record<string, GPUBuffer> = {};
  readonly workspace: PrefixSumWorkspace;
  capacity: Capacity;
  /** Outgrown, but a pass that has been recorded and not yet submitted may still use them. */
  private readonly outgrown: GPUBuffer[] = [];

  constructor(
    private readonly device: GPUDevice,
    private readonly scene: ResolvedScene,
    particles: number,
  ) {
    this.capacity = initialCapacity(scene, particles, this.maxTiles);
    const walls = scene.colliders.map((collider) => toWall(scene, collider));
    const [wallBytes, partBytes] = [packWalls(walls), packParts(walls)];
    this.allocate({
      ...particleBytes(scene, this.capacity.particles),
      census: CensusLayout.size,
      tally: TallyLayout.size,
      world: wallOffset(0) + wallBytes.byteLength,
      parts: partBytes.parts.byteLength,
      shape_data: partBytes.shape_data.byteLength,
    });
    this.allocateGrid(this.capacity);
    this.workspace = PrefixSumWorkspace.withCapacity(device, this.buffers.buckets.size / 4);
    device.queue.writeBuffer(this.buffers.census, 0, packStructs(CensusLayout, [{ rows: particles }]));
    device.queue.writeBuffer(this.buffers.world, wallOffset(0), wallBytes);
    device.queue.writeBuffer(this.buffers.parts, 0, partBytes.parts);
    device.queue.writeBuffer(this.buffers.shape_data, 0, partBytes.shape_data);
  }

  column(name: 'home' | 'sorted', column: number): Required<GPUBufferBinding> {
    const size = 4 * this.capacity.particles;
    return { buffer: this.buffers[name], offset: column * size, size };
  }

  /** Doubles the block table. The grid is scratch between runs, so nothing is carried over. */
  grow(): void {
    const { particles, tiles, blocks } = this.capacity;
    if (tiles >= this.maxTiles && blocks >= tiles * 2 ** this.scene.dim) {
      const advice = 'Ask the adapter for higher buffer limits, raise cellSize, or keep the spray in a container.';
      throw new SiltError(
        'limit-exceeded',
        `The particles cover over ${tiles} blocks, all that this device can bind. ${advice}`,
      );
    }
    const grown = Math.min(2 * tiles, this.maxTiles);
    this.allocateGrid(withRoom(particles, grown, Math.min(2 * blocks, grown * 2 ** this.scene.dim)));
  }

  /** Frees outgrown buffers, once the caller knows that no pending pass uses them. */
  releaseOutgrown(): void {
    for (const buffer of this.outgrown.splice(0)) buffer.destroy();
  }

  destroy(): void {
    this.releaseOutgrown();
    for (const buffer of Object.values(this.buffers)) buffer.destroy();
    this.workspace.destroy();
  }

  private get maxTiles(): number {
    return Math.floor(maxStorageBytes(this.device) / tileBytes(this.scene.dim));
  }

  private allocateGrid(capacity: Capacity): void {
    this.allocate(gridBytes(this.scene, capacity));
    this.replace('capacity', createUniform(this.device, 'capacity', CapacityLayout.size));
    this.device.queue.writeBuffer(this.buffers.capacity, 0, packStructs(CapacityLayout, [capacity]));
    this.capacity = capacity;
  }

  private allocate(sizes: Record<string, number>): void {
    const limit = maxStorageBytes(this.device);
    const largest = Math.max(...Object.values(sizes));
    if (largest > limit) {
      const need = `${this.capacity.particles.toLocaleString('en')} particles need a buffer of ${mebibytes(largest)}`;
      const advice = 'Ask the adapter for higher buffer limits, or raise cellSize.';
      throw new SiltError('limit-exceeded', `${need}, and this device binds up to ${mebibytes(limit)}. ${advice}`);
    }
    for (const [name, bytes] of Object.entries(sizes)) this.replace(name, createStorage(this.device, name, bytes));
  }

  private replace(name: string, buffer: GPUBuffer): void {
    if (name in this.buffers) this.outgrown.push(this.buffers[name]);
    this.buffers[name] = buffer;
  }
}
