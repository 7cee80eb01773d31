import { glMatrix, vec3 } from 'gl-matrix';
import * as z from 'zod/mini';
import { turnBetween, turned } from '../math/turns.ts';
import { lift, liftSpin, mapAxes, nonNegative, positive, vectorSchema, type Dim, type Vec3 } from '../math/vectors.ts';
import { poseSchema, resolvePose, type PoseInput } from '../shapes/pose.ts';
import type { Pose } from '../shapes/shape.ts';
import { listOf } from './fields.ts';
import { sceneError } from './validate.ts';

const MAX_KEYFRAMES = 100_000;

/** Motion that the scene lays down in advance. */
export interface PrescribedMotionInput {
  /** Adds amplitude × sin(2π × frequency × t + phase) to the pose. */
  oscillation?: {
    /** Metres. */
    amplitude?: readonly number[];
    /** Degrees: a number in 2D, along the axis in 3D. */
    angle?: number | readonly number[];
    /** Hertz. */
    frequency: number;
    /** Degrees. */
    phase?: number;
    /** Seconds over which it grows smoothly from nothing. */
    ramp?: number;
  };
  /** Poses of the shape's centre, joined at constant speed. What one leaves out stays as it was. */
  keyframes?: readonly (PoseInput & { time: number })[];
}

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

export interface Oscillation {
  amplitude: Vec3;
  /** Radians. */
  angle: Vec3;
  frequency: number;
  /** In turns. */
  phase: number;
  ramp: number;
}

/** The steady motion from one keyframe to the next. */
export interface Segment {
  end: number;
  velocity: Vec3;
  spin: Vec3;
}

export interface PrescribedMotion {
  oscillation: Oscillation;
  segments: Segment[];
  /** At time zero. */
  start: Pose;
  /** Of the centre, at each keyframe. */
  path: Vec3[];
}

export function spinSchema(dim: Dim): z.ZodMiniType {
  return dim === 2 ? z.number() : vectorSchema(3);
}

function poseFields(dim: Dim): z.core.$ZodShape {
  return (poseSchema(dim) as unknown as z.ZodMiniObject).shape;
}

/** Those of a `ColliderMove`, less `teleport`. */
export function moveFields(dim: Dim): z.core.$ZodShape {
  const vector = z.optional(vectorSchema(dim));
  const spin = z.optional(spinSchema(dim));
  return { ...poseFields(dim), velocity: vector, angularVelocity: spin, force: vector, torque: spin };
}

export function prescribedMotionFields(dim: Dim): z.core.$ZodShape {
  const oscillation = z.strictObject({
    amplitude: z.optional(vectorSchema(dim)),
    angle: z.optional(spinSchema(dim)),
    frequency: positive,
    phase: z.optional(z.number()),
    ramp: z.optional(nonNegative),
  });
  const keyframe = z.strictObject({ time: nonNegative, ...poseFields(dim) });
  return {
    oscillation: z.optional(oscillation),
    keyframes: listOf(keyframe, MAX_KEYFRAMES),
  };
}

function resolveOscillation(input: PrescribedMotionInput['oscillation']): Oscillation {
  const { amplitude, angle, frequency = 0, phase = 0, ramp = 0 } = input ?? {};
  const radians = mapAxes((axis) => glMatrix.toRadian(liftSpin(angle)[axis]));
  return { amplitude: lift(amplitude), angle: radians, frequency, phase: phase / 360 - Math.floor(phase / 360), ramp };
}

/** `degrees` is the drawn rotation of a 2D shape: there, keyframes may lie more than half a turn apart. */
export function resolvePrescribedMotion(
  input: PrescribedMotionInput,
  drawn: Pose,
  degrees: number,
  path: string,
): PrescribedMotion {
  const motion: PrescribedMotion = {
    oscillation: resolveOscillation(input.oscillation),
    segments: [],
    start: drawn,
    path: [],
  };
  let pose = drawn;
  let before = 0;
  input.keyframes?.forEach(({ time, position, rotation }, index) => {
    if (index > 0 && time <= before) {
      throw sceneError(`${path}.keyframes[${index}].time`, `must be later than the keyframe before, at ${before}`);
    }
    const next = {
      position: position ? lift(position) : pose.position,
      rotation: rotation === undefined ? pose.rotation : resolvePose({ rotation }).rotation,
    };
    const flat = typeof rotation === 'number';
    const turn = flat ? liftSpin(glMatrix.toRadian(rotation - degrees)) : turnBetween(pose.rotation, next.rotation);
    const perSecond = (change: (axis: number) => number): Vec3 => mapAxes((axis) => change(axis) / (time - before));
    if (time === 0) motion.start = next;
    else {
      const velocity = perSecond((axis) => next.position[axis] - pose.position[axis]);
      motion.segments.push({ end: time, velocity, spin: perSecond((axis) => turn[axis]) });
    }
    motion.path.push(next.position);
    [pose, before, degrees] = [next, time, flat ? rotation : degrees];
  });
  const { amplitude, angle, phase, ramp } = motion.oscillation;
  const swing = ramp > 0 ? 0 : Math.sin(2 * Math.PI * phase);
  motion.start = {
    position: vec3.scaleAndAdd(lift(), motion.start.position, amplitude, swing) as Vec3,
    rotation: swing === 0 ? motion.start.rotation : turned([0, 0, 0, 1], motion.start.rotation, angle, swing),
  };
  return motion;
}

/** The fastest that prescribed motion moves a point `arm` from the centre. */
export function prescribedSpeed({ oscillation, segments }: PrescribedMotion, arm: number): number {
  const { amplitude, angle, frequency, ramp } = oscillation;
  const rate = 2 * Math.PI * frequency + (ramp > 0 ? 1.5 / ramp : 0);
  const keyed = segments.reduce((top, { velocity, spin }) => Math.max(top, pointSpeed(velocity, spin, arm)), 0);
  return keyed + rate * pointSpeed(amplitude, angle, arm);
}

export function pointSpeed(velocity: Vec3, spin: Vec3, arm: number): number {
  return vec3.length(velocity) + vec3.length(spin) * arm;
}

/** How far prescribed motion has moved and turned a collider at an age, from some fixed start. */
export function prescribedOffset(
  { oscillation, segments }: PrescribedMotion,
  age: number,
): { shift: Vec3; turn: Vec3 } {
  const { amplitude, angle, frequency, phase, ramp } = oscillation;
  const ramped = ramp > 0 ? Math.min(age / ramp, 1) : 1;
  const swing = ramped * ramped * (3 - 2 * ramped) * Math.sin(2 * Math.PI * (phase + frequency * age));
  const [shift, turn] = [amplitude, angle].map((vector) => vec3.scale(lift(), vector, swing) as Vec3);
  for (let at = 0, from = 0; at < segments.length && from < age; from = segments[at++].end) {
    const seconds = Math.min(segments[at].end, age) - from;
    vec3.scaleAndAdd(shift, shift, segments[at].velocity, seconds);
    vec3.scaleAndAdd(turn, turn, segments[at].spin, seconds);
  }
  return { shift, turn };
}
