import type { MaterialState } from '../materials/model.ts';
import type { Vec3 } from '../math/vectors.ts';
import { createSurface } from '../shapes/primitives.ts';
import { WALL_RANGE, wallSurface, type WallPart } from './walls.ts';

/** In log volume. No more crowding than this is acted on at once, and a neighbourhood this sparse is a free surface. */
const LARGEST_ERROR = 0.2;

const surface = createSurface();

/** The share of a particle's neighbourhood that walls fill. Scatter and gather blur like a Gaussian of √½ cells. */
export function wallShare(near: readonly WallPart[], position: Vec3): number {
  let open = 1;
  for (const candidate of near) {
    wallSurface(candidate, position, surface);
    if (surface.distance >= WALL_RANGE) continue;
    const z = Math.SQRT2 * Math.max(surface.distance, 0);
    open *= 1 - 1 / (1 + Math.exp(z * (1.5976 + 0.070566 * z * z)));
  }
  return 1 - open;
}

/** A fluid that only integrates its volume drifts. This moves its log volume by `share` toward what its neighbours show. */
function relaxVolume(logVolume: number, fill: number, share: number): number {
  const seen = -Math.log(fill);
  // Spray may remember having spread only while it is still sparse.
  const kept = Math.min(logVolume, Math.max(seen, 0));
  const crowded = Math.min(Math.max(Math.min(seen, 0) - kept, -LARGEST_ERROR), 0);
  const sparse = Math.max(seen - kept, 0) * Math.min(Math.max(2 - (2 * seen) / LARGEST_ERROR, 0), 1);
  return kept + share * (crowded + sparse);
}

export function relaxState({ history }: MaterialState, deforms: boolean, fill: number, share: number): void {
  if (!deforms) history[0] = relaxVolume(history[0], fill, share);
}
