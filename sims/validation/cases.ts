import { cantilever } from './cantilever.ts';
import type { Case } from './case.ts';
import { collision, freeFall } from './conservation.ts';
import { CONTRASTS, extremes, IMPACTS, MIXTURES } from './extremes.ts';
import { floatingBox } from './floating.ts';
import { placement } from './placement.ts';
import { sandColumn } from './sand.ts';
import { bounce, slope } from './solids.ts';
import { damFront, film, sloshing, standingWave, tank } from './water.ts';

/** A case with a scene file has that file's name. */
export const CASES: Record<string, Case> = {
  'free-fall': freeFall,
  collision,
  tank,
  sloshing,
  'dam-front': damFront,
  'standing-wave': standingWave,
  film,
  cantilever,
  bounce,
  slope,
  'sand-column': sandColumn,
  'floating-box': floatingBox,
  placement,
  impacts: extremes(IMPACTS),
  contrasts: extremes(CONTRASTS),
  mixtures: extremes(MIXTURES),
};
