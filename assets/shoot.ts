// Draws the frames of the README's pictures, at 30 a second, into a folder. ffmpeg encodes them:
//   npx tsx assets/shoot.ts out/showcase [NAME]...
//   ffmpeg -framerate 30 -i out/showcase/wave_%d.ppm -c:v libwebp_anim -quality 80 -loop 0 assets/wave.webp
//   ffmpeg -i out/showcase/jelly_13.ppm -q:v 3 assets/jelly.jpg
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { mat4 } from 'gl-matrix';
import { Simulation } from '../src/index.ts';
import type { Bounds, Vec3 } from '../src/math/vectors.ts';
import { loadScene, openDevice } from '../src/node/index.ts';
import type { Style } from '../src/render/gpu/draw-state.ts';
import { createOffscreenRenderer } from '../src/render/gpu/offscreen.ts';

interface Figure {
  scene: string;
  eye: Vec3;
  target: Vec3;
  /** What is lit, and has shadows. */
  bounds?: Bounds;
  size: [width: number, height: number];
  frames: [first: number, last: number];
  style?: Partial<Style>;
}

const FPS = 30;
const STILL: Figure['size'] = [800, 600];
const FIGURES: Record<string, Figure> = {
  wave: { scene: 'wave', eye: [1.95, 1.3, 3.2], target: [1.23, 0.33, 0.6], size: [960, 540], frames: [0, 81] },
  speed: {
    scene: 'wave',
    eye: [2.75, 1.45, 2.35],
    target: [1.45, 0.22, 0.6],
    size: STILL,
    frames: [18, 18],
    style: { color: 'speed', range: [0, 3.2] },
  },
  sand: {
    scene: 'sand',
    eye: [0.45, 0.8, 1.65],
    target: [0.22, 0.33, 0.05],
    bounds: { min: [-0.7, 0, -0.7], max: [1.1, 0.9, 0.7] },
    size: STILL,
    frames: [9, 9],
  },
  jelly: {
    scene: 'jelly',
    eye: [0.6, 1.2, 1.85],
    target: [0, 0.26, 0],
    bounds: { min: [-1, 0, -1], max: [1, 0.8, 1] },
    size: STILL,
    frames: [13, 13],
  },
};

const [folder = 'out/showcase', ...names] = process.argv.slice(2);
await mkdir(folder, { recursive: true });
const device = await openDevice();
for (const name of names.length > 0 ? names : Object.keys(FIGURES)) {
  const { scene, eye, target, bounds, size, frames, style } = FIGURES[name];
  const [width, height] = size;
  const sim = await Simulation.create(device, await loadScene(`sims/showcase/${scene}.json`));
  const renderer = await createOffscreenRenderer(sim, { width, height }, bounds);
  const camera = {
    view: mat4.lookAt(mat4.create(), eye, target, [0, 1, 0]),
    projection: mat4.perspectiveZO(mat4.create(), 0.6, width / height, 0.1, 100),
  };
  for (let frame = 0; frame <= frames[1]; frame++) {
    if (frame > 0) await sim.step(1 / FPS);
    if (frame < frames[0]) continue;
    const { data } = await renderer.draw({ camera, ...style });
    await writeFile(join(folder, `${name}_${frame}.ppm`), [`P6 ${width} ${height} 255\n`, data]);
  }
  console.log(name, await sim.stats());
  renderer.destroy();
  sim.destroy();
}
device.destroy();
