// Three layers from back to front: the colliders, opaque matter, and liquid that lets them show through.
import type { Vec3 } from '../../math/vectors.ts';
import { traceBackdrop, type Backdrop } from './backdrop.ts';
import { Camera, dot, LIGHT, normalized } from './camera.ts';
import { BACKGROUND, fromSolids, mix, unit, type Painter, type Picture, type Stage } from './picture.ts';
import { castShadow } from './shadow.ts';
import { SoftMap } from './soft-map.ts';
import { Surface } from './surface.ts';
import { tintParticles, whiteness } from './tint.ts';

const WALL: Vec3 = [104, 120, 142];
const SKY: Vec3 = [205, 232, 255];
/** Anti-aliasing: each pixel is the mean of this many samples each way. */
const SAMPLES = 2;
/** The normal that mirrors the light into the eye. */
const HALFWAY = normalized([LIGHT[0], LIGHT[1], LIGHT[2] - 1]);

/** One frame's particles in camera space, and the colours and depths drawn so far. */
interface Canvas {
  camera: Camera;
  /** Pixels between neighbouring particles. */
  spacing: number;
  points: Float32Array;
  tints: Float32Array;
  colors: Uint8ClampedArray;
  depths: Float32Array;
}

function surfaceOf({ camera, points, spacing }: Canvas, members: number[], radius: number, smoothing: number): Surface {
  const surface = new Surface(camera, Math.max(1.5, radius * spacing));
  for (const particle of members) surface.addSphere(points, particle);
  surface.smooth(Math.max(2, smoothing * spacing));
  return surface;
}

function highlight(normal: Vec3, sharpness: number): number {
  return unit(1 - sharpness * (1 - dot(normal, HALFWAY))) ** 2;
}

function drawBackdrop({ camera, points, spacing, colors }: Canvas, { depths, brightness }: Backdrop): void {
  const shadowAt = castShadow(camera, points, spacing);
  const shadows = new Float32Array(camera.width);
  for (let y = 0, pixel = 0; y < camera.height; y++) {
    for (let x = 0; x < camera.width; x++, pixel++) {
      const empty = depths[pixel] === Infinity;
      // Shadows are soft enough to need only one sample to a pixel.
      if (y % SAMPLES === 0) shadows[x] = x % SAMPLES > 0 ? shadows[x - 1] : empty ? 0 : shadowAt(x, y, depths[pixel]);
      const light = brightness[pixel] * (1 - 0.42 * shadows[x]);
      for (let channel = 0; channel < 3; channel++) {
        colors[3 * pixel + channel] = empty ? BACKGROUND[channel] : light * WALL[channel];
      }
    }
  }
}

function drawOpaque(canvas: Canvas, members: number[], finish: 'solid' | 'grainy'): void {
  const { colors, depths, tints } = canvas;
  const surface = finish === 'solid' ? surfaceOf(canvas, members, 1, 1.5) : surfaceOf(canvas, members, 0.85, 1);
  const normal: Vec3 = [0, 0, 0];
  for (let pixel = 0; pixel < depths.length; pixel++) {
    if (surface.depths[pixel] >= depths[pixel]) continue;
    depths[pixel] = surface.depths[pixel];
    surface.normalAt(pixel, normal);
    const light = 0.6 + 0.46 * dot(normal, LIGHT);
    const shine = finish === 'solid' ? 50 * highlight(normal, 10) : 0;
    for (let channel = 0; channel < 3; channel++) {
      colors[3 * pixel + channel] = light * tints[3 * surface.owners[pixel] + channel] + shine;
    }
  }
}

/** How much liquid lies in front of what is drawn, and the sums from which its colour is a weighted mean. */
function measureLiquid(canvas: Canvas, members: number[], surface: Surface): SoftMap[] {
  const { camera, points, spacing, tints, depths } = canvas;
  const maps = Array.from({ length: 5 }, () => new SoftMap(camera.width, camera.height, Math.max(3, 0.8 * spacing)));
  const [thickness, weights, ...channels] = maps;
  for (const particle of members) {
    const [x, y, depth] = [points[3 * particle], points[3 * particle + 1], points[3 * particle + 2]];
    const column = Math.min(Math.max(Math.round(x), 0), camera.width - 1);
    const pixel = Math.min(Math.max(Math.round(y), 0), camera.height - 1) * camera.width + column;
    if (depth < depths[pixel]) thickness.add(x, y, spacing ** 3);
    // Particles near the surface decide the colour.
    const weight = 1 / (1 + (Math.max(0, depth - surface.depths[pixel]) / (4 * spacing)) ** 3);
    weights.add(x, y, weight);
    for (let channel = 0; channel < 3; channel++) channels[channel].add(x, y, weight * tints[3 * particle + channel]);
  }
  for (const map of maps) map.soften();
  return maps;
}

function drawLiquid(canvas: Canvas, members: number[]): void {
  const { camera, colors, depths } = canvas;
  const surface = surfaceOf(canvas, members, 1, 2);
  const [thickness, weights, ...channels] = measureLiquid(canvas, members, surface);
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
    const facing = dot(normal, LIGHT);
    const foam = whiteness(tint[0], tint[1], tint[2]);
    const light = mix((0.72 + 0.4 * facing) * mix(1.2, 0.88, body), 0.9 + 0.2 * facing, foam);
    const grazing = 1 + normal[2];
    const reflected = unit((normal[1] < 0 ? 0.55 : 0.25) * grazing * grazing * grazing + 0.75 * highlight(normal, 45));
    for (let channel = 0; channel < 3; channel++) {
      const at = 3 * pixel + channel;
      const seen = mix(colors[at], light * tint[channel], mix(mix(0.55, 0.95, body), 1, foam));
      colors[at] = mix(seen, SKY[channel], reflected);
    }
  }
}

function downsample({ camera, colors }: Canvas): Picture {
  const [width, height] = [camera.width / SAMPLES, camera.height / SAMPLES];
  const sums = new Uint16Array(3 * width * height);
  for (let y = 0, from = 0; y < camera.height; y++) {
    for (let x = 0; x < camera.width; x++) {
      const to = 3 * (Math.floor(y / SAMPLES) * width + Math.floor(x / SAMPLES));
      for (let channel = 0; channel < 3; channel++) sums[to + channel] += colors[from++];
    }
  }
  const data = new Uint8Array(sums.length);
  for (let at = 0; at < data.length; at++) data[at] = sums[at] / SAMPLES ** 2 + 0.5;
  return { width, height, data };
}

export function painter3d(stage: Stage, size: number): Painter {
  const camera = new Camera(stage.view, size, SAMPLES);
  const backdropAt = fromSolids(stage, (solids) => traceBackdrop(stage.view, solids, camera));

  return (particles, poses) => {
    const backdrop = backdropAt(poses);
    const canvas: Canvas = {
      camera,
      spacing: stage.spacing * camera.scale,
      points: camera.project(particles.positions),
      tints: tintParticles(stage, particles, 3),
      colors: new Uint8ClampedArray(3 * camera.width * camera.height),
      depths: backdrop.depths.slice(),
    };
    const members = { solid: [] as number[], grainy: [] as number[], liquid: [] as number[] };
    particles.materials.forEach((material, particle) => members[stage.looks[material].finish].push(particle));

    drawBackdrop(canvas, backdrop);
    for (const finish of ['solid', 'grainy'] as const) {
      if (members[finish].length > 0) drawOpaque(canvas, members[finish], finish);
    }
    if (members.liquid.length > 0) drawLiquid(canvas, members.liquid);
    return downsample(canvas);
  };
}
