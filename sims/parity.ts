// Runs one scene on the GPU and on its CPU twin, and fails if they part.
import { CpuSimulation, Simulation, type Scene } from 'silt-mpm';
import { openDevice } from 'silt-mpm/node';

/** In cells. */
const TOLERANCE = 1e-3;

const scene: Scene = {
  dim: 3,
  cellSize: 0.02,
  materials: { water: { type: 'fluid' }, jelly: { type: 'elastic', youngModulus: 5e4 } },
  bodies: [
    { material: 'water', shape: { type: 'box', min: [0, 0, 0], max: [0.12, 0.16, 0.1] } },
    { material: 'jelly', shape: { type: 'sphere', center: [0.18, 0.06, 0.05], radius: 0.04 }, velocity: [-1, -1, 0] },
  ],
  colliders: [{ shape: { type: 'box', min: [0, 0, 0], max: [0.4, 0.4, 0.1] }, container: true, friction: 0.3 }],
};

const device = await openDevice();
const [gpu, twin] = [await Simulation.create(device, scene), await CpuSimulation.create(scene)];
for (let frame = 1; frame <= 5; frame++) {
  await Promise.all([gpu.step(1 / 60), twin.step(1 / 60)]);
  const [ours, theirs] = [await gpu.read(), await twin.read()];
  const gap = ours.positions.reduce((most, x, index) => Math.max(most, Math.abs(x - theirs.positions[index])), 0);
  console.log(
    `Frame ${frame}: ${ours.count} particles, at most ${(gap / scene.cellSize).toExponential(1)} cells apart`,
  );
  if (ours.count !== theirs.count || !(gap <= TOLERANCE * scene.cellSize)) process.exitCode = 1;
}
device.destroy();
