import { mat4, vec3 } from 'gl-matrix';
import { onTestFinished } from 'vitest';
import { Simulation, type Scene } from '../../src/index.ts';
import { Renderer, type Camera, type DrawOptions } from '../../src/render/index.ts';
import { TextureUsage } from '../../src/render/gpu/layers.ts';
import { readPixels, type Image } from './pixels.ts';

/** Rows are then a multiple of 256 bytes, with no padding. */
export const [WIDTH, HEIGHT] = [128, 64];
const USAGE = TextureUsage.RENDER_ATTACHMENT | TextureUsage.COPY_SRC | TextureUsage.TEXTURE_BINDING;

/** From 4 m in front of the origin. */
export function frontCamera({ reversed = false, x = 0 } = {}): Camera {
  const [near, far] = reversed ? [20, 1] : [1, 20];
  return {
    view: mat4.lookAt(mat4.create(), [x, 0, 4], [x, 0, 0], [0, 1, 0]),
    projection: mat4.perspectiveZO(mat4.create(), 0.3, WIDTH / HEIGHT, near, far),
  };
}

/** The pixel of a world point, and what a depth buffer holds for it. */
export function project({ view, projection }: Camera, point: [number, number, number]) {
  const [x, y, depth] = vec3.transformMat4([0, 0, 0], point, mat4.multiply(mat4.create(), projection, view));
  return { x: ((x + 1) / 2) * WIDTH, y: ((1 - y) / 2) * HEIGHT, depth };
}

/** A simulation and its renderer, which draws into a colour and a depth texture that tests can read. */
export async function openRenderer(device: GPUDevice, scene: Scene) {
  const sim = await Simulation.create(device, scene);
  const renderer = await Renderer.create(sim, { format: 'rgba8unorm', depthFormat: 'depth32float' });
  const texture = (format: GPUTextureFormat, size = [WIDTH, HEIGHT]) =>
    device.createTexture({ format, size, usage: USAGE });
  const [target, depth] = [texture('rgba8unorm'), texture('depth32float')];
  const read = async (image: GPUTexture): Promise<Image> => ({
    width: WIDTH,
    height: HEIGHT,
    data: await readPixels(device, image),
  });
  onTestFinished(() => [renderer, sim, target, depth].forEach((resource) => resource.destroy()));

  return {
    ...{ sim, renderer, target, depth, texture, read },
    /** `under` is the flat colour and depth that the caller has drawn first. */
    async draw(options: Partial<DrawOptions> = {}, under = { color: [0, 0, 0, 1], depth: 1 }) {
      const encoder = device.createCommandEncoder();
      encoder
        .beginRenderPass({
          colorAttachments: [{ view: target.createView(), clearValue: under.color, loadOp: 'clear', storeOp: 'store' }],
          depthStencilAttachment: {
            view: depth.createView(),
            depthClearValue: under.depth,
            depthLoadOp: 'clear',
            depthStoreOp: 'store',
          },
        })
        .end();
      renderer.draw(encoder, { target, depth, camera: frontCamera(), backdrop: false, ...options });
      device.queue.submit([encoder.finish()]);
      return read(target);
    },
    async depthAt({ x, y }: { x: number; y: number }) {
      return new Float32Array((await readPixels(device, depth)).buffer)[Math.floor(y) * WIDTH + Math.floor(x)];
    },
  };
}
