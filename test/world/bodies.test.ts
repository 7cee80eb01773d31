import { describe, expect, test } from 'vitest';
import { CpuSimulation, Simulation } from 'silt-mpm';
import { testDevice } from '../support/device.ts';
import { ballOnJelly, lightRaft, tankLoad } from './cases.ts';

const device = await testDevice();
const gpu = (scene) => Simulation.create(device, scene);
const twin = (scene) => CpuSimulation.create(scene);
const coarse = (dim) => ({ dim, cellSize: 0.02 });

describe.each([2, 3])('%iD', (dim) => {
  test.each([100, 3000])(
    'a ball of density %i that hits jelly keeps the momentum within a hundredth',
    async (density) => {
      for (const create of [gpu, twin]) {
        const { share, error } = await ballOnJelly(create, coarse(dim), density);
        expect(share).toBeGreaterThan(0.4);
        expect(error).toBeLessThan(0.01);
      }
    },
  );

  test("the force on a tank is its water's weight within 3%", async () => {
    const { load } = await tankLoad(dim === 2 ? twin : gpu, coarse(dim));
    expect(Math.abs(load - 1)).toBeLessThan(0.03);
  });
});

test("a raft of a tenth of water's density comes to rest at its draught", async () => {
  const { heightError, topSpeed, clampedSpeeds } = await lightRaft(twin, coarse(2));
  expect(Math.abs(heightError)).toBeLessThan(0.002);
  expect(topSpeed).toBeLessThan(0.01);
  expect(clampedSpeeds).toBe(0);
});
