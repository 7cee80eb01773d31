// Meshes and heightfields that code adds to a scene that started with none.
import { CpuSimulation, Simulation } from 'silt-mpm';
import { expect, test, vi } from 'vitest';
import { bothBackends, box, expectParity, expectSameBits, mean, mixedScene } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';
import { CELL, detailed } from './catalogue.ts';

const device = await testDevice();
const scene = {
  ...{ dim: 3, cellSize: CELL, gravity: [0, 0, 0], materials: mixedScene(3).materials },
  bodies: [{ material: 'jelly', shape: box(3, [-0.04, 0.13, -0.03], [0.04, 0.17, 0.03]), velocity: [0, -4, 0] }],
};

// First, since the device keeps what it has compiled.
test('a prepared collider is added with no baking or compiling, and acts the same', async () => {
  const [sim, plain] = [await Simulation.create(device, scene), await Simulation.create(device, scene)];
  const preparing = sim.prepareCollider(detailed(3).torus);
  expect(await Promise.race([preparing, new Promise((resolve) => setTimeout(resolve, 0, 'turned'))])).toBe('turned');
  const prepared = await preparing;
  const compile = vi.spyOn(device, 'createComputePipeline');
  for (const name of ['one', 'other']) sim.addCollider({ ...prepared, name });
  const [one, other] = sim.inspect().scene.colliders;
  expect(one.pieces[0].field).toBe(other.pieces[0].field);
  expect(compile).not.toHaveBeenCalled();
  sim.removeCollider('other');
  plain.addCollider(detailed(3).torus);
  await Promise.all([sim, plain].map((each) => each.step(0.005)));
  await expectSameBits(sim, plain);
  for (const each of [sim, plain]) each.destroy();
});

test.each(['torus', 'rough ground'])('an added %s stops jelly, as in the twin and after a checkpoint', async (name) => {
  const [gpu, twin] = await bothBackends(device, scene);
  const { shape } = detailed(3)[name];
  const pose = { position: [0, name === 'torus' ? 0 : 0.094, 0] };
  for (const sim of [gpu, twin]) sim.addCollider({ shape: { ...shape, pose } });
  const restored = await Simulation.create(device, scene);
  await restored.restore(await gpu.checkpoint());
  await Promise.all([gpu, twin, restored].map((sim) => sim.step(0.006)));
  await expectParity(gpu, twin);
  await expectSameBits(gpu, restored);
  expect(mean((await gpu.read()).velocities, 3, 1)).toBeGreaterThan(-3.9);
  for (const sim of [gpu, restored]) sim.destroy();
});

test('a prepared shape is baked again for another use, and a bad one is refused by its field', async () => {
  const twin = await CpuSimulation.create(scene);
  const prepared = await twin.prepareCollider(detailed(3).cube);
  twin.addCollider({ ...prepared, container: true });
  expect(twin.live.scene.colliders[0].pieces[0].inverted).toBe(true);
  const flat = { shape: { type: 'mesh', vertices: new Float32Array(9) } };
  await expect(twin.prepareCollider(flat)).rejects.toThrow(/collider\.shape\.vertices: make no triangle/);
});
