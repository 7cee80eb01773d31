import type { StageTime } from '../../gpu/timestamps.ts';
import type { MaterialInput } from '../../materials/index.ts';
import type { Dim } from '../../math/vectors.ts';
import { planFrame } from '../../scene/plan.ts';
import type { Scene } from '../../scene/schema.ts';
import { engineOf, Simulation } from '../../solver/simulation.ts';
import { CpuSimulation } from '../../cpu/simulation.ts';
import type { Simulator } from '../../scene/simulator.ts';
import { damBreak, MID_SPLASH } from './scenes.ts';

const FRAME = 1 / 60;

export interface EngineCase {
  name: string;
  scene: Scene;
  /** Simulated seconds before the clock starts. They also heat the card. */
  lead: number;
  frames: number;
}

export interface EngineFigures {
  name: string;
  particles: number;
  substepsPerFrame: number;
  /** Median, by wall clock. */
  frameMilliseconds: number;
  particleSubstepsPerSecond: number;
  bytesPerParticle: number;
  /** From `create` to the end of the first frame. */
  startSeconds: number;
  /** Clamped speeds, overflows and lost particles. */
  warnings: number;
  stages: StageTime[];
}

function splash(dim: Dim, particles: number, material: MaterialInput): EngineCase {
  return { name: `${dim}D ${material.type}`, scene: damBreak(dim, particles, material), lead: MID_SPLASH, frames: 9 };
}

function casesFor(device: GPUDevice): EngineCase[] {
  const water: MaterialInput = { type: 'fluid' };
  if (device.adapterInfo.isFallbackAdapter) return [{ ...splash(3, 4096, water), frames: 3 }];
  return [
    splash(3, 1e6, water),
    splash(3, 8e6, water),
    splash(3, 64_000, water),
    splash(3, 1e6, { type: 'elastic' }),
    splash(2, 1e6, water),
  ];
}

/** The frame of median rate among the next `frames`. */
async function timeFrames(sim: Simulator, frames: number): Promise<{ substeps: number; seconds: number }> {
  const samples = [];
  for (let frame = 0; frame < frames; frame++) {
    const before = await sim.stats();
    const start = performance.now();
    await sim.step(FRAME);
    const seconds = (performance.now() - start) / 1000;
    samples.push({ seconds, substeps: (await sim.stats()).substeps - before.substeps });
  }
  return samples.sort((a, b) => a.substeps / a.seconds - b.substeps / b.seconds)[frames >> 1];
}

/** GPU time for each substep, by stage. */
async function profile(sim: Simulation): Promise<StageTime[]> {
  const engine = engineOf(sim);
  if (!engine.device.features.has('timestamp-query')) return [];
  const plan = planFrame(engine.scene, FRAME, (await sim.stats()).speedLimit);
  const substeps = Math.min(plan.substeps, 8 * plan.binEvery);
  const totals = new Map<string, number>();
  for (const { label, microseconds } of await engine.profile({ ...plan, substeps })) {
    totals.set(label, (totals.get(label) ?? 0) + microseconds / substeps);
  }
  return Array.from(totals, ([label, microseconds]) => ({ label, microseconds }));
}

export async function measure(device: GPUDevice, { name, scene, lead, frames }: EngineCase): Promise<EngineFigures> {
  const start = performance.now();
  const sim = await Simulation.create(device, scene);
  try {
    await sim.step(FRAME);
    const startSeconds = (performance.now() - start) / 1000;
    for (let time = FRAME; time < lead; time += FRAME) await sim.step(FRAME);
    const { substeps, seconds } = await timeFrames(sim, frames);
    const { particles, clampedSpeeds, overflows, escaped, nonFinite } = await sim.stats();
    const bytes = Object.values(engineOf(sim).storage.buffers).reduce((total, { size }) => total + size, 0);
    return {
      name,
      particles,
      substepsPerFrame: substeps,
      frameMilliseconds: 1000 * seconds,
      particleSubstepsPerSecond: (particles * substeps) / seconds,
      bytesPerParticle: bytes / particles,
      startSeconds,
      warnings: clampedSpeeds + overflows + escaped + nonFinite,
      stages: await profile(sim),
    };
  } finally {
    sim.destroy();
  }
}

function rate(perSecond: number): string {
  return `${perSecond < 1e8 ? `${(perSecond / 1e6).toFixed(2)} M` : `${(perSecond / 1e9).toFixed(2)} G`} particle-substeps/s`;
}

export function describe(figures: EngineFigures): string {
  const total = figures.stages.reduce((sum, { microseconds }) => sum + microseconds, 0);
  const stages = figures.stages.map(
    ({ label, microseconds }) =>
      `    ${label.padEnd(14)}${microseconds.toFixed(1).padStart(9)} µs a substep${((100 * microseconds) / total).toFixed(0).padStart(5)}%`,
  );
  return [
    `${figures.name}, ${figures.particles.toLocaleString('en')} particles: ${rate(figures.particleSubstepsPerSecond)}`,
    `  1/60 s in ${figures.frameMilliseconds.toFixed(1)} ms and ${figures.substepsPerFrame} substeps; ` +
      `${figures.bytesPerParticle.toFixed(0)} bytes a particle; first frame after ${figures.startSeconds.toFixed(1)} s; ` +
      `${figures.warnings} warnings`,
    ...stages,
    '',
  ].join('\n');
}

async function measureTwin(): Promise<string> {
  const twin = await CpuSimulation.create(damBreak(3, 27_000, { type: 'fluid' }));
  await twin.step(2 * FRAME);
  const { substeps, seconds } = await timeFrames(twin, 3);
  const { particles } = await twin.stats();
  return `CPU twin, 3D fluid, ${particles.toLocaleString('en')} particles: ${rate((particles * substeps) / seconds)}`;
}

/** Whole frames of a dam break in mid-splash, by wall clock, through the public API. */
export async function benchEngine(device: GPUDevice, { log = console.log } = {}): Promise<void> {
  for (const item of casesFor(device)) log(describe(await measure(device, item)));
  log(await measureTwin());
}
