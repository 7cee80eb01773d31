// Follows a move of the origin: every position on the grid moves the other way, by whole cells.
import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../math/vectors.ts';
import type { GridCollider } from './colliders/collider.ts';
import { POSITION, ROW, type ParticleStore } from './particles.ts';

/** What the new origin does not reach must have been taken away. */
export function followOrigin({ rows, count }: ParticleStore, colliders: Iterable<GridCollider>, shift: Vec3): void {
  for (const { position } of colliders) vec3.add(position, position, shift);
  for (let row = 0; row < ROW * count; row += ROW) {
    for (let axis = 0; axis < 3; axis++) rows[row + POSITION + axis] += shift[axis];
  }
}
