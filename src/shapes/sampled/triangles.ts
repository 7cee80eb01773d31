// The distance to baked triangles. `bake.ts` writes the data.
import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../math/vectors.ts';
import type { Surface } from '../surface.ts';
import { FACE, FAR_BOX, Nearest } from './nearest.ts';
import { BOUND, CONTACT, EXACT, type Need, type Sampled } from './need.ts';
import { COARSE, GRID_NODES, THIN, VoxelSample } from './voxels.ts';

/** Where things lie in the data. The far field follows the header; the last three say where the rest lies. */
export const [FIELD_MIN, FIELD_STEP, FIELD_COUNTS, NODES, FACES, STRIDE, FIELD] = [0, 3, 4, 7, 8, 9, 10];
/** A node is a box, the first of its two children or of its triangles, and how many triangles it has. */
export const [FIRST, COUNT, NODE_WORDS] = [6, 7, 8];
/** A triangle of a solid goes on with a normal for each corner and each edge. */
export const [SHEET_WORDS, SOLID_WORDS] = [9, 27];
export const MAX_DEPTH = 30;
const HEADER = { FIELD_MIN, FIELD_STEP, FIELD_COUNTS, NODES, FACES, STRIDE, FIELD };
export const TRIANGLES_LAYOUT = { ...HEADER, FIRST, COUNT, NODE_WORDS, SHEET_WORDS, MAX_DEPTH, GRID_NODES };

const nearest = new Nearest();
const sample = new VoxelSample();
const stack = new Int32Array(MAX_DEPTH + 2);

function isFarBox(data: Float32Array, at: number, squared: number, range: number): boolean {
  if (squared <= range * range) return false;
  const across = (data[at + 3] - data[at]) ** 2 + (data[at + 4] - data[at + 1]) ** 2;
  return across + (data[at + 5] - data[at + 2]) ** 2 < FAR_BOX ** 2 * squared;
}

/** Where the nearest triangle lies in the data, or 0 past `range`, where the distance may be too short. */
function search(data: Float32Array, range: number): number {
  const nodes = data[NODES] | 0;
  const stride = data[STRIDE] | 0;
  let found = 0;
  stack[0] = nodes;
  for (let top = 1; top > 0;) {
    const node = stack[--top];
    const squared = nearest.boxDistance(data, node);
    if (squared >= nearest.squared) continue;
    const first = data[node + FIRST] | 0;
    const count = data[node + COUNT] | 0;
    if (isFarBox(data, node, squared, range)) {
      nearest.acceptBox(data, node);
      found = 0;
    } else if (count === 0) {
      const left = nodes + NODE_WORDS * first;
      const right = left + NODE_WORDS;
      const leftFirst = nearest.boxDistance(data, left) <= nearest.boxDistance(data, right);
      stack[top++] = leftFirst ? right : left;
      stack[top++] = leftFirst ? left : right;
    } else {
      for (let at = (data[FACES] | 0) + stride * first, left = count; left > 0; at += stride, left--) {
        if (nearest.tryTriangle(data, at)) found = at;
      }
    }
  }
  return found;
}

/** Unsigned, and never too long. */
export function roughDistance(data: Float32Array, point: Vec3, range: number): number {
  nearest.start(point[0], point[1], point[2]);
  search(data, range);
  return Math.sqrt(nearest.squared);
}

/** How far the point is at least from the surface, if it is on `side` of it. */
function clearance(data: Float32Array, side: number): number {
  const step = data[FIELD_STEP];
  let index = 0;
  let beyond = 0;
  let within = 0;
  for (let axis = 2; axis >= 0; axis--) {
    const place = (nearest.point[axis] - data[FIELD_MIN + axis]) / step;
    const clamped = Math.min(Math.max(place, 0), data[FIELD_COUNTS + axis] - 1);
    const node = Math.round(clamped);
    index = index * data[FIELD_COUNTS + axis] + node;
    beyond += (place - clamped) ** 2;
    within += (clamped - node) ** 2;
  }
  const bound = side * data[FIELD + index] - step * Math.sqrt(within);
  return bound > 0 ? Math.sqrt(bound * bound + step * step * beyond) : 0;
}

/** By the normal of the nearest feature (Bærentzen and Aanæs 2005). */
function sideOf(data: Float32Array, triangle: number): number {
  if (data[STRIDE] === SHEET_WORDS) return 1;
  const { away, faceNormal, feature } = nearest;
  let along = 0;
  for (let axis = 0; axis < 3; axis++) {
    along += away[axis] * (feature === FACE ? faceNormal[axis] : data[triangle + SHEET_WORDS + 3 * feature + axis]);
  }
  return along < 0 ? -1 : 1;
}

/**
 * With no padding. Past `range` the distance may be too short, and is on `side` unless the far field knows better. On
 * the free side it may then have no normal.
 */
export function surfaceWithin(
  out: Surface,
  data: Float32Array,
  point: Vec3,
  range: number,
  side: number,
  freeSide: number,
): void {
  nearest.start(point[0], point[1], point[2]);
  const clear = clearance(data, freeSide);
  if (clear > range) {
    out.distance = freeSide * clear;
    vec3.zero(out.normal);
    return;
  }
  const found = search(data, range);
  nearest.toSurface(
    out,
    found ? sideOf(data, found) : clear > 0 ? freeSide : clearance(data, -freeSide) > 0 ? -freeSide : side,
  );
}

export function trianglesSurface(out: Surface, piece: Sampled, point: Vec3, need: Need, range: number): void {
  const { data, size, field } = piece;
  const scale = size[0];
  const padding = size[1];
  const freeSide = Math.sign(size[2]);
  nearest.start(point[0] / scale, point[1] / scale, point[2] / scale);
  if (field && need !== EXACT) {
    const kind = sample.take(field, nearest.point, freeSide);
    const { distance, gradient, bound } = sample;
    if (kind !== THIN || need !== CONTACT || scale * bound - padding > range) {
      const bounded = (kind === COARSE || kind === THIN) && (need === BOUND || bound > Math.abs(distance));
      out.distance = scale * (bounded ? freeSide * bound : distance) - padding;
      if (vec3.squaredLength(gradient) > 1e-12) vec3.normalize(out.normal, gradient);
      else vec3.set(out.normal, 0, 1, 0);
      return;
    }
  } else {
    const far = scale * clearance(data, freeSide);
    if (far > Math.abs(size[2]) + padding) {
      out.distance = freeSide * far - padding;
      vec3.set(out.normal, 0, 1, 0);
      return;
    }
  }
  nearest.toSurface(out, sideOf(data, search(data, Infinity)));
  out.distance = scale * out.distance - padding;
}
