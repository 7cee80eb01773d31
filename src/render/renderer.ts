import { SiltError } from '../errors.ts';
import { ShotLayout } from '../generated/render.ts';
import { createUniform } from '../gpu/buffers.ts';
import { frameScene } from '../io/picture/framing.ts';
import { lift, type Bounds } from '../math/vectors.ts';
import type { Engine } from '../solver/engine.ts';
import { engineOf, type Simulation } from '../solver/simulation.ts';
import type { ParticleView } from '../solver/view.ts';
import { cameraFor, type Camera } from './camera.ts';
import { Layers, TextureUsage } from './layers.ts';
import { recordLayers } from './passes.ts';
import type { Resources } from './program.ts';
import { compilePrograms, type Programs, type TargetFormats } from './programs.ts';
import { packShot, type Style } from './shot.ts';

export interface RendererOptions extends TargetFormats {
  /** The part of the world that has shadows and that the default camera shows. By default, where the material goes. */
  bounds?: { min: readonly number[]; max: readonly number[] };
}

export interface DrawOptions extends Partial<Style> {
  target: GPUTexture;
  /** Tested and written. Needed if, and only if, the renderer was made with a `depthFormat`. */
  depth?: GPUTexture;
  /** By default, one that shows the whole scene. */
  camera?: Camera;
}

function boundsOf({ min, max }: NonNullable<RendererOptions['bounds']>, dim: number): Bounds {
  const sides = Array.from({ length: dim }, (_, axis) => max[axis] - min[axis]);
  if (sides.every((side) => side > 0 && side < Infinity)) return { min: lift(min), max: lift(max) };
  throw new SiltError('invalid-argument', `bounds needs ${dim} finite numbers in min, each below the one in max.`);
}

/** Draws a simulation straight from its GPU buffers. */
export class Renderer {
  private readonly shot: GPUBuffer;
  private readonly clearPixel: GPUTexture;
  private readonly fixed: Resources;
  private layers: Layers | undefined;
  private destroyed = false;

  private constructor(
    private readonly engine: Engine,
    private readonly view: ParticleView,
    private readonly programs: Programs,
    private readonly formats: TargetFormats,
    private readonly bounds: Bounds,
  ) {
    const { device } = engine;
    const { positions, velocities, materials, ids, pressures } = view;
    this.shot = createUniform(device, 'shot', ShotLayout.size);
    this.clearPixel = device.createTexture({ format: 'rgba8unorm', size: [1], usage: TextureUsage.TEXTURE_BINDING });
    this.fixed = {
      ...{ positions, velocities, materials, ids, pressures },
      shot: this.shot,
      callers: this.clearPixel.createView(),
      smoothly: device.createSampler({ magFilter: 'linear', minFilter: 'linear' }),
    };
  }

  static async create(simulation: Simulation, options: RendererOptions): Promise<Renderer> {
    const engine = engineOf(simulation);
    const { device, scene } = engine;
    const { format, depthFormat } = options;
    const bounds = options.bounds ? boundsOf(options.bounds, scene.dim) : frameScene(scene);
    const [view, programs] = await Promise.all([simulation.view(), compilePrograms(device, scene.dim, options)]);
    return new Renderer(engine, view, programs, { format, depthFormat }, bounds);
  }

  /** Records the render passes of one picture. A renderer draws one picture for each submit. */
  draw(encoder: GPUCommandEncoder, options: DrawOptions): void {
    const { device, scene, storage } = this.engine;
    const { target, depth, color = 'material', range, backdrop = true, colliders = true } = options;
    this.checkTargets(options);
    const { width, height } = target;
    const { surface = color === 'material', camera = cameraFor(this.bounds, scene.dim, width / height) } = options;
    const style = { color, range, surface, backdrop, colliders };
    device.queue.writeBuffer(this.shot, 0, packShot(scene, this.bounds, [width, height], camera, style));

    const layers = this.layersFor(width, height);
    const view = target.createView();
    const resources: Resources = { ...storage.buffers, ...this.fixed, ...layers.views };
    if (!backdrop && target.usage & TextureUsage.TEXTURE_BINDING) resources.callers = view;
    const fluids = scene.materials.map(({ type }) => surface && type === 'fluid');
    recordLayers(encoder, this.programs, layers, resources, {
      drawArguments: this.view.drawArguments,
      spheres: fluids.includes(false),
      liquid: fluids.includes(true),
    });

    const loadOp = backdrop ? 'clear' : 'load';
    const pass = encoder.beginRenderPass({
      label: 'compose',
      colorAttachments: [{ view, loadOp, storeOp: 'store' }],
      depthStencilAttachment: depth && {
        view: depth.createView(),
        ...{ depthLoadOp: loadOp, depthClearValue: 1, depthStoreOp: 'store' },
        stencilReadOnly: depth.format.includes('stencil'),
      },
    });
    this.programs.compose.use(pass, resources).draw(3);
    pass.end();
  }

  /** Frees the renderer's own textures. The simulation lives on. */
  destroy(): void {
    this.destroyed = true;
    for (const resource of [this.shot, this.clearPixel, this.layers]) resource?.destroy();
  }

  private checkTargets({ target, depth }: DrawOptions): void {
    if (this.destroyed) throw new SiltError('destroyed', 'This renderer has been destroyed.');
    const describe = (color: string, depthFormat = 'no'): string => `a ${color} target and ${depthFormat} depth`;
    const [made, given] = [
      describe(this.formats.format, this.formats.depthFormat),
      describe(target.format, depth?.format),
    ];
    if (made !== given) throw new SiltError('invalid-argument', `This renderer was made for ${made}, not ${given}.`);
    if (target.sampleCount > 1) {
      throw new SiltError('unsupported', 'The target is multisampled. Resolve it first, and draw into the result.');
    }
  }

  private layersFor(width: number, height: number): Layers {
    if (this.layers?.width !== width || this.layers.height !== height) {
      this.layers?.destroy();
      this.layers = new Layers(this.engine.device, this.engine.scene.dim, width, height);
    }
    return this.layers;
  }
}
