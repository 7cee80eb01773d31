// Carries out the reactions, once G2P has written the particles back.
import { convert } from '../convert.ts';
import { REST, ROW } from '../particles.ts';
import { isCalm } from '../sleep/rest.ts';
import type { Twin } from '../twin.ts';

/** By a particle's index: the material that it becomes, if it is not removed. */
export type Changes = Map<number, number | undefined>;

/** True if one that was removed was calm, and so may have borne others. */
export function finish(twin: Twin, changes: Changes): boolean {
  const { particles, counters } = twin;
  let undermined = false;
  for (const [index, material] of changes) {
    if (particles.isRetired(index)) continue;
    if (material !== undefined) {
      convert(twin, index, material);
      continue;
    }
    particles.retire(index);
    counters.removed++;
    undermined ||= isCalm(particles.rows[ROW * index + REST]);
  }
  return undermined;
}
