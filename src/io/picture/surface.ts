// Particles drawn as spheres into a depth map, which is then smoothed into one surface: van der Laan, Green and
// Sainz, "Screen space fluid rendering with curvature flow" (2009), with a bilateral filter in place of the flow.
import type { Vec3 } from '../../math/vectors.ts';
import type { Camera } from './camera.ts';

export class Surface {
  /** Infinite where no particle is seen. */
  readonly depths: Float32Array;
  /** The particle that each pixel sees. */
  readonly owners: Int32Array;
  readonly #camera: Camera;
  readonly #radius: number;

  constructor(camera: Camera, radius: number) {
    this.#camera = camera;
    this.#radius = radius;
    this.depths = new Float32Array(camera.width * camera.height).fill(Infinity);
    this.owners = new Int32Array(this.depths.length);
  }

  addSphere(points: Float32Array, particle: number): void {
    const { depths, owners } = this;
    const { width, height } = this.#camera;
    const radius = this.#radius;
    const [centerX, centerY, center] = [points[3 * particle], points[3 * particle + 1], points[3 * particle + 2]];
    const [lastX, lastY] = [Math.min(width - 1, centerX + radius), Math.min(height - 1, centerY + radius)];
    for (let y = Math.max(0, Math.ceil(centerY - radius)); y <= lastY; y++) {
      for (let x = Math.max(0, Math.ceil(centerX - radius)); x <= lastX; x++) {
        const pixel = y * width + x;
        if (depths[pixel] <= center - radius) continue;
        const squared = radius * radius - (x - centerX) * (x - centerX) - (y - centerY) * (y - centerY);
        if (squared <= 0) continue;
        const depth = center - Math.sqrt(squared);
        if (depth >= depths[pixel]) continue;
        depths[pixel] = depth;
        owners[pixel] = particle;
      }
    }
  }

  /** Three taps at a time. Each round reaches less far than the one before, and fills in between its taps. */
  smooth(reach: number): void {
    const covered: number[] = [];
    for (let pixel = 0; pixel < this.depths.length; pixel++) if (this.depths[pixel] < Infinity) covered.push(pixel);
    const smoothed = new Float32Array(covered.length);
    for (let stride = Math.round(reach); stride >= 1; stride = Math.floor(0.6 * stride)) {
      this.#smoothAlong(stride, 3 * this.#radius + stride, covered, smoothed);
      this.#smoothAlong(stride * this.#camera.width, 3 * this.#radius + stride, covered, smoothed);
    }
  }

  /** Neighbours count in pairs, which leaves a slope as it is. Beyond a few jumps they are of another surface. */
  #smoothAlong(step: number, jump: number, covered: number[], smoothed: Float32Array): void {
    const { depths } = this;
    for (let at = 0; at < covered.length; at++) {
      const pixel = covered[at];
      const before = pixel >= step ? depths[pixel - step] - depths[pixel] : 0;
      const after = pixel + step < depths.length ? depths[pixel + step] - depths[pixel] : 0;
      const trust = 3 - (Math.abs(before) + Math.abs(after)) / jump;
      smoothed[at] = depths[pixel] + (trust > 0 ? (Math.min(1, trust) * (before + after)) / 3 : 0);
    }
    for (let at = 0; at < covered.length; at++) depths[covered[at]] = smoothed[at];
  }

  /** The unit normal in camera space, from whichever neighbours lie on the same surface. */
  normalAt(pixel: number, normal: Vec3): void {
    const slopeX = this.#slope(pixel, 1);
    const slopeY = this.#slope(pixel, this.#camera.width);
    const length = Math.sqrt(slopeX * slopeX + slopeY * slopeY + 1);
    normal[0] = slopeX / length;
    normal[1] = slopeY / length;
    normal[2] = -1 / length;
  }

  /** Taken across several pixels, which hides what ripples the smoothing leaves. */
  #slope(pixel: number, step: number): number {
    const span = Math.ceil(this.#radius / 2);
    const ahead = ((this.depths[pixel + span * step] ?? Infinity) - this.depths[pixel]) / span;
    const behind = (this.depths[pixel] - (this.depths[pixel - span * step] ?? Infinity)) / span;
    if (Math.abs(ahead - behind) < 3) return (ahead + behind) / 2;
    const gentler = Math.abs(ahead) < Math.abs(behind) ? ahead : behind;
    return Number.isFinite(gentler) ? gentler : 0;
  }
}
