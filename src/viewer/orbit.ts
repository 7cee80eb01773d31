import { mat4, vec3 } from 'gl-matrix';
import { centerOf, type Bounds, type Dim, type Vec3 } from '../math/vectors.ts';
import { eyeFor, FIELD_OF_VIEW, halfHeightFor, radiusOf, type Camera } from '../render/camera.ts';

const STEEPEST = 1.5;
/** Radians for a drag across the picture's height. */
const TURN = 4;
const ZOOM_RANGE = [0.05, 10];

const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

/** A camera that circles a 3D scene, or slides over a 2D one. */
export class Orbit {
  private readonly center: Vec3;
  private yaw: number;
  private pitch: number;
  /** Of the distance from which the whole scene is in sight. */
  private farness = 1;

  constructor(
    private readonly bounds: Bounds,
    private readonly dim: Dim,
  ) {
    this.center = centerOf(bounds);
    const [x, y, z] = vec3.subtract([0, 0, 0], eyeFor(bounds, 1), this.center);
    [this.yaw, this.pitch] = dim === 3 ? [Math.atan2(x, z), Math.atan2(y, Math.hypot(x, z))] : [0, 0];
  }

  /** In heights of the picture, to the right and down. */
  drag(across: number, down: number, aspect: number): void {
    if (this.dim === 3) {
      this.yaw -= TURN * across;
      this.pitch = clamp(this.pitch + TURN * down, -STEEPEST, STEEPEST);
    } else {
      vec3.scaleAndAdd(this.center, this.center, [-across, down, 0], 2 * this.halfHeight(aspect));
    }
  }

  zoomOut(factor: number): void {
    this.farness = clamp(this.farness * factor, ZOOM_RANGE[0], ZOOM_RANGE[1]);
  }

  camera(aspect: number): Camera {
    const { center, yaw, pitch, bounds } = this;
    const [radius, half] = [radiusOf(bounds), this.halfHeight(aspect)];
    const distance = this.dim === 3 ? this.farness * vec3.distance(eyeFor(bounds, aspect), center) : radius;
    const toEye: Vec3 = [Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)];
    return {
      view: mat4.lookAt(mat4.create(), vec3.scaleAndAdd([0, 0, 0], center, toEye, distance), center, [0, 1, 0]),
      projection:
        this.dim === 3
          ? mat4.perspectiveZO(mat4.create(), FIELD_OF_VIEW, aspect, distance / 50, distance + 100 * radius)
          : mat4.orthoZO(mat4.create(), -half * aspect, half * aspect, -half, half, 0, 2 * radius),
    };
  }

  private halfHeight(aspect: number): number {
    return this.farness * halfHeightFor(this.bounds, aspect);
  }
}
