import { createStorage, readBuffer } from '../gpu/buffers.ts';
import { checked } from '../gpu/submit.ts';
import { Camera } from '../io/picture/camera.ts';
import { frameScene } from '../io/picture/framing.ts';
import { fit, type Picture } from '../io/picture/picture.ts';
import type { Bounds } from '../math/vectors.ts';
import type { Simulation } from '../simulation/gpu.ts';
import { TextureUsage } from './layers.ts';
import { Renderer, type DrawOptions, type RendererOptions } from './renderer.ts';

const FORMAT = 'rgba8unorm';
const ROW_ALIGNMENT = 256;
/** Pictures up to this side are drawn at twice their size and averaged, which smooths their edges. */
const LARGEST_DOUBLED = 2048;

/** The bytes of a texture with four to a pixel, and those from one row to the next. */
export async function readPixels(device: GPUDevice, texture: GPUTexture): Promise<{ rgba: Uint8Array; row: number }> {
  const { width, height } = texture;
  const row = Math.ceil((4 * width) / ROW_ALIGNMENT) * ROW_ALIGNMENT;
  const buffer = createStorage(device, 'pixels', row * height);
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: row }, [width, height]);
  device.queue.submit([encoder.finish()]);
  return { rgba: new Uint8Array(await readBuffer(device, buffer).finally(() => buffer.destroy())), row };
}

/** Takes pictures of a simulation with no window. */
export class Photographer {
  private constructor(
    private readonly device: GPUDevice,
    private readonly renderer: Renderer,
    private readonly target: GPUTexture,
    private readonly samples: 1 | 2,
  ) {}

  static async create(
    simulation: Simulation,
    { width, height, bounds }: Pick<Picture, 'width' | 'height'> & Pick<RendererOptions, 'bounds'>,
  ): Promise<Photographer> {
    const { device } = simulation.inspect();
    const renderer = await Renderer.create(simulation, { format: FORMAT, bounds });
    const samples = Math.max(width, height) <= LARGEST_DOUBLED ? 2 : 1;
    const usage = TextureUsage.RENDER_ATTACHMENT | TextureUsage.COPY_SRC;
    const target = device.createTexture({ format: FORMAT, size: [samples * width, samples * height], usage });
    return new Photographer(device, renderer, target, samples);
  }

  /** For pictures of the same size as those that are drawn with no GPU: `size` pixels along the longer side. */
  static framing(simulation: Simulation, size: number, view?: Bounds): Promise<Photographer> {
    const { scene } = simulation.inspect();
    const bounds = view ?? frameScene(scene);
    const { min, max } = bounds;
    const { width, height } =
      scene.dim === 2 ? fit(max[0] - min[0], max[1] - min[1], size) : new Camera(bounds, size, 1);
    return Photographer.create(simulation, { width, height, bounds });
  }

  /** The picture is of the moment of the call, whatever is submitted next. */
  async take(options: Omit<DrawOptions, 'target' | 'depth'> = {}): Promise<Picture> {
    const { device, target, samples } = this;
    const { rgba, row } = await checked(device, () => {
      const encoder = device.createCommandEncoder();
      this.renderer.draw(encoder, { ...options, target });
      device.queue.submit([encoder.finish()]);
      return readPixels(device, target);
    });
    const [width, height] = [target.width / samples, target.height / samples];
    const [across, down] = [4 * (samples - 1), row * (samples - 1)];
    const data = new Uint8Array(3 * width * height);
    for (let y = 0, to = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        for (let from = samples * (y * row + 4 * x), end = from + 3; from < end; from++) {
          data[to++] = (rgba[from] + rgba[from + across] + rgba[from + down] + rgba[from + across + down] + 2) >> 2;
        }
      }
    }
    return { width, height, data };
  }

  destroy(): void {
    this.renderer.destroy();
    this.target.destroy();
  }
}
