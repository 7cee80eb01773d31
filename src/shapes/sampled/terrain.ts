// The distance to a grid of heights, two triangles to a quad, through a quadtree of lowest and highest points.
import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../math/vectors.ts';
import type { Surface } from '../surface.ts';
import { FAR_BOX, Nearest } from './nearest.ts';
import { BLURRED, BOUND, EXACT, type Need, type Sampled } from './need.ts';

/** Where things lie in the data. The heights follow the header. LEVELS lists where each level of the tree starts. */
const [QUADS, STEP, BASE, TOP_LEVEL, LEVELS, HEIGHTS] = [0, 2, 4, 5, 6, 18];
/**
 * A collider's field starts with the cosine of the steepest slope that is not too steep. Each vertex then has its height,
 * the cosine of its slope, and at least how far it is from ground that is too steep, and from any that is not gentle.
 */
export const [SLOPE_VERTICES, COSINE, TO_STEEP, TO_BENT] = [4, 1, 2, 3];
const TERRAIN_STACK = 40;
export const TERRAIN_LAYOUT = { QUADS, STEP, BASE, TOP_LEVEL, LEVELS, HEIGHTS, TERRAIN_STACK, SLOPE_VERTICES };
/** The quadtree's levels fit the header, and a node's place fits 12 bits. */
export const MAX_BAKED_SIDE = 2049;

export interface Terrain {
  /** Row by row along z, each along x. */
  heights: Float32Array;
  columns: number;
  width: number;
  depth: number;
  /** The height of its underside. */
  base: number;
}

const nodesAlong = (quads: number, level: number): number => ((quads - 1) >> level) + 1;

export function bakeTerrain({ heights, columns, width, depth, base }: Terrain): Float32Array {
  const quadsX = columns - 1;
  const quadsZ = heights.length / columns - 1;
  const topLevel = Math.ceil(Math.log2(Math.max(quadsX, quadsZ)));
  const starts = [HEIGHTS + heights.length];
  for (let level = 0; level <= topLevel; level++) {
    starts.push(starts[level] + 2 * nodesAlong(quadsX, level) * nodesAlong(quadsZ, level));
  }
  const data = new Float32Array(starts.pop()!);
  data.set([quadsX, quadsZ, width / quadsX, depth / quadsZ, base, topLevel, ...starts]);
  data.set(heights, HEIGHTS);
  starts.forEach((at, level) => {
    // A quad takes in its four corners, and any other node its four children.
    const [from, words, spread] = level === 0 ? [HEIGHTS, 1, 1] : [starts[level - 1], 2, 2];
    const [belowX, belowZ] = [quadsX, quadsZ].map((quads) => (level === 0 ? quads + 1 : nodesAlong(quads, level - 1)));
    for (let j = 0; j < nodesAlong(quadsZ, level); j++) {
      for (let i = 0; i < nodesAlong(quadsX, level); i++, at += 2) {
        data[at] = Infinity;
        data[at + 1] = -Infinity;
        for (let child = 0; child < 4; child++) {
          const row = Math.min(spread * j + (child >> 1), belowZ - 1);
          const source = from + words * (row * belowX + Math.min(spread * i + (child & 1), belowX - 1));
          data[at] = Math.min(data[at], data[source]);
          data[at + 1] = Math.max(data[at + 1], data[source + words - 1]);
        }
      }
    }
  });
  return data;
}

/** What `bakeTerrain` was given. */
export function terrainIn(data: Float32Array): Terrain {
  const [quadsX, quadsZ] = data.subarray(QUADS);
  const heights = data.subarray(HEIGHTS, data[LEVELS]);
  return { heights, columns: quadsX + 1, width: quadsX * data[STEP], depth: quadsZ * data[STEP + 1], base: data[BASE] };
}

const nearest = new Nearest();
const stack = new Int32Array(TERRAIN_STACK);
/** The corners of a quad at (0, 0), (0, 1), (1, 0) and (1, 1): its triangles are the first and the last three. */
const quad = new Float64Array(12);
const box = new Float64Array(6);

function quadAt(data: Float32Array, place: number, axis: number): number {
  return Math.min(Math.max(Math.floor(place / data[STEP + axis]), 0), data[QUADS + axis] - 1);
}

function tryQuad(data: Float32Array, i: number, j: number): void {
  for (let corner = 0; corner < 4; corner++) {
    quad[3 * corner] = (i + (corner >> 1)) * data[STEP];
    quad[3 * corner + 1] = data[HEIGHTS + (j + (corner & 1)) * (data[QUADS] + 1) + i + (corner >> 1)];
    quad[3 * corner + 2] = (j + (corner & 1)) * data[STEP + 1];
  }
  nearest.tryTriangle(quad, 0);
  nearest.tryTriangle(quad, 3);
}

/** Tries the quad under the point and the one that its slope leads to, which leaves little to search. */
function tryBelow(data: Float32Array, x: number, y: number, z: number): number {
  tryQuad(data, quadAt(data, x, 0), quadAt(data, z, 1));
  const second = (x - quad[0]) / data[STEP] + (z - quad[2]) / data[STEP + 1] > 1;
  const slopeX = (second ? quad[10] - quad[4] : quad[7] - quad[1]) / data[STEP];
  const slopeZ = (second ? quad[10] - quad[7] : quad[4] - quad[1]) / data[STEP + 1];
  const above = y - quad[4] - slopeX * (x - quad[3]) - slopeZ * (z - quad[5]);
  const reach = above / (1 + slopeX * slopeX + slopeZ * slopeZ);
  tryQuad(data, quadAt(data, x + reach * slopeX, 0), quadAt(data, z + reach * slopeZ, 1));
  return above;
}

function search(data: Float32Array, x: number, z: number, range: number): void {
  const radius = Math.sqrt(nearest.squared);
  let lowX = quadAt(data, x - radius, 0);
  let lowZ = quadAt(data, z - radius, 1);
  const highX = quadAt(data, x + radius, 0);
  const highZ = quadAt(data, z + radius, 1);
  let level = 32 - Math.clz32(Math.max(highX - lowX, highZ - lowZ, 1) - 1);
  let top = 0;
  level = Math.min(level, data[TOP_LEVEL]);
  lowX >>= level;
  lowZ >>= level;
  for (let j = lowZ; j <= highZ >> level; j++) {
    for (let i = lowX; i <= highX >> level; i++) stack[top++] = (level << 24) | (j << 12) | i;
  }
  while (top > 0) {
    const node = stack[--top];
    level = node >> 24;
    const i = node & 0xfff;
    const j = (node >> 12) & 0xfff;
    if (i << level >= data[QUADS] || j << level >= data[QUADS + 1]) continue;
    const at = data[LEVELS + level] + 2 * (j * nodesAlong(data[QUADS], level) + i);
    box[0] = (i << level) * data[STEP];
    box[1] = data[at];
    box[2] = (j << level) * data[STEP + 1];
    box[3] = ((i + 1) << level) * data[STEP];
    box[4] = data[at + 1];
    box[5] = ((j + 1) << level) * data[STEP + 1];
    const squared = nearest.boxDistance(box, 0);
    if (squared >= nearest.squared) continue;
    const across = Math.max(box[3] - box[0], box[5] - box[2]);
    if (squared > Math.max(range, across / FAR_BOX) ** 2) nearest.acceptBox(box, 0);
    else if (level === 0) tryQuad(data, i, j);
    else {
      for (let child = 0; child < 4; child++) {
        stack[top++] = ((level - 1) << 24) | ((2 * j + (child >> 1)) << 12) | (2 * i + (child & 1));
      }
    }
  }
}

/**
 * Over gentle ground the distance is the height times the cosine of the slope. Gives that height, and sets `nearest`,
 * unless a search is needed.
 */
function estimate({ data, size }: Sampled, field: Float32Array, need: Need, range: number): number | undefined {
  const { point, away } = nearest;
  const [i, j] = [quadAt(data, point[0], 0), quadAt(data, point[2], 1)];
  const u = point[0] / data[STEP] - i;
  const v = point[2] / data[STEP + 1] - j;
  const low = SLOPE_VERTICES + 4 * (j * (data[QUADS] + 1) + i);
  const high = low + 4 * (data[QUADS] + 1);
  const second = u + v > 1;
  const riseX = (word: number): number => field[(second ? high : low) + 4 + word] - field[(second ? high : low) + word];
  const riseZ = (word: number): number => field[high + (second ? 4 : 0) + word] - field[low + (second ? 4 : 0) + word];
  const valueOf = (word: number): number => field[high + word] + riseX(word) * u + riseZ(word) * (v - 1);
  const least = (word: number): number =>
    Math.min(field[low + word], field[low + 4 + word], field[high + word], field[high + 4 + word]);
  const above = point[1] - valueOf(0);
  const reach = Math.min(Math.abs(above), (need === BOUND ? range : size[2]) / size[0]);
  if (least(TO_STEEP) <= reach) return undefined;
  const bound = Math.min(above * field[0], least(TO_STEEP));
  const smooth = least(TO_BENT) > Math.min(reach, range / size[0]);
  if (!smooth && need !== BOUND && need !== BLURRED && size[0] * bound <= range) return undefined;
  vec3.set(away, -riseX(0) / data[STEP], 1, -riseZ(0) / data[STEP + 1]);
  const cosine = smooth ? valueOf(COSINE) : 1 / vec3.length(away);
  if (smooth) {
    away[0] += (above * riseX(COSINE)) / (cosine * data[STEP]);
    away[2] += (above * riseZ(COSINE)) / (cosine * data[STEP + 1]);
  }
  const distance = need === BOUND ? bound : above * cosine;
  vec3.scale(away, away, distance / vec3.length(away));
  nearest.squared = distance * distance;
  return above;
}

const past: Vec3 = [0.5, 0.5, 0.5];

/** The point is from the corner with the lowest x and z. The solid ends at the grid's edges and at its base. */
export function terrainSurface(out: Surface, piece: Sampled, [x, y, z]: Vec3, need: Need, range: number): void {
  const { data, size, field } = piece;
  const scale = size[0];
  const width = data[QUADS] * data[STEP];
  const depth = data[QUADS + 1] * data[STEP + 1];
  const { point, away } = nearest;
  nearest.start(
    Math.min(Math.max(x / scale, 0), width),
    Math.max(y / scale, data[BASE]),
    Math.min(Math.max(z / scale, 0), depth),
  );
  past[0] = x / scale - point[0];
  past[1] = y / scale - point[1];
  past[2] = z / scale - point[2];
  const estimated = field && need !== EXACT ? estimate(piece, field, need, range) : undefined;
  const inside = (estimated ?? tryBelow(data, point[0], point[1], point[2])) < 0;
  const beyond = past[0] * past[0] + past[1] * past[1] + past[2] * past[2];
  if (estimated === undefined && (!inside || beyond === 0)) search(data, point[0], point[2], size[2] / scale);
  if (beyond > 0) {
    // Beside or under the grid, by way of the nearest point over it, which is never too long.
    for (let axis = 0; axis < 3; axis++) away[axis] = past[axis] + (inside ? 0 : away[axis]);
    nearest.squared = beyond + (inside ? 0 : nearest.squared);
  } else if (inside) {
    const sides = [point[0], point[1] - data[BASE], point[2], point[0] - width, Infinity, point[2] - depth];
    sides.forEach((gap, side) => {
      if (gap * gap >= nearest.squared) return;
      nearest.squared = gap * gap;
      for (let axis = 0; axis < 3; axis++) away[axis] = axis === side % 3 ? gap : 0;
    });
  }
  const length = Math.sqrt(away[0] * away[0] + away[1] * away[1] + away[2] * away[2]);
  const side = inside && beyond === 0 ? -1 : 1;
  for (let axis = 0; axis < 3; axis++) out.normal[axis] = length > 0 ? (side * away[axis]) / length : axis % 2;
  out.distance = side * scale * Math.sqrt(nearest.squared);
}
