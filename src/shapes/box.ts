import { centerOf, lift, mapAxes, vectorSchema } from '../math/vectors.ts';
import type { ShapeKind } from './kind.ts';
import { part } from './primitives.ts';
import { ENDLESS } from './shape.ts';

export interface BoxInput {
  type: 'box';
  min: readonly number[];
  max: readonly number[];
}

export const box: ShapeKind<BoxInput> = {
  type: 'box',
  fields: (dim) => ({ min: vectorSchema(dim), max: vectorSchema(dim) }),
  fault: ({ min, max }) =>
    min.some((low, axis) => low >= max[axis])
      ? ['max', `must be above min [${min.join(', ')}] on every axis`]
      : undefined,
  geometry(input, dim) {
    const [min, max] = [lift(input.min), lift(input.max)];
    const half = mapAxes((axis) => (max[axis] - min[axis]) / 2);
    const walls = Array.from({ length: 2 * dim }, (_, wall) => {
      const inward = mapAxes((axis) => (axis !== wall >> 1 ? 0 : wall & 1 ? -1 : 1));
      return part(
        'plane',
        inward,
        mapAxes((axis) => -inward[axis] * half[axis]),
      );
    });
    return {
      center: centerOf({ min, max }),
      halfExtents: half,
      parts: [part('box', lift(half.slice(0, dim), ENDLESS))],
      containerParts: walls,
    };
  },
};
