import type { ResolvedScene } from '../scene/resolve.ts';
import { stateWords } from '../scene/used.ts';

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

/** Only the state that the scene's materials need. */
export function columnsFor(scene: ResolvedScene): Columns {
  const { dim } = scene;
  const { history: HISTORY_WORDS, deformation } = stateWords(scene);
  let next = 0;
  const take = (words: number): number => (next += words) - words;
  const shared = {
    POSITION: take(dim),
    GRIP: take(dim),
    ID: take(1),
    HISTORY: take(HISTORY_WORDS),
    DEFORMATION: take(deformation),
    ORDER: next,
  };
  const home = { VELOCITY: take(dim), GRADIENT: take(dim * dim), MATERIAL: take(1) };
  return { ...shared, ...home, HISTORY_WORDS, HOME_COLUMNS: next, SORTED_COLUMNS: shared.ORDER + 1 };
}
