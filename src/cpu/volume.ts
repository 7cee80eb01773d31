import type { MaterialState } from '../materials/model.ts';
import type { Vec3 } from '../math/vectors.ts';
import { createSurface } from '../shapes/primitives.ts';
import { WALL_RANGE, wallSurface, type WallPart } from './walls.ts';

/** In log volume. No more crowding than this is acted on at once, and a neighbourhood this sparse is a free surface. */
const LARGEST_ERROR = 0.2;

const surface = createSurface();

/** The share of a normal distribution that lies beyond `z`, by a logistic fit. */
function tail(z: number): number {
  return 1 / (1 + Math.exp(z * (1.5976 + 0.070566 * z * z)));
}

/**
 * The share of a particle's neighbourhood that walls fill. Scatter and gather each blur like a Gaussian of half a cell.
 * Along the axis nearest to a wall's normal the gather is summed node by node, or a tank's level would depend on where
 * its walls lie between grid lines.
 */
export function wallShare(near: readonly WallPart[], position: Vec3): number {
  let open = 1;
  for (const candidate of near) {
    wallSurface(candidate, position, surface);
    if (surface.distance >= WALL_RANGE) continue;
    const { normal } = surface;
    let axis = 0;
    for (let other = 1; other < 3; other++) if (Math.abs(normal[other]) > Math.abs(normal[axis])) axis = other;
    const slant = normal[axis];
    const past = position[axis] - Math.round(position[axis]);
    const blur = Math.sqrt(2 - slant * slant) / 2;
    let share = 0;
    for (let node = -1; node <= 1; node++) {
      const weight = node === 0 ? 0.75 - past * past : 0.5 * (0.5 + node * past) ** 2;
      share += weight * tail((Math.max(surface.distance, 0) + slant * (node - past)) / blur);
    }
    open *= 1 - share;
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
