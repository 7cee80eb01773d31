import type { Vec3 } from '../math/vectors.ts';

/** A signed distance, and the unit normal that points out of the solid. */
export interface Surface {
  distance: number;
  normal: Vec3;
}

export function createSurface(): Surface {
  return { distance: 0, normal: [0, 1, 0] };
}
