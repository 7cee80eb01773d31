import { downsample, type Picture } from '../../appearance/picture.ts';
import { createStorage, readBuffer } from '../../gpu/buffers.ts';
import { checked } from '../../gpu/submit.ts';
import type { Simulation } from '../../simulation/gpu.ts';
import { TextureUsage } from './layers.ts';
import { Renderer, type DrawOptions, type RendererOptions } from './renderer.ts';

const FORMAT = 'rgba8unorm';
const ROW_ALIGNMENT = 256;
/** Pictures up to this side are drawn at twice their size and averaged, which smooths their edges. */
const MAX_SUPERSAMPLED = 2048;

/** Reads a texture of four bytes a pixel. `row` is the bytes from one row to the next, with padding. */
export async function readPixels(device: GPUDevice, texture: GPUTexture): Promise<{ rgba: Uint8Array; row: number }> {
  const { width, height } = texture;
  const row = Math.ceil((4 * width) / ROW_ALIGNMENT) * ROW_ALIGNMENT;
  const buffer = createStorage(device, 'pixels', row * height);
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: row }, [width, height]);
  device.queue.submit([encoder.finish()]);
  return { rgba: new Uint8Array(await readBuffer(device, buffer).finally(() => buffer.destroy())), row };
}

/** Draws a simulation with no window, and reads the picture back. */
export interface OffscreenRenderer {
  /** The picture is of the moment of the call, whatever is submitted next. */
  draw(options?: Omit<DrawOptions, 'target' | 'depth'>): Promise<Picture>;
  destroy(): void;
}

export async function createOffscreenRenderer(
  simulation: Simulation,
  { width, height }: Omit<Picture, 'data'>,
  bounds: RendererOptions['bounds'],
): Promise<OffscreenRenderer> {
  const { device } = simulation.inspect();
  const renderer = await Renderer.create(simulation, { format: FORMAT, bounds });
  const samples = Math.max(width, height) <= MAX_SUPERSAMPLED ? 2 : 1;
  const usage = TextureUsage.RENDER_ATTACHMENT | TextureUsage.COPY_SRC;
  const target = device.createTexture({ format: FORMAT, size: [samples * width, samples * height], usage });
  return {
    async draw(options) {
      const { rgba, row } = await checked(device, () => {
        const encoder = device.createCommandEncoder();
        renderer.draw(encoder, { ...options, target });
        device.queue.submit([encoder.finish()]);
        return readPixels(device, target);
      });
      return downsample(rgba, [4, row], [width, height], samples);
    },
    destroy: () => [renderer, target].forEach((resource) => resource.destroy()),
  };
}
