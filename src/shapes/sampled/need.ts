import type { Vec3 } from '../../math/vectors.ts';

/** What is baked for a collider's piece, to spare it searches of its data. */
export interface Baked {
  field: Float32Array;
  /** The field leaves no place to a search. */
  complete: boolean;
}

/** Of a piece that has data. */
export interface Sampled extends Partial<Baked> {
  size: Vec3;
  data: Float32Array;
}

/**
 * What a caller needs of a distance. A baked field meets all but the first with no search, nearly everywhere.
 * CONTACT: within the field's tolerance up to a range, and blurred beyond it. BLURRED: only to a fraction of a cell.
 * BOUND: no longer than for contact, and with no normal.
 */
export const [EXACT, CONTACT, BLURRED, BOUND] = [0, 1, 2, 3] as const;
export type Need = typeof EXACT | typeof CONTACT | typeof BLURRED | typeof BOUND;

export const NEEDS = { NEED_EXACT: EXACT, NEED_CONTACT: CONTACT, NEED_BLURRED: BLURRED, NEED_BOUND: BOUND };
