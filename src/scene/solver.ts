// Which solver runs a scene, and what the incompressible one refuses.
import { usedMaterials, type ResolvedScene } from './resolved.ts';
import type { Scene } from './schema.ts';
import { sceneError } from './validate.ts';

export function solverOf({ solver }: Scene): ResolvedScene['solver'] {
  return solver === 'incompressible' ? solver : 'explicit';
}

/** The solver, and why the scene has it. */
export function solverChoice({ solver, input }: ResolvedScene): {
  solver: ResolvedScene['solver'];
  solverReason: string;
} {
  return { solver, solverReason: input.solver === solver ? 'the scene asks for it' : 'it is the default' };
}

/** Names the first thing that the scene's solver cannot do. Code's changes are checked too. */
export function refuseUnsupported(scene: ResolvedScene): void {
  if (scene.solver === 'explicit') return;
  const refuse = (path: string, fault: string, advice: string): never => {
    throw sceneError(path, `the incompressible solver ${fault}; ${advice}, or set "solver" to "explicit"`);
  };
  for (const { name, type, input } of usedMaterials(scene)) {
    if (input.type !== 'fluid') refuse(`materials.${name}`, `runs only fluids, and this is ${type}`, 'remove it');
    else if (input.bulkModulus !== undefined) refuse(`materials.${name}.bulkModulus`, 'uses none', 'remove it');
  }
}
