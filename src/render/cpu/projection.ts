import { vec3 } from 'gl-matrix';
import { cameraFor } from '../../appearance/camera.ts';
import type { Finish } from '../../appearance/colors.ts';
import { pictureSize } from '../../appearance/framing.ts';
import type { Ray } from '../../math/ray.ts';
import type { Up } from '../../math/up.ts';
import { centerOf, lift, mapAxes, type Bounds, type Dim, type Vec3 } from '../../math/vectors.ts';

/** One frame's particles in camera space. */
export interface Splats {
  /** Pixels between neighbouring particles. */
  spacing: number;
  points: Float64Array;
  tints: Float32Array;
  finishes: Finish[];
}

/** The default camera, with no perspective. Camera space is in pixels: x to the right, y down, and z away. */
export class Projection {
  readonly width: number;
  readonly height: number;
  /** For anti-aliasing, this camera has this many times the pixels of the picture each way. */
  readonly samples: 1 | 2;
  /** Pixels to a metre. */
  readonly scale: number;
  /** The directions of camera space's axes in the world. */
  readonly axes: Vec3[];
  private readonly center: Vec3;
  /** Where `center` is seen. Pixels have their centres at whole numbers. */
  private readonly middle: Vec3;

  constructor(
    readonly bounds: Bounds,
    private readonly dim: Dim,
    readonly size: number,
    up: Up = 'y',
  ) {
    this.samples = dim === 3 ? 2 : 1;
    const { width, height, scale } = pictureSize(bounds, dim, size, up);
    const { view } = cameraFor(bounds, dim, width / height, { up });
    [this.width, this.height, this.scale] = [width, height, scale].map((value) => value * this.samples);
    // Rounded, so that they are the same wherever the scene stands.
    this.axes = [1, -1, -1].map((sign, row) => mapAxes((column) => sign * Math.fround(view[4 * column + row])));
    this.center = lift(centerOf(bounds).slice(0, dim));
    this.middle = [(this.width - 1) / 2, (this.height - 1) / 2, 0];
  }

  /** World positions of `dim` numbers each to camera space, with three each. */
  project(positions: Float64Array): Float64Array {
    const { dim, center, scale } = this;
    const points = new Float64Array((3 * positions.length) / dim);
    const offset = lift();
    for (let from = 0, to = 0; from < positions.length; from += dim) {
      for (let axis = 0; axis < dim; axis++) offset[axis] = (positions[from + axis] - center[axis]) * scale;
      for (let axis = 0; axis < 3; axis++) points[to++] = vec3.dot(offset, this.axes[axis]) + this.middle[axis];
    }
    return points;
  }

  /** The line that a pixel sees, from a depth of zero. */
  rayThrough(x: number, y: number): Ray {
    const [right, down, direction] = this.axes;
    const across = (x - this.middle[0]) / this.scale;
    const below = (y - this.middle[1]) / this.scale;
    return { start: mapAxes((axis) => this.center[axis] + across * right[axis] + below * down[axis]), direction };
  }
}
