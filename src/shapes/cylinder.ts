import * as z from 'zod/mini';
import { lift, positive, vectorSchema, type Dim } from '../math/vectors.ts';
import { boxGeometry, thicknessFault } from './box.ts';
import type { ShapeKind } from './kind.ts';
import { Moments } from './moments.ts';
import { piece } from './primitives.ts';
import { ENDLESS } from './shape.ts';

/** A shape that is round about the axis that is up. */
export interface Upright {
  center: readonly number[];
  radius: number;
  height: number;
}

export interface CylinderInput extends Upright {
  type: 'cylinder';
  /** Makes it hollow and open at the top, with walls this thick inside `radius` and `height`. */
  thickness?: number;
}

export function uprightFields(dim: Dim): z.core.$ZodShape {
  return { center: vectorSchema(dim), radius: positive, height: positive };
}

export function addCylinder(moments: Moments, radius: number, height: number, sign = 1, y = 0): Moments {
  const across = radius ** 2 / 4;
  return moments.add(sign * Math.PI * radius ** 2 * height, [0, y, 0], [across, height ** 2 / 12, across]);
}

export const cylinder: ShapeKind<CylinderInput> = {
  type: 'cylinder',
  upright: true,
  fields: (dim) => ({ ...uprightFields(dim), thickness: z.optional(positive) }),
  fault: ({ radius, height, thickness }) => thicknessFault(thickness, Math.min(radius, height)),
  geometry(input, dim) {
    const { radius, height, thickness } = input;
    const center = lift(input.center);
    const half = height / 2;
    if (dim === 2) return boxGeometry(center, [radius, half, 0], dim, thickness);
    const outer = (): Moments => addCylinder(new Moments(), radius, height);
    const frame = { center, halfExtents: lift([radius, half, radius]) };
    if (thickness === undefined) {
      const containerPieces = [
        piece('ring', [radius, ENDLESS, 0], [0, 0, 0], true),
        piece('plane', [0, 1, 0], [0, -half, 0]),
        piece('plane', [0, -1, 0], [0, half, 0]),
      ];
      return { ...frame, pieces: [piece('ring', [radius, half, 0])], containerPieces, moments: outer };
    }
    const side = piece('ring', [thickness / 2, half, radius - thickness / 2]);
    const floor = piece('ring', [radius, thickness / 2, 0], [0, thickness / 2 - half, 0]);
    const moments = (): Moments => addCylinder(outer(), radius - thickness, height - thickness, -1, thickness / 2);
    return { ...frame, pieces: [side, floor], moments };
  },
};
