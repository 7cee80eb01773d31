import { vec3 } from 'gl-matrix';
import { cameraFor, halfHeightFor, TO_EYE, type Camera } from '../appearance/camera.ts';
import { clamp } from '../math/scalars.ts';
import type { Up } from '../math/up.ts';
import { centerOf, type Bounds, type Dim, type Vec3 } from '../math/vectors.ts';

const STEEPEST = 1.5;
/** Radians for a drag across the picture's height. */
const TURN = 4;
const ZOOM_RANGE = [0.05, 10];

/** A camera that circles a 3D scene, or slides over a 2D one. */
export class Orbit {
  private center!: Vec3;
  private yaw!: number;
  private pitch!: number;
  /** As a multiple of the distance from which the whole scene is in sight. */
  private distance!: number;

  constructor(
    private readonly bounds: Bounds,
    private readonly dim: Dim,
    private readonly up: Up,
  ) {
    this.reset();
  }

  reset(): void {
    [this.center, this.distance] = [centerOf(this.bounds), 1];
    [this.yaw, this.pitch] = [Math.atan2(TO_EYE[0], TO_EYE[2]), Math.asin(TO_EYE[1])];
  }

  /** In heights of the picture, to the right and down. */
  drag(across: number, down: number, aspect: number): void {
    if (this.dim === 3) {
      this.yaw -= TURN * across;
      this.pitch = clamp(this.pitch + TURN * down, -STEEPEST, STEEPEST);
    } else {
      vec3.scaleAndAdd(
        this.center,
        this.center,
        [-across, down, 0],
        2 * this.distance * halfHeightFor(this.bounds, aspect),
      );
    }
  }

  zoomOut(factor: number): void {
    this.distance = clamp(this.distance * factor, ZOOM_RANGE[0], ZOOM_RANGE[1]);
  }

  camera(aspect: number): Camera {
    const { center, yaw, pitch } = this;
    const toEye: Vec3 = [Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)];
    return cameraFor(this.bounds, this.dim, aspect, { center, toEye, zoomOut: this.distance, up: this.up });
  }
}
