import { isSoftware } from '../gpu/device.ts';
import { profileStages } from '../gpu/timestamps.ts';
import type { Scene } from '../scene/schema.ts';
import { Simulation } from '../simulation/gpu.ts';
import { Surface } from '../surface/surface.ts';
import { damBreak, MID_SPLASH, twoSplashes } from './scenes.ts';
import { Stopwatch } from './stopwatch.ts';
import { FRAME, median, millisecondsOf, totalsByLabel } from './timing.ts';

const READS = 7;

interface SurfaceCase {
  name: string;
  scene: Scene;
  /** Seconds to run first. */
  lead: number;
}

function casesFor(software: boolean): SurfaceCase[] {
  const dam = (particles: number, solver: Scene['solver']): SurfaceCase => ({
    name: `dam, ${solver}`,
    scene: { ...damBreak(3, particles, { type: 'fluid' }), solver },
    lead: software ? 0.05 : MID_SPLASH,
  });
  if (software) return [dam(4000, 'explicit')];
  const splashes = [80, 3000].map((cells) => ({
    name: `two splashes, ${cells} cells apart`,
    scene: twoSplashes(cells),
    lead: 0.1,
  }));
  return [dam(1e6, 'explicit'), dam(1e6, 'incompressible'), dam(125_000, 'explicit'), ...splashes];
}

/** A line for each kernel. Each dispatch has a pass of its own here, so they add up to more than one pass takes. */
async function profile(device: GPUDevice, surface: Surface): Promise<string[]> {
  const times = totalsByLabel(await profileStages(device, surface.stages));
  return Array.from(times, ([label, time]) => `    ${label.padEnd(30)}${time.toFixed(0).padStart(7)} µs`);
}

/** Times building and reading the surface of water in mid-splash. */
export async function benchSurface(device: GPUDevice): Promise<void> {
  const software = isSoftware(device);
  const timed = device.features.has('timestamp-query');
  const stopwatch = await Stopwatch.create(device);
  for (const [at, { name, scene, lead }] of casesFor(software).entries()) {
    const sim = await Simulation.create(device, scene);
    for (let frame = 0; frame < Math.round(60 * lead); frame++) await sim.step(FRAME);
    const surface = await Surface.create(sim);
    const record = (pass: GPUComputePassEncoder): void => surface.record(pass);
    const onGpu = timed ? `${((await stopwatch.onGpu(record, 10)) / 1000).toFixed(2)} ms on the GPU, ` : '';
    const onWall = (await stopwatch.onWall(record)) / 1000;
    const read = median(await millisecondsOf(() => surface.read(), READS));
    const { particles } = await sim.stats();
    const { indices } = await surface.stats();
    console.log(
      `${name}, ${particles.toLocaleString('en')} particles, ${(indices / 3).toLocaleString('en')} triangles`,
    );
    console.log(`  record: ${onGpu}${onWall.toFixed(2)} ms by wall clock; read: ${read.toFixed(1)} ms`);
    if (timed && at === 0) console.log((await profile(device, surface)).join('\n'));
    surface.destroy();
    sim.destroy();
  }
  stopwatch.destroy();
}
