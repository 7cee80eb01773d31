import { isSoftware } from '../gpu/device.ts';
import { checked } from '../gpu/submit.ts';
import { frameTiming } from '../mpm/cfl.ts';
import { openAdapter, type DeviceOptions } from '../node/device.ts';
import { CpuSimulation } from '../simulation/cpu.ts';
import { Simulation } from '../simulation/gpu.ts';
import type { Simulator } from '../simulation/simulator.ts';
import { CASES, SOFTWARE_CASE, type EngineCase } from './cases.ts';
import { damBreak } from './scenes.ts';
import { HEAT_MILLISECONDS, Stopwatch } from './stopwatch.ts';
import { FRAME, median, totalsByLabel } from './timing.ts';

const TIMED_FRAMES = 9;
/** Enough to meet the pauses of the garbage collector. */
const LONG_LOOP_FRAMES = 300;

interface LoopFigures {
  /** To record and submit a frame. */
  hostMilliseconds: number;
  meanMilliseconds: number;
  slowestMilliseconds: number;
}

interface Sample {
  substeps: number;
  seconds: number;
  loop?: LoopFigures;
}

/** The frame of median rate among the next `frames`, each waited for. */
async function timeSteps(sim: Simulator, frames: number): Promise<Sample> {
  const samples: Sample[] = [];
  for (let frame = 0; frame < frames; frame++) {
    const before = await sim.stats();
    const start = performance.now();
    await sim.step(FRAME);
    const seconds = (performance.now() - start) / 1000;
    samples.push({ seconds, substeps: (await sim.stats()).substeps - before.substeps });
  }
  return samples.sort((a, b) => a.substeps / a.seconds - b.substeps / b.seconds)[frames >> 1];
}

/** The median of the next `frames` in a game loop, which submits each while the last one runs. */
async function timeLoop(device: GPUDevice, sim: Simulation, frames: number): Promise<Sample> {
  const before = await sim.stats();
  const hostTimes: number[] = [];
  const ends = [performance.now()];
  let running: Promise<unknown> | undefined;
  for (let frame = 0; frame < frames; frame++) {
    const submitted = checked(device, async () => {
      const begun = performance.now();
      sim.submit(FRAME);
      hostTimes.push(performance.now() - begun);
      await device.queue.onSubmittedWorkDone();
      ends.push(performance.now());
    });
    await running;
    running = submitted;
  }
  await running;
  const gaps = ends.slice(1).map((end, frame) => end - ends[frame]);
  return {
    seconds: median(gaps) / 1000,
    substeps: ((await sim.stats()).substeps - before.substeps) / frames,
    loop: {
      hostMilliseconds: median(hostTimes),
      meanMilliseconds: (ends[frames] - ends[0]) / frames,
      slowestMilliseconds: Math.max(...gaps),
    },
  };
}

/** A line for each dispatch, with its GPU time in a substep. */
async function profile(sim: Simulation): Promise<string[]> {
  const { device, scene, profile } = sim.inspect();
  if (!device.features.has('timestamp-query')) return [];
  const timing = frameTiming(scene, FRAME, (await sim.stats()).speedLimit);
  const substeps = Math.min(timing.substeps, 8 * timing.binEvery);
  const times = totalsByLabel(await profile({ ...timing, substeps }));
  const total = [...times.values()].reduce((sum, time) => sum + time);
  return Array.from(times, ([label, time]) => {
    const share = ((100 * time) / total).toFixed(0);
    return `    ${label.padEnd(22)}${(time / substeps).toFixed(1).padStart(9)} µs a substep${share.padStart(5)}%`;
  });
}

async function heat(device: GPUDevice): Promise<void> {
  const stopwatch = await Stopwatch.create(device);
  await stopwatch.heat().finally(() => stopwatch.destroy());
}

async function measure(device: GPUDevice, item: EngineCase): Promise<string> {
  const { name, lead, loop } = item;
  const scene = item.scene();
  const start = performance.now();
  const sim = await Simulation.create(device, scene);
  try {
    const run = (count: number): Promise<Sample> => (loop ? timeLoop(device, sim, count) : timeSteps(sim, count));
    await run(1);
    const startSeconds = (performance.now() - start) / 1000;
    await run(Math.round(lead / FRAME) - 1);
    const leadSeconds = (performance.now() - start) / 1000 - startSeconds;
    if (1000 * leadSeconds < HEAT_MILLISECONDS && !isSoftware(device)) await heat(device);
    const { substeps, seconds, loop: timed } = await run(TIMED_FRAMES);
    const { particles, clampedSpeeds, overflows, escaped, nonFinite, tableFull } = await sim.stats();
    const warnings = clampedSpeeds + overflows + escaped + nonFinite + (loop ? tableFull : 0);
    const { bytes, tiles } = await sim.inspect().usage();
    const stages = await profile(sim);
    const lines = [
      `${name}, ${particles.toLocaleString('en')} particles: ${rate((particles * substeps) / seconds)}`,
      `  1/60 s in ${(1000 * seconds).toFixed(1)} ms and ${substeps} substeps; ${tiles} tiles; ` +
        `${(bytes / particles).toFixed(0)} bytes a particle; first frame after ${startSeconds.toFixed(1)} s; ` +
        `led in for ${leadSeconds.toFixed(1)} s; ${warnings} warnings`,
    ];
    if (timed) {
      const { meanMilliseconds: mean, slowestMilliseconds: slowest } = (await run(LONG_LOOP_FRAMES)).loop!;
      const longer = `the next ${LONG_LOOP_FRAMES} frames took ${mean.toFixed(1)} ms on average and up to ${slowest.toFixed(1)} ms`;
      lines.push(`  host ${timed.hostMilliseconds.toFixed(2)} ms a frame; ${longer}`);
    }
    return [...lines, ...stages, ''].join('\n');
  } finally {
    sim.destroy();
  }
}

function rate(perSecond: number): string {
  return `${perSecond < 1e8 ? `${(perSecond / 1e6).toFixed(2)} M` : `${(perSecond / 1e9).toFixed(2)} G`} particle-substeps/s`;
}

async function measureTwin(): Promise<string> {
  const twin = await CpuSimulation.create(damBreak(3, 27_000, { type: 'fluid' }));
  await twin.step(2 * FRAME);
  const { substeps, seconds } = await timeSteps(twin, 3);
  const { particles } = await twin.stats();
  return `CPU twin, 3D fluid, ${particles.toLocaleString('en')} particles: ${rate((particles * substeps) / seconds)}`;
}

/** Whole frames by wall clock, through the public API. */
export async function benchEngine(device: GPUDevice, suite: keyof typeof CASES, options: DeviceOptions): Promise<void> {
  if (suite === 'engine') console.log(`${await measureTwin()}\n`);
  const cases: EngineCase[] = isSoftware(device) ? [SOFTWARE_CASE] : CASES[suite];
  for (const item of cases) {
    const own = item.plain ? await (await openAdapter(options)).requestDevice() : undefined;
    console.log(await measure(own ?? device, item));
    own?.destroy();
  }
}
