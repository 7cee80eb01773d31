import type { Vec3 } from '../../math/vectors.ts';

/** Of a piece that has data. */
export interface Sampled {
  size: Vec3;
  data: Float32Array;
  field?: Float32Array;
}

/**
 * What a caller needs of a distance. A collider's baked field meets all but the first with no search, nearly everywhere.
 * CONTACT: within the field's tolerance up to a range, and blurred beyond it. BLURRED: only to a fraction of a cell.
 * BOUND: never longer than for contact, and with no normal.
 */
export const [EXACT, CONTACT, BLURRED, BOUND] = [0, 1, 2, 3] as const;
export type Need = typeof EXACT | typeof CONTACT | typeof BLURRED | typeof BOUND;

/** The first word of a piece's data. On the GPU it says how many fours of words further on its field lies, or is 0. */
export const BAKED_FIELD = 0;
export const NEEDS = {
  NEED_EXACT: EXACT,
  NEED_CONTACT: CONTACT,
  NEED_BLURRED: BLURRED,
  NEED_BOUND: BOUND,
  BAKED_FIELD,
};
