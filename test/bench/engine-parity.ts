// The engine at sizes that only a real GPU gets through, where a race would show: a splash against the twin, and two
// long runs against each other. It throws at the first mismatch.
//
//   npm run shaders && npx tsx test/bench/engine-parity.ts
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { damBreak } from '../../src/cli/bench/scenes.ts';
import { CpuSimulation, Simulation, type Scene } from '../../src/index.ts';
import { openDevice } from '../../src/node/device.ts';

const FRAME = 1 / 60;

const device = await openDevice();
const sizes = device.adapterInfo.isFallbackAdapter
  ? { compared: 1000, repeated: 1000, frames: 4 }
  : { compared: 216_000, repeated: 1e6, frames: 100 };

async function runFor(scene: Scene, frames: number): Promise<Simulation> {
  const sim = await Simulation.create(device, scene);
  for (let frame = 0; frame < frames; frame++) await sim.step(FRAME);
  return sim;
}

function largestGap(ours: ArrayLike<number>, theirs: ArrayLike<number>): number {
  assert.equal(ours.length, theirs.length);
  return Array.from(ours).reduce((most, value, at) => Math.max(most, Math.abs(value - theirs[at])), 0);
}

async function compareWithTwin(scene: Scene): Promise<void> {
  const [gpu, twin] = [await runFor(scene, sizes.frames / 2), await CpuSimulation.create(scene)];
  await twin.restore(await gpu.checkpoint());
  await Promise.all([gpu.step(FRAME / 4), twin.step(FRAME / 4)]);
  const [ours, theirs] = [await gpu.read(), await twin.read()];
  gpu.destroy();
  const cells = largestGap(ours.positions, theirs.positions) / scene.cellSize;
  const speed = largestGap(ours.velocities, theirs.velocities);
  console.log(`${ours.count} particles: within ${cells.toExponential(1)} cells and ${speed.toExponential(1)} m/s`);
  assert.ok(cells < 1e-3 && speed < 2e-3);
}

async function digestOfRun(scene: Scene): Promise<string> {
  const sim = await runFor(scene, sizes.frames);
  const { count, ids, positions, velocities } = await sim.read();
  sim.destroy();
  const digest = createHash('sha256').update(ids).update(positions).update(velocities).digest('hex');
  console.log(`${count} particles after ${sizes.frames} frames: ${digest}`);
  return digest;
}

const repeated = damBreak(3, sizes.repeated, { type: 'fluid' });
assert.equal(await digestOfRun(repeated), await digestOfRun(repeated));
await compareWithTwin(damBreak(3, sizes.compared, { type: 'fluid' }));
device.destroy();
