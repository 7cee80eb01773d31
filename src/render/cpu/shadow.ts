import { vec3 } from 'gl-matrix';
import { saturate } from '../../math/scalars.ts';
import { DensityMap } from './density-map.ts';
import type { Projection } from './projection.ts';

/** Towards the light, in camera space. */
export const LIGHT = vec3.normalize([0, 0, 0], [-0.38, -0.76, -0.52]);
// Two axes across the light's direction.
const ACROSS = vec3.normalize([0, 0, 0], [LIGHT[1], -LIGHT[0], 0]);
const ALONG = vec3.cross([0, 0, 0], LIGHT, ACROSS);

/** The soft shadow of the particles: how much of the light they keep from a point of camera space, from 0 to 1. */
export function castShadow(
  { width, height }: Projection,
  points: Float64Array,
  spacing: number,
): (x: number, y: number, depth: number) => number {
  const side = 2 * Math.max(width, height);
  const cell = Math.max(spacing, side / 400);
  const thickness = new DensityMap(side, side, cell);
  const heights = new DensityMap(side, side, cell);
  const fromLight = (x: number, y: number, depth: number): [u: number, v: number, height: number] => {
    const point = [x - width / 2, y - height / 2, depth];
    return [vec3.dot(point, ACROSS) + side / 2, vec3.dot(point, ALONG) + side / 2, vec3.dot(point, LIGHT)];
  };

  for (let at = 0; at < points.length; at += 3) {
    const [u, v, towardsLight] = fromLight(points[at], points[at + 1], points[at + 2]);
    thickness.add(u, v, spacing ** 3);
    heights.add(u, v, spacing ** 3 * towardsLight);
  }
  thickness.soften();
  heights.soften();

  return (x, y, depth) => {
    const [u, v, towardsLight] = fromLight(x, y, depth);
    const matter = thickness.at(u, v);
    if (matter < 0.01) return 0;
    // A point is shaded once it is further from the light than the mean of the matter on its ray.
    return (matter / (matter + 2 * cell)) * saturate((heights.at(u, v) / matter - towardsLight) / (2 * cell));
  };
}
