// Moves a particle by a long step, and keeps it out of the colliders. The pressure already turns the flow at a wall, so
// this catches only spray and small errors, and the colliders feel nothing of it. Near a curved or thin piece the step
// is taken in parts, each of which stays on its side of the tangent plane.
import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../math/vectors.ts';
import { BOUND, CONTACT } from '../../shapes/sampled/need.ts';
import { createSurface } from '../../shapes/surface.ts';
import { colliderSurface, pieceVelocity, type NearPiece } from '../colliders/geometry.ts';
import type { Particle } from '../particles.ts';
import { WALL_GAP, LONGEST_PART, EXPULSION, MOST_PARTS } from './constants.ts';
import { areParted, isCreased, surfaceAt } from './thin-walls.ts';

const [surface, beyond] = [createSurface(), createSurface()];
const [motion, slide, carried, move, end] = [0, 1, 2, 3, 4].map((): Vec3 => [0.5, 0.5, 0.5]);

/** How many parts the step needs: none if it can reach no piece. */
function countParts(near: readonly NearPiece[], position: Vec3, step: Vec3, cellSize: number, travel: number): number {
  let parts = 0;
  for (const each of near) {
    pieceVelocity(motion, each, position, cellSize);
    const length = Math.sqrt(vec3.squaredLength(vec3.scaleAndAdd(slide, step, motion, -travel)));
    colliderSurface(
      each,
      vec3.scaleAndAdd(carried, position, motion, travel) as Vec3,
      surface,
      BOUND,
      length + WALL_GAP,
    );
    if (surface.distance >= length + WALL_GAP) continue;
    parts = Math.max(parts, 1, each.piece.primitive === 'plane' ? 1 : Math.ceil(length / LONGEST_PART));
  }
  return Math.min(parts, MOST_PARTS);
}

/** The share of a slide from `carried` to give up, if it would end in or beyond another face of the same piece. */
function shareIntoCorner(near: NearPiece, slide: Vec3): number {
  const length = Math.sqrt(vec3.squaredLength(slide));
  if (near.piece.primitive !== 'triangles' || surface.distance <= 0 || length < surface.distance) return 0;
  surfaceAt(near, vec3.add(end, carried, slide) as Vec3, beyond);
  const blocked = beyond.distance < WALL_GAP / 2 || areParted(near, carried, surface, end, beyond);
  return blocked && isCreased(near, surface, beyond) ? 1 - surface.distance / (2 * length) : 0;
}

/** The colliders have already moved. `travel` is Δt / Δx. */
export function advect(
  near: readonly NearPiece[],
  particle: Particle,
  step: Vec3,
  cellSize: number,
  travel: number,
): void {
  const { position, velocity } = particle;
  const { normal } = surface;
  const parts = countParts(near, position, step, cellSize, travel);
  if (parts === 0) vec3.add(position, position, step);
  for (let left = parts; left > 0; left--) {
    vec3.scale(move, step, 1 / parts);
    for (const each of near) {
      // Carried along with the collider, the particle is on the side where it was.
      pieceVelocity(motion, each, position, cellSize);
      vec3.scaleAndAdd(carried, position, motion, (travel * left) / parts);
      colliderSurface(each, carried, surface, CONTACT, LONGEST_PART + WALL_GAP);
      const gap = Math.max(surface.distance, -EXPULSION / parts);
      const short = WALL_GAP - gap - vec3.dot(normal, vec3.scaleAndAdd(slide, move, motion, -travel / parts));
      if (short > 0) {
        vec3.scaleAndAdd(move, move, normal, short);
        // It loses no more speed than it has lost way, or rounding would decide whether one that only grazes is stopped.
        const approach = Math.max(vec3.dot(normal, motion) - vec3.dot(normal, velocity), 0);
        vec3.scaleAndAdd(velocity, velocity, normal, Math.min(approach, (short * parts) / travel));
      }
      const lost = shareIntoCorner(each, vec3.scaleAndAdd(slide, move, motion, -travel / parts) as Vec3);
      if (lost === 0) continue;
      vec3.scaleAndAdd(move, move, slide, -lost);
      vec3.lerp(velocity, velocity, motion, lost);
    }
    vec3.add(position, position, move);
  }
}
