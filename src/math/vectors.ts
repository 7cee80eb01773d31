import * as z from 'zod/mini';

export type Dim = 2 | 3;
/** Inside Silt all geometry is 3D; a 2D scene is the plane z = 0. */
export type Vec3 = [number, number, number];
/** x, y, z, w. */
export type Quat = [number, number, number, number];
/** A 3x3 matrix in column order, as gl-matrix has it. */
export type Mat3 = Float64Array;

export interface Bounds {
  min: Vec3;
  max: Vec3;
}

export const positive = z.number().check(z.positive());
export const nonNegative = z.number().check(z.nonnegative());

export function vectorSchema(dim: Dim): z.ZodMiniArray<z.ZodMiniNumber<number>> {
  return z.array(z.number()).check(z.length(dim));
}

export function lift(vector: ArrayLike<number> = [], z = 0): Vec3 {
  return [vector[0] ?? 0, vector[1] ?? 0, vector[2] ?? z];
}

/** An angular velocity as a vector: a number turns about z. */
export function liftSpin(spin: number | ArrayLike<number> = 0): Vec3 {
  return typeof spin === 'number' ? [0, 0, spin] : lift(spin);
}

export function mapAxes(component: (axis: number) => number): Vec3 {
  return [component(0), component(1), component(2)];
}

export function createMat3(): Mat3 {
  return Float64Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1);
}

export function unionOf(boxes: readonly Bounds[]): Bounds {
  return {
    min: mapAxes((axis) => boxes.reduce((low, box) => Math.min(low, box.min[axis]), Infinity)),
    max: mapAxes((axis) => boxes.reduce((high, box) => Math.max(high, box.max[axis]), -Infinity)),
  };
}

export function overlap(a: Bounds, b: Bounds, margin: number): boolean {
  for (let axis = 0; axis < 3; axis++) {
    if (!(a.min[axis] <= b.max[axis] + margin && b.min[axis] <= a.max[axis] + margin)) return false;
  }
  return true;
}

export function centerOf({ min, max }: Bounds): Vec3 {
  return mapAxes((axis) => (min[axis] + max[axis]) / 2);
}

export function scaled(vector: Vec3, factor: number): Vec3 {
  return mapAxes((axis) => factor * vector[axis]);
}
