// What a new particle must keep out of: colliders, and other bodies.
import { vec3 } from 'gl-matrix';
import { cachedByObject } from '../math/records.ts';
import type { Vec3 } from '../math/vectors.ts';
import { nearAny } from '../shapes/cloud/neighbours.ts';
import { pieceSurface } from '../shapes/primitives.ts';
import { toLocal, toWorld, type Shape } from '../shapes/shape.ts';
import { createSurface } from '../shapes/surface.ts';
import type { Collider } from './collider.ts';
import { overlapFinder } from './overlaps.ts';
import type { ResolvedScene } from './resolved.ts';

/** Pushing a particle off one side of a wedge can push it onto the other. */
const CLEARING_PASSES = 4;
/** Of the spacing: the space that a given particle takes up. No place within a lattice is further than √3 / 2. */
const POINT_REACH = 0.9;
/** Of the spacing: a given point no deeper than this is on the wall. It covers float32 across the whole reach. */
const ON_WALL = 1e-3;

/** In place of room: the point is inside a collider, or in a gap too narrow for a particle. */
export const [BLOCKED, WEDGED] = [-1, -2];

const local: Vec3 = [0.5, 0.5, 0.5];
const surface = createSurface();

/**
 * Moves `point` to at least `radius` from every collider, so that it starts with no force on it. Gives the room that it
 * had to spare where it was. It is blocked from `depth` inside one.
 */
export function clearColliders(point: Vec3, colliders: readonly Collider[], radius: number, depth = 0): number {
  let pushedFrom: Vec3 | undefined;
  for (let pass = 0; pass < CLEARING_PASSES; pass++) {
    let nearest = Infinity;
    for (const { shape, pieces } of colliders) {
      toLocal(local, shape.pose, point);
      for (const piece of pieces) {
        pieceSurface(piece, local, surface);
        if (surface.distance <= -depth) return pushedFrom && !isBlocked(pushedFrom, colliders) ? WEDGED : BLOCKED;
        nearest = Math.min(nearest, surface.distance);
        if (surface.distance >= radius * (1 - 1e-6)) continue;
        pushedFrom ??= [point[0], point[1], point[2]];
        toWorld(point, shape.pose, vec3.scaleAndAdd(local, local, surface.normal, radius - surface.distance) as Vec3);
      }
    }
    if (nearest >= radius * (1 - 1e-6)) return pass === 0 ? Math.max(nearest - radius, 0) : 0;
  }
  return isBlocked(pushedFrom!, colliders) ? BLOCKED : WEDGED;
}

function isBlocked(point: Vec3, colliders: readonly Collider[]): boolean {
  for (const { shape, pieces } of colliders) {
    toLocal(local, shape.pose, point);
    for (const piece of pieces) {
      pieceSurface(piece, local, surface);
      if (surface.distance <= 0) return true;
    }
  }
  return false;
}

/** Whether a given point can be kept. One on a wall is moved just clear of it, where rounding cannot bury it. */
export function stepOffWalls(point: Vec3, colliders: readonly Collider[], spacing: number): boolean {
  return !isBlocked(point, colliders) || clearColliders(point, colliders, ON_WALL * spacing, ON_WALL * spacing) >= 0;
}

export function collidersNear({ colliders, spacing }: ResolvedScene, { bounds }: Shape): Collider[] {
  return overlapFinder(colliders)(bounds, spacing).map((at) => colliders[at]);
}

const nearPoints = cachedByObject(nearAny);

export function occupiedBy(shape: Shape, spacing: number): (point: Vec3) => boolean {
  const { points } = shape.geometry;
  const { min, max } = shape.bounds;
  const inside = points ? nearPoints(points.positions, POINT_REACH * spacing) : shape.localContains.bind(shape);
  const margin = points ? spacing : 0;
  return (point) => {
    for (let axis = 0; axis < 3; axis++) {
      if (point[axis] < min[axis] - margin || point[axis] > max[axis] + margin) return false;
    }
    return inside(toLocal(local, shape.pose, point));
  };
}
