import { bindStage } from '../gpu/dispatch.ts';
import type { Stage } from '../gpu/timestamps.ts';
import { BIN_THREADS } from '../grid/binning.ts';
import { packedTiles } from '../grid/capacity.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import type { Kernels } from './kernels.ts';
import type { Storage } from './storage.ts';

const WALL_THREADS = 64;
/** A small splash is mostly surface, so it has many tiles for its particles. */
const SPARE_WORKGROUPS = 256;
export const ROW_THREADS = 256;

/** Dispatches that others add to the frame. */
export interface Extension {
  /** `frame` is for those that only look: they run last, and also after a change between frames. */
  after: 'binning' | 'grid' | 'substeps' | 'frame';
  /** Called again whenever the engine replaces a buffer. */
  bind(buffers: Record<string, GPUBuffer>): Stage;
  destroy(): void;
}

/** Every dispatch of a frame, bound and ready to record. A scene leaves empty the lists that it does not need. */
export type FrameStages = Record<Exclude<keyof Kernels['solver'], 'begin'>, Stage> &
  Record<'begin' | 'bin' | 'pin' | 'emit' | Extension['after'], Stage[]>;

/** A kind of region keeps its buffers under names that begin with its own. */
export function zoneBuffers(buffers: Record<string, GPUBuffer>, kind: string): Record<string, GPUBuffer> {
  return { ...buffers, zone_parts: buffers[`${kind} zone_parts`], shape_data: buffers[`${kind} shape_data`] };
}

/** The counts stay on the GPU, so these are guesses: workgroups loop if they are too few, and leave if too many. */
export function workgroupsFor(
  scene: ResolvedScene,
  { capacity, device }: Storage,
): Record<'tiles' | 'blocks' | 'rows', number> {
  const packed = packedTiles(scene, capacity.particles);
  // On SwiftShader a workgroup costs milliseconds, even one that leaves at once.
  const tiles = Math.min(
    capacity.tiles,
    device.adapterInfo?.isFallbackAdapter ? packed : 2 * packed + SPARE_WORKGROUPS,
  );
  return { tiles, blocks: Math.min(capacity.blocks, 2 * tiles), rows: capacity.particles / ROW_THREADS };
}

export function bindFrame(
  { binning, solver, optional }: Kernels,
  storage: Storage,
  scene: ResolvedScene,
  wallSlots: number,
  extensions: readonly Extension[],
): FrameStages {
  const { buffers, capacity, workspace } = storage;
  const { tiles, blocks, rows } = workgroupsFor(scene, storage);
  const stage = (name: keyof Kernels['solver'], workgroups: number): Stage =>
    bindStage(name, solver[name], buffers, workgroups);
  const ifAny = (list: 'pins' | 'emitters' | 'sinks', name: keyof Kernels['optional'], workgroups: number): Stage[] =>
    scene[list].length > 0 ? [bindStage(name, optional[name](), zoneBuffers(buffers, list), workgroups)] : [];
  const added = (point: Extension['after']): Stage[] =>
    extensions.filter(({ after }) => after === point).map((extension) => extension.bind(buffers));
  return {
    begin: wallSlots > 0 ? [stage('begin', wallSlots / WALL_THREADS)] : [],
    bin: binning.bind(buffers, capacity, workspace),
    list: stage('list', Math.min(blocks, (capacity.table * 2 ** scene.dim) / BIN_THREADS)),
    keep: stage('keep', wallSlots / WALL_THREADS),
    load: stage('load', tiles),
    scatter: stage('scatter', tiles),
    update: stage('update', blocks),
    pin: ifAny('pins', 'pin', blocks),
    fused: stage('fused', tiles),
    gather: stage('gather', tiles),
    emit: [...ifAny('emitters', 'spawn', 1), ...ifAny('sinks', 'drain', rows)],
    ...{ binning: added('binning'), grid: added('grid'), substeps: added('substeps'), frame: added('frame') },
  };
}

/** One binning and the substeps that it serves, in order. The particles begin and end at home. */
function runStages(stages: FrameStages, substeps: number, redoes: boolean): Stage[] {
  const { bin, list, binning, keep, load, scatter, update, grid, pin, fused, gather, emit } = stages;
  const run = [...bin, list, ...binning, ...(redoes ? [keep] : []), load, scatter];
  for (let substep = 1; substep < substeps; substep++) run.push(update, ...grid, ...pin, fused);
  return [...run, update, ...grid, ...pin, gather, ...emit];
}

/** A whole frame, in pieces that may go into one pass or several. */
export function framePieces(stages: FrameStages, runs: readonly number[], redoes = false): Stage[][] {
  return [
    stages.begin,
    ...runs.map((substeps) => runStages(stages, substeps, redoes)),
    [...stages.substeps, ...stages.frame],
  ];
}

export function recordStages(pass: GPUComputePassEncoder, frame: GPUBindGroup, ...pieces: (readonly Stage[])[]): void {
  pass.setBindGroup(1, frame);
  for (const stages of pieces) for (const stage of stages) stage.record(pass);
}
