import { lift, type Dim } from '../math/vectors.ts';
import { addCylinder, uprightFields, type Upright } from './cylinder.ts';
import type { ShapeKind } from './kind.ts';
import { Moments } from './moments.ts';
import { piece } from './primitives.ts';
import type { Geometry } from './shape.ts';

/** `height` is between the centres of its round ends, as in three.js. */
export interface CapsuleInput extends Upright {
  type: 'capsule';
}

function capsuleMoments({ radius, height }: Upright, dim: Dim): Moments {
  const moments = new Moments();
  if (dim === 3) addCylinder(moments, radius, height);
  else moments.add(2 * radius * height, [0, 0, 0], [radius ** 2 / 3, height ** 2 / 12, 0]);
  const endVolume = Math.PI * radius ** dim * (dim === 3 ? 2 / 3 : 1 / 2);
  const rise = radius * (dim === 3 ? 3 / 8 : 4 / (3 * Math.PI));
  const spread = radius ** 2 / (dim + 2);
  for (const end of [-1, 1]) {
    moments.add(endVolume, [0, end * (height / 2 + rise), 0], [spread, spread - rise ** 2, dim === 3 ? spread : 0]);
  }
  return moments;
}

export function capsuleGeometry(input: Upright, dim: Dim): Geometry {
  const { center, radius, height } = input;
  return {
    center: lift(center),
    halfExtents: [radius, radius + height / 2, dim === 3 ? radius : 0],
    pieces: [piece('capsule', [radius, height / 2, 0])],
    moments: () => capsuleMoments(input, dim),
  };
}

export const capsule: ShapeKind<CapsuleInput> = {
  type: 'capsule',
  upright: true,
  fields: uprightFields,
  geometry: capsuleGeometry,
};
