// What code can ask of a collider. `commands` applies it.
import type { Quat, Vec3 } from '../../math/vectors.ts';
import type { Stop } from './stops.ts';

const VECTORS = ['jumpPosition', 'position', 'velocity', 'spin', 'force', 'torque'] as const;
export const COMMAND_FIELDS = [...VECTORS, 'jumpRotation', 'rotation'] as const;

export type Numbered<T> = { value: T; serial: number };

/** Changes a free body's motion for one frame, wherever the material has taken it by then. */
export interface Guide {
  /** Added to its velocity and spin while the frame lasts. */
  slide: Vec3;
  twist: Vec3;
  stops: readonly Stop[];
  /** Of its velocity and spin, in 1/s. */
  damping: number;
  /** About how fast its fastest point is, for the speed bound. */
  speed: number;
}

/**
 * All that code has asked of a collider. Each field is applied once, when its serial number is new to the collider, so
 * a command outlives a frame that is recorded and never submitted. A force or torque stands until another is set.
 */
export type ColliderCommand = {
  serial: number;
  guide?: Numbered<Guide>;
  /** Deforms it over the next frame. The value is the metres that any vertex has yet to go. */
  reshape?: Numbered<number>;
} & {
  [Field in (typeof COMMAND_FIELDS)[number]]?: Numbered<Field extends (typeof VECTORS)[number] ? Vec3 : Quat>;
};

/** By the colliders' names. */
export type Commands = ReadonlyMap<string, ColliderCommand>;
