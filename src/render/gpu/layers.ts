import type { Dim } from '../../math/vectors.ts';

/** `GPUTextureUsage`, which Node does not have as a global. */
export const TextureUsage = { COPY_SRC: 0x1, COPY_DST: 0x2, TEXTURE_BINDING: 0x4, RENDER_ATTACHMENT: 0x10 } as const;

/** Thickness has no fine detail and much overdraw, so in 3D it is summed at half size. */
export const LIQUID_SHRINK: Record<Dim, number> = { 2: 1, 3: 2 };
const MAX_SHADOW_SIZE = 2048;
/** The depth of a pixel with nothing in it. */
export const EMPTY_DEPTH = 2e30;
const EMPTY = [EMPTY_DEPTH, 0, 0, 0];
const ZERO = [0, 0, 0, 0];

/** The textures between a picture's passes, by their names in the shaders. */
export const LAYERS = {
  depth_buffer: { format: 'depth32float', extent: 'full', clear: ZERO },
  opaque_color: { format: 'rgba16float', extent: 'full', clear: ZERO },
  opaque_depth: { format: 'rg32float', extent: 'full', clear: EMPTY },
  liquid_depth: { format: 'r32float', extent: 'full', clear: EMPTY },
  half_smoothed: { format: 'r32float', extent: 'full', clear: EMPTY },
  liquid_amount: { format: 'rgba16float', extent: 'liquid', clear: ZERO },
  foam_amount: { format: 'r16float', extent: 'liquid', clear: ZERO },
  liquid_shadow: { format: 'rgba16float', extent: 'shadow', clear: [0, 0, 0, 1] },
  solid_shadow: { format: 'r16float', extent: 'shadow', clear: [1, 0, 0, 0] },
  // These stand in for the caller's textures when those cannot be read.
  target_color: { format: 'rgba8unorm', extent: 'pixel', clear: ZERO },
  target_depth: { format: 'depth16unorm', extent: 'pixel', clear: ZERO },
} as const;

export type Layer = keyof typeof LAYERS;

export class Layers {
  readonly views = {} as Record<Layer, GPUTextureView>;
  readonly textures = {} as Record<Layer, GPUTexture>;

  constructor(
    device: GPUDevice,
    dim: Dim,
    readonly width: number,
    readonly height: number,
  ) {
    const shadow = dim === 3 ? Math.min(MAX_SHADOW_SIZE, Math.ceil(Math.max(width, height) / 2)) : 1;
    const full = [width, height];
    const liquid = full.map((side) => Math.ceil(side / LIQUID_SHRINK[dim]));
    const sizes = { full, liquid, shadow: [shadow, shadow], pixel: [1, 1] };
    const usage = TextureUsage.TEXTURE_BINDING | TextureUsage.RENDER_ATTACHMENT;
    for (const [label, { format, extent }] of Object.entries(LAYERS)) {
      const texture = device.createTexture({ label, format, size: sizes[extent], usage });
      this.textures[label as Layer] = texture;
      this.views[label as Layer] = texture.createView();
    }
  }

  /** Clears `layers` and lets `draw` fill them. The depth buffer is cleared or kept, if it is used at all. */
  pass(
    encoder: GPUCommandEncoder,
    layers: Layer[],
    draw: (pass: GPURenderPassEncoder) => void,
    depthLoadOp?: GPULoadOp,
  ): void {
    const pass = encoder.beginRenderPass({
      label: layers[0],
      colorAttachments: layers.map((layer) => ({
        view: this.views[layer],
        clearValue: LAYERS[layer].clear,
        loadOp: 'clear',
        storeOp: 'store',
      })),
      depthStencilAttachment: depthLoadOp && {
        view: this.views.depth_buffer,
        depthClearValue: 1,
        depthLoadOp,
        depthStoreOp: 'store',
      },
    });
    draw(pass);
    pass.end();
  }

  destroy(): void {
    for (const texture of Object.values(this.textures)) texture.destroy();
  }
}
