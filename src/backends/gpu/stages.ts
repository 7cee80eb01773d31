// The dispatches that carry out each stage of a schedule.
import { isSoftware, threadsFor } from '../../gpu/device.ts';
import { bindStage } from '../../gpu/dispatch.ts';
import type { Kernel } from '../../gpu/kernel.ts';
import type { Stage } from '../../gpu/timestamps.ts';
import { mapNames, memoized } from '../../math/records.ts';
import type { CommonStage, Schedule, StageName } from '../../mpm/schedule.ts';
import { levelsOf } from '../../mpm/stiffness.ts';
import { canSeep, type ResolvedScene } from '../../scene/resolved.ts';
import { packedTiles } from './capacity.ts';
import type { ColliderTable } from './colliders.ts';
import { COLLIDER_THREADS, ROWS_EACH } from './constants.ts';
import type { Kernels } from './kernels.ts';
import { bindMultifield, countConditions } from './multifield.ts';
import { samplingFor } from './pieces.ts';
import { regionBuffers, type Storage } from './storage.ts';

/** A small splash is mostly surface, so it has many tiles for its particles. */
const SPARE_WORKGROUPS = 256;
/** Enough for the cores of a software driver, where even a workgroup that leaves at once can cost milliseconds. */
const SOFTWARE_WORKGROUPS = 128;
/** For each thread of the survey, so that few workgroups queue at its atomics. */
const SURVEYED_ROWS = 8;

/** Dispatches that others add to a stage. */
export interface Extension {
  /** Those of `view` only look, so they also run after a change between frames. */
  stage: 'after binning' | 'after grid' | 'after frame' | 'view';
  /** Called again whenever the backend replaces a buffer. */
  bind(buffers: Record<string, GPUBuffer>): Stage[];
  destroy?(): void;
}

/** Bound and ready to record. A stage that the scene does not need has none. */
export type Dispatches = Record<StageName | 'snapshot', Stage[]>;

/** The counts stay on the GPU, so these are guesses: workgroups loop if they are too few, and leave if too many. */
export function workgroupsFor({
  scene,
  capacity,
  device,
}: Storage): Record<'tiles' | 'blocks' | 'rows' | 'corners', number> {
  const packed = packedTiles(scene, capacity.particles);
  const most = isSoftware(device) ? SOFTWARE_WORKGROUPS : Infinity;
  const tiles = Math.min(capacity.tiles, isSoftware(device) ? packed : 2 * packed + SPARE_WORKGROUPS, most);
  const forThreads = (count: number): number => Math.min(count / threadsFor(device), most);
  return {
    tiles,
    blocks: Math.min(capacity.blocks, 2 * tiles),
    rows: forThreads(capacity.particles),
    corners: forThreads(capacity.table * 2 ** scene.dim),
  };
}

export function bindRegions(
  { onDemand, emitters }: Kernels,
  storage: Storage,
  live: ResolvedScene,
): Pick<Dispatches, 'pin' | 'emit' | 'sink'> {
  const { blocks, rows } = workgroupsFor(storage);
  const ifAny = (list: 'pins' | 'emitters' | 'sinks', kernel: Kernel | undefined, workgroups: number): Stage[] =>
    live[list].length > 0 ? [bindStage(kernel!, regionBuffers(storage.buffers, list), workgroups)] : [];
  return {
    pin: ifAny('pins', onDemand.pin, blocks),
    emit: ifAny('emitters', emitters?.kernel, 1),
    sink: ifAny('sinks', onDemand.sink, rows),
  };
}

export function bindDispatches(
  kernels: Kernels,
  storage: Storage,
  live: ResolvedScene,
  table: ColliderTable,
  extensions: readonly Extension[],
): Dispatches {
  const { scene, buffers, capacity, workspace } = storage;
  const { tiles, blocks, rows, corners } = workgroupsFor(storage);
  const colliders = table.slots / COLLIDER_THREADS;
  const scan = kernels.scan.bind({
    input: buffers.counts,
    output: buffers.offsets,
    count: buffers.counts.size / 4,
    workspace,
  });
  const run = (name: keyof Kernels['always'], workgroups: number): Stage =>
    bindStage(kernels.always[name], buffers, workgroups);
  const ifExplicit = (name: keyof Required<Kernels>['explicit'], workgroups: number): Stage[] =>
    kernels.explicit ? [bindStage(kernels.explicit[name], buffers, workgroups)] : [];
  const reports = live.colliders.some(({ input }) => input.reportTouches);
  const { touches, clearTouches, wetness, seepage } = kernels.onDemand;
  const ifSleeping = (name: 'wake' | 'sleepers', workgroups: number): Stage[] =>
    kernels.sleep ? [bindStage(kernels.sleep[name], buffers, workgroups)] : [];
  const added = (name: Extension['stage']): Stage[] =>
    extensions.filter(({ stage }) => stage === name).flatMap((extension) => extension.bind(buffers));
  const { projection, exchange, tension } = kernels;
  const lists = Math.min(blocks, capacity.blocks / threadsFor(storage.device));
  const { classify, divide, couple, ...fields } = bindMultifield(kernels.multifield, buffers, live, {
    tiles,
    blocks,
    rows,
    lists,
  });
  const relieves = levelsOf(scene).softest > 0 || storage.tookOver;
  const common: Record<CommonStage | 'snapshot', Stage[]> = {
    relieve: relieves ? [bindStage(kernels.onDemand.relieve, buffers, tiles)] : [],
    'collider commands': [
      ...(colliders > 0 ? [run('commands', colliders)] : []),
      ...(reports ? [bindStage(clearTouches, buffers, 1)] : []),
    ],
    bin: [
      ...classify,
      bindStage(kernels.always.count.variant(countConditions(live)), buffers, rows / ROWS_EACH),
      { label: 'bin: scan', record: (pass) => scan.record(pass) },
      ...ifSleeping('wake', corners),
      run('place', Math.max(rows, corners)),
      ...divide,
      ...(tension ? [bindStage(tension.neighbours, buffers, lists * 3 ** scene.dim)] : []),
      run('list', Math.min(blocks, corners)),
    ],
    sleepers: ifSleeping('sleepers', tiles),
    average: kernels.averaging.map((kernel) => bindStage(kernel, buffers, tiles)),
    snapshot: ifExplicit('snapshot', colliders),
    P2G: [...ifExplicit('reorder', tiles), ...ifExplicit('p2g', tiles)],
    ...(exchange?.bind(exchange.kernels, storage, (name) => table.slotNamed(name), tiles) ?? {
      exchange: [],
      react: [],
    }),
    ...fields,
    'grid update': [...ifExplicit('gridUpdate', blocks), ...couple],
    tension: tension ? [bindStage(tension.pull.variant(samplingFor(live)), buffers, blocks)] : [],
    // The grid update's dispatch does this too.
    'collider motion': [],
    G2P2G: ifExplicit('g2p2g', tiles),
    G2P: ifExplicit('g2p', tiles),
    touches: reports ? [bindStage(touches.variant(samplingFor(live)), buffers, tiles)] : [],
    seepage: canSeep(live)
      ? [bindStage(wetness.variant(samplingFor(live)), buffers, tiles), bindStage(seepage, buffers, 1)]
      : [],
    ...bindRegions(kernels, storage, live),
    survey: [run('survey', rows / SURVEYED_ROWS)],
    ...mapNames(['after binning', 'after grid', 'after frame', 'view'] as const, added),
  };
  return {
    ...common,
    ...projection?.bind(projection.kernel, storage, live, { tiles, blocks, colliders }),
  } as Dispatches;
}

/** Turns a schedule into dispatches, in parts that may go into one pass or several. Equal parts are one array. */
export function expander(all: Dispatches, retries: boolean): (schedule: Schedule) => Stage[][] {
  const stages = retries ? { ...all, P2G: [...all.snapshot, ...all.P2G] } : all;
  const expand = memoized((names: StageName[]) => names.flatMap((name) => stages[name]));
  return ({ start, intervals, end }) => [start, ...intervals.map(({ stages }) => stages), end].map(expand);
}

export function recordAll(pass: GPUComputePassEncoder, uniforms: GPUBindGroup, parts: readonly Stage[][]): void {
  pass.setBindGroup(1, uniforms);
  for (const part of parts) for (const dispatch of part) dispatch.record(pass);
}
