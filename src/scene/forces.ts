import { vec3 } from 'gl-matrix';
import * as z from 'zod/mini';
import { upVector, type Up } from '../math/up.ts';
import { lift, mapAxes, nonNegative, positive, vectorSchema, type Dim, type Vec3 } from '../math/vectors.ts';
import { directionSchema } from './fields.ts';

export const MAX_FORCES = 16;

/** A field of acceleration, in m/s². With a `radius`, it fades from full strength at `center` to none there. */
export type ForceInput = { center?: readonly number[]; radius?: number } & (
  | { type: 'uniform'; acceleration: readonly number[] }
  /** Away from the centre, or toward it if negative. */
  | { type: 'radial'; strength: number }
  /** Anticlockwise about `axis`: y by default, and z in 2D. */
  | { type: 'vortex'; strength: number; axis?: readonly number[] }
  /** Draws material toward `velocity`, at `rate` per second. */
  | { type: 'drag'; velocity?: readonly number[]; rate: number }
);

/** Every type in one form: acceleration + radial r̂ + swirl × r̂ − drag v. */
export interface Force {
  center: Vec3;
  radius: number;
  acceleration: Vec3;
  radial: number;
  swirl: Vec3;
  drag: number;
  /** Of an absorber. A point's products with `axes` run from -1 to 1 across it, and along the first it acts up to `end`. */
  box?: { axes: Vec3[]; end: number };
}

export function forcesSchema(dim: Dim): z.ZodMiniType<ForceInput[]> {
  const vector = vectorSchema(dim);
  const kind = (type: ForceInput['type'], fields: z.core.$ZodShape): z.ZodMiniObject =>
    z.strictObject({ type: z.literal(type), center: z.optional(vector), radius: z.optional(positive), ...fields });
  const force = z.discriminatedUnion('type', [
    kind('uniform', { acceleration: vector }),
    kind('radial', { strength: z.number() }),
    kind('vortex', { strength: z.number(), ...(dim === 3 && { axis: z.optional(directionSchema(dim)) }) }),
    kind('drag', { velocity: z.optional(vector), rate: nonNegative }),
  ]);
  return z.array(force).check(z.maxLength(MAX_FORCES)) as unknown as z.ZodMiniType<ForceInput[]>;
}

export function resolveForce(input: ForceInput, dim: Dim, up: Up = 'y'): Force {
  const { center, radius = Infinity } = input;
  const force: Force = { center: lift(center), radius, acceleration: lift(), radial: 0, swirl: lift(), drag: 0 };
  switch (input.type) {
    case 'uniform':
      return { ...force, acceleration: lift(input.acceleration) };
    case 'radial':
      return { ...force, radial: input.strength };
    case 'vortex': {
      const axis = lift(input.axis ?? upVector(dim === 2 ? 'z' : up));
      return { ...force, swirl: mapAxes((at) => (input.strength * axis[at]) / vec3.length(axis)) };
    }
    case 'drag':
      return { ...force, drag: input.rate, acceleration: mapAxes((at) => input.rate * lift(input.velocity)[at]) };
  }
}

/** The speed that a force gives material that crosses it, or a scene of this size, once. */
export function forcedSpeed({ radius, acceleration, radial, swirl, drag }: Force, size: number): number {
  const strength = vec3.length(acceleration) + Math.abs(radial) + vec3.length(swirl);
  return Math.min(Math.sqrt(2 * strength * Math.min(radius, size)), drag > 0 ? strength / drag : Infinity);
}
