// Each particle moves with the velocity field of its key: its fragment, and the side of a thin wall that it lies on.
// Particles with different keys are binned apart, and a block has its nodes once for each key that covers it.

/** A side is 0 for none. Otherwise it is 2 more than twice the axis nearest to the wall's normal, plus 1 if against it. */
export const SIDE_BITS = 3;

export const sideOf = (key: number): number => key % 2 ** SIDE_BITS;
export const fragmentOf = (key: number): number => key >> SIDE_BITS;
