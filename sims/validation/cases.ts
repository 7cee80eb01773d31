import { risingDisc, risingJelly } from './buoyancy.ts';
import { cantilever } from './cantilever.ts';
import type { Case } from './case.ts';
import { collision, freeFall } from './conservation.ts';
import { bars, passing, rolling, slidingBlock } from './contact.ts';
import { CONTRASTS, extremes, IMPACTS, MIXTURES } from './extremes.ts';
import { floatingBox } from './floating.ts';
import { blade, pulledBar } from './fracture.ts';
import { buoyancy, floodedBox } from './free-bodies.ts';
import { honey, waveDecay } from './long-steps.ts';
import { absorber, weir } from './open.ts';
import { placement } from './placement.ts';
import { poiseuille } from './poiseuille.ts';
import { bingham, drop, mudHeap } from './rheology.ts';
import { rubber } from './rubber.ts';
import { roundColumn, sandColumn } from './sand.ts';
import { safety, soilColumn } from './soil.ts';
import { bounce, slope } from './solids.ts';
import { thinWall } from './thin-wall.ts';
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
  poiseuille,
  bingham,
  'mud-heap': mudHeap,
  drop,
  weir,
  absorber,
  sieve,
  pump,
  'thin-wall': thinWall,
  cantilever,
  rubber,
  bounce,
  slope,
  'sliding-block': slidingBlock,
  rolling,
  bars,
  passing,
  blade,
  'pulled-bar': pulledBar,
  'sand-column': sandColumn,
  'round-column': roundColumn,
  'shaken-sand': shakenSand,
  drum,
  'soil-column': soilColumn,
  safety,
  'floating-box': floatingBox,
  'flooded-box': floodedBox,
  buoyancy,
  'rising-disc': risingDisc,
  'rising-jelly': risingJelly,
  placement,
  impacts: extremes(IMPACTS),
  contrasts: extremes(CONTRASTS),
  mixtures: extremes(MIXTURES),
  'wave-decay': waveDecay,
  honey,
};

const OF_LONG_STEPS = ['wave-decay', 'honey'];

/** The incompressible solver runs those whose materials are all liquids. */
export const CASES_BY_SOLVER = {
  explicit: Object.keys(CASES).filter((name) => !OF_LONG_STEPS.includes(name)),
  incompressible: [
    ...['tank', 'sloshing', 'dam-front', 'standing-wave', 'wall-pressure', 'vortex', 'film', 'sieve', 'pump'],
    ...['poiseuille', 'bingham', 'mud-heap', 'drop', 'weir', 'absorber'],
    ...['thin-wall', 'floating-box', 'flooded-box', 'buoyancy', ...OF_LONG_STEPS],
  ],
};

export const ONLY_IN_3D = ['round-column'];
