import { downsample, type Picture } from '../../appearance/picture.ts';
import { createStorage } from '../../gpu/buffers.ts';
import { Reader } from '../../gpu/reader.ts';
import { checked } from '../../gpu/submit.ts';
import { isFar } from '../../scene/lattice.ts';
import type { Simulation } from '../../simulation/gpu.ts';
import { TextureUsage } from './layers.ts';
import { Renderer, type DrawOptions, type RendererOptions } from './renderer.ts';

const FORMAT = 'rgba8unorm';
const ROW_ALIGNMENT = 256;
/** Pictures up to this side are drawn at twice their size and averaged, which smooths their edges. */
const MAX_SUPERSAMPLED = 2048;

/** From one row of a copied texture to the next, at four bytes a pixel and with padding. */
function rowBytes({ width }: GPUTexture): number {
  return Math.ceil((4 * width) / ROW_ALIGNMENT) * ROW_ALIGNMENT;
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
  const { device, scene } = simulation.inspect();
  // A run's skins need the same view.
  const renderer = await Renderer.ofView(simulation, { format: FORMAT, bounds }, isFar(scene));
  const samples = Math.max(width, height) <= MAX_SUPERSAMPLED ? 2 : 1;
  const usage = TextureUsage.RENDER_ATTACHMENT | TextureUsage.COPY_SRC;
  const target = device.createTexture({ format: FORMAT, size: [samples * width, samples * height], usage });
  const bytesPerRow = rowBytes(target);
  const buffer = createStorage(device, 'pixels', bytesPerRow * target.height);
  const reader = new Reader(device);
  return {
    draw: (options) =>
      checked(device, () => {
        const encoder = device.createCommandEncoder();
        renderer.draw(encoder, { ...options, target });
        encoder.copyTextureToBuffer({ texture: target }, { buffer, bytesPerRow }, [target.width, target.height]);
        device.queue.submit([encoder.finish()]);
        return reader.borrow([buffer], undefined, (rgba) =>
          downsample(new Uint8Array(rgba), [4, bytesPerRow], [width, height], samples),
        );
      }),
    destroy: () => [renderer, target, buffer, reader].forEach((resource) => resource.destroy()),
  };
}
