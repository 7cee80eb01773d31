import { isSoftware } from '../gpu/device.ts';
import { RapierCoupling } from '../integrations/rapier/coupling.ts';
import type { Solver } from '../scene/solver.ts';
import { Simulation } from '../simulation/gpu.ts';
import { FRAME_CASES, type FrameCase } from './frame-scenes.ts';
import { timeRun, type Command } from './runs.ts';
import { HEAT_MILLISECONDS } from './stopwatch.ts';
import { FRAME, mean, millisecondsOf } from './timing.ts';

const READS = 5;
const RUN_FRAMES = 30;
const RUN_FORMATS = { none: 'no output', ply: 'PLY', gif: 'GIF' };
/** A software driver would take days over the real sizes, so there each scene only shows that it runs. */
const SIZES = { hardware: { particles: 1e6, frameShare: 1 }, software: { particles: 4096, frameShare: 0.02 } };

type Size = (typeof SIZES)['hardware'];

const sizeFor = (device: GPUDevice): Size => SIZES[isSoftware(device) ? 'software' : 'hardware'];

const row = (name: string, ...cells: (string | number)[]): string =>
  name.padEnd(32) + cells.map((cell) => String(cell).padStart(11)).join('');

async function measure(device: GPUDevice, { name, scene, frames, rapier }: FrameCase, solver: Solver): Promise<string> {
  const size = sizeFor(device);
  const [first, end] = frames.map((frame) => Math.round(frame * size.frameShare));
  const sim = await Simulation.create(device, { ...scene(size.particles), solver });
  try {
    // Some kernels compile in the first frame, and a card that has idled meanwhile runs slowly for a while.
    await sim.step(FRAME);
    for (const hot = performance.now() + HEAT_MILLISECONDS; performance.now() < hot;) await sim.step(FRAME);
    await sim.reset();
    const coupling = rapier ? await RapierCoupling.create(sim) : undefined;
    const step = (): Promise<void> => (coupling ?? sim).step(FRAME);
    await millisecondsOf(step, first);
    const before = await sim.stats();
    const times = (await millisecondsOf(step, end - first)).sort((a, b) => a - b);
    const { particles, substeps, clampedSpeeds, overflows, escaped, nonFinite, shortSolves = 0 } = await sim.stats();
    coupling?.destroy();
    const each = (substeps - before.substeps) / times.length;
    const slow = times[Math.ceil(0.99 * times.length) - 1];
    const figures = [
      mean(times).toFixed(1),
      slow.toFixed(1),
      each.toFixed(0),
      ((particles * each) / mean(times) / 1e6).toPrecision(3),
    ];
    return row(
      name,
      particles.toLocaleString('en'),
      ...figures,
      clampedSpeeds + overflows + escaped + nonFinite + shortSolves,
    );
  } finally {
    sim.destroy();
  }
}

async function measureRead(device: GPUDevice, size: Size): Promise<string> {
  const sim = await Simulation.create(device, FRAME_CASES[0].scene(size.particles));
  try {
    // Once the splash has shuffled the rows, which `read` puts in order.
    await millisecondsOf(() => sim.step(FRAME), 60 * size.frameShare);
    const { count } = await sim.read();
    return row(
      'read() of the dam',
      count.toLocaleString('en'),
      mean(await millisecondsOf(() => sim.read(), READS)).toFixed(1),
    );
  } finally {
    sim.destroy();
  }
}

/** The wall time of `read`, and of whole runs of the command. */
async function benchOutput(device: GPUDevice, silt: Command): Promise<void> {
  const size = sizeFor(device);
  console.log(await measureRead(device, size));
  const frames = Math.ceil(RUN_FRAMES * size.frameShare);
  console.log(`\n${row('silt run of the dam', 'particles', 'frames', 'seconds')}`);
  for (const [format, name] of Object.entries(RUN_FORMATS)) {
    const seconds = await timeRun(silt, size.particles, frames, format);
    console.log(row(name, size.particles.toLocaleString('en'), frames, seconds.toFixed(2)));
  }
}

/** The wall time of each `step` of 1/60 s, over whole runs. */
export async function benchFrames(device: GPUDevice, silt: Command): Promise<void> {
  console.log(row('scene', 'particles', 'mean ms', '99% ms', 'substeps', 'G/s', 'warnings'));
  for (const item of FRAME_CASES) {
    console.log(await measure(device, item, 'explicit'));
    if (item.liquid) console.log(await measure(device, { ...item, name: '  incompressible' }, 'incompressible'));
  }
  await benchOutput(device, silt);
}
