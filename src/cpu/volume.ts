import { vec3 } from 'gl-matrix';
import type { MaterialState } from '../materials/model.ts';
import type { Dim, Vec3 } from '../math/vectors.ts';
import { createSurface } from '../shapes/primitives.ts';
import { WALL_RANGE, wallSurface, type WallPart } from './walls.ts';

/** In log volume. No more crowding than this is acted on at once, and a neighbourhood this sparse is a free surface. */
const LARGEST_ERROR = 0.2;

const surface = createSurface();
const beside = createSurface();
const across: Vec3 = [0.5, 0.5, 0.5];
const scratch: Vec3 = [0.5, 0.5, 0.5];

/** The share of a normal distribution that lies beyond `z`, by a logistic fit. */
function tail(z: number): number {
  return 1 / (1 + Math.exp(z * (1.5976 + 0.070566 * z * z)));
}

/**
 * A wall that curves round a particle fills more of its neighbourhood than a flat one: as much as a flat one at the mean
 * distance of points across the normal that are spread as the neighbourhood is.
 */
function flatDistance(candidate: WallPart, position: Vec3, dim: Dim): number {
  const { normal, distance } = surface;
  if (candidate.part.primitive === 'plane' || candidate.part.primitive === 'box') return distance;
  if (dim === 2) vec3.set(across, -Math.SQRT1_2 * normal[1], Math.SQRT1_2 * normal[0], 0);
  else vec3.normalize(across, vec3.cross(across, normal, Math.abs(normal[0]) > 0.9 ? [0, 1, 0] : [1, 0, 0]));
  let sum = 0;
  for (let point = 0; point < dim; point++) {
    wallSurface(candidate, vec3.add(scratch, position, across) as Vec3, beside);
    sum += beside.distance;
    vec3.cross(scratch, normal, across);
    if (dim === 2) vec3.negate(across, across);
    else vec3.scaleAndAdd(across, vec3.scale(across, across, -0.5), scratch, Math.sqrt(0.75));
  }
  return sum / dim;
}

/**
 * The share of a particle's neighbourhood that walls fill. Scatter and gather each blur like a Gaussian of half a cell.
 * Along the axis nearest to a wall's normal the gather is summed node by node, or a tank's level would depend on where
 * its walls lie between grid lines.
 */
export function wallShare(near: readonly WallPart[], position: Vec3, dim: Dim): number {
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
    const distance = Math.max(flatDistance(candidate, position, dim), 0);
    let share = 0;
    for (let node = -1; node <= 1; node++) {
      const weight = node === 0 ? 0.75 - past * past : 0.5 * (0.5 + node * past) ** 2;
      share += weight * tail((distance + slant * (node - past)) / blur);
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
