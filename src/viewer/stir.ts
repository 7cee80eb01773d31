import { mat4, vec3 } from 'gl-matrix';
import { exactMatrix, type Camera } from '../appearance/camera.ts';
import { radiusOf } from '../appearance/framing.ts';
import { clipToBox, pointOn, type Ray } from '../math/ray.ts';
import { centerOf, type Bounds, type Dim, type Vec3 } from '../math/vectors.ts';
import type { Scene } from '../scene/schema.ts';

type Force = NonNullable<Scene['forces']>[number];

/** From -1 to 1 across the picture, with y up. */
export type Place = readonly [number, number];

/** Of the scene's radius. */
const REACH = 0.16;
/** Per second: material under the pointer takes up its speed within a few frames. */
const DRAG_RATE = 40;
const MOST_SPHERES = 8;

function rayThrough([x, y]: Place, { view, projection }: Camera): Ray {
  const toWorld = mat4.invert(exactMatrix(), mat4.multiply(exactMatrix(), projection, view))!;
  const [start, further] = [0, 0.9].map((depth) => vec3.transformMat4([0, 0, 0], [x, y, depth], toWorld) as Vec3);
  return { start, direction: vec3.normalize([0, 0, 0], vec3.subtract(further, further, start)) as Vec3 };
}

/** Distances along a ray, `gap` apart where `most` allows, that cover its passage through a box. */
function stopsIn(bounds: Bounds, ray: Ray, gap: number, most: number): number[] {
  const [enter, leave] = clipToBox(ray, bounds);
  const enters = Math.max(0, enter);
  const length = leave - enters;
  const count = length > 0 ? Math.min(Math.ceil(length / gap), most) : 0;
  return Array.from({ length: count }, (_, stop) => enters + (length * (stop + 0.5)) / count);
}

export interface Stroke {
  from: Place;
  to: Place;
  /** Simulated seconds. */
  seconds: number;
  camera: Camera;
}

/** The pointer as a rod through the scene that drags material along, so that nothing is read back to find a depth. */
export function stirringForces(
  { from, to, seconds, camera }: Stroke,
  { bounds, dim, topSpeed, freeForces }: { bounds: Bounds; dim: Dim; topSpeed: number; freeForces: number },
): Force[] {
  const before = rayThrough(from, camera);
  const now = rayThrough(to, camera);
  const radius = REACH * radiusOf(bounds);
  const stops =
    dim === 3
      ? stopsIn(bounds, now, 1.2 * radius, Math.min(MOST_SPHERES, freeForces))
      : [now.start[2] - centerOf(bounds)[2]].slice(0, freeForces);
  return stops.map((along) => {
    const center = pointOn(now, along);
    const moved = vec3.subtract([0, 0, 0], center, pointOn(before, along)) as Vec3;
    const perSecond = Math.min(1 / seconds, topSpeed / vec3.length(moved));
    const velocity = moved.slice(0, dim).map((metres) => metres * perSecond);
    return { type: 'drag', center: center.slice(0, dim), radius, velocity, rate: DRAG_RATE };
  });
}
