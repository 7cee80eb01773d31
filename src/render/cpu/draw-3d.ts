// Three layers from back to front: the colliders, opaque matter, and liquid that lets them show through.
import { vec3 } from 'gl-matrix';
import { BACKGROUND } from '../../appearance/colors.ts';
import { downsample, type Picture } from '../../appearance/picture.ts';
import { clamp, mix, saturate } from '../../math/scalars.ts';
import type { Vec3 } from '../../math/vectors.ts';
import { DensityMap } from './density-map.ts';
import { DepthMap } from './depth-map.ts';
import type { Projection, Splats } from './projection.ts';
import { castShadow, LIGHT } from './shadow.ts';
import { whiteness } from './tints.ts';
import { traceBackdrop, type Backdrop, type Placed } from './trace.ts';

const FREE_BODY: Vec3 = [200, 140, 76];
const COLLIDER: Vec3 = [104, 120, 142];
const SKY: Vec3 = [205, 232, 255];
/** The normal that mirrors the light into the eye. */
const HALFWAY = vec3.normalize([0, 0, 0], [LIGHT[0], LIGHT[1], LIGHT[2] - 1]);

/** The particles to draw, and the colours and depths drawn so far. */
interface Canvas extends Splats {
  camera: Projection;
  colors: Uint8ClampedArray;
  depths: Float32Array;
}

function surfaceOf(canvas: Canvas, indices: number[], radius: number, smoothing: number): DepthMap {
  const { camera, points, spacing } = canvas;
  const surface = new DepthMap(camera.width, camera.height, Math.max(1.5, radius * spacing));
  for (const particle of indices) surface.addSphere(points, particle);
  surface.smooth(Math.max(2, smoothing * spacing));
  return surface;
}

function highlight(normal: Vec3, sharpness: number): number {
  return saturate(1 - sharpness * (1 - vec3.dot(normal, HALFWAY))) ** 2;
}

function drawBackdrop({ camera, points, spacing, colors }: Canvas, { depths, brightness, free }: Backdrop): void {
  const shadowAt = castShadow(camera, points, spacing);
  const { width, height, samples } = camera;
  const shadows = new Float32Array(width);
  for (let y = 0, pixel = 0; y < height; y++) {
    for (let x = 0; x < width; x++, pixel++) {
      const empty = depths[pixel] === Infinity;
      // Shadows are soft enough to need only one sample to a pixel.
      if (y % samples === 0) shadows[x] = x % samples > 0 ? shadows[x - 1] : empty ? 0 : shadowAt(x, y, depths[pixel]);
      const light = brightness[pixel] * (1 - 0.42 * shadows[x]);
      for (let channel = 0; channel < 3; channel++) {
        colors[3 * pixel + channel] = empty
          ? BACKGROUND[channel]
          : light * (free[pixel] ? FREE_BODY : COLLIDER)[channel];
      }
    }
  }
}

function drawOpaque(canvas: Canvas, indices: number[], finish: 'solid' | 'grainy'): void {
  const { colors, depths, tints } = canvas;
  const surface = finish === 'solid' ? surfaceOf(canvas, indices, 1, 1.5) : surfaceOf(canvas, indices, 0.85, 1);
  const normal: Vec3 = [0, 0, 0];
  for (let pixel = 0; pixel < depths.length; pixel++) {
    if (surface.depths[pixel] >= depths[pixel]) continue;
    depths[pixel] = surface.depths[pixel];
    surface.normalAt(pixel, normal);
    const light = 0.6 + 0.46 * vec3.dot(normal, LIGHT);
    const shine = finish === 'solid' ? 50 * highlight(normal, 10) : 0;
    for (let channel = 0; channel < 3; channel++) {
      colors[3 * pixel + channel] = light * tints[3 * surface.owners[pixel] + channel] + shine;
    }
  }
}

/** How much liquid lies in front of what is drawn, and the sums from which its colour is a weighted mean. */
function measureLiquid(canvas: Canvas, indices: number[], surface: DepthMap): DensityMap[] {
  const { camera, points, spacing, tints, depths } = canvas;
  const { width, height } = camera;
  const maps = Array.from({ length: 5 }, () => new DensityMap(width, height, Math.max(3, 0.8 * spacing)));
  const [thickness, weights, ...channels] = maps;
  for (const particle of indices) {
    const x = points[3 * particle];
    const y = points[3 * particle + 1];
    const depth = points[3 * particle + 2];
    const pixel = clamp(Math.round(y), 0, height - 1) * width + clamp(Math.round(x), 0, width - 1);
    if (depth < depths[pixel]) thickness.add(x, y, spacing ** 3);
    // Particles near the surface decide the colour.
    const weight = 1 / (1 + (Math.max(0, depth - surface.depths[pixel]) / (4 * spacing)) ** 3);
    weights.add(x, y, weight);
    for (let channel = 0; channel < 3; channel++) channels[channel].add(x, y, weight * tints[3 * particle + channel]);
  }
  for (const map of maps) map.soften();
  return maps;
}

function drawLiquid(canvas: Canvas, indices: number[]): void {
  const { camera, colors, depths } = canvas;
  const surface = surfaceOf(canvas, indices, 1, 2);
  const [thickness, weights, ...channels] = measureLiquid(canvas, indices, surface);
  const tint: Vec3 = [0, 0, 0];
  const halfOpaque = 0.035 * Math.max(camera.width, camera.height);
  const normal: Vec3 = [0, 0, 0];
  for (let pixel = 0; pixel < depths.length; pixel++) {
    if (surface.depths[pixel] >= depths[pixel]) continue;
    const x = pixel % camera.width;
    const y = (pixel - x) / camera.width;
    surface.normalAt(pixel, normal);
    const depthOfLiquid = thickness.at(x, y);
    const body = depthOfLiquid / (depthOfLiquid + halfOpaque);
    const weight = weights.at(x, y) + 1e-12;
    for (let channel = 0; channel < 3; channel++) tint[channel] = channels[channel].at(x, y) / weight;
    const facing = vec3.dot(normal, LIGHT);
    const foam = whiteness(tint[0], tint[1], tint[2]);
    const light = mix((0.72 + 0.4 * facing) * mix(1.2, 0.88, body), 0.9 + 0.2 * facing, foam);
    const grazing = 1 + normal[2];
    const fresnel = (normal[1] < 0 ? 0.55 : 0.25) * grazing * grazing * grazing;
    const reflected = saturate(fresnel + 0.75 * highlight(normal, 45));
    for (let channel = 0; channel < 3; channel++) {
      const at = 3 * pixel + channel;
      const seen = mix(colors[at], light * tint[channel], mix(mix(0.55, 0.95, body), 1, foam));
      colors[at] = mix(seen, SKY[channel], reflected);
    }
  }
}

/** Traces the colliders, and gives what draws particles among them. */
export function prepare3d(camera: Projection, colliders: Placed[]): (splats: Splats) => Picture {
  const { width, height, samples } = camera;
  const backdrop = traceBackdrop(camera, colliders);

  return (splats) => {
    const colors = new Uint8ClampedArray(3 * width * height);
    const canvas: Canvas = { ...splats, camera, colors, depths: backdrop.depths.slice() };
    drawBackdrop(canvas, backdrop);
    for (const finish of ['solid', 'grainy', 'liquid'] as const) {
      const indices = [...splats.finishes.keys()].filter((particle) => splats.finishes[particle] === finish);
      if (indices.length === 0) continue;
      if (finish === 'liquid') drawLiquid(canvas, indices);
      else drawOpaque(canvas, indices, finish);
    }
    return downsample(colors, [3, 3 * width], [width / samples, height / samples], samples);
  };
}
