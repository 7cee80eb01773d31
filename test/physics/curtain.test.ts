import { CpuSimulation } from 'silt-mpm';
import { expect, test } from 'vitest';
import { box, mean } from '../solver/scenes.ts';

test("a hanging sheet of honey thins as it stretches, at Trouton's rate", async () => {
  const [length, viscosity] = [0.12, 100];
  const twin = await CpuSimulation.create({
    dim: 2,
    cellSize: 0.005,
    solver: 'explicit',
    materials: { honey: { type: 'fluid', viscosity } },
    bodies: [{ material: 'honey', shape: box(2, [-0.01, -length], [0.01, 0.01]) }],
    pins: [{ shape: box(2, [-0.1, 0], [0.1, 0.1]) }],
  });
  await twin.step(0.08);
  const lowestRow = (await twin.read()).velocities.slice(0, 16);
  // Each part bears the weight below it and stretches at stress / 4μ. By now the sheet is a tenth longer.
  const fresh = (1000 * 9.81 * length ** 2) / (8 * viscosity);
  expect(-mean(lowestRow, 2, 1) / fresh).toBeGreaterThan(1);
  expect(-mean(lowestRow, 2, 1) / fresh).toBeLessThan(1.4);
});
