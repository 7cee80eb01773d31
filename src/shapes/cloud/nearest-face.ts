// Which place on a mesh's faces is nearest to a point, or about. The faces are strewn with points for that, since a
// mesh's own tree is welded, and so cannot tell the two sides of a seam of colour apart.
import { vec3 } from 'gl-matrix';
import { lift, type Vec3 } from '../../math/vectors.ts';
import { pointAt } from '../sampled/faces.ts';
import type { Blend } from '../shape.ts';
import { nearestIn, nearestPoints } from './nearest-point.ts';
import { affordableStep, voxelsAround } from './voxels.ts';

/** The vertices are centred on the origin. The search has the step `finest`, unless that takes too many voxels. */
export function nearestOnFaces(
  vertices: ArrayLike<number>,
  corners: ArrayLike<number>,
  halfExtents: Vec3,
  finest: number,
): (point: Vec3) => Blend {
  const step = affordableStep(halfExtents, 0, finest, 3);

  // For each point: its place, and its face's first corner with the shares of the other two.
  const [places, sources]: number[][] = [[], []];
  const [a, b, c] = [lift(), lift(), lift()];
  for (let face = 0; face < corners.length; face += 3) {
    [a, b, c].forEach((corner, at) => pointAt(corner, vertices, 3 * corners[face + at]));
    const rows = Math.ceil(Math.max(vec3.distance(a, b), vec3.distance(a, c)) / step);
    for (let row = 0; row < rows; row++) {
      const down = (row + 0.5) / rows;
      const count = Math.ceil((down * vec3.distance(b, c)) / step);
      for (let along = 0; along < count; along++) {
        const toC = (down * (along + 0.5)) / count;
        for (let axis = 0; axis < 3; axis++) places.push((1 - down) * a[axis] + (down - toC) * b[axis] + toC * c[axis]);
        sources.push(face, down - toC, toC);
      }
    }
  }
  const positions = Float64Array.from(places);
  const voxels = voxelsAround(halfExtents, 0, step, 3);
  const nearest = nearestIn(positions, voxels, nearestPoints(positions, voxels));
  return (point) => {
    const at = 3 * nearest(point);
    const [face, toB, toC] = sources.slice(at, at + 3);
    return [1 - toB - toC, toB, toC].map((share, corner) => [corners[face + corner], share]);
  };
}
