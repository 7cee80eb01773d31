import type { Material } from '../materials/index.ts';
import type { ResolvedScene } from './resolve.ts';

/** The materials that particles can be made of. Only these are compiled, and only these limit the time step. */
export function usedMaterials({ materials, bodies }: ResolvedScene): Material[] {
  return materials.filter((_, index) => bodies.some(({ material }) => material === index));
}
