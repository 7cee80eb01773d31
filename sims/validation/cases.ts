import { risingDisc, risingJelly } from './buoyancy.ts';
import { cantilever } from './cantilever.ts';
import type { Case } from './case.ts';
import { collision, freeFall } from './conservation.ts';
import { CONTRASTS, extremes, IMPACTS, MIXTURES } from './extremes.ts';
import { floatingBox } from './floating.ts';
import { placement } from './placement.ts';
import { rubber } from './rubber.ts';
import { roundColumn, sandColumn } from './sand.ts';
import { bounce, slope } from './solids.ts';
import { drum, pump, shakenSand, sieve } from './volume.ts';
import { vortex } from './vortex.ts';
import { wallPressure } from './wall-pressure.ts';
import { damFront, film, sloshing, standingWave, tank } from './water.ts';

/** A case with a scene file has that file's name. */
export const CASES: Record<string, Case> = {
  'free-fall': freeFall,
  collision,
  tank,
  sloshing,
  'dam-front': damFront,
  'standing-wave': standingWave,
  'wall-pressure': wallPressure,
  vortex,
  film,
  sieve,
  pump,
  cantilever,
  rubber,
  bounce,
  slope,
  'sand-column': sandColumn,
  'round-column': roundColumn,
  'shaken-sand': shakenSand,
  drum,
  'floating-box': floatingBox,
  'rising-disc': risingDisc,
  'rising-jelly': risingJelly,
  placement,
  impacts: extremes(IMPACTS),
  contrasts: extremes(CONTRASTS),
  mixtures: extremes(MIXTURES),
};

export const ONLY_IN_3D = ['round-column'];
