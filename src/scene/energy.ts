import { vec3 } from 'gl-matrix';
import { cachedByObject } from '../math/records.ts';
import { rotated } from '../math/turns.ts';
import { centerOf, lift, mapAxes, unionOf, type Bounds, type Vec3 } from '../math/vectors.ts';
import { isEndless, type Shape } from '../shapes/shape.ts';
import type { Collider } from './collider.ts';
import { forcedSpeed } from './forces.ts';
import { pointSpeed, prescribedSpeed } from './prescribed-motion.ts';
import { ridersArm } from './regions.ts';
import type { Body, Energy, ResolvedScene } from './resolved.ts';

export function highest({ min, max }: Bounds, up: Vec3): number {
  return vec3.dot(
    mapAxes((axis) => (up[axis] > 0 ? max[axis] : min[axis])),
    up,
  );
}

export function lowest(bounds: Bounds, up: Vec3): number {
  return -highest(bounds, vec3.negate([0, 0, 0], up) as Vec3);
}

/** Of the material at the start; with none, of the colliders, where code will add it. */
export function startingBounds(sources: readonly Body[], colliders: readonly Collider[], origin?: Vec3): Bounds {
  const things = sources.length > 0 ? sources : colliders.filter(({ shape }) => !isEndless(shape));
  const anchor = origin ?? colliders[0]?.shape.pose.position ?? lift();
  return things.length > 0 ? unionOf(things.map(({ shape }) => shape.bounds)) : { min: anchor, max: anchor };
}

/** From a shape's centre to its furthest point. An endless one counts as far as the material reaches. */
export function armOf(shape: Shape, bounds: Bounds): number {
  return isEndless(shape)
    ? vec3.distance(shape.pose.position, centerOf(bounds)) + vec3.distance(bounds.min, bounds.max) / 2
    : vec3.length(shape.geometry.halfExtents);
}

/** A game may change its scene in every frame, and a cloud may have millions of points. */
const fastestPoint = cachedByObject((given: Float64Array): number => {
  let most = 0;
  for (let at = 0; at < given.length; at += 3)
    most = Math.max(most, Math.hypot(given[at], given[at + 1], given[at + 2]));
  return most;
});

function topSpeed(thing: Body | Collider, bounds: Bounds, leastArm = 0): number {
  const arm = Math.max(armOf(thing.shape, bounds), leastArm);
  const given = (thing.shape.geometry.points ?? thing.shape.geometry.flow)?.velocities;
  const own = Math.max('motion' in thing ? prescribedSpeed(thing.motion, arm) : 0, given ? fastestPoint(given) : 0);
  const deforming = 'animation' in thing && thing.animation ? thing.animation.shift * thing.animation.fps : 0;
  return pointSpeed(thing.velocity, thing.spin, arm) + own + deforming;
}

/** How high keyframes lift a collider, and with it whatever it holds. */
function rise({ motion: { start, path } }: Collider, up: Vec3): number {
  return path.reduce((most, point) => Math.max(most, vec3.dot(point, up) - vec3.dot(start.position, up)), 0);
}

/** The height at which a collider would catch material that falls from `from`, and whether it catches all of it. */
function landing({ shape, container, pieces }: Collider, from: Vec3, up: Vec3): { height: number; floor: boolean } {
  if (!isEndless(shape)) {
    const holds = container || pieces.length > 1;
    return { height: (holds ? lowest : highest)(shape.bounds, up), floor: container };
  }
  const sign = container ? -1 : 1;
  const slope = sign * vec3.dot(rotated(pieces[0].size, shape.pose.rotation), up);
  const height = slope > 0.3 ? vec3.dot(from, up) - (sign * shape.distance(...from)) / slope : Infinity;
  return { height, floor: slope > 1 - 1e-9 };
}

export type Contents = Pick<
  ResolvedScene,
  'cellSize' | 'gravity' | 'forces' | 'bounds' | 'bodies' | 'emitters' | 'pins' | 'colliders' | 'capillarySpeed'
>;

/** The extremes over some bodies and colliders. Those of more follow from these and the newcomers'. */
export interface Extremes {
  bodySpeed: number;
  colliderSpeed: number;
  /** Heights: of the lowest landing, of the highest floor, and the most that keyframes lift anything. */
  deepest: number;
  floor: number;
  rise: number;
  /** Around all that can fall. */
  falling: Bounds;
}

export const upOf = (gravity: Vec3): Vec3 => vec3.normalize([0, 0, 0], vec3.negate([0, 0, 0], gravity)) as Vec3;

export function withCollider(
  before: Extremes,
  collider: Collider,
  { gravity, bounds, emitters, pins }: Contents,
): Extremes {
  const up = upOf(gravity);
  const { height, floor } = landing(collider, centerOf(bounds), up);
  return {
    bodySpeed: before.bodySpeed,
    colliderSpeed: Math.max(
      before.colliderSpeed,
      topSpeed(collider, bounds, ridersArm([...emitters, ...pins], collider)),
    ),
    deepest: Math.min(before.deepest, height),
    floor: floor ? Math.max(before.floor, height) : before.floor,
    rise: Math.max(before.rise, rise(collider, up)),
    falling: collider.body && !collider.body.hinge ? unionOf([before.falling, collider.shape.bounds]) : before.falling,
  };
}

export function extremesOf(contents: Contents): Extremes {
  const { gravity, bounds, bodies, emitters, colliders } = contents;
  const bodySpeed = [...bodies, ...emitters].reduce((speed, body) => Math.max(speed, topSpeed(body, bounds)), 0);
  const heights = { deepest: lowest(bounds, upOf(gravity)), floor: -Infinity, rise: 0 };
  const start = { bodySpeed, colliderSpeed: 0, ...heights, falling: bounds };
  return colliders.reduce((extremes, collider) => withCollider(extremes, collider, contents), start);
}

export function sceneEnergy(contents: Contents, extremes = extremesOf(contents)): Energy {
  const { cellSize, gravity, forces, bounds } = contents;
  const top = highest(extremes.falling, upOf(gravity)) + extremes.rise;
  const size = Math.max(vec3.distance(bounds.min, bounds.max), cellSize);
  const forced = Math.hypot(...forces.map((force) => forcedSpeed(force, size)));
  return {
    speed: Math.hypot(extremes.bodySpeed + 2 * extremes.colliderSpeed, forced, contents.capillarySpeed),
    drop: Math.max(top - Math.max(extremes.deepest, extremes.floor), cellSize),
    top,
    floored: extremes.floor > -Infinity,
  };
}

/** With room for the material to slosh and settle. */
export function startingHead({ cellSize, gravity, bounds }: Contents, { speed, top }: Energy): number {
  const height = top - lowest(bounds, upOf(gravity));
  return vec3.length(gravity) * (height + Math.max(height / 2, 2 * cellSize)) + speed ** 2 / 2;
}
