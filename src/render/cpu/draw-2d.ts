// Particles are summed into a smooth density, and the picture shows where that passes a threshold (metaballs).
import { BACKGROUND } from '../../appearance/colors.ts';
import type { Picture } from '../../appearance/picture.ts';
import { mix, saturate } from '../../math/scalars.ts';
import type { Vec3 } from '../../math/vectors.ts';
import { blur, DensityMap } from './density-map.ts';
import type { Projection, Splats } from './projection.ts';
import { whiteness } from './tints.ts';
import { freePixels, nearest, type Placed } from './trace.ts';

const COLLIDER: Vec3 = [38, 50, 66];
const COLLIDER_EDGE: Vec3 = [122, 142, 166];
const FREE_BODY: Vec3 = [140, 96, 52];
const FREE_BODY_EDGE: Vec3 = [226, 176, 112];
const SURFACE_GLOW: Vec3 = [190, 236, 255];
/** The reach of a particle, in spacings: short for a drop or a grain, long enough in a liquid to close its pores. */
const [SHORT_REACH, LONG_REACH] = [1.6, 3.8];
/** The density at the surface, as a share of that at rest. It is low enough that a lone particle shows. */
const THRESHOLD = 0.27;

/** The sums that are kept for each pixel. */
const DENSITY = 0;
const WEIGHT = 1;
const LIQUID = 2;
const COLOR = 3;
const SUMS = 6;

type Extent = Pick<Projection, 'width' | 'height'>;

function splat({ width, height }: Extent, { spacing, points, tints, finishes }: Splats): Float32Array {
  const sums = new Float32Array(SUMS * width * height);
  const crowding = new DensityMap(width, height, Math.max(1, 1.5 * spacing));
  for (let at = 0; at < points.length; at += 3) crowding.add(points[at], points[at + 1], spacing ** 2);
  crowding.soften();

  for (let i = 0; i < finishes.length; i++) {
    const centerX = points[3 * i];
    const centerY = points[3 * i + 1];
    const liquid = finishes[i] === 'liquid';
    const bulk = liquid ? saturate((crowding.at(centerX, centerY) - 0.06) / 0.45) : 0.1;
    const reach = Math.max(mix(SHORT_REACH, LONG_REACH, bulk) * spacing, 1.6);
    // The kernel (1 - r^2 / reach^2)^3 covers an area of pi reach^2 / 4.
    const amount = (4 * spacing ** 2) / (Math.PI * reach ** 2);
    const [red, green, blue] = tints.subarray(3 * i, 3 * i + 3);
    const inverse = 1 / reach ** 2;
    const lastY = Math.min(height - 1, Math.floor(centerY + reach));
    for (let y = Math.max(0, Math.ceil(centerY - reach)); y <= lastY; y++) {
      const inRow = 1 - (y - centerY) * (y - centerY) * inverse;
      const halfChord = reach * Math.sqrt(inRow);
      const lastX = Math.min(width - 1, Math.floor(centerX + halfChord));
      for (let x = Math.max(0, Math.ceil(centerX - halfChord)); x <= lastX; x++) {
        const falloff = inRow - (x - centerX) * (x - centerX) * inverse;
        const kernel = falloff * falloff * falloff;
        // A steeper weight for colour keeps grains, and the borders of solids, crisp.
        const weight = liquid ? amount * kernel : 3 * kernel * kernel * kernel;
        const at = SUMS * (y * width + x);
        sums[at + DENSITY] += amount * kernel;
        sums[at + WEIGHT] += weight;
        if (liquid) sums[at + LIQUID] += weight;
        sums[at + COLOR] += weight * red;
        sums[at + COLOR + 1] += weight * green;
        sums[at + COLOR + 2] += weight * blue;
      }
    }
  }
  return sums;
}

/** How much of each pixel is matter: its distance from the threshold's contour, which anti-aliases the edge. */
function coverageOf(sums: Float32Array, { width, height }: Extent): Float32Array {
  const coverage = new Float32Array(width * height);
  for (let pixel = 0; pixel < coverage.length; pixel++) {
    const density = sums[SUMS * pixel + DENSITY];
    if (density === 0) continue;
    const slopeX = (sums[SUMS * (pixel + 1) + DENSITY] ?? 0) - (sums[SUMS * (pixel - 1) + DENSITY] ?? 0);
    const slopeY = (sums[SUMS * (pixel + width) + DENSITY] ?? 0) - (sums[SUMS * (pixel - width) + DENSITY] ?? 0);
    coverage[pixel] = saturate(0.5 + (density - THRESHOLD) / (Math.sqrt(slopeX * slopeX + slopeY * slopeY) / 2 + 1e-3));
  }
  return coverage;
}

/** All that a picture needs beside its particles. It is plain data, so that any thread can draw. */
export interface Backdrop extends Extent {
  /** Pixels along the longer side. */
  size: number;
  /** Pixels to the nearest collider, negative inside it. */
  distances: Float32Array;
  free: Uint8Array;
}

export function backdropOf(camera: Projection, colliders: Placed[]): Backdrop {
  const { width, height, size, scale } = camera;
  const distances = new Float32Array(width * height).map(
    (_, pixel) => scale * nearest(colliders, camera.rayThrough(pixel % width, Math.floor(pixel / width)), 0),
  );
  return { width, height, size, distances, free: freePixels(camera, colliders, () => 0) };
}

export function draw2d(backdrop: Backdrop, splats: Splats): Picture {
  const { width, height, size, distances, free } = backdrop;
  const lineWidth = Math.max(1, size / 500);
  const sums = splat(backdrop, splats);
  const coverage = coverageOf(sums, backdrop);
  // Colliders count as matter here, so that only a free surface catches the light.
  const filled = coverage.map((share, pixel) => Math.max(share, saturate(1.5 - distances[pixel])));
  const near = blur(filled, width, height, size / 400);
  const far = blur(filled, width, height, size / 32);

  const data = new Uint8ClampedArray(3 * width * height);
  for (let pixel = 0; pixel < coverage.length; pixel++) {
    const at = SUMS * pixel;
    const inCollider = saturate(0.5 - distances[pixel]);
    const pastEdge = saturate(0.5 - distances[pixel] - lineWidth);
    const covered = coverage[pixel] > 0 && sums[at + WEIGHT] > 0;
    const [fill, edge] = free[pixel] ? [FREE_BODY, FREE_BODY_EDGE] : [COLLIDER, COLLIDER_EDGE];
    let light = 0;
    let glow = 0;
    if (covered) {
      const liquid = sums[at + LIQUID] / sums[at + WEIGHT];
      const foam = whiteness(sums[at + COLOR], sums[at + COLOR + 1], sums[at + COLOR + 2]) / sums[at + WEIGHT];
      const rim = saturate(2.2 * (1 - near[pixel]));
      const facingUp = ((near[pixel + width] ?? 1) - (near[pixel - width] ?? 1)) * lineWidth;
      light = mix(1 + 0.7 * facingUp - 0.12 * rim, mix(0.78 + 0.5 * Math.min(0.5, 1 - far[pixel]), 1, foam), liquid);
      glow = liquid * rim * saturate(0.5 + 1.2 * facingUp);
    }
    for (let channel = 0; channel < 3; channel++) {
      let level = BACKGROUND[channel];
      if (covered) {
        const body = (light * sums[at + COLOR + channel]) / sums[at + WEIGHT];
        level = mix(level, mix(body, SURFACE_GLOW[channel], glow), coverage[pixel]);
      }
      data[3 * pixel + channel] = mix(level, mix(edge[channel], fill[channel], pastEdge), inCollider);
    }
  }
  return { width, height, data: new Uint8Array(data.buffer) };
}
