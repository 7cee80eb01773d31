// Chooses what the pictures of a run show, from the scene alone, so that the view never moves.
import { vec3 } from 'gl-matrix';
import { boundsToYUp, type Up } from '../math/up.ts';
import { lift, mapAxes, unionOf, type Bounds, type Dim, type Vec3 } from '../math/vectors.ts';
import type { Collider } from '../scene/collider.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { ENDLESS, toWorld } from '../shapes/shape.ts';
import type { Picture } from './picture.ts';

const MARGIN = 0.025;
/** The view follows flight, and takes in a container, up to this many times the size of the scene. */
const FURTHEST = 3;
/** A 3D picture has the shape of its box seen from these angles. Change them, and saved runs cannot be resumed. */
const [SIZING_YAW, SIZING_PITCH] = [28, 24].map((degrees) => (degrees * Math.PI) / 180);

const sizeOf = ({ min, max }: Bounds): number => Math.max(...mapAxes((axis) => max[axis] - min[axis]));
export const radiusOf = ({ min, max }: Bounds): number => vec3.distance(min, max) / 2;

function grown({ min, max }: Bounds, by: (axis: number) => number): Bounds {
  return { min: mapAxes((axis) => min[axis] - by(axis)), max: mapAxes((axis) => max[axis] + by(axis)) };
}

function moved({ min, max }: Bounds, by: Vec3, furthest: number): Bounds {
  const share = Math.min(1, furthest / vec3.length(by));
  return { min: mapAxes((axis) => min[axis] + share * by[axis]), max: mapAxes((axis) => max[axis] + share * by[axis]) };
}

function intersection(a: Bounds, b: Bounds): Bounds {
  const min = mapAxes((axis) => Math.max(a.min[axis], b.min[axis]));
  const max = mapAxes((axis) => Math.min(a.max[axis], b.max[axis]));
  return min.every((low, axis) => low <= max[axis]) ? { min, max } : a;
}

/** What a collider sweeps in its prescribed motion. A free one counts where it starts, or all round its hinge. */
function sweptBounds({ shape, velocity, spin, motion, body }: Collider, duration: number): Bounds {
  const { oscillation, segments, path } = motion;
  const pivot = body?.hinge ? body.pivot : lift();
  const center = toWorld(lift(), shape.pose, pivot);
  const radius = vec3.length(shape.geometry.halfExtents) + vec3.length(pivot);
  const spins = body?.hinge || [spin, ...segments.map(({ spin }) => spin)].some((turn) => vec3.length(turn) > 0);
  const turns = spins && (shape.type !== 'sphere' || body?.hinge);
  const rocking = Math.min(vec3.length(oscillation.angle), 1) * radius;
  const start = turns ? grown({ min: center, max: center }, () => radius) : grown(shape.bounds, () => rocking);
  const shifts = [
    mapAxes((axis) => velocity[axis] * duration),
    ...path.map((point) => mapAxes((axis) => point[axis] - shape.pose.position[axis])),
  ];
  const swept = unionOf([start, ...shifts.map((shift) => moved(start, shift, FURTHEST * sizeOf(start)))]);
  return grown(swept, (axis) => Math.abs(oscillation.amplitude[axis]));
}

/** The free side of a plane that is at rest and square to an axis; all of space for any other. */
function freeSide({ shape, container, velocity, spin }: Collider): Bounds {
  const side: Bounds = { min: mapAxes(() => -Infinity), max: mapAxes(() => Infinity) };
  const { position } = shape.pose;
  if (vec3.length(velocity) + vec3.length(spin) > 0) return side;
  position.forEach((place, axis) => {
    const slope =
      (container ? -1 : 1) * shape.distance(...mapAxes((other) => position[other] + (other === axis ? 1 : 0)));
    if (Math.abs(slope) > 1 - 1e-6) side[slope > 0 ? 'min' : 'max'][axis] = place;
  });
  return side;
}

/** Where the material starts, flies and, once it has landed, spreads. */
function reachOfMaterial(scene: ResolvedScene): Bounds {
  const { bounds, gravity, duration, energy } = scene;
  const g = vec3.length(gravity);
  const size = Math.max(sizeOf(bounds), energy.drop, 10 * scene.cellSize);
  const flight = energy.floored ? Math.min(duration, Math.sqrt((2 * energy.drop) / g)) : duration;
  const stops = scene.bodies.flatMap(({ shape, velocity }) =>
    [0.25, 0.5, 0.75, 1].map((share) => {
      const time = share * flight;
      const path = mapAxes((axis) => velocity[axis] * time + (gravity[axis] * time * time) / 2);
      return moved(shape.bounds, path, FURTHEST * size);
    }),
  );
  const spreads = energy.floored && scene.bodies.some(({ material }) => scene.materials[material].loose);
  return grown(unionOf([bounds, ...stops]), (axis) => size * (spreads && Math.abs(gravity[axis]) < g / 2 ? 1 : 0.15));
}

/** The part of the world that pictures show by default. */
export function frameScene(scene: ResolvedScene): Bounds {
  const isPlane = ({ shape }: Collider): boolean => sizeOf(shape.bounds) >= ENDLESS;
  const bounded = scene.colliders.filter((collider) => !isPlane(collider));
  const swept = (container: boolean): Bounds[] =>
    bounded
      .filter((collider) => collider.container === container)
      .map((collider) => sweptBounds(collider, scene.duration));

  const reach = reachOfMaterial(scene);
  const furthest = grown(reach, () => FURTHEST * sizeOf(reach));
  const containers = swept(true);
  const open = containers.length > 0 ? furthest : intersection(furthest, unionOf([reach, ...swept(false)]));
  const view = [...containers, ...scene.colliders.filter(isPlane).map(freeSide)].reduce(intersection, open);
  const margin = MARGIN * Math.max(sizeOf(view), scene.cellSize);
  return grown(view, () => margin);
}

/** The even width and height of a picture of a box, `size` pixels along the longer side, and its pixels to a metre. */
export function pictureSize(
  bounds: Bounds,
  dim: Dim,
  size: number,
  upright: Up = 'y',
): Omit<Picture, 'data'> & { scale: number } {
  const { min, max } = boundsToYUp(upright, bounds);
  const { sin, cos } = Math;
  const [x, y, z] = mapAxes((axis) => (axis < dim ? max[axis] - min[axis] : 0));
  const [yaw, pitch] = dim === 3 ? [SIZING_YAW, SIZING_PITCH] : [0, 0];
  const across = cos(yaw) * x + sin(yaw) * z;
  const up = sin(pitch) * sin(yaw) * x + cos(pitch) * y + sin(pitch) * cos(yaw) * z;
  const scale = size / Math.max(across, up);
  const even = (metres: number): number => 2 * Math.max(8, Math.round((metres * scale) / 2));
  return { width: even(across), height: even(up), scale };
}
