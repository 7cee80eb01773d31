import type { Material } from '../materials/index.ts';
import type { Dim } from '../math/vectors.ts';
import type { ResolvedScene } from './resolve.ts';

/**
 * The materials that particles can be made of. Only these are compiled, and only these limit the time step.
 * A scene with `maxParticles` has room for code to add any.
 */
export function usedMaterials({ materials, bodies, emitters, maxParticles }: ResolvedScene): Material[] {
  const sources = [...bodies, ...emitters];
  return materials.filter((_, at) => maxParticles !== undefined || sources.some(({ material }) => material === at));
}

/** The words of history and of deformation that every particle keeps. */
export function stateWords(scene: ResolvedScene): { history: number; deformation: number } {
  const materials = usedMaterials(scene);
  const deformation = materials.some(({ deforms }) => deforms) ? (scene.dim === 3 ? 9 : 5) : 0;
  return { history: Math.max(0, ...materials.map(({ history }) => history)), deformation };
}

/** Where each word of a kept matrix stands in a 3x3 one. In 2D the gradient has the first 4, the deformation all 5. */
export function matrixEntries(dim: Dim): number[] {
  return dim === 3 ? [0, 1, 2, 3, 4, 5, 6, 7, 8] : [0, 1, 3, 4, 8];
}
