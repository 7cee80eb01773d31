import { gridShaders } from '../generated/grid.ts';
import { materialsShaders } from '../generated/materials.ts';
import { mathShaders } from '../generated/math.ts';
import { shapesShaders } from '../generated/shapes.ts';
import { solverShaders } from '../generated/solver.ts';
import { allOf } from '../gpu/dispatch.ts';
import { Kernel } from '../gpu/kernel.ts';
import { Binning } from '../grid/binning.ts';
import { TILE_PARTICLES } from '../grid/capacity.ts';
import { columnsFor } from '../grid/columns.ts';
import { REACH } from '../scene/lattice.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import { materialModules } from './materials.ts';
import { createFrameLayout } from './uniforms.ts';

export type Compiler = (name: string, root: string, conditions?: Record<string, boolean>) => Promise<Kernel>;

export interface Kernels {
  frameLayout: GPUBindGroupLayout;
  binning: Binning;
  solver: Record<'cull' | 'load' | 'scatter' | 'update' | 'fused' | 'gather', Kernel>;
  /** For kernels that not every simulation needs. */
  compile: Compiler;
}

export async function compileKernels(device: GPUDevice, scene: ResolvedScene): Promise<Kernels> {
  const columns = columnsFor(scene);
  const constants = {
    ...columns,
    DIM: scene.dim,
    MATERIALS: Math.max(scene.materials.length, 1),
    REACH,
    TILE_PARTICLES,
    TILE_THREADS: scene.dim === 3 ? 256 : 128,
  };
  const sources = {
    ...mathShaders,
    ...shapesShaders,
    ...materialsShaders,
    ...gridShaders,
    ...solverShaders,
    ...(await materialModules(device, scene)),
  };
  const frameLayout = createFrameLayout(device);
  const compile: Compiler = (label, root, conditions) =>
    Kernel.create(device, {
      label,
      sources,
      root: `solver/${root}.wgsl`,
      constants,
      conditions: {
        ...conditions,
        DEFORMATION_KEPT: columns.ORDER > columns.DEFORMATION,
        SAMPLED_SHAPES: scene.colliders.some(({ parts }) => parts.some(({ data }) => data)),
      },
      sharedLayouts: { 1: frameLayout },
    });
  const [binning, solver] = await Promise.all([
    Binning.create(device, constants),
    allOf({
      cull: compile('cull', 'cull', { WRITES_WORLD: true }),
      load: compile('load', 'transfer', { READS_HOME: true }),
      scatter: compile('scatter', 'transfer', { SCATTERS: true }),
      update: compile('update', 'update', { UPDATES_GRID: true, WRITES_WORLD: true }),
      fused: compile('fused', 'transfer', { GATHERS: true, SCATTERS: true }),
      gather: compile('gather', 'transfer', { GATHERS: true, WRITES_HOME: true }),
    }),
  ]);
  return { frameLayout, binning, solver, compile };
}
