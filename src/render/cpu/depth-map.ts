// Particles drawn as spheres into a depth map, which is then smoothed into one surface: van der Laan, Green and
// Sainz, "Screen space fluid rendering with curvature flow" (2009), with a bilateral filter in place of the flow.
import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../math/vectors.ts';

export class DepthMap {
  /** Infinite where no particle is seen. */
  readonly depths: Float32Array;
  /** The particle that each pixel sees. */
  readonly owners: Int32Array;

  constructor(
    private readonly width: number,
    private readonly height: number,
    private readonly radius: number,
  ) {
    this.depths = new Float32Array(width * height).fill(Infinity);
    this.owners = new Int32Array(width * height);
  }

  addSphere(points: Float64Array, particle: number): void {
    const { depths, owners, width, height, radius } = this;
    const centerX = points[3 * particle];
    const centerY = points[3 * particle + 1];
    const center = points[3 * particle + 2];
    const lastX = Math.min(width - 1, centerX + radius);
    const lastY = Math.min(height - 1, centerY + radius);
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

  /** Rounds of a three-tap filter. Each has a shorter stride, and so fills in between the taps of the last. */
  smooth(reach: number): void {
    const covered: number[] = [];
    for (let pixel = 0; pixel < this.depths.length; pixel++) if (this.depths[pixel] < Infinity) covered.push(pixel);
    const smoothed = new Float32Array(covered.length);
    for (let stride = Math.round(reach); stride >= 1; stride = Math.floor(0.6 * stride)) {
      this.smoothAlong(stride, 3 * this.radius + stride, covered, smoothed);
      this.smoothAlong(stride * this.width, 3 * this.radius + stride, covered, smoothed);
    }
  }

  /** Neighbours count in pairs, which leaves a slope as it is. Those a few `jump`s away are another surface. */
  private smoothAlong(step: number, jump: number, covered: number[], smoothed: Float32Array): void {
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
    vec3.normalize(normal, vec3.set(normal, this.slope(pixel, 1), this.slope(pixel, this.width), -1));
  }

  /** Taken across several pixels, which hides what ripples the smoothing leaves. */
  private slope(pixel: number, step: number): number {
    const span = Math.ceil(this.radius / 2);
    const ahead = ((this.depths[pixel + span * step] ?? Infinity) - this.depths[pixel]) / span;
    const behind = (this.depths[pixel] - (this.depths[pixel - span * step] ?? Infinity)) / span;
    if (Math.abs(ahead - behind) < 3) return (ahead + behind) / 2;
    const gentler = Math.abs(ahead) < Math.abs(behind) ? ahead : behind;
    return Number.isFinite(gentler) ? gentler : 0;
  }
}
