// Which solver runs a scene, and what the incompressible one refuses.
import { usedMaterials, type ResolvedScene } from './resolved.ts';
import { sceneError } from './validate.ts';

export type Solver = ResolvedScene['solver'];

/** The first thing in a scene that the incompressible solver cannot do, by its path. */
function obstacleIn(scene: ResolvedScene): { path: string; fault: string; reason: string } | undefined {
  for (const { name, type, input } of usedMaterials(scene)) {
    const path = `materials.${name}`;
    if (input.type !== 'fluid') return { path, fault: `runs only fluids, and this is ${type}`, reason: `is ${type}` };
    if (input.bulkModulus !== undefined) return { path: `${path}.bulkModulus`, fault: 'uses none', reason: 'is set' };
  }
  const sliding = scene.bodies.findIndex(({ fragment }) => fragment);
  if (sliding >= 0) return { path: `bodies[${sliding}].friction`, fault: 'has no sliding bodies', reason: 'is set' };
}

/** A heap that has slumped goes on creeping in long steps, and those are short for it anyway. */
const mudIn = (scene: ResolvedScene): string | undefined =>
  usedMaterials(scene).find(({ yieldStress }) => yieldStress)?.name;

const isAuto = ({ input }: ResolvedScene): boolean => (input.solver ?? 'auto') === 'auto';

/** Code's changes are checked too. A scene that asks for the incompressible solver, and cannot have it, is refused. */
export function solverFor(scene: ResolvedScene): Solver {
  if (scene.input.solver === 'explicit') return 'explicit';
  const obstacle = obstacleIn(scene);
  if (isAuto(scene))
    return obstacle || mudIn(scene) || usedMaterials(scene).length === 0 ? 'explicit' : 'incompressible';
  if (!obstacle) return 'incompressible';
  const advice = 'remove it, or set "solver" to "explicit"';
  throw sceneError(obstacle.path, `the incompressible solver ${obstacle.fault}; ${advice}`);
}

/** Whether a change from code, or a checkpoint, can put a run of this scene on the explicit solver. */
export function mayTurnExplicit(scene: ResolvedScene): boolean {
  return scene.solver === 'incompressible' && isAuto(scene);
}

function reasonFor(scene: ResolvedScene): string {
  if (!isAuto(scene)) return 'the scene asks for it';
  if (scene.solver === 'incompressible') return 'every material is a fluid with no bulkModulus';
  const obstacle = obstacleIn(scene);
  if (obstacle) return `${obstacle.path} ${obstacle.reason}`;
  if (mudIn(scene)) return `materials.${mudIn(scene)}.yieldStress is set`;
  return usedMaterials(scene).length === 0 ? 'the scene has no liquid' : 'the run has used it so far';
}

/** The solver, and why the scene has it. */
export function solverChoice(scene: ResolvedScene): { solver: Solver; solverReason: string } {
  return { solver: scene.solver, solverReason: reasonFor(scene) };
}
