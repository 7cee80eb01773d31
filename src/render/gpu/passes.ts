// Screen-space fluid rendering: the pipelines of a picture, and the order of their passes.
import { COLORINGS, FINISHES, GAMMA, GRAIN, hasColor, RAMP } from '../../appearance/colors.ts';
import { mathShaders } from '../../generated/math.ts';
import { mpmShaders } from '../../generated/mpm.ts';
import { renderShaders } from '../../generated/render.ts';
import { shapesShaders } from '../../generated/shapes.ts';
import { enumerate, unsigned } from '../../gpu/constants.ts';
import { allOf } from '../../gpu/dispatch.ts';
import { sharedConstants } from '../../mpm/constants.ts';
import { MAX_MATERIALS } from '../../scene/resolve.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { EMPTY_DEPTH, LAYERS, LIQUID_SHRINK, type Layer, type Layers } from './layers.ts';
import { TABLE_WIDTH } from './field-table.ts';
import { createPipeline, type Pipeline, type PipelineOptions, type Resources } from './pipeline.ts';

/** The formats of the textures that a renderer draws into. */
export interface TargetFormats {
  /** Of the textures that are drawn into. */
  format: GPUTextureFormat;
  /** Of the depth textures that go with them, if any do. */
  depthFormat?: GPUTextureFormat;
}

export type Pipelines = Record<'environment' | 'spheres' | 'thickness' | 'compose' | 'composeReversed', Pipeline> & {
  only3d?: Record<'colliderShadows' | 'liquidShadows' | 'solidShadows' | 'liquidDepth' | 'smooth', Pipeline>;
};

/** Each pass's direction, and reach in spacings. Diagonals remove streaks. An even count ends in `liquid_depth`. */
const SMOOTHING_PASSES = ['1, 0, 4', '0, 1, 4', '1, 1, 2.4', '1, -1, 2.4', '1, 0, 1.2', '0, 1, 1.2'];

const vectorArray = (vectors: unknown[]): string => `array(${vectors.map((vector) => `vec3f(${vector})`)})`;
const CONSTANTS = {
  ...unsigned({ ...enumerate(FINISHES), ...enumerate([...COLORINGS, 'field'].map((name) => `by-${name}`)) }),
  MAX_MATERIALS,
  TABLE_WIDTH,
  EMPTY_DEPTH,
  GAMMA,
  ...GRAIN,
  RAMP: vectorArray(RAMP),
  RAMP_STOPS: RAMP.length,
  SMOOTHING_PASSES: vectorArray(SMOOTHING_PASSES),
};

/** The view's buffers, in the order of the members of `Particle` in sprites.wgsl, with their strides. */
const PARTICLE_FORMATS: Record<string, [GPUVertexFormat, number]> = {
  positions: ['float32x4', 16],
  velocities: ['float32x4', 16],
  materials: ['uint32', 4],
  ids: ['uint32', 4],
  pressures: ['float32', 4],
  colors: ['float32x3', 12],
};

const ADD: GPUBlendComponent = { srcFactor: 'one', dstFactor: 'one' };
const MIN: GPUBlendComponent = { ...ADD, operation: 'min' };
const OVER: GPUBlendComponent = { srcFactor: 'one', dstFactor: 'one-minus-src-alpha' };

function target(layer: Layer, color?: GPUBlendComponent, alpha = color): GPUColorTargetState {
  return { format: LAYERS[layer].format, blend: color && alpha && { color, alpha } };
}

function depthTest(format: GPUTextureFormat, depthCompare: GPUCompareFunction = 'less-equal'): GPUDepthStencilState {
  return { format, depthWriteEnabled: true, depthCompare };
}

export async function compilePipelines(
  device: GPUDevice,
  { dim, up, attributes }: ResolvedScene,
  { format, depthFormat }: TargetFormats,
  shapes: PipelineOptions['shapes'],
): Promise<Pipelines> {
  const is2d = dim === 2;
  const sources = { ...mathShaders, ...shapesShaders, ...mpmShaders, ...renderShaders };
  const constants = { ...sharedConstants({ dim, up }), ...CONSTANTS };
  const conditions = {
    TWO_D: is2d,
    OWN_COLORS: hasColor(attributes),
    ENCODES_SRGB: !/srgb|float/.test(format),
    WRITES_DEPTH: depthFormat !== undefined,
  };
  const buffers = Object.values(PARTICLE_FORMATS)
    .slice(0, conditions.OWN_COLORS ? undefined : -1)
    .map(([format, arrayStride], shaderLocation): GPUVertexBufferLayout => ({
      arrayStride,
      stepMode: 'instance',
      attributes: [{ format, offset: 0, shaderLocation }],
    }));
  type Output = Pick<PipelineOptions, 'targets' | 'depthStencil'>;
  const screen = (fragment: string, output: Output): Promise<Pipeline> =>
    createPipeline(device, { shapes, sources, vertex: 'screen', fragment, conditions, constants, ...output });
  /** `only` is the condition that picks the particles. The radius is in spacings, and at least `pixels`. */
  const sprites = (fragment: string, only: string, radius: number, output: Output, pixels = 0.75): Promise<Pipeline> =>
    createPipeline(device, {
      shapes,
      sources,
      vertex: 'sprites',
      fragment,
      buffers,
      ...output,
      conditions: {
        ...conditions,
        [only]: true,
        LIQUID_FRONT: fragment === 'liquid_depth',
        FROM_SUN: fragment === 'shadow_particles',
      },
      constants: { ...constants, RADIUS: radius, MIN_PIXELS: pixels, SHRINK: LIQUID_SHRINK[dim] },
    });

  const depthStencil = depthTest(LAYERS.depth_buffer.format);
  const opaque = { targets: [target('opaque_color'), target('opaque_depth')], depthStencil };
  const liquidShadow = { targets: [target('liquid_shadow', ADD, MIN)] };
  const solidShadow = { targets: [target('solid_shadow', MIN)] };
  const amounts = { targets: [target('liquid_amount', ADD), target('foam_amount', ADD)] };
  const composeWith = (compare?: GPUCompareFunction): Promise<Pipeline> =>
    screen(is2d ? 'compose_2d' : 'compose', {
      targets: [{ format, blend: { color: OVER, alpha: OVER } }],
      depthStencil: depthFormat && depthTest(depthFormat, compare),
    });
  const compose = composeWith();
  const common = allOf({
    environment: screen(is2d ? 'environment_2d' : 'environment', opaque),
    spheres: sprites('spheres', 'NO_LIQUID', is2d ? 0.72 : 0.75, opaque),
    thickness: sprites('thickness', 'ONLY_LIQUID', is2d ? 1.8 : 1.4, amounts, 1.5 * LIQUID_SHRINK[dim]),
    compose,
    composeReversed: depthFormat ? composeWith('greater-equal') : compose,
  });
  if (is2d) return common;
  const only3d = allOf({
    colliderShadows: screen('shadow_colliders', solidShadow),
    liquidShadows: sprites('shadow_particles', 'ONLY_LIQUID', 1.15, liquidShadow),
    solidShadows: sprites('shadow_particles', 'NO_LIQUID', 0.8, solidShadow),
    liquidDepth: sprites('liquid_depth', 'ONLY_LIQUID', 0.85, { targets: [target('liquid_depth')], depthStencil }),
    smooth: screen('smooth', { targets: [target('liquid_depth')] }),
  });
  return Promise.all([common, only3d]).then(([pipelines, only3d]) => ({ ...pipelines, only3d }));
}

/** Fills the layers that a picture is composed from. `any` is whether there may be spheres, and liquid, to draw. */
export function recordLayers(
  encoder: GPUCommandEncoder,
  { environment, spheres, thickness, only3d }: Pipelines,
  layers: Layers,
  resources: Resources,
  drawArguments: GPUBuffer,
  any: { spheres: boolean; liquid: boolean },
): void {
  const particles = (pass: GPURenderPassEncoder, pipeline: Pipeline, needed: boolean): void => {
    if (!needed) return;
    Object.keys(PARTICLE_FORMATS).forEach(
      (name, slot) => resources[name] && pass.setVertexBuffer(slot, resources[name] as GPUBuffer),
    );
    pipeline(pass, resources).drawIndirect(drawArguments, 0);
  };
  const drawOpaque = (pass: GPURenderPassEncoder): void => {
    environment(pass, resources).draw(3);
    particles(pass, spheres, any.spheres);
  };

  if (only3d) {
    layers.pass(encoder, ['liquid_shadow'], (pass) => particles(pass, only3d.liquidShadows, any.liquid));
    layers.pass(encoder, ['solid_shadow'], (pass) => {
      only3d.colliderShadows(pass, resources).draw(3);
      particles(pass, only3d.solidShadows, any.spheres);
    });
  }
  layers.pass(encoder, ['opaque_color', 'opaque_depth'], drawOpaque, 'clear');
  if (only3d) {
    layers.pass(encoder, ['liquid_depth'], (pass) => particles(pass, only3d.liquidDepth, any.liquid), 'load');
    const pingPong = ['liquid_depth', 'half_smoothed'] as const;
    for (let index = 0; any.liquid && index < SMOOTHING_PASSES.length; index++) {
      const side = index % 2;
      const input = { ...resources, unsmoothed: layers.views[pingPong[side]] };
      layers.pass(encoder, [pingPong[1 - side]], (pass) => only3d.smooth(pass, input, side).draw(3, 1, 0, index));
    }
  }
  layers.pass(encoder, ['liquid_amount', 'foam_amount'], (pass) => particles(pass, thickness, any.liquid));
}
