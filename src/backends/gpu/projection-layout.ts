// The buffers that the incompressible solver adds to the grid's. `shaders/mpm/projection/cells.wgsl` says what they hold.
import { LevelBlockLayout, ProgressLayout } from '../../generated/mpm.ts';
import { BLOCK_NODES } from '../../mpm/grid/blocks.ts';
import { BODIES_PER_CELL, MOST_GRID_LEVELS } from '../../mpm/projection/limits.ts';
import { isViscoplastic, type ResolvedScene } from '../../scene/resolved.ts';
import { MAX_COLLIDERS } from '../../scene/schema.ts';

/** Vectors for each cell. */
export const LAYERS = {
  CELL_LAYERS: 5,
  WALL_LAYERS: 2 + BODIES_PER_CELL,
  MATRIX_LAYERS: 2,
  CYCLE_LAYERS: 3,
  KRYLOV_LAYERS: 4,
};

/** A viscoplastic scene has one more for its yield stress. */
export function cellLayers(scene: ResolvedScene): number {
  return LAYERS.CELL_LAYERS + Number(isViscoplastic(scene));
}

/** The words that head the list of the levels' blocks, and their table; and the orders of magnitude of an exact sum. */
export const [LEVEL_WORDS, SUM_ORDERS] = [16, 32];

const LAYER_BYTES = 16 * BLOCK_NODES;
/** A few scattered drops have as many blocks on every level. */
const LEAST_LEVEL_BLOCKS = 32;

/** Where each level's blocks begin, and where the last one's end. Each has room for half as many as the one before. */
export function levelStarts(blocks: number): number[] {
  let end = 0;
  const room = (level: number): number => (level === 0 ? blocks : Math.max(blocks >> level, LEAST_LEVEL_BLOCKS));
  return [0, ...Array.from({ length: MOST_GRID_LEVELS }, (_, level) => (end += room(level)))];
}

/** By their names in the shaders. */
export function projectionBytes(scene: ResolvedScene, blocks: number): Record<string, number> {
  const all = levelStarts(blocks).at(-1)!;
  return {
    levels: 4 * LEVEL_WORDS + LevelBlockLayout.size * all,
    level_table: 4 * LEVEL_WORDS + 8 * 2 * (all + blocks),
    cells: LAYER_BYTES * cellLayers(scene) * blocks,
    walls: LAYER_BYTES * LAYERS.WALL_LAYERS * blocks,
    matrix: LAYER_BYTES * LAYERS.MATRIX_LAYERS * all,
    cycle: LAYER_BYTES * LAYERS.CYCLE_LAYERS * all,
    krylov: LAYER_BYTES * LAYERS.KRYLOV_LAYERS * blocks,
    solver: ProgressLayout.size + 32 * MAX_COLLIDERS,
    solver_sums: 8 * 4 * SUM_ORDERS,
  };
}

/** The most blocks whose buffers each fit in `bytes`. The largest is `cycle`. */
export function mostProjectionBlocks(bytes: number): number {
  return Math.floor((bytes / (LAYER_BYTES * LAYERS.CYCLE_LAYERS) - MOST_GRID_LEVELS * LEAST_LEVEL_BLOCKS) / 2);
}
