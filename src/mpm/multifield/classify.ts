// Gives each particle its key. A wall has sides only where there is material on both: the particles near it first mark the
// coarse cells around their foot on it, and then each looks for a mark from the other side.
import { vec3 } from 'gl-matrix';
import { hash } from '../../math/hash.ts';
import type { Vec3 } from '../../math/vectors.ts';
import { pointAt } from '../../shapes/sampled/faces.ts';
import { CONTACT } from '../../shapes/sampled/need.ts';
import { createSurface } from '../../shapes/surface.ts';
import { colliderSurface, nearPieces, type NearPiece } from '../colliders/geometry.ts';
import { blockKey } from '../grid/blocks.ts';
import { FRAGMENT, POSITION, ROW } from '../particles.ts';
import type { Twin } from '../twin.ts';
import {
  AXIS_WEIGHTS,
  CORNER_TIE,
  DISTANCE_STEPS,
  EXACT_SIDE_RANGE,
  MARK_CELL,
  MARK_DEPTH,
  MARKS,
  SIDE_RANGE,
} from './constants.ts';
import { SIDE_BITS } from './keys.ts';

const [position, foot] = [0, 1].map((): Vec3 => [0.5, 0.5, 0.5]);
const surface = createSurface();

function sideFacing(normal: Vec3): number {
  let axis = 0;
  for (let other = 1; other < 3; other++) {
    if (AXIS_WEIGHTS[other] * Math.abs(normal[other]) > AXIS_WEIGHTS[axis] * Math.abs(normal[axis])) axis = other;
  }
  return 2 + 2 * axis + Number(normal[axis] < 0);
}

function markAt(point: Vec3, dim: number, corner = 0): number {
  const [x, y, z] = point.map((cells, axis) => Math.floor(cells / MARK_CELL) + ((corner >> axis) & 1));
  return hash(blockKey(x, y, dim === 3 ? z : 0)) % MARKS;
}

export function classify({ scene, particles, colliders }: Twin): Uint32Array {
  const { rows, count } = particles;
  const keys = Uint32Array.from({ length: count }, (_, index) => rows[ROW * index + FRAGMENT] << SIDE_BITS);
  const thin = colliders.filter(({ source }) => source.thin);
  if (thin.length === 0) return keys;
  const marks = new Uint8Array(MARKS);
  const near = new Map<number, NearPiece[]>();
  const found: { index: number; side: number; mark: number }[] = [];
  for (let index = 0; index < count; index++) {
    pointAt(position, rows, ROW * index + POSITION);
    for (let axis = 0; axis < scene.dim; axis++) position[axis] += CORNER_TIE[axis];
    const cell = blockKey(position[0] / MARK_CELL, position[1] / MARK_CELL, position[2] / MARK_CELL);
    // From any point of that cell, this reaches all of it.
    if (!near.has(cell)) near.set(cell, nearPieces(thin, position, MARK_CELL * Math.sqrt(scene.dim), 0));
    const walls: { index: number; side: number; mark: number; order: number }[] = [];
    for (const piece of near.get(cell)!) {
      colliderSurface(piece, position, surface, CONTACT, EXACT_SIDE_RANGE);
      const { normal, distance } = surface;
      if (distance >= SIDE_RANGE) continue;
      const side = sideFacing(normal);
      const mark = markAt(vec3.scaleAndAdd(foot, position, normal, -distance) as Vec3, scene.dim);
      walls.push({
        index,
        side,
        mark,
        order: (Math.floor(DISTANCE_STEPS * Math.max(distance, 0)) << SIDE_BITS) + side,
      });
      for (let axis = 0; axis < scene.dim; axis++) foot[axis] -= MARK_DEPTH * normal[axis] + MARK_CELL / 2;
      for (let corner = 0; corner < 2 ** scene.dim; corner++) marks[markAt(foot, scene.dim, corner)] |= 1 << side;
    }
    // Of the two nearest, the nearer comes last.
    found.push(...walls.sort((a, b) => b.order - a.order).slice(-2));
  }
  for (const { index, side, mark } of found) {
    if ((marks[mark] >> (side ^ 1)) & 1) keys[index] = (rows[ROW * index + FRAGMENT] << SIDE_BITS) + side;
  }
  return keys;
}
