// Default stiffness follows the pressure that material has met so far. Material that starts far above where it could
// land starts soft, and stiffens by levels as it falls. It never softens again.
import { resolveMaterial } from '../materials/index.ts';
import { REAL_TIME_SOFTENING } from '../scene/resolve.ts';
import type { ResolvedScene } from '../scene/resolved.ts';

/** Soft levels, which count up from the scene's full stiffness at level 0. */
export const MOST_LEVELS = 4;
/** A level that is this many times softer halves the substeps. */
const LEAST_RATIO = 4;

/** Particles that come from stiffness this close to the present one are left as they are. The rest is rounding. */
export const LEAST_UNRELIEVED = 0.999;

interface Levels {
  softest: number;
  /** Of the moduli from one level to the next. */
  ratio: number;
  /** The pressure over density that level 0 is made for. */
  head: number;
}

export function levelsOf({ context, realTime, startingHead, solver }: ResolvedScene): Levels {
  const head = (context.head * (realTime ? REAL_TIME_SOFTENING : 1)) / context.softening;
  const range = startingHead > 0 && solver === 'explicit' ? Math.max(head / startingHead, 1) : 1;
  const softest = Math.min(Math.floor(Math.log(range) / Math.log(LEAST_RATIO)), MOST_LEVELS);
  return { softest, ratio: range ** (1 / Math.max(softest, 1)), head };
}

/** A scene settles at full stiffness. */
export function startingLevel(scene: ResolvedScene): number {
  return scene.input.settle ? 0 : levelsOf(scene).softest;
}

/** With default moduli that are `softening` times lower than the scene's pressure calls for. */
export function softened(scene: ResolvedScene, softening: number): ResolvedScene {
  const context = { ...scene.context, softening };
  const materials = scene.materials.map((each) =>
    each.adapts ? resolveMaterial(each.name, each.input, context) : each,
  );
  return { ...scene, context, materials };
}

/** What default moduli are in proportion to, at a level. */
export function stiffnessAt(scene: ResolvedScene, level = 0): number {
  return scene.context.head / (scene.context.softening * levelsOf(scene).ratio ** level);
}

const known = new WeakMap<ResolvedScene, ResolvedScene[]>();

export function atLevel(scene: ResolvedScene, level: number): ResolvedScene {
  if (!known.has(scene)) known.set(scene, [scene]);
  return (known.get(scene)![level] ??= softened(scene, scene.context.softening * levelsOf(scene).ratio ** level));
}
