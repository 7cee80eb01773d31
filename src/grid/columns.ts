import type { Dim } from '../math/vectors.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import { usedMaterials } from '../scene/used.ts';

/** Positions are fixed-point grid coordinates, with this many steps to a cell. */
export const CELL_STEPS = 2 ** 20;
/** In the first word of a position. */
export const RETIRED = 0xffffffff;

/**
 * Where each field of a particle begins, in columns of one word. `home` and `sorted` share those up to `ORDER`;
 * the rest are only at home. The shaders get these as constants.
 */
export type Columns = Record<
  'POSITION' | 'GRIP' | 'ID' | 'HISTORY' | 'DEFORMATION' | 'ORDER' | 'VELOCITY' | 'GRADIENT' | 'MATERIAL',
  number
> & { HISTORY_WORDS: number; HOME_COLUMNS: number; SORTED_COLUMNS: number };

function deformationWords(dim: Dim): number {
  return dim === 3 ? 9 : 5;
}

/** Only the state that the scene's materials need. */
export function columnsFor(scene: ResolvedScene): Columns {
  const { dim } = scene;
  const materials = usedMaterials(scene);
  const HISTORY_WORDS = Math.max(0, ...materials.map(({ history }) => history));
  let next = 0;
  const take = (words: number): number => (next += words) - words;
  const shared = {
    POSITION: take(dim),
    GRIP: take(dim),
    ID: take(1),
    HISTORY: take(HISTORY_WORDS),
    DEFORMATION: take(materials.some(({ deforms }) => deforms) ? deformationWords(dim) : 0),
    ORDER: next,
  };
  const home = { VELOCITY: take(dim), GRADIENT: take(dim * dim), MATERIAL: take(1) };
  return { ...shared, ...home, HISTORY_WORDS, HOME_COLUMNS: next, SORTED_COLUMNS: shared.ORDER + 1 };
}
