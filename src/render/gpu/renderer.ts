import { appearanceOf, type Appearance } from '../../appearance/appearance.ts';
import { cameraFor, type Camera } from '../../appearance/camera.ts';
import type { FieldValues } from '../../appearance/fields.ts';
import { checkKind, checkOptions, type OptionTypes, type WithTypedArrays } from '../../arguments.ts';
import type { ParticleView } from '../../backends/gpu/view.ts';
import { SiltError } from '../../errors.ts';
import { createStorage, createUniform } from '../../gpu/buffers.ts';
import { lift, type Bounds } from '../../math/vectors.ts';
import { piecesOf } from '../../scene/collider.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import type { Inspection, Simulation } from '../../simulation/gpu.ts';
import { isReversed, packDrawState, PALETTE_OFFSET, UNIFORM_BYTES, type DrawState, type Style } from './draw-state.ts';
import { FieldTable } from './field-table.ts';
import { Layers, TextureUsage } from './layers.ts';
import { compilePipelines, recordLayers, type Pipelines, type TargetFormats } from './passes.ts';
import type { Resources } from './pipeline.ts';

const PICTURES_TO_A_BUFFER = 256;

/** A box, in metres. */
export interface BoundsInput {
  min: WithTypedArrays<readonly number[]>;
  max: WithTypedArrays<readonly number[]>;
}

/** The options of `Renderer.create`. */
export interface RendererOptions extends TargetFormats {
  /** The part of the world that has shadows and that the default camera shows. By default, where the material goes. */
  bounds?: BoundsInput;
}

/** The target, camera and style of one picture. */
export interface DrawOptions extends Partial<Style> {
  target: GPUTexture;
  /** Tested and written. Needed if, and only if, the renderer was made with a `depthFormat`. */
  depth?: GPUTexture;
  /** By default, one that shows the whole scene. */
  camera?: Camera;
  /** @internal */
  liquidOnly?: boolean;
  /**
   * Values that were read, to colour by. Pictures that wait for one submit share them.
   * @internal
   */
  field?: FieldValues;
}

const DRAW_OPTIONS: OptionTypes<DrawOptions> = {
  target: 'any',
  depth: 'any',
  camera: 'any',
  color: 'any',
  range: 'any',
  field: 'any',
  surface: 'boolean',
  backdrop: 'boolean',
  colliders: 'boolean',
  liquidOnly: 'boolean',
};

function checkedBounds(bounds: BoundsInput, dim: number): Bounds {
  checkOptions('options.bounds', bounds, { min: 'any', max: 'any' });
  const { min, max } = bounds;
  const sides = Array.from({ length: dim }, (_, axis) => max?.[axis] - min?.[axis]);
  if (sides.every((side) => side > 0 && side < Infinity)) return { min: lift(min), max: lift(max) };
  throw new SiltError('invalid-argument', `bounds needs ${dim} finite numbers in min, each below the one in max.`);
}

type Shapes = Record<'SAMPLED_SHAPES' | 'DEFORMING', boolean>;

/** Whether it has met a mesh, polygon or heightfield that keeps its shape, and one that does not. */
function shapesIn(scene: ResolvedScene, earlier?: Shapes): Shapes {
  const pieces = scene.colliders.flatMap((collider) => piecesOf(scene, collider));
  return {
    SAMPLED_SHAPES: earlier?.SAMPLED_SHAPES || pieces.some(({ data, playback }) => data && !playback),
    DEFORMING: earlier?.DEFORMING || pieces.some(({ playback }) => playback),
  };
}

/** Draws a simulation straight from its GPU buffers. */
export class Renderer {
  /** @internal */
  layers: Layers | undefined;
  private readonly uniforms: GPUBuffer;
  /**
   * What the encoder copies each picture's uniforms from. Nothing tells when an encoder has been submitted, so no place
   * is written twice: a full buffer is left to the garbage collector.
   */
  private pending: GPUBuffer | undefined;
  private readonly drawnIn = new WeakSet<GPUCommandEncoder>();
  private readonly table: FieldTable;
  private readonly fixed: Resources;
  private pictures = 0;
  private destroyed = false;

  private constructor(
    private readonly simulation: Simulation,
    private readonly view: ParticleView,
    private readonly pipelines: Pipelines,
    private readonly formats: TargetFormats,
    private readonly appearance: Appearance,
    private readonly shapes: Shapes,
  ) {
    const { device } = this.engine;
    const { positions, velocities, materials, ids, pressures, attributes } = view;
    this.uniforms = createUniform(device, 'draw state', UNIFORM_BYTES);
    this.table = new FieldTable(device);
    this.fixed = {
      positions,
      velocities,
      materials,
      ids,
      pressures,
      colors: attributes.color,
      state: this.uniforms,
      palette: { buffer: this.uniforms, offset: PALETTE_OFFSET },
      linear_sampler: device.createSampler({ magFilter: 'linear', minFilter: 'linear' }),
    };
  }

  /** Compiles the pipelines for one simulation and one kind of target. */
  static create(simulation: Simulation, options: RendererOptions): Promise<Renderer> {
    return Renderer.ofView(simulation, options, true);
  }

  /**
   * For a caller that needs one of the two views anyway.
   * @internal
   */
  static async ofView(simulation: Simulation, options: RendererOptions, relative: boolean): Promise<Renderer> {
    checkKind('simulation', simulation, 'Simulation');
    checkOptions('options', options ?? {}, { format: 'string', depthFormat: 'string', bounds: 'any' });
    const { device, scene } = simulation.inspect();
    const { format, depthFormat, bounds } = options ?? {};
    if (!format) throw new SiltError('invalid-argument', "The renderer needs its target's format, as { format }.");
    const appearance = appearanceOf(scene, bounds ? checkedBounds(bounds, scene.dim) : undefined);
    const shapes = shapesIn(scene);
    const [view, pipelines] = await Promise.all([
      simulation.view({ relative }),
      compilePipelines(device, scene, { format, depthFormat }, shapes),
    ]);
    return new Renderer(simulation, view, pipelines, { format, depthFormat }, appearance, shapes);
  }

  /** Records the render passes of one picture. Pictures that wait for one submit must be of one size. */
  draw(encoder: GPUCommandEncoder, options: DrawOptions): void {
    checkKind('encoder', encoder, 'GPUCommandEncoder');
    checkOptions('options', options, DRAW_OPTIONS);
    this.checkTargets(options);
    const { scene, colliderBuffers } = this.engine;
    const { target, depth } = options;
    const state = this.stateFor(options);
    const bytes = packDrawState(scene, state);
    const layers = this.layersFor(encoder, target);
    this.upload(encoder, bytes);

    if (options.field) this.table.show(options.field);

    const resources: Resources = { ...colliderBuffers, ...this.fixed, field_table: this.table.view, ...layers.views };
    Object.assign(this.shapes, shapesIn(scene, this.shapes));
    const readable = (texture?: GPUTexture): texture is GPUTexture =>
      !state.backdrop && Boolean(texture && texture.usage & TextureUsage.TEXTURE_BINDING);
    const view = target.createView();
    if (readable(target) && !state.liquidOnly) resources.target_color = view;
    if (readable(depth)) resources.target_depth = depth.createView({ aspect: 'depth-only' });
    const fluids = scene.materials.map(({ deforms }) => state.surface && !deforms);
    const particles = { spheres: fluids.includes(false), liquid: fluids.includes(true) };
    recordLayers(encoder, this.pipelines, layers, resources, this.view.drawArguments, particles);

    const reversed = isReversed(state.projection);
    const loadOp = state.backdrop || state.liquidOnly ? 'clear' : 'load';
    const pass = encoder.beginRenderPass({
      label: 'compose',
      colorAttachments: [{ view, loadOp, storeOp: 'store' }],
      depthStencilAttachment: depth && {
        view: depth.createView(),
        depthLoadOp: loadOp,
        depthClearValue: reversed ? 0 : 1,
        depthStoreOp: 'store',
        stencilReadOnly: depth.format.includes('stencil'),
      },
    });
    this.pipelines[reversed ? 'composeReversed' : 'compose'](pass, resources).draw(3);
    pass.end();
  }

  /** Frees the renderer's own textures. The simulation lives on. */
  destroy(): void {
    this.destroyed = true;
    for (const resource of [this.uniforms, this.pending, this.layers, this.table]) resource?.destroy();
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

  private stateFor(options: DrawOptions): DrawState {
    const { target, color = 'material', range, backdrop = true, colliders = true, liquidOnly = false } = options;
    const { scene, pieceCount } = this.engine;
    const { width, height } = target;
    const { field, surface = color === 'material' && !field } = options;
    const { view, projection } =
      options.camera ?? cameraFor(this.appearance.bounds, scene.dim, width / height, { up: scene.up });
    const style = { color, range, surface, backdrop, colliders, liquidOnly, fieldCount: field?.ids.length };
    const from = this.view.from();
    const origin = this.view.origin();
    return { ...this.appearance, ...style, view, projection, from, origin, size: [width, height], pieceCount };
  }

  private layersFor(encoder: GPUCommandEncoder, { width, height }: GPUTexture): Layers {
    if (this.layers?.width === width && this.layers.height === height) return this.layers;
    if (this.drawnIn.has(encoder)) {
      const advice = 'Submit first, or make a renderer for each size.';
      throw new SiltError('invalid-argument', `Pictures that wait for one submit must be of one size. ${advice}`);
    }
    this.layers?.destroy();
    return (this.layers = new Layers(this.engine.device, this.engine.scene.dim, width, height));
  }

  private upload(encoder: GPUCommandEncoder, bytes: ArrayBuffer): void {
    const { device } = this.engine;
    const offset = (this.pictures++ % PICTURES_TO_A_BUFFER) * UNIFORM_BYTES;
    if (!this.pending || offset === 0)
      this.pending = createStorage(device, 'pictures', PICTURES_TO_A_BUFFER * UNIFORM_BYTES);
    this.drawnIn.add(encoder);
    device.queue.writeBuffer(this.pending, offset, bytes);
    encoder.copyBufferToBuffer(this.pending, offset, this.uniforms, 0, UNIFORM_BYTES);
  }
}
