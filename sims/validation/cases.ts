import type { Case } from './case.ts';
import { collision, freeFall } from './conservation.ts';
import { sandColumn } from './sand.ts';
import { bounce, slope } from './solids.ts';
import { damFront, film, sloshing, standingWave, tank } from './water.ts';

/** By the name of each one's scene file. */
export const CASES: Record<string, Case> = {
  'free-fall': freeFall,
  collision,
  tank,
  sloshing,
  'dam-front': damFront,
  'standing-wave': standingWave,
  film,
  bounce,
  slope,
  'sand-column': sandColumn,
};
