import { vec3 } from 'gl-matrix';
import { lift, vectorSchema, type Vec3 } from '../math/vectors.ts';
import type { ShapeKind } from './kind.ts';
import { piece } from './primitives.ts';
import { ENDLESS } from './shape.ts';

export interface PlaneInput {
  type: 'plane';
  point: readonly number[];
  /** Points out of the solid; of any length. */
  normal: readonly number[];
}

export const plane: ShapeKind<PlaneInput> = {
  type: 'plane',
  fields: (dim) => ({ point: vectorSchema(dim), normal: vectorSchema(dim) }),
  fault: ({ normal }) =>
    normal.every((value) => value === 0) ? ['normal', 'is zero; give the direction out of the solid'] : undefined,
  geometry: ({ point, normal }, dim) => ({
    center: lift(point),
    halfExtents: [ENDLESS, ENDLESS, dim === 3 ? ENDLESS : 0],
    pieces: [piece('plane', vec3.normalize([0, 0, 0], lift(normal)) as Vec3)],
  }),
};
