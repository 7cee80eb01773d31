// Questions at sizes that only a real GPU gets through, where a race would show. It throws at the first mismatch.
//
//   npm run shaders && npx tsx test/hardware/questions-parity.ts
import assert from 'node:assert/strict';
import { pointsInTank, raysInTank } from '../../src/bench/questions.ts';
import { damBreak, MID_SPLASH, withBalls } from '../../src/bench/scenes.ts';
import { createStorage, readBuffer } from '../../src/gpu/buffers.ts';
import { CpuSimulation, Simulation } from '../../src/index.ts';
import { openDevice } from '../../src/node/device.ts';

const device = await openDevice();
const software = device.adapterInfo.isFallbackAdapter;
const COUNT = software ? 100 : 2000;
const [rays, points] = [raysInTank(COUNT), pointsInTank(COUNT, 1)];
const dam = (particles: number) => damBreak(3, software ? 1000 : particles, { type: 'fluid' });
const FOLLOW = `
  @group(2) @binding(0) var<storage, read_write> found: array<vec4f>;
  fn visit(particle: ptr<function, Particle>, moment: Moment) {
    let near = sample_at((*particle).position);
    (*particle).velocity = mix((*particle).velocity, near.velocity, 0.1);
    found[(*particle).id] = vec4f(near.velocity, near.fill);
  }`;

/** Float32 may fall on the other side of a threshold, where a ray grazes a drop or a column's fill just reaches a half. */
function assertMostly(name: string, gaps: number[], tolerance: number): void {
  const over = gaps.filter((gap) => !(gap <= tolerance)).length;
  console.log(`  ${name}: ${over} of ${gaps.length} differ from the twin by over ${tolerance}`);
  assert.ok(over <= 0.005 * gaps.length);
}

for (const scene of [dam(1e6), { ...dam(125_000), solver: 'incompressible' as const }, withBalls(dam(125_000))]) {
  const [sim, again] = [await Simulation.create(device, scene), await Simulation.create(device, scene)];
  for (let frame = 0; frame < (software ? 1 : 60 * MID_SPLASH); frame++) await sim.step(1 / 60);
  const checkpoint = await sim.checkpoint();
  const [hits, samples] = [await sim.raycast(rays), await sim.sample(points)];
  // A checkpoint puts the rows in another order.
  await again.restore(checkpoint);
  for (const other of [sim, again])
    assert.deepEqual([await other.raycast(rays), await other.sample(points)], [hits, samples]);
  const { particles } = await sim.stats();
  console.log(`${particles} particles, ${scene.solver}: repeatable`);

  const twin = await CpuSimulation.create(scene);
  await twin.restore(checkpoint);
  const [theirHits, theirSamples] = [await twin.raycast(rays), await twin.sample(points)];
  const cells = (ours?: number | null, theirs?: number | null) =>
    Math.abs((ours ?? 1e9) - (theirs ?? 1e9)) / scene.cellSize;
  assertMostly(
    'distances, in cells',
    hits.map((hit, at) => cells(hit?.distance, theirHits[at]?.distance)),
    0.01,
  );
  assertMostly(
    'surfaces, in cells',
    samples.map(({ surface }, at) => cells(surface, theirSamples[at].surface)),
    0.01,
  );
  assertMostly(
    'fills',
    samples.map(({ fill }, at) => Math.abs(fill - theirSamples[at].fill)),
    0.001,
  );
  assertMostly(
    'velocities',
    samples.map(({ velocity }, at) => Math.abs(velocity[0] - theirSamples[at].velocity[0])),
    0.002,
  );

  const found: ArrayBuffer[] = [];
  for (const each of [sim, again]) {
    const buffer = createStorage(device, 'found', 16 * particles);
    await each.restore(checkpoint);
    const timeStep = async () => {
      await each.step(1 / 600);
      const start = performance.now();
      await each.step(1 / 600);
      return performance.now() - start;
    };
    const without = await timeStep();
    await each.addDispatch({ after: 'frame', code: FOLLOW, buffers: [buffer] });
    console.log(
      `  a short step takes ${without.toFixed(1)} ms, and ${(await timeStep()).toFixed(1)} with sample_at at every particle`,
    );
    found.push(await readBuffer(device, buffer));
    buffer.destroy();
  }
  assert.ok(
    Buffer.from(found[0]).equals(Buffer.from(found[1])) && new Float32Array(found[0]).some((value) => value > 0),
  );
  for (const each of [sim, again, twin]) each.destroy();
}
device.destroy();
