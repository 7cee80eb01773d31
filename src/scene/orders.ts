import { vec3 } from 'gl-matrix';
import * as z from 'zod/mini';
import { turnBetween } from '../math/turns.ts';
import { lift, liftSpin, vectorSchema, type Dim, type Quat, type Vec3 } from '../math/vectors.ts';
import { resolvePose, type PoseInput } from '../shapes/pose.ts';
import type { Pose } from '../shapes/shape.ts';
import type { Collider } from './collider.ts';
import { pointSpeed, poseFields, spinSchema } from './script.ts';

/** What `moveCollider` takes. The position is that of the shape's centre. */
export interface ColliderMove extends PoseInput {
  /** Jumps to the pose, rather than sweeping there across the next frame. */
  teleport?: boolean;
  /** m/s, from now on; of the centre of mass of a free body. */
  velocity?: readonly number[];
  /** rad/s. */
  angularVelocity?: number | readonly number[];
  /** A steady load on a free body's centre of mass, in newtons, until another is set. */
  force?: readonly number[];
  torque?: number | readonly number[];
}

interface Numbered<T> {
  value: T;
  serial: number;
}

/**
 * All that code has asked of a collider. A wall carries out each part once, when its serial number is new to it, so
 * an order outlives a frame that is recorded and never submitted.
 */
export interface Order {
  serial: number;
  jumpPosition?: Numbered<Vec3>;
  jumpRotation?: Numbered<Quat>;
  position?: Numbered<Vec3>;
  rotation?: Numbered<Quat>;
  velocity?: Numbered<Vec3>;
  spin?: Numbered<Vec3>;
  /** These stand until others are set. */
  force?: Numbered<Vec3>;
  torque?: Numbered<Vec3>;
  /** The pose last asked for, and the one that the last planned frame ended in. */
  goal: Pose;
  reached: Pose;
}

export function moveSchema(dim: Dim): z.ZodMiniType<ColliderMove> {
  const [vector, spin] = [z.optional(vectorSchema(dim)), z.optional(spinSchema(dim))];
  const motion = { velocity: vector, angularVelocity: spin, force: vector, torque: spin };
  return z.strictObject({
    ...poseFields(dim),
    teleport: z.optional(z.boolean()),
    ...motion,
  }) as z.ZodMiniType<ColliderMove>;
}

export function amendOrder(before: Order | undefined, { shape, body }: Collider, move: ColliderMove): Order {
  const order = { ...(before ?? { serial: 0, goal: shape.pose, reached: shape.pose }) };
  const serial = ++order.serial;
  const pose = resolvePose(move);
  // A pose takes over from a collider's steady motion; a free body keeps its own.
  const halt = body ? undefined : { value: lift(), serial };
  if (move.position) {
    delete order.position;
    order[move.teleport ? 'jumpPosition' : 'position'] = { value: pose.position, serial };
    order.velocity = halt ?? order.velocity;
    order.goal = { ...order.goal, position: pose.position };
    if (move.teleport) order.reached = { ...order.reached, position: pose.position };
  }
  if (move.rotation !== undefined) {
    delete order.rotation;
    order[move.teleport ? 'jumpRotation' : 'rotation'] = { value: pose.rotation, serial };
    order.spin = halt ?? order.spin;
    order.goal = { ...order.goal, rotation: pose.rotation };
    if (move.teleport) order.reached = { ...order.reached, rotation: pose.rotation };
  }
  if (move.velocity && !body?.hinge) order.velocity = { value: lift(move.velocity), serial };
  if (move.angularVelocity !== undefined) {
    const spin = liftSpin(move.angularVelocity);
    if (body?.hinge) vec3.scale(spin, body.hinge, vec3.dot(spin, body.hinge));
    order.spin = { value: spin, serial };
  }
  if (move.force) order.force = { value: lift(move.force), serial };
  if (move.torque !== undefined) order.torque = { value: liftSpin(move.torque), serial };
  return order;
}

/** How fast an order moves a point `arm` from the centre in a frame of `dt`. */
export function orderedSpeed({ goal, reached, velocity, spin }: Order, free: boolean, arm: number, dt: number): number {
  const steady = pointSpeed(velocity?.value ?? lift(), spin?.value ?? lift(), arm);
  // A free body's pose is a small correction to where it went by itself, which the host does not know.
  if (free) return steady;
  const shift = vec3.subtract(lift(), goal.position, reached.position) as Vec3;
  return Math.max(steady, pointSpeed(shift, turnBetween(reached.rotation, goal.rotation), arm) / dt);
}
