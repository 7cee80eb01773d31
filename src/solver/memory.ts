import { gridBytes, initialCapacity } from '../grid/capacity.ts';
import { columnsFor } from '../grid/columns.ts';
import { particleRoom, sourcesOf } from '../scene/emitters.ts';
import type { ResolvedScene } from '../scene/resolve.ts';

/** The GPU memory that a scene starts with, for particles and grid. */
export function gpuBytes(scene: ResolvedScene, particles: number): number {
  const capacity = initialCapacity(scene, particleRoom(scene, particles, sourcesOf(scene)));
  const { HOME_COLUMNS, SORTED_COLUMNS } = columnsFor(scene);
  const columns = 4 * (HOME_COLUMNS + SORTED_COLUMNS) * capacity.particles;
  return Object.values(gridBytes(scene, capacity)).reduce((total, bytes) => total + bytes, columns);
}
