import type { Bounds, Vec3 } from '../../math/vectors.ts';
import { fit } from './picture.ts';

const YAW = (28 * Math.PI) / 180;
const PITCH = (24 * Math.PI) / 180;

export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export const normalized = (vector: Vec3): Vec3 => vector.map((value) => value / Math.hypot(...vector)) as Vec3;

/**
 * An orthographic view of a box from the front, the right and above.
 * Camera space is in pixels along all of its axes: x to the right, y down, and depth away from the eye.
 */
export class Camera {
  readonly width: number;
  readonly height: number;
  /** Pixels to a metre. */
  readonly scale: number;
  readonly right: Vec3 = [Math.cos(YAW), 0, -Math.sin(YAW)];
  readonly down: Vec3 = [Math.sin(PITCH) * Math.sin(YAW), -Math.cos(PITCH), Math.sin(PITCH) * Math.cos(YAW)];
  readonly forward: Vec3 = [-Math.cos(PITCH) * Math.sin(YAW), -Math.sin(PITCH), -Math.cos(PITCH) * Math.cos(YAW)];
  readonly #center: Vec3;

  constructor({ min, max }: Bounds, size: number, samplesPerSide: number) {
    const extent = max.map((high, axis) => high - min[axis]) as Vec3;
    const span = (direction: Vec3): number => dot(direction.map(Math.abs) as Vec3, extent);
    const { width, height, scale } = fit(span(this.right), span(this.down), size);
    [this.width, this.height, this.scale] = [width, height, scale].map((value) => value * samplesPerSide);
    this.#center = max.map((high, axis) => (high + min[axis]) / 2) as Vec3;
  }

  /** World positions to camera space. */
  project(positions: Float64Array): Float32Array {
    const points = new Float32Array(positions.length);
    const offset: Vec3 = [0, 0, 0];
    for (let at = 0; at < points.length; at += 3) {
      for (let axis = 0; axis < 3; axis++) offset[axis] = (positions[at + axis] - this.#center[axis]) * this.scale;
      points[at] = dot(offset, this.right) + this.width / 2;
      points[at + 1] = dot(offset, this.down) + this.height / 2;
      points[at + 2] = dot(offset, this.forward);
    }
    return points;
  }

  /** The world point that a pixel sees at a depth of zero. */
  unproject(x: number, y: number): Vec3 {
    const [across, below] = [(x - this.width / 2) / this.scale, (y - this.height / 2) / this.scale];
    return this.#center.map((center, axis) => center + across * this.right[axis] + below * this.down[axis]) as Vec3;
  }
}

/** Towards the light, in camera space. */
export const LIGHT = normalized([-0.38, -0.76, -0.52]);
