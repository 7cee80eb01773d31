import { CpuSimulation } from 'silt-mpm';
import { expect, test } from 'vitest';
import { box, CELL, mean } from '../solver/scenes.ts';

test.each([0, 0.25, 0.5])(
  'a narrow tank %d cells off the grid settles by what its water compresses',
  async (offset) => {
    const twin = await CpuSimulation.create({
      dim: 2,
      cellSize: CELL,
      settle: true,
      origin: [-offset * CELL, -offset * CELL],
      solver: 'explicit',
      materials: { water: { type: 'fluid' } },
      bodies: [{ material: 'water', shape: box(2, [0, 0], [0.16, 0.24]) }],
      colliders: [{ shape: box(2, [0, 0], [0.16, 0.8]), container: true }],
    });
    // Squeezed by 1% at the floor and not at all on top, its centre of mass sinks by two thirds of that.
    expect(Math.abs(mean((await twin.read()).positions, 2, 1) / 0.12 - (1 - 0.02 / 3))).toBeLessThan(0.003);
  },
);

test('the eddies that still water keeps do not hold up its settling', async () => {
  const scene = {
    ...{ dim: 2, cellSize: CELL, settle: true, origin: [-0.9 * CELL, -0.9 * CELL] },
    solver: 'explicit',
    materials: { water: { type: 'fluid' } },
    bodies: [{ material: 'water', shape: box(2, [0, 0], [0.08, 0.2]) }],
    colliders: [{ shape: box(2, [0, 0], [0.08, 0.8]), container: true }],
  };
  let rounds = 0;
  await CpuSimulation.observed(scene, { warn() {}, settling: (round) => (rounds = round) });
  expect(rounds).toBe(3);
});
