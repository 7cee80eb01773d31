// What an emitter's shape looks like along its flow. A jet carries that area times its speed.
import { vec3 } from 'gl-matrix';
import { GOLDEN, mix } from '../math/scalars.ts';
import { cross } from '../math/turns.ts';
import { lift, mapAxes, type Dim, type Vec3 } from '../math/vectors.ts';
import { localDirection, type Shape } from '../shapes/shape.ts';

/** Enough to measure an area within about 0.3%; and within about 1%, for a game that aims a hose in every frame. */
const RAYS = { exact: { 2: 2048, 3: 6765 }, quick: { 2: 256, 3: 610 } };
/** Along each ray, across the whole shape. */
const STEPS = 48;

/**
 * The length of the line through `point` that lies inside the shape, from `from` to `to` along `along`. With `any` it
 * stops at the first step inside.
 */
function chord(shape: Shape, point: Vec3, along: Vec3, [from, to]: number[], any = false): number {
  const step = (to - from) / STEPS;
  const depth = vec3.dot(point, along);
  let inside = 0;
  for (let at = from + step / 2 - depth; at < to - depth && !(any && inside > 0); at += step) {
    if (shape.contains(point[0] + at * along[0], point[1] + at * along[1], point[2] + at * along[2])) inside += step;
  }
  return inside;
}

/** The least and the most that the shape's box reaches along a direction. */
function reach({ pose, geometry }: Shape, direction: Vec3): number[] {
  const own = localDirection(pose, direction);
  const half = geometry.halfExtents.reduce((sum, extent, axis) => sum + extent * Math.abs(own[axis]), 0);
  return [-half, half].map((offset) => vec3.dot(pose.position, direction) + offset);
}

/** The area of the shape's shadow along a unit vector; in 2D its width. */
export function crossSection(shape: Shape, along: Vec3, dim: Dim, quick: boolean): number {
  const rays = RAYS[quick ? 'quick' : 'exact'][dim];
  const aside: Vec3 = dim === 2 || Math.abs(along[2]) < 0.9 ? [0, 0, 1] : [1, 0, 0];
  const u = vec3.normalize(lift(), cross(along, aside)) as Vec3;
  const v = cross(along, u);
  const [[u0, u1], [v0, v1], depths] = [u, v, along].map((direction) => reach(shape, direction));
  let hits = 0;
  for (let ray = 0; ray < rays; ray++) {
    // A Fibonacci lattice, which lines up with no edge.
    const s = mix(u0, u1, (ray + 0.5) / rays);
    const t = dim === 2 ? 0 : mix(v0, v1, ((ray + 0.5) * GOLDEN) % 1);
    const start = mapAxes((axis) => s * u[axis] + t * v[axis]);
    if (chord(shape, start, along, depths, true) > 0) hits++;
  }
  return (hits / rays) * (u1 - u0) * (dim === 2 ? 1 : v1 - v0);
}

/** How many turns each site takes, so that a jet is no denser behind a thick part of the shape than behind a thin one. */
export function turnsOf(shape: Shape, along: Vec3, sites: readonly Vec3[], spacing: number): number[] {
  const depths = reach(shape, along);
  const chords = sites.map((site) => Math.max(chord(shape, site, along, depths), spacing));
  const longest = chords.reduce((a, b) => Math.max(a, b));
  return chords.map((length) => Math.round((2 * longest) / length));
}
