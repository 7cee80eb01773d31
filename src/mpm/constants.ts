// What the shaders are given of the constants that they share with the twin.
import { enumerate, floats, unsigned, type Constants } from '../gpu/constants.ts';
import { MATERIAL_CONSTANTS } from '../materials/index.ts';
import { INELASTIC_VOLUMES } from '../materials/model.ts';
import { CELL_STEPS, GRID_CELLS, REACH } from '../scene/lattice.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { BOUNDARIES } from '../scene/schema.ts';
import { shapeConstants } from '../shapes/primitives.ts';
import { TURBULENT_DRAG } from './colliders/wall-function.ts';
import { BLOCK_NODES, blockSide, KEY_BITS, tileSlack } from './grid/blocks.ts';
import { BURIED } from './attributes.ts';
import { AVERAGING_PER_STRAIN, LARGEST_AVERAGED } from './average-constants.ts';
import {
  CAPTURE,
  COLLIDER_RANGE,
  CROSSING,
  FILM_VOLUME,
  RELEASE,
  SEEPAGE_CONSTANTS,
  SKIN,
  SOFTEST,
  TOUCHING_SHARE,
} from './colliders/constants.ts';
import { PIN_MARGIN } from './regions/constants.ts';
import { REST_CONSTANTS, WAKE_CONSTANTS } from './sleep/constants.ts';
import { SLIP_CONSTANTS } from './slip-constants.ts';
import { LEAST_UNRELIEVED } from './stiffness.ts';
import { VOLUME_CONSTANTS } from './volume-constants.ts';
import { DENSITY_UNITS, FIRST_OWED } from './world.ts';

export function sharedConstants({ dim, up }: Pick<ResolvedScene, 'dim' | 'up'>): Constants {
  return {
    ...MATERIAL_CONSTANTS,
    ...shapeConstants(up),
    DIM: dim,
    REACH,
    ...unsigned({ BLOCK_NODES, BLOCK_SIDE: blockSide(dim), TILE_SLACK: tileSlack(dim), KEY_BITS }),
    ...unsigned({ CELL: CELL_STEPS, MIDDLE_CELL: GRID_CELLS / 2, ...enumerate(BOUNDARIES) }),
    ...floats({ SKIN, CAPTURE, RELEASE, CROSSING, FILM_VOLUME, SOFTEST, BURIED }),
    ...floats({
      TOUCHING_SHARE,
      COLLIDER_RANGE,
      LARGEST_AVERAGED,
      PIN_MARGIN,
      TURBULENT_DRAG,
      DENSITY_UNITS,
      FIRST_OWED,
    }),
    ...floats({ LEAST_UNRELIEVED, AVERAGING_PER_STRAIN }),
    ...VOLUME_CONSTANTS,
    ...SEEPAGE_CONSTANTS,
    ...SLIP_CONSTANTS,
    ...REST_CONSTANTS,
    ...WAKE_CONSTANTS,
    ...unsigned(enumerate(INELASTIC_VOLUMES)),
  };
}
