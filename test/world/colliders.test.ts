import { expect, test } from 'vitest';
import { CpuSimulation, Simulation } from 'silt-mpm';
import { testDevice } from '../support/device.ts';
import { funnel, paddle, thinCup } from './cases.ts';

const device = await testDevice();
const gpu = (scene) => Simulation.create(device, scene);
const twin = (scene) => CpuSimulation.create(scene);
const coarse = (dim) => ({ dim, cellSize: 0.02 });

test.each([
  ['a cup', 2, twin, {}],
  ['a carried cup', 2, twin, { carried: true }],
  ['a carried cup made of lines, for a second,', 2, twin, { carried: true, faces: true, seconds: 1 }],
  ['a round carried cup, for a second,', 3, gpu, { carried: true, seconds: 1 }],
])('%s with walls a fifth of a cell thick keeps its water at its level (%iD)', async (_, dim, create, options) => {
  const { kept, level } = await thinCup(create, coarse(dim), options);
  expect(kept).toBeGreaterThanOrEqual(0.999);
  expect(Math.abs(level - 1)).toBeLessThan(0.05);
});

test("sand pours through a thin funnel's spout, and not through its side", async () => {
  for (const create of [gpu, twin]) {
    const { seeped, poured } = await funnel(create, coarse(2), 0.6);
    expect(seeped).toBe(0);
    expect(poured).toBeGreaterThan(0.1);
  }
});

test.each([
  [2, twin, 128],
  [3, gpu, 1024],
])('a thin paddle that crosses eight cells a frame passes through no grain (%iD)', async (dim, create, particles) => {
  expect(await paddle(create, coarse(dim))).toEqual({ particles, passed: 0 });
});
