import type { FieldValues } from '../../appearance/fields.ts';
import { TextureUsage } from './layers.ts';

/** Texels in a row. With as many rows, that is within any device's limits for more particles than it can hold. */
export const TABLE_WIDTH = 4096;

/** Particles' ids and values, in a texture that a vertex shader searches. */
export class FieldTable {
  view!: GPUTextureView;
  private texture: GPUTexture | undefined;
  private shown: FieldValues | undefined;

  constructor(private readonly device: GPUDevice) {
    this.reserve(1);
  }

  show(field: FieldValues): void {
    if (field === this.shown) return;
    const { ids, values } = field;
    const rows = Math.ceil(field.ids.length / TABLE_WIDTH);
    this.reserve(rows);
    const words = new Uint32Array(2 * TABLE_WIDTH * rows);
    const bits = new Uint32Array(values.buffer);
    ids.forEach((id, at) => ([words[2 * at], words[2 * at + 1]] = [id, bits[at]]));
    if (rows > 0)
      this.device.queue.writeTexture({ texture: this.texture! }, words, { bytesPerRow: 8 * TABLE_WIDTH }, [
        TABLE_WIDTH,
        rows,
      ]);
    this.shown = field;
  }

  destroy(): void {
    this.texture?.destroy();
  }

  private reserve(rows: number): void {
    if (rows <= (this.texture?.height ?? 0)) return;
    this.destroy();
    const usage = TextureUsage.TEXTURE_BINDING | TextureUsage.COPY_DST;
    this.texture = this.device.createTexture({
      format: 'rg32uint',
      size: [TABLE_WIDTH, 2 ** Math.ceil(Math.log2(rows))],
      usage,
    });
    this.view = this.texture.createView();
  }
}
