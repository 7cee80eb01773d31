import { expect, test } from 'vitest';
import { CpuSimulation } from 'silt-mpm';
import { loadScene } from 'silt-mpm/node';

test('the spout turns the water wheel clockwise, about an axle that stays put', async () => {
  const sim = await CpuSimulation.create(await loadScene('sims/water-wheel.json'));
  await sim.step(0.7);
  const [wheel] = await sim.colliders();
  expect(wheel.angularVelocity).toBeLessThan(-1);
  expect(Math.hypot(...wheel.position)).toBeLessThan(1e-6);
});

test("the knot's particles fill the volume of its mesh", async () => {
  const scene = await loadScene('sims/jelly-knot.json');
  const { vertices, indices, scale } = scene.bodies[0].shape;
  let volume = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const [a, b, c] = [0, 1, 2].map((corner) => vertices.slice(3 * indices[at + corner], 3 * indices[at + corner] + 3));
    for (const [i, j, k] of ['012', '120', '201']) volume += (scale ** 3 * a[i] * (b[j] * c[k] - b[k] * c[j])) / 6;
  }
  const { particles } = await (await CpuSimulation.create(scene)).stats();
  expect((particles * (scene.cellSize / 2) ** 3) / volume).toBeCloseTo(1, 1.5);
});
