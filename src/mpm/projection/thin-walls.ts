// Whether a wall that is thinner than a cell lies between two points. Where it is flat, they see its opposite sides. In
// the corner of a cup that is all one piece, the inner point may see the other wall, so the line between them is traced.
import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../math/vectors.ts';
import { CONTACT } from '../../shapes/sampled/need.ts';
import { createSurface, type Surface } from '../../shapes/surface.ts';
import { colliderSurface, type NearPiece } from '../colliders/geometry.ts';
import { OPPOSED, CREASED, TRACE_GAP, TRACE_STEPS, WALL_REACH, TIE_X, TIE_Y, TIE_Z, BLUR } from './constants.ts';

const [found, farEnd] = [createSurface(), createSurface()];
const [from, to, point, nudged] = [0, 1, 2, 3].map((): Vec3 => [0.5, 0.5, 0.5]);

export function surfaceAt(near: NearPiece, at: Vec3, out: Surface): Surface {
  if (!near.collider.source.thin) colliderSurface(near, at, out, CONTACT, BLUR);
  else {
    vec3.set(nudged, at[0] + TIE_X, at[1] + TIE_Y, at[2] + (near.collider.dim === 3 ? TIE_Z : 0));
    colliderSurface(near, nudged, out, CONTACT, WALL_REACH);
  }
  return out;
}

/** Every other kind of piece is convex, or has nothing behind it. */
export function isCreased({ piece }: NearPiece, here: Surface, there: Surface): boolean {
  return piece.primitive === 'triangles' && vec3.dot(here.normal, there.normal) < CREASED;
}

/** Whether the wall ends just behind `point`. One look could land in the corner's other wall, so there are three. */
function isThinAt(near: NearPiece, inward: Vec3): boolean {
  // With a margin, or rounding would decide for a wall of a cell and a half.
  return [1, 2, 3].some(() => surfaceAt(near, vec3.add(point, point, inward) as Vec3, found).distance > TRACE_GAP / 2);
}

function meetsThinWall(near: NearPiece, a: Vec3, here: Surface, b: Vec3, there: Surface): boolean {
  vec3.scaleAndAdd(from, a, here.normal, Math.max(TRACE_GAP - here.distance, 0));
  vec3.scaleAndAdd(to, b, there.normal, Math.max(TRACE_GAP - there.distance, 0));
  vec3.subtract(to, to, from);
  let { normal } = here;
  let distance = Math.max(here.distance, TRACE_GAP);
  let way = 0;
  for (let step = 0; step < TRACE_STEPS; step++) {
    const approach = -vec3.dot(normal, to);
    if (distance >= approach * (1 - way)) return false;
    vec3.scaleAndAdd(point, from, to, (way += distance / approach));
    ({ normal, distance } = surfaceAt(near, point, found));
    if (distance < TRACE_GAP / 2) return isThinAt(near, vec3.scale(to, normal, -0.5) as Vec3);
  }
  return false;
}

/** `here` and `there` are the piece's surface from the points `a` and `b`. */
export function areParted(near: NearPiece, a: Vec3, here: Surface, b: Vec3, there: Surface): boolean {
  vec3.subtract(to, b, a);
  const behind = here.distance + vec3.dot(here.normal, to) < 0 && there.distance - vec3.dot(there.normal, to) < 0;
  if (behind && vec3.dot(here.normal, there.normal) < OPPOSED) return true;
  if (!isCreased(near, here, there) || Math.min(here.distance, there.distance) < -0.5) return false;
  return meetsThinWall(near, a, here, b, there) || meetsThinWall(near, b, there, a, here);
}

/** The same, where the surface from `b` is not known yet. */
export function isBeyond(near: NearPiece, a: Vec3, here: Surface, b: Vec3): boolean {
  vec3.subtract(to, b, a);
  const reach = near.piece.primitive === 'triangles' ? Math.sqrt(vec3.squaredLength(to)) : -vec3.dot(here.normal, to);
  return reach > here.distance && areParted(near, a, here, b, surfaceAt(near, b, farEnd));
}
