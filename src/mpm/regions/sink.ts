import type { Region } from '../../scene/regions.ts';
import type { Twin } from '../twin.ts';
import { particlesIn } from './region.ts';

/** Retires the particles in a region. */
export function sink(
  { scene, particles, counters }: Pick<Twin, 'scene' | 'particles' | 'counters'>,
  region: Region,
): void {
  const inside = particlesIn(scene, particles, region);
  for (const index of inside) particles.retire(index);
  counters.removed += inside.length;
}
