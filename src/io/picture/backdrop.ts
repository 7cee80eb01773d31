// The colliders of a 3D scene, sphere-traced through their distance functions.
import type { Bounds, Vec3 } from '../../math/vectors.ts';
import { dot, LIGHT, normalized, type Camera } from './camera.ts';
import { mix, unit, type Solid } from './picture.ts';

/** For each pixel. The depth is infinite where there is no collider. */
export interface Backdrop {
  depths: Float32Array;
  brightness: Float32Array;
}

interface Hit {
  depth: number;
  brightness: number;
}

const MISS: Hit = { depth: Infinity, brightness: 0 };
const MOST_STEPS = 200;
/** Rays are traced this many pixels apart, and between them only where the picture is not smooth. */
const BLOCK = 4;

function nearest(solids: Solid[], origin: Vec3, direction: Vec3, along: number): number {
  const x = origin[0] + along * direction[0];
  const y = origin[1] + along * direction[1];
  const z = origin[2] + along * direction[2];
  let least = Infinity;
  for (const solid of solids) least = Math.min(least, solid.distance(x, y, z));
  return least;
}

function clipToBox({ min, max }: Bounds, origin: Vec3, direction: Vec3): [number, number] {
  let [enter, leave] = [-Infinity, Infinity];
  for (let axis = 0; axis < 3; axis++) {
    const [low, high] = [(min[axis] - origin[axis]) / direction[axis], (max[axis] - origin[axis]) / direction[axis]];
    enter = Math.max(enter, Math.min(low, high));
    leave = Math.min(leave, Math.max(low, high));
  }
  return [enter, leave];
}

function tracer(view: Bounds, solids: Solid[], camera: Camera): (x: number, y: number) => Hit {
  const { forward, scale } = camera;
  const enclosure = solids.filter(({ encloses }) => encloses);
  const pixel = 1 / scale;
  const shadeReach = 0.05 * Math.max(camera.width, camera.height) * pixel;

  const brightnessAt = (point: Vec3): number => {
    const slope = (axis: Vec3): number => nearest(solids, point, axis, pixel) - nearest(solids, point, axis, -pixel);
    const [worldX, worldY, worldZ] = [slope([1, 0, 0]), slope([0, 1, 0]), slope([0, 0, 1])];
    const normal = normalized([worldX, worldY || 1e-30, worldZ]);
    const facing = dot([dot(normal, camera.right), dot(normal, camera.down), dot(normal, forward)], LIGHT);
    const openness = (reach: number): number => unit(nearest(solids, point, normal, reach) / reach);
    const ambient = (openness(shadeReach / 3) + openness(shadeReach)) / 2;
    return (0.58 + 0.46 * facing) * mix(0.72, 1, ambient);
  };

  return (x, y) => {
    const origin = camera.unproject(x, y);
    const [enter, leave] = clipToBox(view, origin, forward);
    let along = enter;
    // Pass through the near walls, which would hide everything.
    while (along < leave) {
      const distance = nearest(enclosure, origin, forward, along);
      if (distance > 0) break;
      along += pixel - distance;
    }
    for (let step = 0; step < MOST_STEPS && along < leave; step++) {
      const distance = nearest(solids, origin, forward, along);
      // A step of at least a pixel crosses the surface, which tells hitting it from leaving or grazing it.
      if (distance > 0) {
        along += Math.max(distance, pixel);
        continue;
      }
      const point = origin.map((start, axis) => start + (along + distance) * forward[axis]) as Vec3;
      return { depth: (along + distance) * scale, brightness: brightnessAt(point) };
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

export function traceBackdrop(view: Bounds, solids: Solid[], camera: Camera): Backdrop {
  const { width, height } = camera;
  const trace = tracer(view, solids, camera);
  const backdrop = {
    depths: new Float32Array(width * height).fill(Infinity),
    brightness: new Float32Array(width * height),
  };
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
          const [across, down] = [(x - left) / BLOCK, (y - top) / BLOCK];
          const hit = smooth ? undefined : trace(x, y);
          backdrop.depths[y * width + x] = hit?.depth ?? between('depth', across, down);
          backdrop.brightness[y * width + x] = hit?.brightness ?? between('brightness', across, down);
        }
      }
    }
  }
  return backdrop;
}
