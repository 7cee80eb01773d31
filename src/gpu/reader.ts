import { copyAndMap, createStaging, sliced, totalBytes, type BufferLike } from './buffers.ts';

/** Reads of up to this size share their buffers. */
const LEAST_STAGING_BYTES = 2 ** 14;
/** Enough for every field of the particles, and for the small reads of several frames. */
const MOST_SPARES = 28;

/** For reads that come every frame. It keeps its staging buffers, since a driver is slow to allocate one. */
export class Reader {
  /** The longest unused comes first. */
  private readonly spares: GPUBuffer[] = [];
  private destroyed = false;

  constructor(private readonly device: GPUDevice) {}

  read(sources: readonly BufferLike[]): Promise<ArrayBuffer[]> {
    return this.borrow(sources, sources, sliced);
  }

  /** Lends `use` the bytes of the sources, end to end and with no copy, once `other` is there too. */
  async borrow<Other, T>(
    sources: readonly BufferLike[],
    other: Other | Promise<Other>,
    use: (bytes: ArrayBuffer, other: Other) => T,
  ): Promise<T> {
    const { device, spares } = this;
    const size = Math.max(totalBytes(sources), LEAST_STAGING_BYTES);
    const at = spares.findLastIndex((spare) => spare.size === size);
    const staging = at < 0 ? createStaging(device, size) : spares.splice(at, 1)[0];
    try {
      const result = use(...(await Promise.all([copyAndMap(device, staging, sources), other])));
      staging.unmap();
      spares.push(staging);
      if (this.destroyed || spares.length > MOST_SPARES) spares.shift()!.destroy();
      return result;
    } catch (error) {
      staging.destroy();
      throw error;
    }
  }

  /** Reads that have begun still finish. */
  destroy(): void {
    this.destroyed = true;
    for (const spare of this.spares.splice(0)) spare.destroy();
  }
}
