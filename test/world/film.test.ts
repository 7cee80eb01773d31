import { expect, test } from 'vitest';
import { bothBackends, box } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';

const device = await testDevice('shared');

test('a film of water that is pinched between two colliders calms down', async () => {
  const press = { shape: box(2, [-0.1, 0.02], [0.4, 0.2]), keyframes: [{ time: 0.02, position: [0.15, 0.102] }] };
  const scene = {
    ...{ dim: 2, cellSize: 0.04, maxSpeed: 30, materials: { water: { type: 'fluid', bulkModulus: 1e6 } } },
    bodies: [{ material: 'water', shape: box(2, [0, 0], [0.2, 0.02]) }],
    colliders: [{ shape: box(2, [0, 0], [0.3, 1]), container: true }, press],
  };
  for (const sim of await bothBackends(device, scene)) {
    await sim.step(0.2);
    expect(Math.max(...(await sim.read()).velocities.map(Math.abs))).toBeLessThan(1.5);
  }
});
