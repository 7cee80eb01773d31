import { gridBytes, initialCapacity } from '../grid/capacity.ts';
import { columnsFor } from '../grid/columns.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import { countParticles, sampleScene } from '../scene/sample.ts';

export function particleBytes(scene: ResolvedScene, rows: number): Record<'home' | 'sorted', number> {
  const { HOME_COLUMNS, SORTED_COLUMNS } = columnsFor(scene);
  return { home: 4 * HOME_COLUMNS * rows, sorted: 4 * SORTED_COLUMNS * rows };
}

/** The GPU memory that a scene starts with, for particles and grid. */
export function gpuBytes(scene: ResolvedScene, particles = countParticles(sampleScene(scene))): number {
  const capacity = initialCapacity(scene, particles, Infinity);
  const sizes = { ...particleBytes(scene, capacity.particles), ...gridBytes(scene, capacity) };
  return Object.values(sizes).reduce((total, bytes) => total + bytes);
}
