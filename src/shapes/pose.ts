import { glMatrix, quat } from 'gl-matrix';
import * as z from 'zod/mini';
import { lift, vectorSchema, type Dim, type Quat } from '../math/vectors.ts';
import type { Pose } from './shape.ts';

/** Turns a shape about its centre, and then moves it. */
export interface PoseInput {
  position?: readonly number[];
  /** Degrees in 2D; an xyzw quaternion in 3D. */
  rotation?: number | readonly number[];
}

/** What every shape may have. The pose turns the shape about its centre, then moves it by `position`. */
export interface Posed {
  pose?: PoseInput;
}

export function poseSchema(dim: Dim): z.ZodMiniType<PoseInput> {
  const quaternion = z.array(z.number()).check(
    z.length(4),
    z.refine((values) => values.some((value) => value !== 0), 'is all zeros; [0, 0, 0, 1] is no rotation'),
  );
  return z.strictObject({
    position: z.optional(vectorSchema(dim)),
    rotation: z.optional(dim === 2 ? z.number() : quaternion),
  });
}

export function resolvePose({ position, rotation = 0 }: PoseInput = {}): Pose {
  const turn: Quat = [0, 0, 0, 1];
  if (typeof rotation === 'number') quat.setAxisAngle(turn, [0, 0, 1], glMatrix.toRadian(rotation));
  else quat.normalize(turn, rotation as Quat);
  return { position: lift(position), rotation: turn };
}
