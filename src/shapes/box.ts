import * as z from 'zod/mini';
import { centerOf, lift, mapAxes, positive, vectorSchema, type Dim, type Vec3 } from '../math/vectors.ts';
import type { Fault, ShapeKind } from './kind.ts';
import { Moments } from './moments.ts';
import { piece, type Piece } from './primitives.ts';
import { ENDLESS, type Geometry } from './shape.ts';

export interface BoxInput {
  type: 'box';
  min: readonly number[];
  max: readonly number[];
  /** Makes it hollow and open at the top, with walls this thick inside `min` and `max`. */
  thickness?: number;
}

export function cornersFault({ min, max }: Pick<BoxInput, 'min' | 'max'>): Fault | undefined {
  if (min.every((low, axis) => low < max[axis])) return undefined;
  return ['max', `must be above min [${min.join(', ')}] on every axis`];
}

export function thicknessFault(thickness: number | undefined, most: number): Fault | undefined {
  if (thickness === undefined || thickness < most) return undefined;
  return ['thickness', `leaves no room inside; it must be below ${Number(most.toPrecision(6))}`];
}

/** The outward normals of a box's faces. */
function faceNormals(dim: Dim): Vec3[] {
  return Array.from({ length: 2 * dim }, (_, face) => mapAxes((axis) => (axis !== face >> 1 ? 0 : face & 1 ? 1 : -1)));
}

function addBox(moments: Moments, half: Vec3, dim: Dim, sign = 1, y = 0): Moments {
  const volume = half.slice(0, dim).reduce((product, length) => 2 * length * product, sign);
  const spread = mapAxes((axis) => (axis < dim ? half[axis] ** 2 / 3 : 0));
  return moments.add(volume, [0, y, 0], spread);
}

export function boxGeometry(center: Vec3, half: Vec3, dim: Dim, thickness?: number): Geometry {
  const slab = (size: Vec3, offset?: Vec3): Piece => piece('box', lift(size.slice(0, dim), ENDLESS), offset);
  if (thickness === undefined) {
    const wall = (normal: Vec3): Piece => {
      const offset = mapAxes((axis) => normal[axis] * half[axis]);
      const inward = mapAxes((axis) => 0 - normal[axis]);
      return piece('plane', inward, offset);
    };
    return {
      center,
      halfExtents: half,
      pieces: [slab(half)],
      containerPieces: faceNormals(dim).map(wall),
      moments: () => addBox(new Moments(), half, dim),
    };
  }
  const wall = (normal: Vec3): Piece =>
    slab(
      mapAxes((axis) => (normal[axis] === 0 ? half[axis] : thickness / 2)),
      mapAxes((axis) => normal[axis] * (half[axis] - thickness / 2)),
    );
  const cavity = mapAxes((axis) => half[axis] - (axis === 1 ? thickness / 2 : thickness));
  return {
    center,
    halfExtents: half,
    pieces: faceNormals(dim)
      .filter(([, up]) => up <= 0)
      .map(wall),
    moments: () => addBox(addBox(new Moments(), half, dim), cavity, dim, -1, thickness / 2),
  };
}

export const box: ShapeKind<BoxInput> = {
  type: 'box',
  upright: true,
  fields: (dim) => ({ min: vectorSchema(dim), max: vectorSchema(dim), thickness: z.optional(positive) }),
  fault: cornersFault,
  geometry(input, dim) {
    const min = lift(input.min);
    const max = lift(input.max);
    const half = mapAxes((axis) => (max[axis] - min[axis]) / 2);
    const room = Math.min(...half.slice(0, dim).map((length, axis) => (axis === 1 ? 2 : 1) * length));
    return thicknessFault(input.thickness, room) ?? boxGeometry(centerOf({ min, max }), half, dim, input.thickness);
  },
};
