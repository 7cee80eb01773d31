import { checked } from '../gpu/submit.ts';
import type { StageTime } from '../gpu/timestamps.ts';
import { frameTiming } from '../mpm/cfl.ts';
import { openAdapter, type DeviceOptions } from '../node/device.ts';
import { CpuSimulation } from '../simulation/cpu.ts';
import { Simulation } from '../simulation/gpu.ts';
import type { Simulator } from '../simulation/simulator.ts';
import { CASES, SOFTWARE_CASE, type EngineCase } from './cases.ts';
import { damBreak } from './scenes.ts';
import { median, Stopwatch } from './stopwatch.ts';

const FRAME = 1 / 60;
const TIMED_FRAMES = 9;
const HEAT_SECONDS = 0.5;
/** Enough to meet the pauses of the garbage collector. */
const LONG_LOOP_FRAMES = 300;

interface LoopFigures {
  /** To record and submit a frame. */
  hostMilliseconds: number;
  meanMilliseconds: number;
  slowestMilliseconds: number;
}

export interface EngineFigures {
  name: string;
  particles: number;
  substepsPerFrame: number;
  /** By wall clock. */
  frameMilliseconds: number;
  /** Only for a game loop. The mean and the slowest frame are those of a longer run, which follows the timed frames. */
  loop?: LoopFigures;
  particleSubstepsPerSecond: number;
  tiles: number;
  bytesPerParticle: number;
  /** From `create` to the end of the first frame. */
  startSeconds: number;
  /** From there until the clock starts. */
  leadSeconds: number;
  /** Clamped speeds, overflows, lost particles and skipped intervals. */
  warnings: number;
  stages: StageTime[];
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

/** GPU time for each substep, by stage. */
async function profile(sim: Simulation): Promise<StageTime[]> {
  const engine = sim.inspect();
  if (!engine.device.features.has('timestamp-query')) return [];
  const plan = frameTiming(engine.scene, FRAME, (await sim.stats()).speedLimit);
  const substeps = Math.min(plan.substeps, 8 * plan.binEvery);
  const totals = new Map<string, number>();
  for (const { label, microseconds } of await engine.profile({ ...plan, substeps })) {
    totals.set(label, (totals.get(label) ?? 0) + microseconds / substeps);
  }
  return Array.from(totals, ([label, microseconds]) => ({ label, microseconds }));
}

async function heat(device: GPUDevice): Promise<void> {
  const stopwatch = await Stopwatch.create(device, 1000 * HEAT_SECONDS);
  await stopwatch.heat().finally(() => stopwatch.destroy());
}

async function measure(device: GPUDevice, item: EngineCase, frames = TIMED_FRAMES): Promise<EngineFigures> {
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
    if (leadSeconds < HEAT_SECONDS && !device.adapterInfo.isFallbackAdapter) await heat(device);
    const { substeps, seconds, loop: timed } = await run(frames);
    const { particles, clampedSpeeds, overflows, escaped, nonFinite, tableFull } = await sim.stats();
    const { bytes, tiles } = await sim.inspect().usage();
    const stages = await profile(sim);
    const longer = loop ? (await run(LONG_LOOP_FRAMES)).loop : undefined;
    return {
      name,
      particles,
      substepsPerFrame: substeps,
      frameMilliseconds: 1000 * seconds,
      loop: timed && longer && { ...longer, hostMilliseconds: timed.hostMilliseconds },
      tiles,
      particleSubstepsPerSecond: (particles * substeps) / seconds,
      bytesPerParticle: bytes / particles,
      startSeconds,
      leadSeconds,
      warnings: clampedSpeeds + overflows + escaped + nonFinite + (loop ? tableFull : 0),
      stages,
    };
  } finally {
    sim.destroy();
  }
}

function rate(perSecond: number): string {
  return `${perSecond < 1e8 ? `${(perSecond / 1e6).toFixed(2)} M` : `${(perSecond / 1e9).toFixed(2)} G`} particle-substeps/s`;
}

function describe(figures: EngineFigures): string {
  const total = figures.stages.reduce((sum, { microseconds }) => sum + microseconds, 0);
  const stages = figures.stages.map(
    ({ label, microseconds }) =>
      `    ${label.padEnd(14)}${microseconds.toFixed(1).padStart(9)} µs a substep${((100 * microseconds) / total).toFixed(0).padStart(5)}%`,
  );
  const { loop } = figures;
  const looped =
    loop &&
    `  host ${loop.hostMilliseconds.toFixed(2)} ms a frame; the next ${LONG_LOOP_FRAMES} frames took ` +
      `${loop.meanMilliseconds.toFixed(1)} ms on average and up to ${loop.slowestMilliseconds.toFixed(1)} ms`;
  return [
    `${figures.name}, ${figures.particles.toLocaleString('en')} particles: ${rate(figures.particleSubstepsPerSecond)}`,
    `  1/60 s in ${figures.frameMilliseconds.toFixed(1)} ms and ${figures.substepsPerFrame} substeps; ${figures.tiles} tiles; ` +
      `${figures.bytesPerParticle.toFixed(0)} bytes a particle; first frame after ${figures.startSeconds.toFixed(1)} s; ` +
      `led in for ${figures.leadSeconds.toFixed(1)} s; ${figures.warnings} warnings`,
    ...(looped ? [looped] : []),
    ...stages,
    '',
  ].join('\n');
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
  const cases: EngineCase[] = device.adapterInfo.isFallbackAdapter ? [SOFTWARE_CASE] : CASES[suite];
  for (const item of cases) {
    const own = item.plain ? await (await openAdapter(options)).requestDevice() : undefined;
    console.log(describe(await measure(own ?? device, item)));
    own?.destroy();
  }
}
