// A ray finds the first ball round a particle, and then moves along itself to the smooth surface: the points that lie a fixed
// distance from the weighted mean of the particles (Zhu and Bridson 2005).
import { vec3 } from 'gl-matrix';
import { pointOn, type Ray } from '../../math/ray.ts';
import { scaled, type Vec3 } from '../../math/vectors.ts';
import type { Gathered, Neighbors } from './neighbors.ts';
import { BALL, MEAN_DEPTH, NORMAL_AGREEMENT, NORMAL_RADIUS, RAY_GAIN, RAY_STEPS } from './weights.ts';

interface Hit {
  distance: number;
  normal: Vec3;
  material: number;
}

function firstBall(neighbors: Neighbors, ray: Ray, end: number): number {
  const { start, direction } = ray;
  let first = Infinity;
  const meet = (position: Vec3): void => {
    const along = vec3.dot(position, direction) - vec3.dot(start, direction);
    const inside = BALL ** 2 - (vec3.squaredDistance(position, start) - along * along);
    if (along > 0 && inside > 0) first = Math.min(first, Math.max(along - Math.sqrt(inside), 0));
  };
  for (let done = 0; done <= Math.min(first, end); done++) neighbors.near(pointOn(ray, done + 0.5), 0.5 + BALL, meet);
  return first;
}

function outward({ offset }: Gathered, direction: Vec3): Vec3 {
  const length = vec3.length(offset);
  return length > 0 ? scaled(offset, -1 / length) : scaled(direction, -1);
}

/** The ray's direction is a unit vector. */
export function firstHit(neighbors: Neighbors, source: Ray, limit: number): Hit | undefined {
  const { direction } = source;
  const span = neighbors.clip(source.start, direction);
  const start = Math.max(span[0], 0);
  // The surface may lie before the ball.
  const end = Math.min(span[1], limit + 1) - start;
  if (end < 0) return undefined;
  const ray = { start: pointOn(source, start), direction };
  let near = neighbors.weigh(ray.start);
  let normal = scaled(direction, -1);
  let material = near.material;
  const inDrop = near.squared < 2 * BALL ** 2 && vec3.length(near.offset) <= MEAN_DEPTH * near.weight;
  if (neighbors.unitFill * near.weight >= 0.5 || inDrop) return { distance: 0, normal, material };
  let along = firstBall(neighbors, ray, end);
  if (along > end) return undefined;
  for (let step = 0, next = along; step <= RAY_STEPS; step++) {
    near = neighbors.weigh(pointOn(ray, next));
    if (near.weight === 0) break;
    [along, material, normal] = [next, near.material, outward(near, direction)];
    // Newton's step, damped for a ray that only grazes. From inside it always goes back.
    const height = vec3.length(near.offset) / near.weight - MEAN_DEPTH;
    const cosine = -vec3.dot(normal, direction);
    const slope = height < 0 ? Math.abs(cosine) : cosine;
    next = Math.max(along + Math.min(Math.max((RAY_GAIN * height * slope) / (slope * slope + 0.01), -0.5), 0.5), 0);
  }
  if (start + along > limit) return undefined;
  const smoother = outward(neighbors.weigh(pointOn(ray, along), NORMAL_RADIUS), direction);
  const agrees = vec3.dot(normal, smoother) > NORMAL_AGREEMENT;
  return { distance: start + along, normal: agrees ? smoother : normal, material };
}
