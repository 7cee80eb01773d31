import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { submitPass } from '../../src/gpu/submit.ts';
import { CpuSimulation, Simulation, type Scene, type Simulator } from '../../src/index.ts';
import { testDevice } from '../support/device.ts';

const device = await testDevice('shared');

/** A steady screen, hitches, a pause, and a tab that was hidden. */
const STEPS = [1 / 60, 1 / 144, 0, 0.047, 1e-6, 1 / 60, 0, 5, 1 / 30];

const dam = (more: Partial<Scene> = {}): Scene => ({
  dim: 2,
  cellSize: 0.025,
  materials: { water: { type: 'fluid' } },
  bodies: [{ material: 'water', shape: { type: 'box', min: [0, 0], max: [0.2, 0.3] } }],
  colliders: [{ shape: { type: 'box', min: [0, 0], max: [0.5, 0.6] }, container: true }],
  ...more,
});

async function meanHeight(sim: Simulator) {
  const heights = (await sim.read()).positions.filter((_, at) => at % 2 === 1);
  return heights.reduce((sum, height) => sum + height) / heights.length;
}

test('real-time water settles under uneven steps as under even ones, with stats never waited for', async () => {
  const scene = dam({ realTime: true, damping: 1 });
  const sim = await Simulation.create(device, scene);
  const asked = [];
  for (let round = 0; round < 14; round++) {
    for (const dt of STEPS) sim.submit(dt);
    asked.push(sim.stats());
  }
  const roundTime = STEPS.reduce((sum, dt) => sum + Math.min(dt, 0.1));
  for (const [round, stats] of (await Promise.all(asked)).entries()) {
    expect(stats).toMatchObject({ particles: 384, clampedSpeeds: 0, overflows: 0, nonFinite: 0, tableFull: 0 });
    expect(stats.time).toBeCloseTo((round + 1) * roundTime, 6);
    expect(stats.droppedTime).toBeCloseTo((round + 1) * 4.9, 6);
  }
  const even = await CpuSimulation.create(scene);
  await even.step(14 * roundTime);
  expect(Math.abs((await meanHeight(sim)) / (await meanHeight(even)) - 1)).toBeLessThan(0.01);
  sim.destroy();
});

test('simulations that share a pass give the same bits as alone, and a step of zero changes none', async () => {
  const scenes = [dam(), dam({ gravity: [4, -9] }), dam()];
  const [first, other, alone] = await Promise.all(scenes.map((scene) => Simulation.create(device, scene)));
  for (const dt of STEPS) {
    submitPass(device, (pass) => [first, other].forEach((sim) => sim.record(pass, dt)));
    if (dt > 0) alone.submit(dt);
  }
  expect((await other.read()).positions).not.toEqual((await first.read()).positions);
  other.destroy();
  for (const sim of [first, alone]) sim.submit(0.02);
  expect(await first.read()).toEqual(await alone.read());
  for (const sim of [first, alone]) sim.destroy();
});

test("sims/own-dispatch.ts carries water round at its belt's speed", async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ['--import', 'tsx', 'sims/own-dispatch.ts']);
  const [, particles, laps] = /(\d+) particles made (\d+) laps/.exec(stdout)!.map(Number);
  expect(particles).toBe(300);
  // In 0.9 s at 1 m/s each reaches the end, at most 0.85 m away, and none has time to do so twice.
  expect(laps).toBe(300);
});
