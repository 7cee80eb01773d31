import { isSoftware, threadsFor } from '../../gpu/device.ts';
import { allOf } from '../../gpu/dispatch.ts';
import { Kernel, type KernelOptions } from '../../gpu/kernel.ts';
import { hasAveraging, hasSlip } from '../../mpm/cures.ts';
import { restingOf } from '../../mpm/sleep/resting.ts';
import { PrefixSum } from '../../primitives/scan.ts';
import { tuningFor } from '../../primitives/tuning.ts';
import { hasTension, makesParticles, usedMaterials, type ResolvedScene } from '../../scene/resolved.ts';
import { packedTiles } from './capacity.ts';
import { constantsFor } from './constants.ts';
import type * as Emitters from './emitters.ts';
import { compileMultifield, countConditions, type MultifieldKernels } from './multifield.ts';
import type { Shards } from './shards.ts';
import type { Choice, Compile, ExchangeKernels, SolverKernels } from './solver.ts';
import { conditionsFor, sourcesFor } from './sources.ts';
import { createFrameLayout } from './uniforms.ts';

/** Twice the scan's own choice: a dispatch costs the host more than the longer sums cost the GPU. */
const DIRECT_SCAN_TILES = 32;
/** A scene of fewer full tiles cannot fill a large GPU. */
const FEW_TILES = 256;

export interface Kernels {
  frameLayout: GPUBindGroupLayout;
  scan: PrefixSum;
  always: Record<'choose' | 'survey' | 'commands' | 'count' | 'place' | 'list', Kernel>;
  /** A scene has the one solver's or the other's. */
  explicit?: Record<'snapshot' | 'reorder' | 'p2g' | 'gridUpdate' | 'g2p2g' | 'g2p', Kernel>;
  projection?: SolverKernels;
  exchange?: ExchangeKernels;
  /** The kernels of the average, in order. None if the scene has no need of it. */
  averaging: Kernel[];
  sleep?: Record<'wake' | 'sleepers', Kernel>;
  multifield?: MultifieldKernels;
  tension?: Record<'neighbours' | 'pull', Kernel>;
  /** Only if the scene can have any. */
  emitters?: typeof Emitters & { kernel: Kernel };
  /** Those that only some scenes, or some calls, need. */
  onDemand: Record<
    | ('relieve' | 'pin' | 'sink' | 'touches' | 'clearTouches' | 'remove' | 'take')
    | ('wetness' | 'seepage' | 'stressTensor' | 'energy')
    | ('append' | 'countAppended' | 'probe' | 'stress'),
    Kernel
  >;
  /** For another kernel that works on this scene's buffers. */
  compile: Compile;
  /** Likewise, but it is compiled on first use. */
  later: Compile;
}

/**
 * Threads to a work item; a multiple of 64. They are the fastest of those tried on NVIDIA's Hopper. The number does not
 * change any result.
 */
function tileThreads(device: GPUDevice, scene: ResolvedScene, room: number, p2g = false): number {
  if (scene.dim === 2 || isSoftware(device) || threadsFor(device) < 256) return 128;
  // Loose sand is awake only where it is stirred, so even a large scene of it has few tiles at work.
  const inParts = scene.sleep && usedMaterials(scene).every((material) => restingOf(scene, material).sleepsInParts);
  if (inParts || packedTiles(scene, room) < FEW_TILES) return 256;
  return p2g ? 192 : 128;
}

function averagingChoices(scene: ResolvedScene): Choice[] {
  if (!hasAveraging(scene)) return [];
  const choices: Choice[] = [
    ['average: to grid', 'mpm/averaging/to_grid', { READS_PARTICLES: true }],
    ['average: to particles', 'mpm/averaging/to_particles', { READS_PARTICLES: true }],
  ];
  return hasSlip(scene)
    ? [...choices, ['average: boundary', 'mpm/averaging/boundary', { UPDATES_GRID: true }]]
    : choices;
}

/** With `make` as `Kernel.later`, none is compiled until it is used. */
export async function compileKernels(
  device: GPUDevice,
  scene: ResolvedScene,
  shards: Shards,
  room: number,
  make = Kernel.create,
): Promise<Kernels> {
  const loaded = scene.solver === 'incompressible' ? (await import('./projection.ts')).PROJECTION : undefined;
  const carries = scene.attributes.length + scene.reactions.length > 0 ? await import('./exchange.ts') : undefined;
  const tense = hasTension(scene) ? await import('./tension.ts') : undefined;
  const emitters = makesParticles(scene.input) ? await import('./emitters.ts') : undefined;
  const constants = {
    ...constantsFor(device, scene),
    ...loaded?.constants(scene),
    ...carries?.exchangeConstants(scene),
    ...tense?.TENSION_CONSTANTS,
  };
  const sceneConditions = conditionsFor(device, scene);
  const sources = {
    ...(await sourcesFor(device, scene, shards, sceneConditions)),
    ...loaded?.sources,
    ...tense?.tensionShaders,
    ...emitters?.emitShaders,
  };
  const frameLayout = createFrameLayout(device);
  const options = (...[label, root, conditions, modules]: Choice): KernelOptions => ({
    label,
    sources: { ...sources, ...modules },
    root: `${root}.wgsl`,
    constants: { ...constants, TILE_THREADS: tileThreads(device, scene, room, conditions?.P2G && !conditions.G2P) },
    conditions: { ...sceneConditions, ...conditions },
    sharedLayouts: { 1: frameLayout },
  });
  const compile = (...choice: Choice): Promise<Kernel> => make(device, options(...choice));
  const later = (...choice: Choice): Promise<Kernel> => Kernel.later(device, options(...choice));
  const transfer = 'mpm/tiles/transfer';
  const [explicit, projection, exchange, tension, multifield, always, averaging, sleep, scan, onDemand] =
    await Promise.all([
      // The slowest to compile start first.
      loaded
        ? undefined
        : allOf({
            g2p2g: compile('G2P2G', transfer, { G2P: true, P2G: true }),
            p2g: compile('P2G', transfer, { P2G: true }),
            g2p: compile('G2P', transfer, { G2P: true, WRITES_PARTICLES: true }),
            reorder: compile('reorder', transfer, { READS_PARTICLES: true }),
            gridUpdate: compile('grid update', 'mpm/grid_update', { UPDATES_GRID: true, WRITES_WORLD: true }),
            snapshot: compile('snapshot', 'mpm/tiles/snapshot', { WRITES_WORLD: true }),
          }),
      loaded?.compile(scene, compile, later),
      carries?.compileExchange(scene, compile),
      tense?.compileTension(compile),
      scene.multifield ? compileMultifield(scene, compile, later) : undefined,
      allOf({
        list: compile('bin: list', 'mpm/grid/list', { WRITES_WORLD: true }),
        commands: compile('commands', 'mpm/colliders/commands', { WRITES_WORLD: true }),
        // It writes the buffer that the others have in group 1.
        choose: make(device, { ...options('choose', 'mpm/choose', { WRITES_WORLD: true }), sharedLayouts: {} }),
        survey: compile('survey', 'mpm/survey'),
        count: compile('bin: count', 'mpm/grid/count', { COUNTS: true, ...countConditions(scene) }),
        place: compile('bin: place', 'mpm/grid/place'),
      }),
      Promise.all(averagingChoices(scene).map((choice) => compile(...choice))),
      scene.sleep
        ? allOf({
            wake: compile('bin: wake', 'mpm/sleep/wake'),
            sleepers: compile('sleepers', 'mpm/sleep/sleepers', { P2G: true, READS_PARTICLES: true }),
          })
        : undefined,
      PrefixSum.tuned(device, { ...tuningFor(device), directTiles: DIRECT_SCAN_TILES }),
      allOf({
        relieve: later('relieve', 'mpm/relieve', { READS_PARTICLES: true, WRITES_PARTICLES: true }),
        pin: later('pin', 'mpm/regions/pin', { UPDATES_GRID: true, SAMPLED_SHAPES: true }),
        sink: later('sink', 'mpm/regions/sink', { SAMPLED_SHAPES: true, IN_FRAME: true }),
        remove: later('remove', 'mpm/regions/sink', { SAMPLED_SHAPES: true }),
        take: later('take', 'mpm/regions/sink', { SAMPLED_SHAPES: true, LISTS: true }),
        touches: later('touches', 'mpm/colliders/touches'),
        clearTouches: later('clear touches', 'mpm/colliders/touches', { CLEARS: true }),
        wetness: later('seepage: wetness', 'mpm/colliders/seepage'),
        seepage: later('seepage', 'mpm/colliders/seepage', { WRITES_WORLD: true }),
        probe: later('probe', 'mpm/regions/probe', { READS_PARTICLES: true, SAMPLED_SHAPES: true }),
        energy: later('energy', 'mpm/regions/probe', {
          READS_PARTICLES: true,
          SAMPLED_SHAPES: true,
          NO_PRESSURE: true,
        }),
        stress: later('stress', 'mpm/stress', { READS_PARTICLES: true }),
        stressTensor: later('stress tensor', 'mpm/stress_tensor', { READS_PARTICLES: true }),
        append: later('append', 'backends/gpu/append', { READS_PARTICLES: true, WRITES_PARTICLES: true }),
        countAppended: later('count appended', 'backends/gpu/append', { COUNTS: true }),
      }),
    ]);
  return {
    frameLayout,
    scan,
    always,
    explicit,
    projection,
    exchange,
    tension,
    multifield,
    averaging,
    sleep,
    emitters: emitters && { ...emitters, kernel: await later('emit', 'mpm/regions/emit', { WRITES_PARTICLES: true }) },
    onDemand,
    compile,
    later,
  };
}
