import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../math/vectors.ts';
import { deformingVelocity, type Deforming } from '../../shapes/deforming/surface.ts';
import { pieceSurface, type Piece } from '../../shapes/primitives.ts';
import { BOUND, type Need } from '../../shapes/sampled/need.ts';
import { toLocal } from '../../shapes/shape.ts';
import { createSurface, type Surface } from '../../shapes/surface.ts';
import type { GridCollider } from './collider.ts';
import { COLLIDER_RANGE } from './constants.ts';

export interface NearPiece {
  collider: GridCollider;
  piece: Piece;
}

const local: Vec3 = [0.5, 0.5, 0.5];
const surface = createSurface();

export function colliderSurface(
  { collider, piece }: NearPiece,
  point: Vec3,
  out: Surface,
  need: Need,
  range = 0,
): void {
  if (collider.rotation[3] === 1) {
    local[0] = point[0] - collider.position[0];
    local[1] = point[1] - collider.position[1];
    local[2] = point[2] - collider.position[2];
    pieceSurface(piece, local, out, need, range);
    return;
  }
  pieceSurface(piece, toLocal(local, collider, point), out, need, range);
  vec3.transformQuat(out.normal, out.normal, collider.rotation);
}

export function colliderVelocity(out: Vec3, collider: GridCollider, point: Vec3, cellSize: number): void {
  const { position, velocity, spin } = collider;
  const x = cellSize * (point[0] - position[0]);
  const y = cellSize * (point[1] - position[1]);
  const z = cellSize * (point[2] - position[2]);
  out[0] = velocity[0] + spin[1] * z - spin[2] * y;
  out[1] = velocity[1] + spin[2] * x - spin[0] * z;
  out[2] = velocity[2] + spin[0] * y - spin[1] * x;
}

const deforming: Vec3 = [0.5, 0.5, 0.5];

/** The collider's own, and that with which the piece's surface deforms. */
export function pieceVelocity(out: Vec3, { collider, piece }: NearPiece, point: Vec3, cellSize: number): void {
  colliderVelocity(out, collider, point, cellSize);
  if (!piece.playback) return;
  deformingVelocity(deforming, piece as Deforming, toLocal(local, collider, point));
  vec3.add(out, out, vec3.transformQuat(deforming, deforming, collider.rotation));
}

/** The pieces that may come near a ball, if no collider moves further than `travel`. */
export function nearPieces(
  colliders: readonly GridCollider[],
  center: Vec3,
  radius: number,
  travel: number,
): NearPiece[] {
  return colliders.flatMap((collider) =>
    collider.pieces
      .map((piece) => ({ collider, piece }))
      .filter((near) => {
        const reach = radius + COLLIDER_RANGE + (collider.moves ? travel : 0);
        colliderSurface(near, center, surface, BOUND, reach);
        return surface.distance < reach;
      }),
  );
}
