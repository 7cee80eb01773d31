import { lift } from '../math/vectors.ts';
import { uprightFields, type Upright } from './cylinder.ts';
import type { ShapeKind } from './kind.ts';
import { Moments } from './moments.ts';
import { EXACT_RANGE, piece, type Piece } from './primitives.ts';

/** Its apex is up, and `center` is half way up. */
export interface ConeInput extends Upright {
  type: 'cone';
}

function sideWalls({ radius, height }: Upright, dim: number, cellSize: number): Piece[] {
  if (dim === 2) {
    const slant = Math.hypot(radius, height);
    return [-1, 1].map((side) => piece('plane', [(side * height) / slant, -radius / slant, 0], [0, height / 2, 0]));
  }
  // A longer cone, whose own base is out of reach behind the floor.
  const extra = EXACT_RANGE * cellSize;
  return [piece('cone', [radius * (1 + extra / height), (height + extra) / 2, 0], [0, -extra / 2, 0], true)];
}

export const cone: ShapeKind<ConeInput> = {
  type: 'cone',
  upright: true,
  fields: uprightFields,
  geometry(input, dim, cellSize) {
    const { center, radius, height } = input;
    const r2 = radius ** 2;
    const h2 = height ** 2;
    return {
      center: lift(center),
      halfExtents: [radius, height / 2, dim === 3 ? radius : 0],
      pieces: [piece('cone', [radius, height / 2, 0])],
      containerPieces: [...sideWalls(input, dim, cellSize), piece('plane', [0, 1, 0], [0, -height / 2, 0])],
      moments: () =>
        dim === 2
          ? new Moments().add(radius * height, [0, -height / 6, 0], [r2 / 6, h2 / 18, 0])
          : new Moments().add((Math.PI * r2 * height) / 3, [0, -height / 4, 0], [0.15 * r2, 0.0375 * h2, 0.15 * r2]),
    };
  },
};
