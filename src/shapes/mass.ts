import { SiltError } from '../errors.ts';
import { mapAxes, type Dim, type Mat3, type Vec3 } from '../math/vectors.ts';
import type { Shape } from './shape.ts';

/** At unit density, in the shape's frame, and per metre of depth in 2D. */
export interface MassProperties {
  volume: number;
  centroid: Vec3;
  /** About the centroid. A 2D body turns with the last entry. */
  inertia: Mat3;
}

export function massProperties({ type, geometry }: Shape, dim: Dim): MassProperties {
  if (!geometry.moments) throw new SiltError('invalid-scene', `A ${type} has no volume, so it cannot have a mass.`);
  const { volume, first, second } = geometry.moments();
  const centroid = mapAxes((axis) => first[axis] / volume);
  const spread = second.map((value, at) => value - volume * centroid[at % 3] * centroid[Math.floor(at / 3)]);
  const trace = spread[0] + spread[4] + (dim === 3 ? spread[8] : 0);
  return { volume, centroid, inertia: spread.map((value, at) => (at % 4 === 0 ? trace : 0) - value) };
}
