import type { Vec3 } from '../../math/vectors.ts';
import { dot, LIGHT, normalized, type Camera } from './camera.ts';
import { unit } from './picture.ts';
import { SoftMap } from './soft-map.ts';

// Two axes across the light's direction.
const ACROSS = normalized([LIGHT[1], -LIGHT[0], 0]);
const ALONG: Vec3 = [-LIGHT[2] * ACROSS[1], LIGHT[2] * ACROSS[0], LIGHT[0] * ACROSS[1] - LIGHT[1] * ACROSS[0]];

/** The soft shadow of the particles: how much of the light they keep from a point of camera space, from 0 to 1. */
export function castShadow(
  camera: Camera,
  points: Float32Array,
  spacing: number,
): (x: number, y: number, depth: number) => number {
  const side = 2 * Math.max(camera.width, camera.height);
  const cell = Math.max(spacing, side / 400);
  const [thickness, heights] = [new SoftMap(side, side, cell), new SoftMap(side, side, cell)];
  const point: Vec3 = [0, 0, 0];
  const moveTo = (x: number, y: number, depth: number): void => {
    point[0] = x - camera.width / 2;
    point[1] = y - camera.height / 2;
    point[2] = depth;
  };

  for (let at = 0; at < points.length; at += 3) {
    moveTo(points[at], points[at + 1], points[at + 2]);
    const [u, v] = [dot(point, ACROSS) + side / 2, dot(point, ALONG) + side / 2];
    thickness.add(u, v, spacing ** 3);
    heights.add(u, v, spacing ** 3 * dot(point, LIGHT));
  }
  thickness.soften();
  heights.soften();

  return (x, y, depth) => {
    moveTo(x, y, depth);
    const u = dot(point, ACROSS) + side / 2;
    const v = dot(point, ALONG) + side / 2;
    const matter = thickness.at(u, v);
    if (matter < 0.01) return 0;
    // A point is shaded once it is further from the light than the mean of the matter on its ray.
    const behind = heights.at(u, v) / matter - dot(point, LIGHT);
    return (matter / (matter + 2 * cell)) * unit(behind / (2 * cell));
  };
}
