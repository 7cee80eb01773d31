import { openScene, type OpenedScene } from '../node/load-scene.ts';
import { seedingWarnings } from '../scene/seeding-warnings.ts';
import { budgetWarnings } from '../simulation/budget.ts';
import { CONSOLE } from '../simulation/observer.ts';
import { applyOverride } from './overrides.ts';

/** Of every command that takes a scene. */
export interface SceneOptions {
  set?: string[];
  duration?: number;
  json?: boolean;
}

export async function sceneFromArguments(source: string, { set = [], duration }: SceneOptions): Promise<OpenedScene> {
  const assignments = duration === undefined ? set : [...set, `duration=${duration}`];
  const scene = await openScene(source, (given) =>
    assignments.forEach((assignment) => applyOverride(given, assignment)),
  );
  for (const warning of [...seedingWarnings(scene), ...budgetWarnings(scene)]) CONSOLE.warn(warning);
  return scene;
}
