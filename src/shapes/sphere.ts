import { lift, positive, vectorSchema } from '../math/vectors.ts';
import type { ShapeKind } from './kind.ts';
import { part } from './primitives.ts';

export interface SphereInput {
  type: 'sphere';
  center: readonly number[];
  radius: number;
}

export const sphere: ShapeKind<SphereInput> = {
  type: 'sphere',
  fields: (dim) => ({ center: vectorSchema(dim), radius: positive }),
  geometry: ({ center, radius }, dim) => ({
    center: lift(center),
    halfExtents: [radius, radius, dim === 3 ? radius : 0],
    parts: [part('capsule', [radius, 0, 0])],
  }),
};
