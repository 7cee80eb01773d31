import { isSoftware } from '../gpu/device.ts';
import { profileStages, type Stage } from '../gpu/timestamps.ts';
import { hash } from '../math/hash.ts';
import { Simulation } from '../simulation/gpu.ts';
import type { Ray } from '../simulation/answers.ts';
import { damBreak, MID_SPLASH } from './scenes.ts';
import { Stopwatch } from './stopwatch.ts';
import { FRAME, median } from './timing.ts';

const [QUESTIONS, CALLS, REPEATS] = [1000, 15, 10];
const TANK = [2.5, 2.5, 1.5];

/** Points spread through the dam break's tank, up to a height. */
export function pointsInTank(count: number, height: number, seed = 0): number[][] {
  return Array.from({ length: count }, (_, at) =>
    [TANK[0], height, TANK[2]].map((side, axis) => (side * hash(hash(seed) + 3 * at + axis)) / 2 ** 32),
  );
}

/** From anywhere in the tank, toward its lowest half metre. */
export function raysInTank(count: number): Ray[] {
  const targets = pointsInTank(count, 0.5, 1);
  return pointsInTank(count, TANK[1], 2).map((origin, at) => ({
    origin,
    direction: targets[at].map((value, axis) => value - origin[axis]),
  }));
}

/** Every dispatch that a call submits, with those that begin and end any submit. */
async function dispatchesOf(device: GPUDevice, call: () => Promise<unknown>): Promise<Stage[]> {
  const stages: Stage[] = [];
  const { createCommandEncoder } = device;
  const groups = new Map<number, GPUBindGroup>();
  let pipeline: GPUComputePipeline;
  device.createCommandEncoder = () => {
    const encoder = createCommandEncoder.call(device);
    const pass = {
      setPipeline: (given: GPUComputePipeline) => (pipeline = given),
      setBindGroup: (index: number, group: GPUBindGroup) => groups.set(index, group),
      dispatchWorkgroups(count: number) {
        const own = pipeline;
        const bound = [...groups];
        stages.push({
          label: own.label,
          record(real) {
            real.setPipeline(own);
            for (const [index, group] of bound) real.setBindGroup(index, group);
            real.dispatchWorkgroups(count);
          },
        });
      },
      end() {},
    };
    return Object.assign(encoder, { beginComputePass: () => pass });
  };
  await call().finally(() => (device.createCommandEncoder = createCommandEncoder));
  return stages;
}

async function report(
  device: GPUDevice,
  stopwatch: Stopwatch,
  name: string,
  call: () => Promise<unknown>,
): Promise<void> {
  await call();
  await stopwatch.heat();
  const [host, wall]: number[][] = [[], []];
  for (let at = 0; at < CALLS; at++) {
    const start = performance.now();
    const answered = call();
    host.push(performance.now() - start);
    await answered;
    wall.push(performance.now() - start);
  }
  console.log(`  ${name}: ${median(host).toFixed(2)} ms in the call, ${median(wall).toFixed(2)} ms until answered`);
  if (!device.features.has('timestamp-query')) return;
  const stages = await dispatchesOf(device, call);
  const whole = await stopwatch.onGpu((pass) => stages.forEach((stage) => stage.record(pass)), REPEATS);
  const parts = (await profileStages(device, stages)).map(
    ({ label, microseconds }) => `${label} ${microseconds.toFixed(0)}`,
  );
  console.log(`    ${(whole / 1000).toFixed(3)} ms on the GPU. Apart, in µs: ${parts.join(', ')}`);
}

/** Times `raycast` and `sample` in a dam break: before it moves, in mid-splash, and once it has been damped to a pool. */
export async function benchQuestions(device: GPUDevice): Promise<void> {
  const software = isSoftware(device);
  const stopwatch = await Stopwatch.create(device);
  const count = software ? 50 : QUESTIONS;
  const rays = raysInTank(count);
  const points = pointsInTank(count, 1);
  const dam = damBreak(3, software ? 1000 : 1e6, { type: 'fluid' });
  for (const [name, damping, lead] of [
    ['at the start', 0, 0],
    ['in mid-splash', 0, MID_SPLASH],
    ['at rest', 4, 5],
  ] as const) {
    const sim = await Simulation.create(device, { ...dam, damping });
    for (let frame = 0; frame < (software ? 1 : 60) * lead; frame++) await sim.step(FRAME);
    const { particles } = await sim.stats();
    const hits = (await sim.raycast(rays)).filter(Boolean).length;
    console.log(`${particles.toLocaleString('en')} particles ${name}; ${hits} rays hit`);
    await report(device, stopwatch, `${count} rays`, () => sim.raycast(rays));
    await report(device, stopwatch, `${count} samples`, () => sim.sample(points));
    sim.destroy();
  }
  stopwatch.destroy();
}
