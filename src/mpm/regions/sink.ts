import type { Region } from '../../scene/regions.ts';
import { placeOf } from '../colliders/collider.ts';
import { REST, ROW } from '../particles.ts';
import { isCalm } from '../sleep/rest.ts';
import type { Twin } from '../twin.ts';
import { countPassed } from '../world.ts';
import { particlesIn } from './region.ts';

/** Retires the particles in a region. True if one was calm, and so may have borne others. */
export function sink({ scene, particles, counters, colliders }: Twin, region: Region): boolean {
  const inside = particlesIn(scene, particles, region, placeOf(region.carrier, colliders));
  for (const index of inside) particles.retire(index);
  counters.removed += inside.length;
  countPassed(counters, region.opening, inside.length);
  return inside.some((index) => isCalm(particles.rows[ROW * index + REST]));
}
