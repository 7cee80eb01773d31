import type { Vec3 } from '../math/vectors.ts';
import { createSurface } from '../shapes/primitives.ts';
import { WALL_RANGE, wallSurface, type WallPart } from './walls.ts';

const surface = createSurface();
const X = globalThis as any;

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

export function relaxVolume(logVolume: number, fill: number, walls: number, share: number): number {
  const full = -Math.log(fill + walls);
  const low = X.interval ? -Math.log(fill) : full;
  const capped = Math.min(logVolume, Math.max(full, 0));
  if (X.off) return capped;
  const crowded = Math.min(Math.max(Math.min(low, 0) - capped, -0.2), 0);
  const inner = Math.min(Math.max((0.2 - full) / 0.1, 0), 1) * (X.pull ?? 1);
  const sparse = Math.max(full - capped, 0) * inner;
  return capped + share * (X.rate ?? 1) * (crowded + sparse);
}
