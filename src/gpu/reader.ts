import { createStaging, readBuffers, readThrough, totalBytes, type BufferLike } from './buffers.ts';

const STAGING_BYTES = 2 ** 14;
/** Enough for the reads that a delayed coupling has under way. */
const MOST_SPARES = 20;

/** For small reads that come every frame. It keeps its staging buffers, since a driver is slow to allocate one. */
export class Reader {
  private readonly spares: GPUBuffer[] = [];
  private destroyed = false;

  constructor(private readonly device: GPUDevice) {}

  async read(sources: readonly BufferLike[]): Promise<ArrayBuffer[]> {
    const { device, spares } = this;
    if (totalBytes(sources) > STAGING_BYTES) return readBuffers(device, sources);
    const staging = spares.pop() ?? createStaging(device, STAGING_BYTES);
    const bytes = await readThrough(device, staging, sources).catch((error) => {
      staging.destroy();
      throw error;
    });
    if (this.destroyed || spares.length === MOST_SPARES) staging.destroy();
    else spares.push(staging);
    return bytes;
  }

  /** Reads that have begun still finish. */
  destroy(): void {
    this.destroyed = true;
    for (const spare of this.spares.splice(0)) spare.destroy();
  }
}
