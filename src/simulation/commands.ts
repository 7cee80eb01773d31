import { vec3 } from 'gl-matrix';
import * as z from 'zod/mini';
import { clamp } from '../math/scalars.ts';
import { turnBetween, turned } from '../math/turns.ts';
import { lift, liftSpin, mapAxes, type Bounds, type Dim, type Vec3 } from '../math/vectors.ts';
import type { ColliderCommand, Guide } from '../mpm/colliders/command-fields.ts';
import { isMoving, type Collider } from '../scene/collider.ts';
import { armOf } from '../scene/energy.ts';
import { moveFields, pointSpeed, prescribedOffset, type ColliderMove } from '../scene/prescribed-motion.ts';
import { ridersArm } from '../scene/regions.ts';
import { presentMaterials, type ResolvedScene } from '../scene/resolved.ts';
import { resolvePose } from '../shapes/pose.ts';
import { ENDLESS, type Pose } from '../shapes/shape.ts';

/** With the splash factor, this keeps the speed bound above the body's own speed. */
const LEAST_THROWING_SHARE = 0.5;

/** Cells. A collider touches nothing that is this far from it. */
const CLEARANCE = 2;

export type { ColliderMove };

export interface StandingCommand extends ColliderCommand {
  /** The pose that the next frame is to end in, if that has been asked for; and the one that the last ended in. */
  goal: Pose;
  reached: Pose;
}

/** The fastest that commands have colliders strike material in a frame: those that are not free, and those that are. */
export type CommandedSpeeds = Record<'steered' | 'free', number> & { sweeps?: Sweep[] };

/** Where one of the first kind goes in the frame, and how fast. */
export interface Sweep {
  bounds: Bounds;
  speed: number;
}

export function moveSchema(dim: Dim): z.ZodMiniType<ColliderMove> {
  return z.strictObject({ ...moveFields(dim), teleport: z.optional(z.boolean()) }) as z.ZodMiniType<ColliderMove>;
}

/**
 * Where a collider that is not free gets to by itself from `pose`, between two ages. Turns about different axes are
 * added as vectors, which is near enough for a speed bound.
 */
function carried(pose: Pose, collider: Collider, command: ColliderCommand, from: number, to: number): Pose {
  if (collider.body) return pose;
  const { position, rotation, jumpPosition, jumpRotation } = command;
  const prescribed = !(position ?? rotation ?? jumpPosition ?? jumpRotation);
  const [a, b] = [from, prescribed ? to : from].map((age) => prescribedOffset(collider.motion, age));
  const velocity = command.velocity?.value ?? collider.velocity;
  const spin = command.spin?.value ?? collider.spin;
  const turn = mapAxes((axis) => b.turn[axis] - a.turn[axis] + (to - from) * spin[axis]);
  return {
    position: mapAxes((axis) => pose.position[axis] + b.shift[axis] - a.shift[axis] + (to - from) * velocity[axis]),
    rotation: vec3.length(turn) > 0 ? turned([0, 0, 0, 1], pose.rotation, turn, 1) : pose.rotation,
  };
}

/** For a collider that code has not moved before. */
export function emptyCommand(collider: Collider, age: number): StandingCommand {
  const pose = carried(collider.shape.pose, collider, { serial: 0 }, 0, age);
  return { serial: 0, goal: pose, reached: pose };
}

/** The command after a frame of `dt` that began at `age`. */
export function afterFrame(command: StandingCommand, collider: Collider, age: number, dt: number): StandingCommand {
  const { goal, reached } = command;
  const own = carried(reached, collider, command, age, age + dt);
  const swept = (part: keyof Pose): boolean => goal[part].some((value, at) => value !== reached[part][at]);
  const pose = {
    position: (swept('position') ? goal : own).position,
    rotation: (swept('rotation') ? goal : own).rotation,
  };
  return {
    ...command,
    goal: pose,
    reached: pose,
    ...(command.reshape && { reshape: { ...command.reshape, value: 0 } }),
  };
}

export function amendCommand(before: StandingCommand, { body }: Collider, move: ColliderMove): StandingCommand {
  const command = { ...before };
  const serial = ++command.serial;
  const pose = resolvePose(move);
  // A pose takes over from a collider's steady motion; a free body keeps its own.
  const halt = body ? undefined : { value: lift(), serial };
  if (move.position) {
    delete command.position;
    command[move.teleport ? 'jumpPosition' : 'position'] = { value: pose.position, serial };
    command.velocity = halt ?? command.velocity;
    command.goal = { ...command.goal, position: pose.position };
    if (move.teleport) command.reached = { ...command.reached, position: pose.position };
  }
  if (move.rotation !== undefined) {
    delete command.rotation;
    command[move.teleport ? 'jumpRotation' : 'rotation'] = { value: pose.rotation, serial };
    command.spin = halt ?? command.spin;
    command.goal = { ...command.goal, rotation: pose.rotation };
    if (move.teleport) command.reached = { ...command.reached, rotation: pose.rotation };
  }
  if (move.velocity && !body?.hinge) command.velocity = { value: lift(move.velocity), serial };
  if (move.angularVelocity !== undefined) {
    const spin = liftSpin(move.angularVelocity);
    if (body?.hinge) vec3.scale(spin, body.hinge, vec3.dot(spin, body.hinge));
    command.spin = { value: spin, serial };
  }
  if (move.force) command.force = { value: lift(move.force), serial };
  if (move.torque !== undefined) command.torque = { value: liftSpin(move.torque), serial };
  return command;
}

export function withGuide(before: StandingCommand, guide: Guide): StandingCommand {
  const serial = before.serial + 1;
  return { ...before, serial, guide: { value: guide, serial } };
}

export function withReshape(before: StandingCommand, shift: number): StandingCommand {
  const serial = before.serial + 1;
  return { ...before, serial, reshape: { value: shift, serial } };
}

/** Around all that a command can have a collider touch in a frame of `dt`. */
export function sweptBounds(command: StandingCommand, collider: Collider, scene: ResolvedScene, dt: number): Bounds {
  // Only a solid that code alone moves is on a straight path that the host knows.
  const known = !collider.container && !isMoving(collider) && !command.reshape;
  const arm = Math.max(vec3.length(collider.shape.geometry.halfExtents), ridersArm(scene.pins, collider));
  // What an emitter on it throws can go anywhere.
  const reach = known && ridersArm(scene.emitters, collider) === 0 ? arm + CLEARANCE * scene.cellSize : ENDLESS;
  const [from, to] = [command, afterFrame(command, collider, 0, dt)].map(({ reached }) => reached.position);
  return {
    min: mapAxes((axis) => Math.min(from[axis], to[axis]) - reach),
    max: mapAxes((axis) => Math.max(from[axis], to[axis]) + reach),
  };
}

/** A light body has the energy to throw its own volume of material at this share of its speed. */
function throwingShare({ input }: Collider, scene: ResolvedScene): number {
  const lightest = Math.min(...presentMaterials(scene).map(({ density }) => density));
  return clamp(Math.sqrt(input.density! / lightest), LEAST_THROWING_SHARE, 1);
}

/** The speed with which a command has a collider strike material, in a frame of `dt`. */
export function commandedSpeed(
  { goal, reached, velocity, spin, guide, reshape, serial }: StandingCommand,
  collider: Collider,
  scene: ResolvedScene,
  dt: number,
): number {
  const arm = Math.max(armOf(collider.shape, scene.bounds), ridersArm([...scene.emitters, ...scene.pins], collider));
  const steady = pointSpeed(velocity?.value ?? lift(), spin?.value ?? lift(), arm);
  // A free body's pose is a small correction to where it went by itself, which the host does not know.
  if (collider.body) return throwingShare(collider, scene) * (guide?.serial === serial ? guide.value.speed : steady);
  const shift = vec3.subtract(lift(), goal.position, reached.position) as Vec3;
  const speed =
    Math.max(steady, pointSpeed(shift, turnBetween(reached.rotation, goal.rotation), arm) / dt) +
    (reshape?.value ?? 0) / dt;
  // An emitter that it has lifted pours from higher than the scene allows for.
  const fall = vec3.dot(vec3.subtract(shift, collider.shape.pose.position, goal.position), scene.gravity);
  return fall > 0 && ridersArm(scene.emitters, collider) > 0 ? Math.sqrt(speed ** 2 + 2 * fall) : speed;
}
