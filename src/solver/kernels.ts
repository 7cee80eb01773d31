import { gridShaders } from '../generated/grid.ts';
import { materialsShaders } from '../generated/materials.ts';
import { mathShaders } from '../generated/math.ts';
import { shapesShaders } from '../generated/shapes.ts';
import { solverShaders } from '../generated/solver.ts';
import { allOf } from '../gpu/dispatch.ts';
import { Kernel, type KernelOptions } from '../gpu/kernel.ts';
import type { Banks } from '../grid/banks.ts';
import { Binning } from '../grid/binning.ts';
import { packedTiles, TILE_PARTICLES } from '../grid/capacity.ts';
import { columnsFor } from '../grid/columns.ts';
import { hasData } from '../scene/edits.ts';
import { REACH } from '../scene/lattice.ts';
import { PIN_MARGIN } from '../scene/regions.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import { materialModules } from './materials.ts';
import { PROBE_UNITS } from './probes.ts';
import { createFrameLayout, FORCE_SLOTS } from './uniforms.ts';

type Conditions = Record<string, boolean>;

export type Compiler = (
  name: string,
  root: string,
  conditions?: Conditions,
  modules?: Record<string, string>,
) => Promise<Kernel>;

export interface Kernels {
  frameLayout: GPUBindGroupLayout;
  binning: Binning;
  solver: Record<'begin' | 'list' | 'keep' | 'load' | 'scatter' | 'update' | 'fused' | 'gather', Kernel>;
  /** Those that only some scenes, or some calls, need. */
  optional: Record<'pin' | 'spawn' | 'drain' | 'append' | 'count' | 'probe' | 'inspect', () => Kernel>;
  compile: Compiler;
}

/** A scene of fewer full tiles cannot fill a large GPU. */
const FEW_TILES = 256;

/**
 * Threads to a job; a multiple of 64. An H100's driver gives each multiprocessor 48 KiB of workgroup memory, which is
 * three jobs of the fused kernel, and its registers then allow 192 threads to each. `scatter` is fastest with as many.
 * The number does not change any result.
 */
function tileThreads(device: GPUDevice, scene: ResolvedScene, room: number, scatters: boolean): number {
  if (scene.dim === 2 || device.adapterInfo.isFallbackAdapter) return 128;
  if (packedTiles(scene, room) < FEW_TILES) return 256;
  return scatters ? 192 : 128;
}

export async function compileKernels(
  device: GPUDevice,
  scene: ResolvedScene,
  banks: Banks,
  room: number,
): Promise<Kernels> {
  const columns = columnsFor(scene);
  const constants = {
    ...columns,
    ...{ REACH, TILE_PARTICLES, PIN_MARGIN, PROBE_UNITS },
    DIM: scene.dim,
    MATERIALS: Math.max(scene.materials.length, 1),
    EMITTERS: scene.emitters.length,
    FORCES: FORCE_SLOTS,
    BANK_COLUMNS: banks.width,
    BANK_TILES: banks.tiles,
  };
  const always = {
    ...Object.fromEntries([...Object.keys(banks.bytes), ...banks.sums].map((name) => [name.toUpperCase(), true])),
    DEFORMATION_KEPT: columns.ORDER > columns.DEFORMATION,
    SAMPLED_SHAPES: scene.colliders.some(hasData),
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
  const options = (...[label, root, conditions, modules]: Parameters<Compiler>): KernelOptions => ({
    label,
    sources: { ...sources, ...modules },
    root: `solver/${root}.wgsl`,
    constants: { ...constants, TILE_THREADS: tileThreads(device, scene, room, conditions?.SCATTERS ?? false) },
    conditions: { ...always, ...conditions },
    sharedLayouts: { 1: frameLayout },
  });
  const compile: Compiler = (...choice) => Kernel.create(device, options(...choice));
  const later = (...choice: Parameters<Compiler>): Promise<() => Kernel> => Kernel.later(device, options(...choice));
  const [solver, binning, optional] = await Promise.all([
    allOf({
      fused: compile('fused', 'transfer', { GATHERS: true, SCATTERS: true }),
      scatter: compile('scatter', 'transfer', { SCATTERS: true }),
      gather: compile('gather', 'transfer', { GATHERS: true, WRITES_HOME: true }),
      load: compile('load', 'transfer', { READS_HOME: true }),
      update: compile('update', 'update', { UPDATES_GRID: true, WRITES_WORLD: true }),
      list: compile('list', 'list', { WRITES_WORLD: true }),
      keep: compile('keep', 'keep', { WRITES_WORLD: true }),
      begin: compile('begin', 'begin', { WRITES_WORLD: true }),
    }),
    Binning.create(device, constants, always),
    allOf({
      pin: later('pin', 'pin', { UPDATES_GRID: true, SAMPLED_SHAPES: true }),
      spawn: later('spawn', 'spawn', { WRITES_HOME: true }),
      drain: later('drain', 'drain', { SAMPLED_SHAPES: true }),
      append: later('append', 'append', { WRITES_HOME: true }),
      count: later('count', 'append', { COUNTS: true }),
      probe: later('probe', 'probe', { READS_HOME: true, CARRIED: true, SAMPLED_SHAPES: true }),
      inspect: later('inspect', 'inspect', { READS_HOME: true }),
    }),
  ]);
  return { frameLayout, binning, solver, optional, compile };
}
