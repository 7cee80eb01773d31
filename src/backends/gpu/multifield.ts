// The kernels and dispatches that a scene adds once a node can have several velocity fields.
import { allOf, bindStage } from '../../gpu/dispatch.ts';
import type { Kernel } from '../../gpu/kernel.ts';
import type { Stage } from '../../gpu/timestamps.ts';
import { mapNames } from '../../math/records.ts';
import { comesApart, hasThinCollider, type ResolvedScene } from '../../scene/resolved.ts';
import type { Compile } from './solver.ts';

const SEARCH = ['clears', 'joins', 'tallies', 'names'] as const;

/**
 * Only a scene that keeps fragments has the optional ones. In any other, `sides` also finds the normals, and the grid
 * update couples the fields.
 */
export type MultifieldKernels = Record<'classify' | 'divide' | 'sides', Kernel> &
  Partial<Record<'normals' | 'couple' | (typeof SEARCH)[number], Kernel>>;

/** Of the kernel that counts each block's particles. */
export function countConditions(scene: ResolvedScene): Record<string, boolean> {
  return scene.multifield ? { DIVIDING_WALLS: hasThinCollider(scene) } : {};
}

export function compileMultifield(scene: ResolvedScene, compile: Compile, later: Compile): Promise<MultifieldKernels> {
  const [forWalls, forPieces] = [hasThinCollider(scene), comesApart(scene)].map((needed) => (needed ? compile : later));
  return allOf({
    classify: forWalls('bin: classify', 'mpm/multifield/classify'),
    divide: compile('bin: divide', 'mpm/multifield/divide'),
    sides: forWalls('sides', 'mpm/multifield/normals', { UPDATES_GRID: true, SIDES: true }),
    ...mapNames(scene.keepsFragments ? (['normals', 'couple'] as const) : [], (name) =>
      compile(name, `mpm/multifield/${name}`, { UPDATES_GRID: true }),
    ),
    ...mapNames(scene.keepsFragments ? SEARCH : [], (step) =>
      forPieces(`fragments: ${step}`, 'mpm/multifield/fragments', { [step.toUpperCase()]: true }),
    ),
  });
}

export function bindMultifield(
  kernels: MultifieldKernels | undefined,
  buffers: Record<string, GPUBuffer>,
  live: ResolvedScene,
  { tiles, blocks, rows, lists }: Record<'tiles' | 'blocks' | 'rows' | 'lists', number>,
): Record<'classify' | 'divide' | 'normals' | 'couple' | 'fragments', Stage[]> {
  const run = (name: keyof MultifieldKernels, workgroups: number, needed = true): Stage[] =>
    kernels?.[name] && needed ? [bindStage(kernels[name], buffers, workgroups)] : [];
  return {
    classify: run('classify', rows, hasThinCollider(live)),
    divide: run('divide', lists),
    normals: [...run('normals', blocks), ...run('sides', tiles, hasThinCollider(live))],
    couple: run('couple', tiles),
    fragments: SEARCH.flatMap((step) => run(step, tiles, comesApart(live))),
  };
}
