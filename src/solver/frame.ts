import { bindStage } from '../gpu/dispatch.ts';
import type { Stage } from '../gpu/timestamps.ts';
import { packedTiles } from '../grid/capacity.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import type { Kernels } from './kernels.ts';
import type { Storage } from './storage.ts';

const CULL_THREADS = 64;

/** Every dispatch of a frame, bound and ready to record. */
export type FrameStages = Record<keyof Kernels['solver'], Stage> & { bin: Stage[] };

export function bindFrame({ binning, solver }: Kernels, storage: Storage, scene: ResolvedScene): FrameStages {
  const { buffers, capacity, workspace } = storage;
  // The counts stay on the GPU, so these are guesses: workgroups loop if they are too few, and leave if too many.
  const tiles = Math.min(capacity.tiles, 2 * packedTiles(scene, capacity.particles) + 32);
  const blocks = Math.min(capacity.blocks, 2 * tiles);
  const stage = (name: keyof Kernels['solver'], workgroups: number): Stage =>
    bindStage(name, solver[name], buffers, workgroups);
  return {
    bin: binning.bind(buffers, capacity, workspace),
    cull: stage('cull', capacity.tiles / CULL_THREADS),
    load: stage('load', tiles),
    scatter: stage('scatter', tiles),
    update: stage('update', blocks),
    fused: stage('fused', tiles),
    gather: stage('gather', tiles),
  };
}

/** One binning and the substeps that it serves, in order. The particles begin and end at home. */
export function runStages({ bin, cull, load, scatter, update, fused, gather }: FrameStages, substeps: number): Stage[] {
  const stages = [...bin, cull, load, scatter];
  for (let substep = 1; substep < substeps; substep++) stages.push(update, fused);
  return [...stages, update, gather];
}

export function recordRuns(
  pass: GPUComputePassEncoder,
  stages: FrameStages,
  frame: GPUBindGroup,
  runs: readonly number[],
): void {
  pass.setBindGroup(1, frame);
  for (const substeps of runs) {
    for (const stage of runStages(stages, substeps)) stage.record(pass);
  }
}
