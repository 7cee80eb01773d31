// The fields that make a collider's mesh, polygon or heightfield deform.
import * as z from 'zod/mini';
import { positive } from '../../math/vectors.ts';
import type { Fault } from '../kind.ts';
import { countOf, numbersSchema, type Numbers } from '../numbers.ts';

export interface AnimatedInput {
  /** For a collider: the vertices, or heights, that follow the first ones. It goes from each to the next in a straight line. */
  frames?: readonly Numbers[];
  /** Frames a second; 30 by default. */
  fps?: number;
  /** Goes from the last frame back to the first, and on. Otherwise it stays at the last. */
  loop?: boolean;
}

export const DEFAULT_FPS = 30;

export const ANIMATION_FIELDS = {
  frames: z.optional(z.array(numbersSchema.def.innerType)),
  fps: z.optional(positive),
  loop: z.optional(z.boolean()),
};

export function lengthFault(numbers: Numbers, first: Numbers): string | undefined {
  return countOf(numbers) === countOf(first)
    ? undefined
    : `has ${countOf(numbers)} numbers, but the shape has ${countOf(first)}`;
}

export function framesFault({ frames, fps, loop }: AnimatedInput, first: Numbers): Fault | undefined {
  if (!frames && (fps ?? loop) !== undefined)
    return [fps ? 'fps' : 'loop', 'is for a shape with "frames" or "animation"'];
  const at = frames?.findIndex((frame) => lengthFault(frame, first)) ?? -1;
  return at < 0 ? undefined : ['frames', `entry ${at} ${lengthFault(frames![at], first)}`];
}

export const isDeformable = <Shape extends { type: string }>(
  shape: Shape,
): shape is Extract<Shape, { type: 'mesh' | 'polygon' | 'heightfield' }> =>
  ['mesh', 'polygon', 'heightfield'].includes(shape.type);
