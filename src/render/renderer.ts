import type { ParticleView } from '../backends/gpu/view.ts';
import { SiltError } from '../errors.ts';
import { ShotLayout } from '../generated/render.ts';
import { createStorage, createUniform } from '../gpu/buffers.ts';
import type { Inspection, Simulation } from '../simulation/gpu.ts';
import { cameraFor, isReversed, type Camera } from './camera.ts';
import { Layers, TextureUsage } from './layers.ts';
import { recordLayers } from './passes.ts';
import type { Resources } from './program.ts';
import { compilePrograms, type Programs, type TargetFormats } from './programs.ts';
import { settingOf, type BoundsInput, type Setting } from './setting.ts';
import { packShot, type Shot, type Style } from './shot.ts';

const PENDING_PICTURES = 16;

export interface RendererOptions extends TargetFormats {
  /** The part of the world that has shadows and that the default camera shows. By default, where the material goes. */
  bounds?: BoundsInput;
}

export interface DrawOptions extends Partial<Style> {
  target: GPUTexture;
  /** Tested and written. Needed if, and only if, the renderer was made with a `depthFormat`. */
  depth?: GPUTexture;
  /** By default, one that shows the whole scene. */
  camera?: Camera;
  /** @internal */
  liquidOnly?: boolean;
}

/** Draws a simulation straight from its GPU buffers. */
export class Renderer {
  /** @internal */
  layers: Layers | undefined;
  private readonly shot: GPUBuffer;
  /** A ring that the encoder copies from, so that pictures which wait for one submit each have their own camera. */
  private readonly pendingShots: GPUBuffer;
  private readonly picturesIn = new WeakMap<GPUCommandEncoder, number>();
  private readonly blanks: GPUTexture[];
  private readonly fixed: Resources;
  private pictures = 0;
  private destroyed = false;

  private constructor(
    private readonly simulation: Simulation,
    private readonly view: ParticleView,
    private readonly programs: Programs,
    private readonly formats: TargetFormats,
    private readonly setting: Setting,
  ) {
    const { device } = this.engine;
    const { positions, velocities, materials, ids, pressures } = view;
    this.shot = createUniform(device, 'shot', ShotLayout.size);
    this.pendingShots = createStorage(device, 'pending shots', PENDING_PICTURES * ShotLayout.size);
    this.blanks = (['rgba8unorm', 'depth16unorm'] as const).map((format) =>
      device.createTexture({ format, size: [1], usage: TextureUsage.TEXTURE_BINDING }),
    );
    this.fixed = {
      ...{ positions, velocities, materials, ids, pressures },
      shot: this.shot,
      callers: this.blanks[0].createView(),
      callers_depth: this.blanks[1].createView(),
      smoothly: device.createSampler({ magFilter: 'linear', minFilter: 'linear' }),
    };
  }

  static async create(simulation: Simulation, options: RendererOptions): Promise<Renderer> {
    const { device, scene } = simulation.inspect();
    const { format, depthFormat, bounds } = options ?? {};
    if (!format) throw new SiltError('invalid-argument', "The renderer needs its target's format, as { format }.");
    const setting = settingOf(scene, bounds);
    const [view, programs] = await Promise.all([simulation.view(), compilePrograms(device, scene, options)]);
    return new Renderer(simulation, view, programs, { format, depthFormat }, setting);
  }

  /** Records the render passes of one picture. Up to 16 pictures, all of one size, may wait for one submit. */
  draw(encoder: GPUCommandEncoder, options: DrawOptions): void {
    this.checkTargets(options);
    const { scene, colliderBuffers } = this.engine;
    const { target, depth } = options;
    const shot = this.shotFor(options);
    const bytes = packShot(scene, shot);
    const layers = this.layersFor(encoder, target);
    this.upload(encoder, bytes);

    const resources: Resources = { ...colliderBuffers, ...this.fixed, ...layers.views };
    const readable = (texture?: GPUTexture): texture is GPUTexture =>
      !shot.backdrop && Boolean(texture && texture.usage & TextureUsage.TEXTURE_BINDING);
    const view = target.createView();
    if (readable(target) && !shot.liquidOnly) resources.callers = view;
    if (readable(depth)) resources.callers_depth = depth.createView({ aspect: 'depth-only' });
    const fluids = scene.materials.map(({ type }) => shot.surface && type === 'fluid');
    recordLayers(encoder, this.programs, layers, resources, {
      drawArguments: this.view.drawArguments,
      spheres: fluids.includes(false),
      liquid: fluids.includes(true),
    });

    const reversed = isReversed(shot.projection);
    const loadOp = shot.backdrop || shot.liquidOnly ? 'clear' : 'load';
    const pass = encoder.beginRenderPass({
      label: 'compose',
      colorAttachments: [{ view, loadOp, storeOp: 'store' }],
      depthStencilAttachment: depth && {
        view: depth.createView(),
        ...{ depthLoadOp: loadOp, depthClearValue: reversed ? 0 : 1, depthStoreOp: 'store' },
        stencilReadOnly: depth.format.includes('stencil'),
      },
    });
    this.programs[reversed ? 'composeReversed' : 'compose'].use(pass, resources).draw(3);
    pass.end();
  }

  /** Frees the renderer's own textures. The simulation lives on. */
  destroy(): void {
    this.destroyed = true;
    for (const resource of [this.shot, this.pendingShots, ...this.blanks, this.layers]) resource?.destroy();
  }

  private get engine(): Inspection {
    return this.simulation.inspect();
  }

  private checkTargets({ target, depth }: DrawOptions): void {
    if (this.destroyed) throw new SiltError('destroyed', 'This renderer has been destroyed.');
    if (!target?.format) throw new SiltError('invalid-argument', 'target must be a GPUTexture, not a view of one.');
    const describe = (color: string, depthFormat = 'no'): string => `a ${color} target and ${depthFormat} depth`;
    const made = describe(this.formats.format, this.formats.depthFormat);
    const given = describe(target.format, depth?.format);
    if (made !== given) throw new SiltError('invalid-argument', `This renderer was made for ${made}, not ${given}.`);
    if (depth && (depth.width !== target.width || depth.height !== target.height)) {
      throw new SiltError('invalid-argument', 'depth must be of the same size as target.');
    }
    if (target.sampleCount > 1 || (depth && depth.sampleCount > 1)) {
      throw new SiltError('unsupported', 'The target is multisampled. Resolve it first, and draw into the result.');
    }
  }

  private shotFor(options: DrawOptions): Shot {
    const { target, color = 'material', range, backdrop = true, colliders = true, liquidOnly = false } = options;
    const { scene, pieceCount } = this.engine;
    const { width, height } = target;
    const { surface = color === 'material' } = options;
    const { view, projection } = options.camera ?? cameraFor(this.setting.bounds, scene.dim, width / height);
    const style = { color, range, surface, backdrop, colliders };
    return { ...this.setting, ...style, view, projection, size: [width, height], pieceCount, liquidOnly };
  }

  private layersFor(encoder: GPUCommandEncoder, { width, height }: GPUTexture): Layers {
    if (this.layers?.width === width && this.layers.height === height) return this.layers;
    if (this.picturesIn.has(encoder)) {
      const advice = 'Submit first, or make a renderer for each size.';
      throw new SiltError('invalid-argument', `Pictures that wait for one submit must be of one size. ${advice}`);
    }
    this.layers?.destroy();
    return (this.layers = new Layers(this.engine.device, this.engine.scene.dim, width, height));
  }

  private upload(encoder: GPUCommandEncoder, shot: ArrayBuffer): void {
    const waiting = this.picturesIn.get(encoder) ?? 0;
    if (waiting === PENDING_PICTURES) {
      throw new SiltError('limit-exceeded', `Up to ${PENDING_PICTURES} pictures may wait for one submit.`);
    }
    this.picturesIn.set(encoder, waiting + 1);
    const offset = (this.pictures++ % PENDING_PICTURES) * ShotLayout.size;
    this.engine.device.queue.writeBuffer(this.pendingShots, offset, shot);
    encoder.copyBufferToBuffer(this.pendingShots, offset, this.shot, 0, ShotLayout.size);
  }
}
