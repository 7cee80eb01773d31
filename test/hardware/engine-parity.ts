// The engine at sizes that only a real GPU gets through, where a race would show: splashes against the twin, and
// long runs against their repeats. It throws at the first mismatch. The twin takes minutes, so name one scene
// to each core.
//
//   npm run shaders && npx tsx test/hardware/engine-parity.ts [SCENE ...]
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { FRAME_CASES } from '../../src/bench/frame-scenes.ts';
import { damBreak, withBalls } from '../../src/bench/scenes.ts';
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
  const loads = JSON.stringify(await sim.colliders());
  sim.destroy();
  const digest = createHash('sha256').update(ids).update(positions).update(velocities).update(loads).digest('hex');
  console.log(`${count} particles after ${sizes.frames} frames: ${digest}`);
  return digest;
}

/** Water on sand and rubber among 256 balls, in blocks so crowded that they are shared out. */
function medley(particles: number): Scene {
  const scene = withBalls(damBreak(3, particles / 3.375, { type: 'fluid' }));
  const sand = { material: 'sand', shape: { type: 'box' as const, min: [1.1, 0, 0], max: [1.4, 0.4, 1.5] } };
  const rubber = { material: 'rubber', shape: { type: 'box' as const, min: [1.5, 0, 0.3], max: [1.8, 0.3, 0.6] } };
  const materials: Scene['materials'] = {
    ...scene.materials,
    ...{ sand: { type: 'sand' }, rubber: { type: 'elastic', poissonRatio: 0.45 } },
  };
  return { ...scene, particlesPerCell: 27, materials, bodies: [...scene.bodies!, sand, rubber] };
}

/** One of the scenes of `silt bench frames`. */
const timed = (name: string): ((particles: number) => Scene) => FRAME_CASES.find((each) => each.name === name)!.scene;

const water = (dim: 2 | 3) => (particles: number) => damBreak(dim, particles, { type: 'fluid' });
const on =
  (solver: Scene['solver'], sceneOf: (particles: number) => Scene) =>
  (particles: number): Scene => ({ ...sceneOf(particles), solver });

const SCENES: Record<string, (particles: number) => Scene> = {
  water: water(3),
  // The plane has so many more substeps that it gets fewer particles.
  plane: (particles) => water(2)(particles / 10),
  medley,
  mesh: timed('dam, mesh of 100,352 triangles'),
  puddle: on('explicit', timed('puddle 30 m up')),
  spade: timed('grains and a spade'),
  sliding: timed('216 jellies, sliding'),
  walls: on('explicit', timed('dam, four thin walls')),
  'long-walls': on('incompressible', timed('dam, four thin walls')),
  'long-water': on('incompressible', water(3)),
  'long-mesh': on('incompressible', timed('dam, mesh of 100,352 triangles')),
  'long-crates': on('incompressible', timed('dam, six crates')),
  'long-puddle': on('incompressible', timed('puddle 30 m up')),
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SCENES)) {
  assert.ok(name in SCENES, `The scenes are ${Object.keys(SCENES).join(', ')}.`);
  const repeated = SCENES[name](sizes.repeated);
  assert.equal(await digestOfRun(repeated), await digestOfRun(repeated));
  await compareWithTwin(SCENES[name](sizes.compared));
  console.log(`${name} passes.`);
}
device.destroy();
