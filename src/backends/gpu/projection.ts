// The kernels and dispatches of the incompressible solver. This module is loaded only for a scene that needs it.
import { PlanLayout } from '../../generated/mpm.ts';
import { projectionShaders } from '../../generated/projection.ts';
import { unsigned, type Constants } from '../../gpu/constants.ts';
import { bindStage } from '../../gpu/dispatch.ts';
import type { Kernel } from '../../gpu/kernel.ts';
import { packStruct } from '../../gpu/struct.ts';
import type { Stage } from '../../gpu/timestamps.ts';
import { mapNames, memoized } from '../../math/records.ts';
import { BLOCK_NODES } from '../../mpm/grid/blocks.ts';
import { PROJECTION_CONSTANTS, MOST_ITERATIONS } from '../../mpm/projection/constants.ts';
import { hasGrip, isViscous, levelCount, MOST_GRID_LEVELS, VISCOUS_LEVELS } from '../../mpm/projection/limits.ts';
import { hasThinCollider, isViscoplastic, type ResolvedScene } from '../../scene/resolved.ts';
import { cellLayers, LAYERS, LEVEL_WORDS, levelStarts, SUM_ORDERS } from './projection-layout.ts';
import type { Choice, Compile, SolverKernels } from './solver.ts';
import { regionBuffers, type Storage } from './storage.ts';
import { aligned } from './uniforms.ts';

/** By its label: each kernel's file in `shaders/mpm/projection/`, and its conditions. */
const KERNELS = {
  G2P: ['g2p', 'WRITES_PARTICLES'],
  P2G: ['p2g', 'READS_PARTICLES'],
  boundaries: ['boundaries'],
  loads: ['loads', 'UPDATES_GRID'],
  'grid update': ['grid_update', 'UPDATES_GRID', 'WRITES_WORLD'],
  'collider motion': ['motion', 'WRITES_WORLD'],
  'levels: list': ['levels', 'WRITES_LEVELS'],
  'levels: link': ['levels', 'WRITES_LEVELS', 'LINKS', 'WRITES_WORLD'],
  surface: ['surface', 'WRITES_LEVELS'],
  divergence: ['divergence'],
  'pressure: system': ['pressure', 'WRITES_LEVELS'],
  'pressure: product': ['product'],
  'pressure: scalars': ['solve', 'WRITES_SOLVER'],
  'solve: coarsen': ['matrix', 'WRITES_LEVELS'],
  'solve: advance': ['multigrid', 'FINEST'],
  'solve: descend': ['multigrid'],
  'solve: ascend': ['multigrid', 'ASCENDS'],
  gradient: ['gradient'],
  correction: ['correction', 'UPDATES_GRID'],
};

/** Those that a scene needs only while it has free bodies, while liquid sticks to one, and while it is viscous. */
const OF_BODIES = {
  'bodies: load': ['bodies'],
  'bodies: respond': ['bodies', 'WRITES_SOLVER'],
  'bodies: product': ['product', 'FREE_BODIES'],
};
const OF_GRIP = {
  'grip: load': ['loads', 'GRIPS'],
  'grip: respond': ['grip', 'WRITES_WORLD', 'WRITES_SOLVER'],
  'grip: sources': ['grip'],
};
const OF_VISCOSITY = {
  'viscosity: cells': ['viscosity', 'WEIGHS'],
  'viscosity: system': ['viscosity', 'WRITES_LEVELS'],
  'viscosity: product': ['product', 'VISCOSITY'],
  'viscosity: scalars': ['solve', 'WRITES_SOLVER', 'VISCOSITY'],
  'viscosity: nodes': ['viscosity', 'UPDATES_GRID'],
};
const OF_STRESSES = {
  'stresses: to grid': ['p2g', 'READS_PARTICLES', 'STRESSES'],
  'stresses: nodes': ['stresses', 'UPDATES_GRID'],
};
const OF_PINS = { 'close pins': ['pins', 'SAMPLED_SHAPES'] };
const OF_THIN_WALLS = { sides: ['sides', 'THIN_WALLS'] };

/** The files whose kernels are compiled anew while a scene has a thin wall. */
const DIVIDED = ['p2g', 'g2p', 'boundaries', 'loads', 'divergence', 'gradient', 'correction', 'viscosity'];

/** About what a large GPU runs at once. More would only make the dispatches that leave at once slower. */
const MOST_WORKGROUPS = 4096;

const ALL_KERNELS = {
  ...KERNELS,
  ...OF_STRESSES,
  ...OF_BODIES,
  ...OF_GRIP,
  ...OF_VISCOSITY,
  ...OF_PINS,
  ...OF_THIN_WALLS,
};
type Label = keyof typeof ALL_KERNELS;

type Solve = 'pressure' | 'viscosity';

const hasBodies = ({ colliders }: ResolvedScene): boolean => colliders.some(({ body }) => body);

function choicesOf(kernels: Record<string, string[]>, scene: ResolvedScene): Choice[] {
  return Object.entries(kernels).map(([label, [file, ...conditions]]) => [
    label,
    `mpm/projection/${file}`,
    { ...mapNames(conditions, () => true), ...(DIVIDED.includes(file) && { THIN_WALLS: hasThinCollider(scene) }) },
  ]);
}

/** One `Plan` for each level or iteration, at offsets that can be bound. */
function uploadPlans(storage: Storage, scene: ResolvedScene, kind: Solve, levels: number): GPUBufferBinding[] {
  const { size } = PlanLayout;
  const firsts = levelStarts(storage.capacity.blocks);
  const indices = [...Array(Math.max(MOST_GRID_LEVELS, MOST_ITERATIONS + 1)).keys()];
  const sticks = scene.colliders.some(({ boundary }) => boundary === 'stick');
  const hasWalls = isViscous(scene) || sticks || scene.pins.length > 0;
  const plan = { levels, firsts, hasWalls, hasBodies: hasBodies(scene), viscous: isViscous(scene) };
  const bytes = new Uint8Array(indices.length * aligned(size));
  for (const index of indices) {
    bytes.set(new Uint8Array(packStruct(PlanLayout, { ...plan, index })), index * aligned(size));
  }
  const buffer = storage.uploadUniform(`${kind} plans`, bytes.buffer);
  return indices.map((index) => ({ buffer, offset: index * aligned(size), size }));
}

const bind: SolverKernels['bind'] = (kernelOf, storage, scene, { tiles, colliders, ...guess }) => {
  const blocks = Math.min(guess.blocks, MOST_WORKGROUPS);
  const levels = levelCount(scene, storage.capacity.room);
  const counts = { pressure: levels, viscosity: Math.min(levels, VISCOUS_LEVELS) };
  const plansFor = memoized((kind: Solve) => uploadPlans(storage, scene, kind, counts[kind]));
  const varied = (label: Label): Kernel =>
    DIVIDED.includes(ALL_KERNELS[label][0])
      ? kernelOf(label).variant({ THIN_WALLS: hasThinCollider(scene) })
      : kernelOf(label);
  const run = (label: Label, workgroups = blocks, index = 0, kind: Solve = 'pressure'): Stage =>
    bindStage(varied(label), { ...storage.buffers, plan: plansFor(kind)[index] }, workgroups);
  const solve = (kind: Solve, product: (iteration: number) => Stage[]): Stage[] => {
    // A surface has a quarter as many blocks on each level.
    const onLevels = (label: Label): Stage[] =>
      Array.from({ length: counts[kind] }, (_, at) => run(label, Math.min(guess.blocks / 4 ** at, blocks), at, kind));
    const advance = run('solve: advance');
    const coarsen = onLevels('solve: coarsen').slice(1);
    const cycle = [...onLevels('solve: descend').slice(1), ...onLevels('solve: ascend').reverse()];
    const iteration = (_: unknown, at: number): Stage[] => [
      ...(at > 0 ? cycle : []),
      ...[...product(at), run(`${kind}: scalars`, 1, at), advance],
    ];
    return [run(`${kind}: system`), ...coarsen, ...Array.from({ length: MOST_ITERATIONS + 1 }, iteration).flat()];
  };
  const pressureProduct = (at: number): Stage[] =>
    hasBodies(scene)
      ? [run('bodies: load', blocks, at), run('bodies: respond', colliders, at), run('bodies: product', blocks, at)]
      : [run('pressure: product', blocks, at)];
  const viscosity = (): Stage[] => [
    run('viscosity: cells'),
    ...solve('viscosity', (at) => [run('viscosity: product', blocks, at)]),
    run('viscosity: nodes'),
  ];
  const ifColliders = (label: Label, workgroups: number): Stage[] => (colliders > 0 ? [run(label, workgroups)] : []);
  return {
    ...mapNames(['grid update', 'boundaries', 'surface', 'divergence', 'gradient', 'correction'], (each) => [
      run(each),
    ]),
    P2G: [...(hasThinCollider(scene) ? [run('sides', tiles)] : []), run('P2G', tiles)],
    G2P: [run('G2P', tiles)],
    levels: [run('levels: list', guess.blocks / BLOCK_NODES), run('levels: link', Math.min(guess.blocks / 8, blocks))],
    'close pins':
      scene.pins.length > 0 ? [bindStage(kernelOf('close pins'), regionBuffers(storage.buffers, 'pins'), blocks)] : [],
    stresses: isViscoplastic(scene) ? [run('stresses: to grid', tiles), run('stresses: nodes')] : [],
    viscosity: isViscous(scene) ? viscosity() : [],
    grip: hasGrip(scene) ? [run('grip: load'), run('grip: respond', colliders), run('grip: sources')] : [],
    pressure: solve('pressure', pressureProduct),
    loads: ifColliders('loads', blocks),
    'collider motion': ifColliders('collider motion', colliders),
  };
};

async function compileProjection(scene: ResolvedScene, compile: Compile, later: Compile): Promise<SolverKernels> {
  const needed = {
    ...KERNELS,
    ...(isViscoplastic(scene) && OF_STRESSES),
    ...(hasBodies(scene) && OF_BODIES),
    ...(hasGrip(scene) && OF_GRIP),
    ...(isViscous(scene) && OF_VISCOSITY),
    ...(scene.pins.length > 0 && OF_PINS),
    ...(hasThinCollider(scene) && OF_THIN_WALLS),
  };
  const [kernels, onDemand] = await Promise.all([
    Promise.all(choicesOf(needed, scene).map(async (choice) => [choice[0], await compile(...choice)])),
    Promise.all(choicesOf(ALL_KERNELS, scene).map(async (choice) => [choice[0], await later(...choice)])),
  ]);
  const all = Object.fromEntries([...onDemand, ...kernels]);
  return { kernels: Object.fromEntries(kernels), kernel: (label) => all[label], bind };
}

export const PROJECTION = {
  sources: projectionShaders,
  constants: (scene: ResolvedScene): Constants => ({
    ...PROJECTION_CONSTANTS,
    ...unsigned({ ...LAYERS, CELL_LAYERS: cellLayers(scene), LEVEL_WORDS, SUM_ORDERS }),
  }),
  compile: compileProjection,
};
