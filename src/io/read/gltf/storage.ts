// The accessors, views and buffers that a mesh needs. The library allocates whatever a count says, and reads past the end
// of a view, so each is checked against the bytes that are really there.
import { Accessor, type GLTF } from '@gltf-transform/core';
import { badFile } from '../input.ts';
import { dracoSize } from './draco.ts';
import { MESHOPT, NEWER_MESHOPT, type Item, type Source } from './schema.ts';

/** Meshopt packs no data by more than this factor. */
const MOST_GROWTH = 1024;
/** Draco packs a regular grid into next to nothing, so it may take this many bytes besides. */
const DRACO_ALLOWANCE = 2 ** 26;
const MOST_BYTES = 2 ** 31;

type Definition = Item<'accessors'>;

/** Numbers the items anew as they are asked for, and leaves out the rest. */
export class Storage {
  readonly accessors: GLTF.IAccessor[] = [];
  readonly bufferViews: GLTF.IBufferView[] = [];
  readonly buffers: GLTF.IBuffer[] = [];
  readonly resources: Record<string, Uint8Array<ArrayBuffer>> = {};
  readonly #source: Source;
  readonly #read: (uri: string | undefined) => Promise<Uint8Array>;
  readonly #accessors = new Map<number, number>();
  readonly #views = new Map<number, number>();
  readonly #buffers = new Map<number, number>();
  readonly #counted = new Set<Uint8Array>();
  #stored: number;
  #unpacked = 0;
  #fromDraco = 0;

  constructor(source: Source, read: (uri: string | undefined) => Promise<Uint8Array>) {
    this.#source = source;
    this.#read = read;
    this.#stored = source.file.bytes.length;
  }

  async accessor(index: number, type: GLTF.AccessorType): Promise<number> {
    const definition = this.#definition(index, type);
    if (!this.#accessors.has(index)) {
      const { bufferView, sparse } = definition;
      const fit = async (part: Partial<Definition> & { bufferView: number }): Promise<number> =>
        this.#fit(index, { ...definition, ...part });
      const accessor = { ...definition };
      if (bufferView !== undefined) accessor.bufferView = await fit({ bufferView });
      if (sparse) {
        const { count, indices, values } = sparse;
        accessor.sparse = {
          count,
          indices: { ...indices, bufferView: await fit({ ...indices, count, type: 'SCALAR' }) },
          values: { ...values, bufferView: await fit({ ...values, count }) },
        };
      }
      this.#unpacked += (definition.count + (sparse?.count ?? 0)) * elementBytes(definition);
      this.#accessors.set(index, this.accessors.push(accessor) - 1);
    }
    return this.#accessors.get(index)!;
  }

  /** An empty accessor for Draco to fill, with the kind of numbers of accessor `like`. */
  dracoAccessor(type: GLTF.AccessorType, like?: number): number {
    const { componentType = 5125, normalized } =
      like === undefined ? ({} as Partial<Definition>) : this.#definition(like, type);
    return this.accessors.push({ type, componentType, normalized, count: 0 }) - 1;
  }

  async dracoView(index: number): Promise<number> {
    const view = await this.#view(index);
    const { buffer, byteOffset = 0, byteLength } = this.bufferViews[view];
    this.#fromDraco += dracoSize(this.resources[buffer].subarray(byteOffset, byteOffset + byteLength));
    return view;
  }

  /** Refuses a file whose counts are out of all proportion to its size. */
  checkGrowth(): void {
    const bytes = this.#unpacked + Math.max(this.#fromDraco - DRACO_ALLOWANCE, 0);
    if (bytes <= Math.min(MOST_GROWTH * this.#stored, MOST_BYTES)) return;
    const total = this.#unpacked + this.#fromDraco;
    throw badFile(
      this.#source.file,
      `its counts ask for ${total} bytes, which is too many to unpack from ${this.#stored}.`,
    );
  }

  #definition(index: number, type: GLTF.AccessorType): Definition {
    const definition = this.#source.item('accessors', index);
    if (definition.type === type) return definition;
    throw badFile(this.#source.file, `accessors[${index}] is used as ${type}, but is ${definition.type}.`);
  }

  /** The new number of the view, which must hold all of `part`. */
  async #fit(index: number, part: Definition & { bufferView: number }): Promise<number> {
    const view = await this.#view(part.bufferView);
    const size = elementBytes(part);
    const { byteLength, byteStride = size } = this.bufferViews[view];
    const end = part.byteOffset + (part.count - 1) * byteStride + size;
    if (byteStride >= size && end <= byteLength) return view;
    const problem =
      byteStride < size
        ? `needs a stride of ${size} bytes, not ${byteStride}.`
        : `needs ${end} bytes of bufferViews[${part.bufferView}], which has ${byteLength}. Is it cut short?`;
    throw badFile(this.#source.file, `accessors[${index}] ${problem}`);
  }

  async #view(index: number): Promise<number> {
    if (this.#views.has(index)) return this.#views.get(index)!;
    const { extensions, ...plain } = this.#source.item('bufferViews', index);
    const packed = extensions?.[MESHOPT] ?? extensions?.[NEWER_MESHOPT];
    const stored = packed ?? plain;
    const buffer = await this.#buffer(stored.buffer);
    const { length } = this.resources[buffer];
    const byteOffset = Math.min(stored.byteOffset, length);
    const range = { buffer, byteOffset, byteLength: Math.min(stored.byteLength, length - byteOffset) };
    const view: GLTF.IBufferView = { ...range, byteStride: plain.byteStride || undefined };
    if (packed) {
      view.extensions = { [MESHOPT]: { ...packed, ...range } };
      view.byteLength = packed.count * packed.byteStride;
      this.#unpacked += view.byteLength;
    }
    this.#views.set(index, this.bufferViews.length);
    return this.bufferViews.push(view) - 1;
  }

  /** A buffer's new number is also its `uri`. */
  async #buffer(index: number): Promise<number> {
    if (this.#buffers.has(index)) return this.#buffers.get(index)!;
    const bytes = await this.#read(this.#source.item('buffers', index).uri);
    if (!this.#counted.has(bytes)) this.#stored += bytes.length;
    this.#counted.add(bytes);
    this.resources[this.buffers.length] = bytes as Uint8Array<ArrayBuffer>;
    this.#buffers.set(index, this.buffers.length);
    return this.buffers.push({ uri: String(this.buffers.length), byteLength: bytes.length }) - 1;
  }
}

function elementBytes({ type, componentType }: Definition): number {
  return Accessor.getElementSize(type) * Accessor.getComponentSize(componentType);
}
