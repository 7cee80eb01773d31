// What surface tension asks of a scene as a whole.
import { WATER_DENSITY } from '../materials/fluid.ts';
import type { MaterialInput } from '../materials/index.ts';
import { sceneError } from './validate.ts';

type Named = readonly (readonly [name: string, input: MaterialInput])[];

const tensionOf = (input: MaterialInput): number => (input.type === 'fluid' && input.surfaceTension) || 0;

/** √(σ / (ρ Δx)): the speed of the shortest ripple, and about that with which the smallest drop pulls itself round. */
export function capillarySpeedOf(materials: Named, cellSize: number): number {
  return Math.sqrt(
    Math.max(0, ...materials.map(([, input]) => tensionOf(input) / (input.density ?? WATER_DENSITY))) / cellSize,
  );
}

/** Sleepers leave the grid, so the liquid beside them would take them for air. */
export function refuseSleepWithTension(sleep: boolean | undefined, materials: Named): void {
  const [name] = materials.find(([, input]) => tensionOf(input) > 0) ?? [];
  if (sleep && name !== undefined)
    throw sceneError(`materials.${name}.surfaceTension`, 'cannot go with sleep; set "sleep" to false');
}
