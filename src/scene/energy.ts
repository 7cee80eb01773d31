import { vec3 } from 'gl-matrix';
import { centerOf, mapAxes, type Bounds, type Vec3 } from '../math/vectors.ts';
import { ENDLESS, type Shape } from '../shapes/shape.ts';
import type { Body, Collider } from './resolve.ts';

/** What a scene can turn into speed. Sound speeds and the speed bound follow from it. */
export interface Energy {
  /** The fastest that anything starts, or is thrown by a collider. */
  speed: number;
  /** From the top of the material to the lowest place where it can land. */
  drop: number;
  /** Whether something stops every fall. */
  floored: boolean;
}

interface Parts {
  cellSize: number;
  gravity: Vec3;
  bounds: Bounds;
  bodies: readonly Body[];
  colliders: readonly Collider[];
}

function highest({ min, max }: Bounds, up: Vec3): number {
  return vec3.dot(
    mapAxes((axis) => (up[axis] > 0 ? max[axis] : min[axis])),
    up,
  );
}

function lowest(bounds: Bounds, up: Vec3): number {
  return -highest(bounds, vec3.negate([0, 0, 0], up) as Vec3);
}

function isEndless(shape: Shape): boolean {
  return shape.geometry.halfExtents[0] >= ENDLESS;
}

/** The speed of the fastest point of a moving shape. An endless one counts as far as the material reaches. */
export function topSpeed({ shape, velocity, spin }: Body | Collider, bounds: Bounds): number {
  const arm = isEndless(shape)
    ? vec3.distance(shape.pose.position, centerOf(bounds)) + vec3.distance(bounds.min, bounds.max) / 2
    : vec3.length(shape.geometry.halfExtents);
  return vec3.length(velocity) + vec3.length(spin) * arm;
}

/** The height at which a collider would catch material that falls from `from`, and whether it catches all of it. */
function landing({ shape, container, parts }: Collider, from: Vec3, up: Vec3): { height: number; floor: boolean } {
  if (!isEndless(shape)) {
    const holds = container || parts.length > 1;
    return { height: (holds ? lowest : highest)(shape.bounds, up), floor: container };
  }
  const sign = container ? -1 : 1;
  const slope = sign * vec3.dot(vec3.transformQuat([0, 0, 0], parts[0].size, shape.pose.rotation), up);
  const height = slope > 0.3 ? vec3.dot(from, up) - (sign * shape.distance(...from)) / slope : Infinity;
  return { height, floor: slope > 1 - 1e-9 };
}

export function sceneEnergy({ cellSize, gravity, bounds, bodies, colliders }: Parts): Energy {
  const up = vec3.normalize([0, 0, 0], vec3.negate([0, 0, 0], gravity)) as Vec3;
  const landings = colliders.map((collider) => landing(collider, centerOf(bounds), up));
  const floors = landings.filter(({ floor }) => floor).map(({ height }) => height);
  const deepest = landings.reduce((low, { height }) => Math.min(low, height), lowest(bounds, up));
  const fastest = (things: readonly (Body | Collider)[]): number =>
    things.reduce((speed, thing) => Math.max(speed, topSpeed(thing, bounds)), 0);
  return {
    speed: fastest(bodies) + 2 * fastest(colliders),
    drop: Math.max(highest(bounds, up) - Math.max(deepest, ...floors), cellSize),
    floored: floors.length > 0,
  };
}
