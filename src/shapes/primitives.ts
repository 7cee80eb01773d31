import { vec3 } from 'gl-matrix';
import { enumerate, floats, unsigned, type Constants } from '../gpu/constants.ts';
import type { Up } from '../math/up.ts';
import { mapAxes, type Vec3 } from '../math/vectors.ts';
import { DEFORMING_LAYOUT, type Playback } from './deforming/playback.ts';
import type { Deforming, deformingSurface } from './deforming/surface.ts';
import { FAR_BOX, FEATURES } from './sampled/nearest.ts';
import { EXACT, NEEDS, type Baked, type Need, type Sampled } from './sampled/need.ts';
import { TERRAIN_LAYOUT, terrainSurface } from './sampled/terrain.ts';
import { TRIANGLES_LAYOUT, trianglesSurface } from './sampled/triangles.ts';
import { COARSE, FOLDED, THIN } from './sampled/voxels.ts';
import type { Surface } from './surface.ts';

export const PRIMITIVES = ['plane', 'box', 'capsule', 'ring', 'cone', 'triangles', 'terrain'] as const;

export const shapeConstants = (up: Up): Constants => ({
  Z_UP: String(up === 'z'),
  ...unsigned({
    ...enumerate(PRIMITIVES),
    ...FEATURES,
    ...NEEDS,
    ...TRIANGLES_LAYOUT,
    ...TERRAIN_LAYOUT,
    ...DEFORMING_LAYOUT,
  }),
  ...floats({ FAR_BOX, COARSE, FOLDED, THIN }),
});

/** Cells from a surface within which every distance is exact. Further off, one may be too short but never too long. */
export const EXACT_RANGE = 2.5;

/**
 * One piece of a solid, in its shape's frame. A container or a cup is several, so that a particle in a corner feels
 * every wall, and a block tests only the walls near it.
 */
export interface Piece extends Partial<Baked> {
  primitive: (typeof PRIMITIVES)[number];
  /**
   * plane: its normal. box: half extents. capsule (a sphere if it has no length) and cone: radius, half height.
   * ring (a rectangle swept around y; a cylinder if it reaches the axis): half width, half height, middle radius.
   * triangles and terrain: the length of a unit of `data`, how far the solid reaches past its faces, and the range of
   * exact distances, negative where the free side is the inside.
   */
  size: Vec3;
  offset: Vec3;
  /** The solid is everything outside the primitive. */
  inverted: boolean;
  /** A capsule, ring, cone or terrain stands on z, not y. All those of a scene do or none, so shaders have it as `Z_UP`. */
  zUp?: boolean;
  /** What a sampled primitive needs beyond its size. The GPU gets it as it is, in `shape_data`. */
  data?: Float32Array;
  /** Only if the data is frames of triangles. */
  playback?: Playback;
  /** It comes with a deforming piece, so that a page with none does not fetch it. */
  deformingSurface?: typeof deformingSurface;
}

export function piece(primitive: Piece['primitive'], size: Vec3, offset: Vec3 = [0, 0, 0], inverted = false): Piece {
  return { primitive, size, offset, inverted };
}

/** The same surface with the solid on its other side. */
export function inverse(piece: Piece): Piece {
  const [scale, padding, range] = piece.size;
  return {
    ...piece,
    inverted: !piece.inverted,
    size: piece.primitive === 'triangles' ? [scale, padding, -range] : piece.size,
  };
}

export function pieceInCells(piece: Piece, cellSize: number): Piece {
  const scale = piece.primitive === 'plane' ? 1 : 1 / cellSize;
  return {
    ...piece,
    size: mapAxes((axis) => scale * piece.size[axis]),
    offset: mapAxes((axis) => piece.offset[axis] / cellSize),
  };
}

function set(out: Surface, distance: number, x: number, y: number, z: number): void {
  out.distance = distance;
  out.normal[0] = x;
  out.normal[1] = y;
  out.normal[2] = z;
}

function awayFromOrigin(out: Surface, x: number, y: number, z: number): void {
  const length = Math.sqrt(x * x + y * y + z * z);
  if (length > 0) set(out, length, x / length, y / length, z / length);
  else set(out, 0, 0, 1, 0);
}

function side(value: number): number {
  return value < 0 ? -1 : 1;
}

function box(out: Surface, x: number, y: number, z: number, halfX: number, halfY: number, halfZ: number): void {
  const dx = Math.abs(x) - halfX;
  const dy = Math.abs(y) - halfY;
  const dz = Math.abs(z) - halfZ;
  if (dx > 0 || dy > 0 || dz > 0) {
    awayFromOrigin(out, side(x) * Math.max(dx, 0), side(y) * Math.max(dy, 0), side(z) * Math.max(dz, 0));
  } else if (dx >= dy && dx >= dz) set(out, dx, side(x), 0, 0);
  else if (dy >= dz) set(out, dy, 0, side(y), 0);
  else set(out, dz, 0, 0, side(z));
}

/** The half-profile of a cone whose apex is up, with `x` as the distance from its axis. */
function coneProfile(out: Surface, x: number, y: number, radius: number, halfHeight: number): void {
  const slant = Math.sqrt(radius * radius + 4 * halfHeight * halfHeight);
  const nx = (2 * halfHeight) / slant;
  const ny = radius / slant;
  const fromSide = x * nx + (y - halfHeight) * ny;
  const fromBase = -halfHeight - y;
  const alongSide = x * ny - (y - halfHeight) * nx;
  if (alongSide < 0 && y > halfHeight) awayFromOrigin(out, x, y - halfHeight, 0);
  else if (alongSide > slant && x > radius) awayFromOrigin(out, x - radius, y + halfHeight, 0);
  else if (fromSide > fromBase) set(out, fromSide, nx, ny, 0);
  else set(out, fromBase, 0, -1, 0);
}

const fromOffset: Vec3 = [0.5, 0.5, 0.5];

/** The surface of a piece nearest to a point, both in the shape's frame. */
export function pieceSurface(piece: Piece, point: Vec3, out: Surface, need: Need = EXACT, range = 0): void {
  const { primitive, size, offset, inverted, data, zUp } = piece;
  const x = point[0] - offset[0];
  const y = zUp ? point[2] - offset[2] : point[1] - offset[1];
  const z = zUp ? offset[1] - point[1] : point[2] - offset[2];
  if (primitive === 'plane') {
    set(out, x * size[0] + y * size[1] + z * size[2], size[0], size[1], size[2]);
  } else if (primitive === 'box') {
    box(out, x, y, z, size[0], size[1], size[2]);
  } else if (primitive === 'capsule') {
    awayFromOrigin(out, x, y - Math.min(Math.max(y, -size[1]), size[1]), z);
    out.distance -= size[0];
  } else if (piece.playback) {
    piece.deformingSurface!(out, piece as Deforming, point, range);
  } else if (data) {
    vec3.set(fromOffset, x, y, z);
    (primitive === 'terrain' ? terrainSurface : trianglesSurface)(out, piece as Sampled, fromOffset, need, range);
  } else {
    const radial = Math.sqrt(x * x + z * z);
    if (primitive === 'ring') box(out, radial - size[2], y, 0, size[0], size[1], Infinity);
    else coneProfile(out, radial, y, size[0], size[1]);
    const [outward, up] = out.normal;
    if (radial > 0) set(out, out.distance, (outward * x) / radial, up, (outward * z) / radial);
  }
  if (zUp) set(out, out.distance, out.normal[0], -out.normal[2], out.normal[1]);
  if (inverted) set(out, -out.distance, -out.normal[0], -out.normal[1], -out.normal[2]);
}
