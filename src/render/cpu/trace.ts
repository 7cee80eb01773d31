// The colliders of a 3D scene, sphere-traced through their distance functions.
import { vec3 } from 'gl-matrix';
import { clipToBox, pointOn, type Ray } from '../../math/ray.ts';
import { mix, saturate } from '../../math/scalars.ts';
import { mapAxes, type Vec3 } from '../../math/vectors.ts';
import type { Collider } from '../../scene/collider.ts';
import { ENDLESS } from '../../shapes/shape.ts';
import type { Projection } from './projection.ts';
import { LIGHT } from './shadow.ts';

/** A collider, with its shape where it is in one frame. */
export type Placed = Pick<Collider, 'shape' | 'container' | 'body'>;

/** For each pixel. The depth is infinite where there is no collider. */
export interface Backdrop {
  depths: Float32Array;
  brightness: Float32Array;
  free: Uint8Array;
}

interface Hit {
  depth: number;
  brightness: number;
}

const MISS: Hit = { depth: Infinity, brightness: 0 };
const MAX_STEPS = 200;
/** Rays are traced this many pixels apart, and between them only where the picture is not smooth. */
const BLOCK = 4;

/** Metres to the nearest collider, from the point that is `along` a ray. */
export function nearest(colliders: Placed[], { start, direction }: Ray, along: number): number {
  const x = start[0] + along * direction[0];
  const y = start[1] + along * direction[1];
  const z = start[2] + along * direction[2];
  let least = Infinity;
  for (const { shape, container } of colliders) least = Math.min(least, (container ? -1 : 1) * shape.distance(x, y, z));
  return least;
}

/** 1 for each pixel that shows a free body. `alongOf` gives the metres along its ray to what it shows. */
export function freePixels(camera: Projection, colliders: Placed[], alongOf: (pixel: number) => number): Uint8Array {
  const { width, height, scale } = camera;
  const bodies = colliders.filter(({ body }) => body);
  const isFree = (pixel: number, along: number): boolean =>
    along < Infinity && scale * nearest(bodies, camera.rayThrough(pixel % width, Math.floor(pixel / width)), along) < 1;
  const free = new Uint8Array(width * height);
  return bodies.length > 0 ? free.map((_, pixel) => Number(isFree(pixel, alongOf(pixel)))) : free;
}

function tracer(camera: Projection, colliders: Placed[]): (x: number, y: number) => Hit {
  const enclosure = colliders.filter(({ shape, container }) => container || shape.geometry.halfExtents[0] >= ENDLESS);
  const pixel = 1 / camera.scale;
  const occlusionReach = 0.05 * Math.max(camera.width, camera.height) * pixel;

  const brightnessAt = (start: Vec3): number => {
    const towards = (direction: Vec3, along: number): number => nearest(colliders, { start, direction }, along);
    const slope = (axis: Vec3): number => towards(axis, pixel) - towards(axis, -pixel);
    const normal = vec3.normalize([0, 0, 0], [slope([1, 0, 0]), slope([0, 1, 0]) || 1e-30, slope([0, 0, 1])]) as Vec3;
    const inCamera = mapAxes((axis) => vec3.dot(normal, camera.axes[axis]));
    const openness = (reach: number): number => saturate(towards(normal, reach) / reach);
    const ambient = (openness(occlusionReach / 3) + openness(occlusionReach)) / 2;
    return (0.58 + 0.46 * vec3.dot(inCamera, LIGHT)) * mix(0.72, 1, ambient);
  };

  return (x, y) => {
    const ray = camera.rayThrough(x, y);
    const [enter, leave] = clipToBox(ray, camera.bounds);
    let along = enter;
    // Pass through the near side of containers and planes, which would hide everything.
    while (along < leave) {
      const distance = nearest(enclosure, ray, along);
      if (distance > 0) break;
      along += pixel - distance;
    }
    for (let step = 0; step < MAX_STEPS && along < leave; step++) {
      const distance = nearest(colliders, ray, along);
      // A step of at least a pixel crosses the surface, which tells hitting it from leaving or grazing it.
      along += distance > 0 ? Math.max(distance, pixel) : distance;
      if (distance <= 0) return { depth: along * camera.scale, brightness: brightnessAt(pointOn(ray, along)) };
    }
    return MISS;
  };
}

function isSmooth(corners: Hit[]): boolean {
  const [a, b, c, d] = corners;
  const alike = (hit: Hit): boolean =>
    Math.abs(hit.brightness - a.brightness) < 0.03 && Math.abs(hit.depth - a.depth) < 8 * BLOCK;
  return corners.every(alike) && Math.abs(a.depth - b.depth - c.depth + d.depth) < 3;
}

export function traceBackdrop(camera: Projection, colliders: Placed[]): Backdrop {
  const { width, height } = camera;
  const trace = tracer(camera, colliders);
  const depths = new Float32Array(width * height).fill(Infinity);
  const brightness = new Float32Array(width * height);
  const traceRow = (y: number): Hit[] => Array.from({ length: width / BLOCK + 2 }, (_, at) => trace(at * BLOCK, y));

  let below = traceRow(0);
  for (let top = 0; top < height; top += BLOCK) {
    const above = below;
    below = traceRow(top + BLOCK);
    for (let left = 0, column = 0; left < width; left += BLOCK, column++) {
      const corners = [above[column], above[column + 1], below[column], below[column + 1]];
      if (corners.every((hit) => hit === MISS)) continue;
      const smooth = isSmooth(corners);
      const between = (key: keyof Hit, across: number, down: number): number =>
        mix(mix(corners[0][key], corners[1][key], across), mix(corners[2][key], corners[3][key], across), down);
      for (let y = top; y < Math.min(height, top + BLOCK); y++) {
        for (let x = left; x < Math.min(width, left + BLOCK); x++) {
          const across = (x - left) / BLOCK;
          const down = (y - top) / BLOCK;
          const hit = smooth ? undefined : trace(x, y);
          depths[y * width + x] = hit?.depth ?? between('depth', across, down);
          brightness[y * width + x] = hit?.brightness ?? between('brightness', across, down);
        }
      }
    }
  }
  return { depths, brightness, free: freePixels(camera, colliders, (pixel) => depths[pixel] / camera.scale) };
}
