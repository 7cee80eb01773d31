import type { Layers } from './layers.ts';
import type { Program, Resources } from './program.ts';
import type { Programs } from './programs.ts';

/** As many as `lines` in `shaders/render/smooth.wgsl`; even, so that the result is back in `liquid_depth`. */
const SMOOTHING_LINES = 6;

export interface Contents {
  drawArguments: GPUBuffer;
  /** Whether any particle may be drawn as a sphere, and any as liquid. */
  spheres: boolean;
  liquid: boolean;
}

/** Fills the layers that a picture is composed from. */
export function recordLayers(
  encoder: GPUCommandEncoder,
  { stage, spheres, thickness, spatial }: Programs,
  layers: Layers,
  resources: Resources,
  contents: Contents,
): void {
  const particles = (pass: GPURenderPassEncoder, program: Program, any = true): void => {
    if (any) program.use(pass, resources).drawIndirect(contents.drawArguments, 0);
  };
  const drawOpaque = (pass: GPURenderPassEncoder): void => {
    stage.use(pass, resources).draw(3);
    particles(pass, spheres, contents.spheres);
  };

  if (spatial) {
    layers.pass(encoder, ['liquid_shadow', 'solid_shadow'], (pass) => {
      spatial.colliderShadows.use(pass, resources).draw(3);
      particles(pass, spatial.particleShadows);
    });
  }
  layers.pass(encoder, ['opaque_color', 'opaque_depth'], drawOpaque, 'clear');
  if (spatial) {
    layers.pass(encoder, ['liquid_depth'], (pass) => particles(pass, spatial.liquidDepth, contents.liquid), 'load');
    const turns = ['liquid_depth', 'half_smoothed'] as const;
    for (let line = 0; line < (contents.liquid ? SMOOTHING_LINES : 0); line++) {
      const input = { ...resources, rough: layers.views[turns[line % 2]] };
      layers.pass(encoder, [turns[1 - (line % 2)]], (pass) =>
        spatial.smooth.use(pass, input, line % 2).draw(3, 1, 0, line),
      );
    }
  }
  layers.pass(encoder, ['liquid_amount', 'foam_amount'], (pass) => particles(pass, thickness, contents.liquid));
}
