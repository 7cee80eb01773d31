import { cachedByObject } from '../math/records.ts';
import { loadParts } from '../scene/on-demand.ts';
import { resolveValid, withSolver } from '../scene/resolve.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { mayTurnExplicit, type Solver } from '../scene/solver.ts';
import { sceneSchema, type Scene } from '../scene/schema.ts';
import { sceneError, validate } from '../scene/validate.ts';
import { withinBudget } from './budget.ts';
import { limitOf, worstTiming } from './cost.ts';

export const MAX_SUBSTEPS_PER_FRAME = 100_000;

/** Names whatever asks for the most substeps, if a frame would need more than anyone would wait for. */
export function refuseEndlessFrames(scene: ResolvedScene): void {
  const timing = worstTiming(scene, 1 / scene.fps);
  const { substeps } = timing;
  if (substeps <= MAX_SUBSTEPS_PER_FRAME) return;
  const { owner, advice } = limitOf(scene, timing);
  throw sceneError(
    owner,
    `needs ${substeps.toLocaleString('en')} substeps a frame, over the limit of ` +
      `${MAX_SUBSTEPS_PER_FRAME.toLocaleString('en')}; ${advice}, or raise cellSize or fps`,
  );
}

/** A scene that a simulation can run, or an error that says why not. */
export async function checkScene(input: unknown): Promise<ResolvedScene> {
  const given = validate(sceneSchema, input);
  await loadParts(given);
  return checkValid(given);
}

/** The same, once `loadParts` has fetched all that it can need. */
export const checkLoaded = (input: unknown): ResolvedScene => checkValid(validate(sceneSchema, input));

function checkValid(given: Scene): ResolvedScene {
  const scene = withinBudget(resolveValid(given));
  refuseEndlessFrames(scene);
  return scene;
}

const explicitScene = cachedByObject((scene: ResolvedScene) => withinBudget(withSolver(scene, 'explicit')));

/** The scene as that solver has it, if `auto` may give it that one. Else the scene itself. */
export function onSolver<Given extends ResolvedScene>(scene: Given, solver: Solver = 'explicit'): Given {
  return solver === scene.solver || !mayTurnExplicit(scene) ? scene : (explicitScene(scene) as Given);
}
