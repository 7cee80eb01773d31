// Whether a collider has a wall so thin that material on its two sides would share nodes.
import { vec3 } from 'gl-matrix';
import { hash } from '../math/hash.ts';
import { cachedByObject } from '../math/records.ts';
import { lift, mapAxes, type Dim, type Vec3 } from '../math/vectors.ts';
import { pieceSurface, type Piece } from '../shapes/primitives.ts';
import { createSurface } from '../shapes/surface.ts';

/** In cells. Particles rest a quarter of a cell from a wall, and reach nodes a cell and a half away. */
const THIN_WALL = 2.5;
/** A wall narrower than this many cells is a post, which material flows around. */
const NARROWEST = 3;
const [SAMPLES, STEPS] = [400, 10];
/** Of the samples. The edges of any solid are thin. */
const LEAST_SHARE = 0.02;

const surface = createSurface();

/** Whether the way in from the surface nearest to a point comes out again, on a side that faces the other way. */
function isThinAt(piece: Piece, point: Vec3, cellSize: number): boolean {
  for (let round = 0; round < 3; round++) {
    pieceSurface(piece, point, surface);
    vec3.scaleAndAdd(point, point, surface.normal, 1e-3 * cellSize - surface.distance);
  }
  const normal = lift(surface.normal);
  for (let step = 1; step <= STEPS; step++) {
    pieceSurface(
      piece,
      vec3.scaleAndAdd(lift(), point, normal, (-THIN_WALL * cellSize * step) / STEPS) as Vec3,
      surface,
    );
    if (surface.distance > 0) return vec3.dot(surface.normal, normal) < -0.9;
  }
  return false;
}

function hasThinPiece(piece: Piece, halfExtents: Vec3, dim: Dim, cellSize: number): boolean {
  const { primitive, size, inverted } = piece;
  if (inverted) return false;
  const sides = (
    primitive === 'ring'
      ? [size[0] + (size[2] > size[0] ? 0 : size[2]), size[1], size[0] + size[2]]
      : size.slice(0, dim)
  )
    .map((half) => (2 * half) / cellSize)
    .sort((a, b) => a - b);
  if (primitive === 'box' || primitive === 'ring') return sides[0] < THIN_WALL && sides[1] >= NARROWEST;
  if (primitive !== 'triangles' || 2 * Math.max(...halfExtents) < NARROWEST * cellSize) return false;
  let thin = 0;
  for (let sample = 0; sample < SAMPLES && thin <= LEAST_SHARE * SAMPLES; sample++) {
    const point = mapAxes((axis) =>
      axis < dim ? (halfExtents[axis] + cellSize) * (hash(3 * sample + axis) / 2 ** 31 - 1) : 0,
    );
    thin += Number(isThinAt(piece, point, cellSize));
  }
  return thin > LEAST_SHARE * SAMPLES;
}

export const hasThinWall = cachedByObject((pieces: readonly Piece[], halfExtents: Vec3, dim: Dim, cellSize: number) =>
  pieces.some((piece) => hasThinPiece(piece, halfExtents, dim, cellSize)),
);
