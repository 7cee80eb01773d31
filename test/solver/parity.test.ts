import { describe, expect, test } from 'vitest';
import { testDevice } from '../support/device.ts';
import { ball, bothBackends, box, CELL, cut, expectParity, largestGap, mean, mixedScene } from './scenes.ts';

const device = await testDevice('shared');

describe.each([2, 3])('%iD', (dim) => {
  const v = cut(dim);

  test('whole frames match the twin', async () => {
    const [gpu, twin] = await bothBackends(device, mixedScene(dim));
    await expectParity(gpu, twin);
    const start = await twin.read();
    for (const dt of [1 / 60, 1 / 240, 0, 1 / 60, 1 / 60]) {
      await Promise.all([gpu.step(dt), twin.step(dt)]);
      await expectParity(gpu, twin);
    }
    expect(largestGap((await gpu.read()).positions, start.positions)).toBeGreaterThan(CELL);
  });

  test('the wall function matches the twin, for a thin and a thick liquid', async () => {
    const sheet = (material, x) => ({
      material,
      shape: box(dim, [x, 0, 0], [x + 0.06, 0.02, 0.04]),
      velocity: v([2, 0, 1]),
    });
    const [gpu, twin] = await bothBackends(
      device,
      mixedScene(dim, {
        solver: 'explicit',
        wallFunction: true,
        materials: { water: { type: 'fluid' }, oil: { type: 'fluid', viscosity: 0.1 } },
        bodies: [sheet('water', 0), sheet('oil', 0.2)],
        colliders: [{ shape: { type: 'plane', point: v([0, 0, 0]), normal: v([0, 1, 0]) } }],
      }),
    );
    await Promise.all([gpu.step(0.05), twin.step(0.05)]);
    await expectParity(gpu, twin);
    expect(mean((await gpu.read()).velocities, dim, 0)).toBeLessThan(1.97);
  });

  test('a crowded block is shared out, and matches the twin', async () => {
    const [gpu, twin] = await bothBackends(
      device,
      mixedScene(dim, {
        particlesPerCell: dim === 2 ? 64 : 27,
        colliders: [],
        bodies: [
          {
            material: 'jelly',
            shape: box(dim, [0, 0, 0], dim === 2 ? [0.2, 0.16] : [0.12, 0.1, 0.1]),
            velocity: v([1, 0, 0]),
          },
          { material: 'water', shape: ball(dim, [-0.02, 0.04, 0.04], 0.02), velocity: v([2, 0, 0]) },
        ],
      }),
    );
    await Promise.all([gpu.step(0.01), twin.step(0.01)]);
    await expectParity(gpu, twin);
  });

  test.each([
    ['separate', { along: 0.5, away: 0.2 }],
    ['slip', { along: 0.5, away: 0 }],
    ['stick', { along: 0, away: 0 }],
  ])('a %s wall lets a block go only where it should', async (boundary, expected) => {
    const [gpu, twin] = await bothBackends(
      device,
      mixedScene(dim, {
        gravity: v([0, 0, 0]),
        bodies: [{ material: 'jelly', shape: box(dim, [0, 0, 0], [0.06, 0.02, 0.06]), velocity: v([0.5, 0.2, 0]) }],
        colliders: [{ shape: { type: 'plane', point: v([0, 0, 0]), normal: v([0, 1, 0]) }, boundary }],
      }),
    );
    await Promise.all([gpu.step(0.02), twin.step(0.02)]);
    await expectParity(gpu, twin);
    await gpu.step(0.18);
    const { positions } = await gpu.read();
    expect((mean(positions, dim, 0) - 0.03) / 0.2).toBeCloseTo(expected.along, 1);
    expect((mean(positions, dim, 1) - 0.01) / 0.2).toBeCloseTo(expected.away, 2);
  });
});
