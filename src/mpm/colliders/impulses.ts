// The reaction of contact on each collider.
import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../math/vectors.ts';
import type { GridCollider } from './collider.ts';

const arm: Vec3 = [0.5, 0.5, 0.5];
const scratch: Vec3 = [0.5, 0.5, 0.5];

/** Adds a force of `mass` × `scale` × `direction` at a point. */
export function addImpulse(
  { impulses, position, rotation, body }: GridCollider,
  at: Vec3,
  direction: Vec3,
  scale: number,
  mass: number,
): void {
  vec3.subtract(arm, at, position);
  vec3.scaleAndAdd(impulses.force, impulses.force, direction, mass * scale);
  vec3.scaleAndAdd(impulses.torque, impulses.torque, vec3.cross(scratch, arm, direction), mass * scale);
  if (!body) return;
  impulses.mass += mass;
  impulses.inertia += mass * vec3.squaredDistance(arm, vec3.transformQuat(scratch, body.pivot, rotation));
}
