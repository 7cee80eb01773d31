// What the shaders are given of the constants that they share with the twin.
import { enumerate, floats, unsigned, type Constants } from '../gpu/constants.ts';
import { MATERIAL_CONSTANTS } from '../materials/index.ts';
import { INELASTIC_VOLUMES } from '../materials/model.ts';
import { CELL_STEPS, GRID_CELLS, REACH } from '../scene/lattice.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { BOUNDARIES } from '../scene/schema.ts';
import { shapeConstants } from '../shapes/primitives.ts';
import { BLOCK_NODES, blockSide, KEY_BITS, tileSlack } from './grid/blocks.ts';
import { BURIED } from './attributes.ts';
import { AVERAGING_PER_STRAIN, LARGEST_AVERAGED } from './average-constants.ts';
import { COLLIDER_CONSTANTS } from './colliders/constants.ts';
import { PIN_MARGIN } from './regions/constants.ts';
import { SLEEP_CONSTANTS } from './sleep/constants.ts';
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
    ...floats({
      BURIED,
      LARGEST_AVERAGED,
      AVERAGING_PER_STRAIN,
      PIN_MARGIN,
      DENSITY_UNITS,
      FIRST_OWED,
      LEAST_UNRELIEVED,
    }),
    ...VOLUME_CONSTANTS,
    ...COLLIDER_CONSTANTS,
    ...SLIP_CONSTANTS,
    ...SLEEP_CONSTANTS,
    ...unsigned(enumerate(INELASTIC_VOLUMES)),
  };
}
