// `maxSubsteps`: default stiffnesses soften until a frame fits it.
import type { Timing } from '../mpm/cfl.ts';
import { softened } from '../mpm/stiffness.ts';
import { REAL_TIME_SOFTENING } from '../scene/resolve.ts';
import { freezeScene, usedMaterials, type ResolvedScene } from '../scene/resolved.ts';
import { GAME_FRAME, limitOf, worstTiming } from './cost.ts';

/** With that of `realTime`. The deepest water then loses a fifth of its volume, and softer water saves little more. */
const MOST_SOFTENING = 25;
const BISECTIONS = 12;

const timingOf = (scene: ResolvedScene): Timing => worstTiming(scene, GAME_FRAME);

/** The stiffest scene that fits. If none does, the stiffest that is as cheap as any. */
export function withinBudget(scene: ResolvedScene): ResolvedScene {
  if (timingOf(scene).substeps <= scene.maxSubsteps) return scene;
  const substepsAt = (softening: number): number => timingOf(softened(scene, softening)).substeps;
  let low = 1;
  let high = MOST_SOFTENING / (scene.realTime ? REAL_TIME_SOFTENING : 1);
  const goal = Math.max(scene.maxSubsteps, substepsAt(high));
  if (substepsAt(low) <= goal) return scene;
  for (let round = 0; round < BISECTIONS; round++) {
    const middle = Math.sqrt(low * high);
    if (substepsAt(middle) <= goal) high = middle;
    else low = middle;
  }
  return freezeScene(softened(scene, high));
}

/** Sentences on what the budget has softened, and on what still does not fit. */
export function budgetWarnings(scene: ResolvedScene): string[] {
  const { maxSubsteps, context } = scene;
  const timing = timingOf(scene);
  const stiff = context.softening > 1 ? softened(scene, 1).materials : scene.materials;
  const paths = usedMaterials(scene)
    .filter((material) => material.waveSpeed < stiff[scene.materials.indexOf(material)].waveSpeed)
    .map(({ name, stiffnessField }) => `materials.${name}.${stiffnessField}`);
  const warnings: string[] = [];
  if (paths.length > 0) {
    warnings.push(
      `maxSubsteps makes the default ${paths.join(' and ')} ${context.softening.toPrecision(2)} times lower.`,
    );
  }
  if (timing.substeps > maxSubsteps) {
    const { path, advice } = limitOf(scene, timing);
    const effect = 'so record runs in slow motion, and step takes them all';
    warnings.push(
      `maxSubsteps is ${maxSubsteps}, but 1/60 s needs ${timing.substeps}, ${effect}. It is limited by ${path}: ${advice}, or raise cellSize.`,
    );
  }
  return warnings;
}
