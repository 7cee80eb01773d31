import { expect, test } from 'vitest';
import { bothBackends, box, expectParity, mean, mixedScene } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';

const device = await testDevice('shared');

test('a floor keeps its friction on a block that also touches slip walls', async () => {
  const side = (z, facing) => ({
    shape: { type: 'plane', point: [0, 0, z], normal: [0, 0, facing] },
    boundary: 'slip',
  });
  const bodies = [
    { material: 'jelly', shape: box(3, [0, 0, 0], [0.08, 0.02, 0.02]), velocity: [1, 0, 0] },
    // Out of the way. With it the shaders are those of other tests, and need not be compiled again.
    { material: 'water', shape: box(3, [-0.2, 0, 0], [-0.19, 0.01, 0.01]) },
  ];
  const floor = { shape: { type: 'plane', point: [0, 0, 0], normal: [0, 1, 0] }, friction: 0.3 };
  const sims = await bothBackends(device, mixedScene(3, { bodies, colliders: [floor, side(0, 1), side(0.02, -1)] }));
  await Promise.all(sims.map((sim) => sim.step(0.1)));
  await expectParity(...sims);
  const block = (await sims[0].read()).velocities.slice(0, -3);
  expect(mean(block, 3, 0)).toBeCloseTo(1 - 0.3 * 9.81 * 0.1, 2);
});
