// Which of many points is nearest to a place, or about, through a dense grid.
import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../math/vectors.ts';
import { pointAt } from '../sampled/faces.ts';
import type { Field, Voxels } from './voxels.ts';

const place: Vec3 = [0.5, 0.5, 0.5];
const other: Vec3 = [0.5, 0.5, 0.5];

export function nearestPoints(positions: Float64Array, voxels: Voxels): Field {
  const field = voxels.emptyField();
  const distance = (from: Vec3, item: number): number => vec3.distance(from, pointAt(other, positions, 3 * item));
  const { step, dim, strides } = voxels;
  const point: Vec3 = [0.5, 0.5, 0.5];
  // Each point is offered to every corner of its voxel, so that an outermost one is never hidden by one further in.
  for (let item = 0; item < positions.length / 3; item++) {
    pointAt(point, positions, 3 * item);
    for (let axis = 0; axis < 3; axis++) place[axis] = step * Math.floor(point[axis] / step);
    const lowest = voxels.nodeAt(place);
    for (let corner = 0; corner < 2 ** dim; corner++) {
      let node = lowest;
      for (let axis = 0; axis < 3; axis++) {
        other[axis] = place[axis] + step * ((corner >> axis) & 1);
        node += strides[axis] * ((corner >> axis) & 1);
      }
      const found = vec3.distance(point, other);
      if (found >= field.distances[node]) continue;
      field.distances[node] = found;
      field.items[node] = item;
    }
  }
  voxels.spread(field, distance);
  return field;
}

/** The nearest of the points that the corners of a place's voxel know. */
export function nearestIn(positions: Float64Array, voxels: Voxels, { items }: Field): (point: Vec3) => number {
  return (point) => {
    let [best, least] = [0, Infinity];
    for (let corner = 0; corner < 2 ** voxels.dim; corner++) {
      for (let axis = 0; axis < 3; axis++) place[axis] = point[axis] + voxels.step * (((corner >> axis) & 1) - 0.5);
      const item = items[voxels.nodeAt(place)];
      const found = vec3.distance(point, pointAt(other, positions, 3 * item));
      if (found < least) [best, least] = [item, found];
    }
    return best;
  };
}
