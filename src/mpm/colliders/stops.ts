// Contacts of a free body that are known beforehand. Unlike a force, a stop pushes just as hard as it is pushed.
import { mat3, quat, vec3 } from 'gl-matrix';
import { rotated } from '../../math/turns.ts';
import { createMat3, scaled, type Mat3, type Quat, type Vec3 } from '../../math/vectors.ts';

/** For one body, as in `layout.wgsl`. */
export const MOST_STOPS = 4;

/** Keeps normal · velocity + lever · spin at `least` or more. */
export interface Stop {
  normal: Vec3;
  /** The arm from the centre of mass, crossed with the normal. */
  lever: Vec3;
  least: number;
}

/** The spin that a stop gives a body with each m/s. `scale` is the body's mass over the unit of `inertia`. */
export function turnFrom(lever: Vec3, rotation: Quat, inertia: Mat3, scale: number): Vec3 {
  const own = rotated(lever, quat.conjugate([0, 0, 0, 1], rotation) as Quat);
  vec3.transformMat3(own, own, mat3.invert(createMat3(), inertia)!);
  return rotated(scaled(own, scale), rotation);
}

export function speedAlong({ normal, lever }: Stop, velocity: Vec3, spin: Vec3): number {
  return vec3.dot(normal, velocity) + vec3.dot(lever, spin);
}

/** One step of projected Gauss-Seidel. Gives the speed that it has added along the normal. */
export function applyStop(stop: Stop, turn: Vec3, velocity: Vec3, spin: Vec3, leastPush = 0): number {
  const push = Math.max(stop.least - speedAlong(stop, velocity, spin), leastPush) / (1 + vec3.dot(stop.lever, turn));
  vec3.scaleAndAdd(velocity, velocity, stop.normal, push);
  vec3.scaleAndAdd(spin, spin, turn, push);
  return push;
}
