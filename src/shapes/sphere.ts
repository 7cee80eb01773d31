import { positive, vectorSchema } from '../math/vectors.ts';
import { capsuleGeometry } from './capsule.ts';
import type { ShapeKind } from './kind.ts';

export interface SphereInput {
  type: 'sphere';
  center: readonly number[];
  radius: number;
}

export const sphere: ShapeKind<SphereInput> = {
  type: 'sphere',
  fields: (dim) => ({ center: vectorSchema(dim), radius: positive }),
  geometry: (input, dim) => capsuleGeometry({ ...input, height: 0 }, dim),
};
