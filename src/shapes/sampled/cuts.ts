// Cuts a triangle into convex fragments along the lines where other triangles meet it.
import { vec3 } from 'gl-matrix';
import { lift, type Vec3 } from '../../math/vectors.ts';
import { moved, pointAt, type Face } from './faces.ts';

export type Segment = [from: Vec3, to: Vec3];
/** Convex, and anticlockwise about the normal of the face that it is part of. */
export type Fragment = Vec3[];

const between = (from: Vec3, to: Vec3, share: number): Vec3 => vec3.lerp(lift(), from, to, share) as Vec3;

/** How far a point lies to the left of the line from `a` to `b`, seen from where `normal` points. */
function leftOf(a: Vec3, b: Vec3, normal: Vec3, point: Vec3): number {
  const x = b[0] - a[0];
  const y = b[1] - a[1];
  const z = b[2] - a[2];
  const across =
    (normal[1] * z - normal[2] * y) * (point[0] - a[0]) +
    (normal[2] * x - normal[0] * z) * (point[1] - a[1]) +
    (normal[0] * y - normal[1] * x) * (point[2] - a[2]);
  return across / Math.sqrt(x * x + y * y + z * z);
}

/** A quick test of whether a triangle lies beyond one of a face's edges, but for a corner, and so cannot meet it along a line. */
export function clearOf({ points, normal }: Face, triangles: Float32Array, tolerance: number): (at: number) => boolean {
  const outward = points.map((from, corner) => {
    const along = moved(points[(corner + 1) % 3], from, -1);
    return vec3.normalize(along, vec3.cross(along, along, normal));
  });
  return (at) => {
    for (let edge = 0; edge < 3; edge++) {
      const out = outward[edge];
      const start = vec3.dot(out, points[edge]);
      let beyond = 0;
      for (let word = at; word < at + 9; word += 3) {
        const past = out[0] * triangles[word] + out[1] * triangles[word + 1] + out[2] * triangles[word + 2] - start;
        beyond += past > tolerance ? 1 : past < -tolerance ? -3 : 0;
      }
      if (beyond >= 2) return true;
    }
    return false;
  };
}

const heights: Vec3 = [0.5, 0.5, 0.5];

/** Where the triangle at `at` meets a face's plane: nowhere, along one segment, or along its three edges if it lies in it. */
export function meetings({ center, normal }: Face, triangles: Float32Array, at: number, tolerance: number): Segment[] {
  let [above, below] = [0, 0];
  for (let corner = 0; corner < 3; corner++) {
    let height = 0;
    for (let axis = 0; axis < 3; axis++) height += normal[axis] * (triangles[at + 3 * corner + axis] - center[axis]);
    heights[corner] = Math.abs(height) > tolerance ? height : 0;
    if (height > tolerance) above++;
    if (height < -tolerance) below++;
  }
  if (above + below > 1 && above * below === 0) return [];
  const corners = [0, 3, 6].map((word) => pointAt([0.5, 0.5, 0.5], triangles, at + word));
  if (above + below === 0) return corners.map((from, corner) => [from, corners[(corner + 1) % 3]]);
  const ends: Vec3[] = [];
  corners.forEach((from, corner) => {
    const here = heights[corner];
    const next = heights[(corner + 1) % 3];
    if (here === 0) ends.push(from);
    else if (here * next < 0) ends.push(between(from, corners[(corner + 1) % 3], here / (here - next)));
  });
  return [ends as Segment];
}

/** The length of a segment that lies at least `margin` inside a fragment. */
export function lengthWithin(fragment: Fragment, normal: Vec3, [from, to]: Segment, margin: number): number {
  let [start, end] = [0, 1];
  for (let corner = 0; corner < fragment.length && start < end; corner++) {
    const next = fragment[(corner + 1) % fragment.length];
    const first = leftOf(fragment[corner], next, normal, from) - margin;
    const last = leftOf(fragment[corner], next, normal, to) - margin;
    if (first < 0 && last < 0) return 0;
    if (first < 0) start = Math.max(start, first / (first - last));
    if (last < 0) end = Math.min(end, first / (first - last));
  }
  return Math.max(end - start, 0) * vec3.distance(from, to);
}

/** Whether a point lies on a face, or at most `height` over or under it. */
export function liesOn({ points, center, normal }: Face, point: Vec3, height: number): boolean {
  if (Math.abs(vec3.dot(normal, point) - vec3.dot(normal, center)) > height) return false;
  return points.every((from, corner) => leftOf(from, points[(corner + 1) % 3], normal, point) >= -1e-3 * height);
}

/** The fragment, in two if the segment runs through it. */
export function split(fragment: Fragment, normal: Vec3, segment: Segment, tolerance: number): Fragment[] {
  if (lengthWithin(fragment, normal, segment, tolerance) === 0) return [fragment];
  const sides = fragment
    .map((point) => leftOf(...segment, normal, point))
    .map((side) => (Math.abs(side) > tolerance / 2 ? side : 0));
  const [left, right]: Fragment[] = [[], []];
  fragment.forEach((point, corner) => {
    const next = (corner + 1) % fragment.length;
    if (sides[corner] >= 0) left.push(point);
    if (sides[corner] <= 0) right.push(point);
    if (sides[corner] * sides[next] >= 0) return;
    const crossing = between(point, fragment[next], sides[corner] / (sides[corner] - sides[next]));
    left.push(crossing);
    right.push(crossing);
  });
  return [left, right].filter((half) => half.length > 2);
}
