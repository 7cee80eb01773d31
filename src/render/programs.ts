import { mathShaders } from '../generated/math.ts';
import { mpmShaders } from '../generated/mpm.ts';
import { renderShaders } from '../generated/render.ts';
import { shapesShaders } from '../generated/shapes.ts';
import { allOf } from '../gpu/dispatch.ts';
import { sharedConstants } from '../mpm/constants.ts';
import { hasData } from '../scene/collider.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { LAYERS, LIQUID_SHRINK, type Layer } from './layers.ts';
import { Program, type ProgramOptions } from './program.ts';

export interface TargetFormats {
  /** Of the textures that are drawn into. */
  format: GPUTextureFormat;
  /** Of the depth textures that go with them, if any do. */
  depthFormat?: GPUTextureFormat;
}

export interface Programs extends Record<'stage' | 'spheres' | 'thickness' | 'compose' | 'composeReversed', Program> {
  /** What only 3D needs. */
  spatial?: Record<'colliderShadows' | 'particleShadows' | 'liquidDepth' | 'smooth', Program>;
}

const ADD: GPUBlendComponent = { srcFactor: 'one', dstFactor: 'one' };
const LEAST: GPUBlendComponent = { ...ADD, operation: 'min' };
const OVER: GPUBlendComponent = { srcFactor: 'one', dstFactor: 'one-minus-src-alpha' };

function target(layer: Layer, color?: GPUBlendComponent, alpha = color): GPUColorTargetState {
  return { format: LAYERS[layer].format, blend: color && alpha && { color, alpha } };
}

function depthTest(format: GPUTextureFormat, depthCompare: GPUCompareFunction = 'less-equal'): GPUDepthStencilState {
  return { format, depthWriteEnabled: true, depthCompare };
}

export async function compilePrograms(
  device: GPUDevice,
  { dim, colliders }: ResolvedScene,
  formats: TargetFormats,
): Promise<Programs> {
  const { format, depthFormat } = formats;
  const flat = dim === 2;
  const sources = { ...mathShaders, ...shapesShaders, ...mpmShaders, ...renderShaders };
  const shared = {
    FLAT: flat,
    SAMPLED_SHAPES: colliders.some(hasData),
    ENCODES_SRGB: !/srgb|float/.test(format),
    WRITES_DEPTH: depthFormat !== undefined,
  };
  type Output = Pick<ProgramOptions, 'targets' | 'depthStencil'>;
  const screen = (fragment: string, output: Output): Promise<Program> =>
    Program.create(device, {
      sources,
      vertex: 'screen',
      fragment,
      conditions: shared,
      constants: { ...sharedConstants(dim) },
      ...output,
    });
  /** The radius is in particle spacings. */
  const sprites = (fragment: string, only: string, radius: number, output: Output, pixels = 0.75): Promise<Program> =>
    Program.create(device, {
      ...{ sources, vertex: 'sprites', fragment, ...output },
      conditions: { ...shared, [only]: true, LIQUID_FRONT: fragment === 'liquid_depth' },
      constants: { ...sharedConstants(dim), RADIUS: radius, LEAST_PIXELS: pixels, SHRINK: LIQUID_SHRINK[dim] },
    });

  const depthStencil = depthTest(LAYERS.depth_buffer.format);
  const opaque = { targets: [target('opaque_color'), target('opaque_depth')], depthStencil };
  const shadows = { targets: [target('liquid_shadow', ADD, LEAST), target('solid_shadow', LEAST)] };
  const amounts = { targets: [target('liquid_amount', ADD), target('foam_amount', ADD)] };
  const composeWith = (compare?: GPUCompareFunction): Promise<Program> =>
    screen(flat ? 'compose_flat' : 'compose', {
      targets: [{ format, blend: { color: OVER, alpha: OVER } }],
      depthStencil: depthFormat && depthTest(depthFormat, compare),
    });
  const compose = composeWith();
  const common = allOf({
    stage: screen(flat ? 'stage_flat' : 'stage', opaque),
    spheres: sprites('spheres', 'NO_LIQUID', flat ? 0.72 : 0.75, opaque),
    thickness: sprites('thickness', 'ONLY_LIQUID', flat ? 1.8 : 1.4, amounts, 1.5 * LIQUID_SHRINK[dim]),
    compose,
    composeReversed: depthFormat ? composeWith('greater-equal') : compose,
  });
  if (flat) return common;
  const spatial = allOf({
    colliderShadows: screen('shadow_colliders', shadows),
    particleShadows: sprites('shadow_particles', 'FROM_SUN', 1.6, shadows),
    liquidDepth: sprites('liquid_depth', 'ONLY_LIQUID', 0.85, { targets: [target('liquid_depth')], depthStencil }),
    smooth: screen('smooth', { targets: [target('liquid_depth')] }),
  });
  return Promise.all([common, spatial]).then(([programs, spatial]) => ({ ...programs, spatial }));
}
