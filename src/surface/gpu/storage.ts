// A surface's buffers, which grow with the material.
import { PENDING_FRAMES } from '../../backends/gpu/storage.ts';
import { SiltError } from '../../errors.ts';
import {
  MeshBlockLayout,
  MeshCountersLayout,
  MesherLayout,
  MeshHeadLayout,
  VertexAttributeLayout,
} from '../../generated/surface.ts';
import { createStorage, maxStorageBytes, uploadUniform, Usage } from '../../gpu/buffers.ts';
import { packStruct, type StructFields } from '../../gpu/struct.ts';
import { mapNames } from '../../math/records.ts';
import { lift, type Vec3 } from '../../math/vectors.ts';
import { MAX_ATTRIBUTE_NUMBERS } from '../../scene/attributes.ts';
import { blockSide } from '../blocks.ts';
import { casesFor } from '../cases.ts';
import type { Settings } from '../settings.ts';
import { MOST_PROBES } from './kernels.ts';

/** Packed at the front, in the order that `read` gives. A vector is as many floats as the scene has dimensions. */
export interface SurfaceBuffers {
  /** World metres, or metres from `sim.origin` if the surface is relative. */
  readonly positions: GPUBuffer;
  readonly normals: GPUBuffer;
  /** Metres a second. */
  readonly velocities: GPUBuffer;
  /** `u32`: indices into the scene's `materials`. */
  readonly materials: GPUBuffer;
  /** The scene's, by name: as many `f32` to a vertex as the attribute has numbers. */
  readonly attributes: Readonly<Record<string, GPUBuffer>>;
  /** @internal */
  readonly linearColors?: GPUBuffer;
  /** `u32`: a `triangle-list`, or in 2D a `line-list`. */
  readonly indices: GPUBuffer;
  /** For `drawIndexedIndirect`: the index count, 1, 0, 0, 0. */
  readonly drawArguments: GPUBuffer;
}

export const VECTORS = ['positions', 'normals', 'velocities'] as const;
export const SIZES = ['blocks', 'vertices', 'indices'] as const;
export type Capacity = Record<(typeof SIZES)[number], number>;

/** Each has a word for every node. Stages take them under names of their own. */
const LAYERS = ['walls', 'volumes', 'fill', 'wide', 'wider', 'ping', 'pong'] as const;
/** A buffer grows once it is this full, so that a game loop seldom finds it full, and to this many times what it needs. */
const [FULLEST, ROOM] = [0.8, 1.6];
const LEAST: Capacity = { blocks: 64, vertices: 4096, indices: 24_576 };
const CASE_BYTES = 16;
/** The two extremes of each number head the sums of attributes. */
const EXTREMES_BYTES = 8 * MAX_ATTRIBUTE_NUMBERS;

type Taken = [buffer: string, numbers: StructFields<typeof VertexAttributeLayout>];

/** Each buffer of attributes, and which of a particle's numbers it takes. */
export function attributeBuffers({ attributes, gamma }: Settings): Taken[] {
  return attributes.flatMap(({ name, first, defaults: { length: width } }): Taken[] => {
    const own: Taken = [`attribute ${name}`, { first, width, gamma: 0 }];
    return gamma && name === 'color' ? [own, ['linear color', { first, width, gamma }]] : [own];
  });
}

export class SurfaceStorage {
  readonly buffers: Record<string, GPUBuffer> = {};
  capacity: Capacity = { blocks: 0, vertices: 0, indices: 0 };
  /** A new object whenever one of them is replaced. */
  mesh!: SurfaceBuffers;
  /** Whether a caller may hold buffers in a pass that it has yet to submit. */
  lent = false;
  private builds = 0;
  private origin = lift();
  private outgrown: { buffer: GPUBuffer; build: number }[] = [];
  private readonly limits: Capacity;
  /** The bytes that a block takes in a layer, in the coarse lattice, and in that of the attributes. */
  private readonly blockBytes: Record<'layer' | 'coarse' | 'carried', number>;

  constructor(
    private readonly device: GPUDevice,
    private readonly settings: Settings,
    /** The length of a column of particle data. */
    private readonly rows: number,
  ) {
    const { dim, stride, materials, attributes, numbers } = settings;
    const bytes = maxStorageBytes(device);
    const layer = 4 * blockSide(dim) ** dim;
    const channel = layer / stride ** dim;
    this.blockBytes = { layer, coarse: (dim + materials.length) * channel, carried: numbers * channel };
    this.limits = {
      // An edge is a node times four, in one word.
      blocks: Math.floor(
        Math.min(bytes, 2 ** 32) / Math.max(layer, this.blockBytes.coarse, this.blockBytes.carried + EXTREMES_BYTES),
      ),
      vertices: Math.floor(bytes / (4 * Math.max(dim, ...attributes.map(({ defaults }) => defaults.length)))),
      indices: Math.floor(bytes / 4),
    };
  }

  /** Makes its first buffers. */
  start(): void {
    const cases = new Uint8Array(256 * CASE_BYTES);
    casesFor(this.settings.dim).forEach((edges, at) => cases.set([edges.length, ...edges], CASE_BYTES * at));
    this.setUniform('cases', cases.buffer);
    this.allocate({ counters: MeshCountersLayout.size });
    for (const [name, taken] of attributeBuffers(this.settings)) {
      this.setUniform(`${name} numbers`, packStruct(VertexAttributeLayout, taken));
    }
    this.resize(LEAST);
  }

  setOrigin(origin: Vec3): void {
    if (origin.every((metres, axis) => metres === this.origin[axis])) return;
    this.origin = origin;
    this.device.queue.writeBuffer(this.buffers.mesher, MesherLayout.fields.origin.offset, Float32Array.from(origin));
  }

  lacksRoom(needed: Capacity): boolean {
    return SIZES.some((name) => needed[name] > this.limits[name] || this.roomFor(needed, name) > this.capacity[name]);
  }

  /** Grows what is nearly full. Throws if the device cannot hold what is needed. */
  makeRoom(needed: Capacity): void {
    for (const name of SIZES.filter((name) => needed[name] > this.limits[name])) {
      const fault = `The surface needs over ${this.limits[name].toLocaleString('en')} ${name}, all that this device can bind`;
      throw new SiltError(
        'limit-exceeded',
        `${fault}. Lower its resolution, or ask the adapter for higher buffer limits.`,
      );
    }
    this.resize(mapNames(SIZES, (name) => this.roomFor(needed, name)));
  }

  setUniform(name: string, bytes: ArrayBuffer): void {
    this.replace(name, uploadUniform(this.device, `surface ${name}`, bytes));
  }

  /** Frees replaced buffers once no pass can be waiting with them. */
  countBuild(): void {
    this.builds++;
    while (this.outgrown.length > 0 && this.builds - this.outgrown[0].build > PENDING_FRAMES) {
      this.outgrown.shift()!.buffer.destroy();
    }
  }

  destroy(): void {
    for (const { buffer } of this.outgrown.splice(0)) buffer.destroy();
    for (const buffer of Object.values(this.buffers)) buffer.destroy();
  }

  private roomFor(needed: Capacity, name: keyof Capacity): number {
    const now = this.capacity[name];
    return needed[name] > FULLEST * now ? Math.min(Math.ceil(ROOM * needed[name]), this.limits[name]) : now;
  }

  private resize(capacity: Capacity): void {
    const { settings, blockBytes, buffers, rows } = this;
    const { blocks, vertices, indices } = capacity;
    // At most a quarter full, so that no search is long.
    const tableBits = Math.ceil(Math.log2(4 * blocks));
    if (blocks !== this.capacity.blocks) {
      this.allocate({
        ...mapNames(['table', 'occupied', 'ranks'], () => 4 * (2 ** tableBits + MOST_PROBES)),
        ...mapNames(['counts', 'offsets'], () => 4 * (2 * blocks + 1)),
        ...mapNames(LAYERS, () => blocks * blockBytes.layer),
        blocks: MeshHeadLayout.size + blocks * MeshBlockLayout.size,
        block_sums: 16 * blocks,
        coarse: blocks * blockBytes.coarse,
        ...(settings.numbers > 0 && { carried: EXTREMES_BYTES + blocks * blockBytes.carried }),
      });
    }
    if (vertices !== this.capacity.vertices || indices !== this.capacity.indices) {
      const vectors = mapNames(VECTORS, () => 4 * settings.dim * vertices);
      this.allocate({ ...vectors, materials: 4 * vertices }, Usage.VERTEX);
      for (const [name, { width }] of attributeBuffers(settings))
        this.allocate({ [name]: 4 * width * vertices }, Usage.VERTEX);
      this.allocate({ indices: 4 * indices }, Usage.INDEX);
      this.allocate({ drawArguments: 20 }, Usage.INDIRECT);
      this.device.queue.writeBuffer(buffers.drawArguments, 0, Uint32Array.of(0, 1));
      const names = [...VECTORS, 'materials', 'indices', 'drawArguments'] as const;
      const attributes = mapNames(
        settings.attributes.map(({ name }) => name),
        (name) => buffers[`attribute ${name}`],
      );
      const linear = settings.gamma && { linearColors: buffers['linear color'] };
      this.mesh = { ...mapNames(names, (name) => buffers[name]), attributes, ...linear };
    }
    const materialBits = [0, 0];
    for (const material of settings.materials) materialBits[material >> 5] |= 1 << material;
    const chosen = {
      materialBits,
      origin: this.origin,
      channels: settings.dim + settings.materials.length,
    };
    this.setUniform('mesher', packStruct(MesherLayout, { ...settings, ...capacity, ...chosen, rows, tableBits }));
    this.capacity = capacity;
  }

  private allocate(sizes: Record<string, number>, usage = 0): void {
    for (const [name, bytes] of Object.entries(sizes)) {
      this.replace(name, createStorage(this.device, `surface ${name}`, bytes, usage));
    }
  }

  private replace(name: string, buffer: GPUBuffer): void {
    const old: GPUBuffer | undefined = this.buffers[name];
    if (old && this.lent) this.outgrown.push({ buffer: old, build: this.builds });
    else old?.destroy();
    this.buffers[name] = buffer;
  }
}
