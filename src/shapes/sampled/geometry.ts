// What meshes and polygons share: walls and regions made of triangles.
import { vec3 } from 'gl-matrix';
import { centerOf, mapAxes, type Dim, type Vec3 } from '../../math/vectors.ts';
import { Moments } from '../moments.ts';
import type { Geometry } from '../shape.ts';
import { boundsOf, eachFace, type Faces } from './faces.ts';

/**
 * In cells. A piece made of triangles tells only of its nearest wall, so in a corner a particle can step a little way
 * into the other one. From less than half this deep it is pushed back out on the side where it was.
 */
export const THINNEST_WALL = 0.5;

/** How far a solid must grow for its walls to be thick enough on average. */
export function paddingFor(volume: number, area: number, cellSize: number): number {
  return Math.max(THINNEST_WALL * cellSize - (2 * volume) / area, 0) / 2;
}

export type Frame = Pick<Geometry, 'center' | 'halfExtents'>;

/** Moves `vertices` so that the centre of their box is at the origin. */
export function centerVertices(vertices: number[] | Float64Array): Frame {
  const bounds = boundsOf(vertices);
  const center = centerOf(bounds);
  for (let at = 0; at < vertices.length; at++) vertices[at] -= center[at % 3];
  return { center, halfExtents: mapAxes((axis) => bounds.max[axis] - center[axis]) };
}

export function padded({ center, halfExtents }: Frame, padding: number, dim: Dim): Frame {
  return { center, halfExtents: mapAxes((axis) => (axis < dim ? halfExtents[axis] + padding : 0)) };
}

/** In 2D a face stands for its first edge. */
export function addSolid(moments: Moments, faces: Faces, dim: Dim): Moments {
  const origin: Vec3 = [0, 0, 0];
  eachFace(faces, ([a, b, c], area) => {
    if (dim === 3) moments.addSimplex(vec3.dot(a, area) / 3, [origin, a, b, c]);
    else moments.addSimplex((a[0] * b[1] - a[1] * b[0]) / 2, [origin, a, b]);
  });
  return moments;
}

export function addSheet(moments: Moments, faces: Faces, dim: Dim, thickness: number): Moments {
  eachFace(faces, (points, area) => {
    const size = dim === 3 ? vec3.length(area) : vec3.distance(points[0], points[1]);
    moments.addSimplex(size * thickness, points.slice(0, dim));
  });
  return moments;
}
