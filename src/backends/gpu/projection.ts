// The kernels and dispatches of the incompressible solver. This module is loaded only for a scene that needs it.
import { PlanLayout } from '../../generated/mpm.ts';
import { projectionShaders } from '../../generated/projection.ts';
import { unsigned } from '../../gpu/constants.ts';
import { bindStage } from '../../gpu/dispatch.ts';
import type { Kernel } from '../../gpu/kernel.ts';
import { packStruct } from '../../gpu/struct.ts';
import type { Stage } from '../../gpu/timestamps.ts';
import { mapNames } from '../../math/records.ts';
import { BLOCK_NODES } from '../../mpm/grid/blocks.ts';
import { PROJECTION_CONSTANTS } from '../../mpm/projection/constants.ts';
import { isViscous, levelCount, MOST_GRID_LEVELS } from '../../mpm/projection/limits.ts';
import { MOST_ITERATIONS } from '../../mpm/projection/solve.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { LAYERS, LEVEL_WORDS, levelStarts, SUM_ORDERS } from './projection-layout.ts';
import type { Choice, SolverKernels } from './solver.ts';
import type { Storage } from './storage.ts';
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

/** Those that a scene needs only while it has free bodies, and only while it is viscous. */
const OF_BODIES = {
  'bodies: load': ['bodies'],
  'bodies: respond': ['bodies', 'WRITES_SOLVER'],
  'bodies: product': ['product', 'FREE_BODIES'],
};
const OF_VISCOSITY = {
  'viscosity: cells': ['viscosity', 'WEIGHS'],
  'viscosity: system': ['viscosity', 'WRITES_LEVELS'],
  'viscosity: product': ['product', 'VISCOSITY'],
  'viscosity: scalars': ['solve', 'WRITES_SOLVER', 'VISCOSITY'],
  'viscosity: nodes': ['viscosity', 'UPDATES_GRID'],
};

/** About what a large GPU runs at once. More would only make the dispatches that leave at once slower. */
const MOST_WORKGROUPS = 4096;

type Label = keyof typeof KERNELS | keyof typeof OF_BODIES | keyof typeof OF_VISCOSITY;

const hasBodies = ({ colliders }: ResolvedScene): boolean => colliders.some(({ body }) => body);

function choicesOf(kernels: Record<string, string[]>): Choice[] {
  return Object.entries(kernels).map(([label, [file, ...conditions]]) => [
    label,
    `mpm/projection/${file}`,
    mapNames(conditions, () => true),
  ]);
}

/** One `Plan` for each level or iteration, at offsets that can be bound. */
function uploadPlans(storage: Storage, scene: ResolvedScene, levels: number): GPUBufferBinding[] {
  const [{ size }, firsts] = [PlanLayout, levelStarts(storage.capacity.blocks)];
  const indices = [...Array(Math.max(MOST_GRID_LEVELS, MOST_ITERATIONS + 1)).keys()];
  const hasWalls = isViscous(scene) || scene.colliders.some(({ boundary }) => boundary === 'stick');
  const plan = { levels, firsts, hasWalls, hasBodies: hasBodies(scene) };
  const bytes = new Uint8Array(indices.length * aligned(size));
  for (const index of indices) {
    bytes.set(new Uint8Array(packStruct(PlanLayout, { ...plan, index })), index * aligned(size));
  }
  const buffer = storage.uploadUniform('plans', bytes.buffer);
  return indices.map((index) => ({ buffer, offset: index * aligned(size), size }));
}

const bind: SolverKernels['bind'] = (kernelOf, storage, scene, { tiles, colliders, ...guess }) => {
  const blocks = Math.min(guess.blocks, MOST_WORKGROUPS);
  const levels = levelCount(scene, storage.capacity.room);
  const plans = uploadPlans(storage, scene, levels);
  const run = (label: Label, workgroups = blocks, index = 0): Stage =>
    bindStage(kernelOf(label), { ...storage.buffers, plan: plans[index] }, workgroups);
  // A surface has a quarter as many blocks on each level.
  const onLevels = (label: Label): Stage[] =>
    plans.slice(0, levels).map((_, level) => run(label, Math.min(guess.blocks / 4 ** level, blocks), level));
  const [advance, coarsen] = [run('solve: advance'), onLevels('solve: coarsen').slice(1)];
  const cycle = [...onLevels('solve: descend').slice(1), ...onLevels('solve: ascend').reverse()];
  const solve = (kind: 'pressure' | 'viscosity', product: (iteration: number) => Stage[]): Stage[] => [
    ...[run(`${kind}: system`), ...coarsen],
    ...plans
      .slice(0, MOST_ITERATIONS + 1)
      .flatMap((_, at) => [...(at > 0 ? cycle : []), ...product(at), run(`${kind}: scalars`, 1, at), advance]),
  ];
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
    ...mapNames(['P2G', 'G2P'], (label) => [run(label, tiles)]),
    levels: [run('levels: list', guess.blocks / BLOCK_NODES), run('levels: link', Math.min(guess.blocks / 8, blocks))],
    viscosity: isViscous(scene) ? viscosity() : [],
    pressure: solve('pressure', pressureProduct),
    loads: ifColliders('loads', blocks),
    'collider motion': ifColliders('collider motion', colliders),
  };
};

async function compileProjection(
  scene: ResolvedScene,
  compile: (...choice: Choice) => Promise<Kernel>,
  later: (...choice: Choice) => Promise<Kernel>,
): Promise<SolverKernels> {
  const all = { ...KERNELS, ...OF_BODIES, ...OF_VISCOSITY };
  const needed = { ...KERNELS, ...(hasBodies(scene) && OF_BODIES), ...(isViscous(scene) && OF_VISCOSITY) };
  const [kernels, onDemand] = await Promise.all([
    Promise.all(choicesOf(needed).map(async (choice) => [choice[0], await compile(...choice)])),
    Promise.all(choicesOf(all).map(async (choice) => [choice[0], await later(...choice)])),
  ]);
  return { kernels: Object.fromEntries(kernels), onDemand: Object.fromEntries(onDemand), bind };
}

export const PROJECTION = {
  sources: projectionShaders,
  constants: { ...PROJECTION_CONSTANTS, ...unsigned({ ...LAYERS, LEVEL_WORDS, SUM_ORDERS }) },
  compile: compileProjection,
};
