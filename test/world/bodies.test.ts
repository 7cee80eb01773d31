import { describe, expect, test } from 'vitest';
import { CpuSimulation, Simulation } from 'silt-mpm';
import { box, mean } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';
import { ballOnJelly, lightRaft, softJelly, tankLoad } from './cases.ts';

const device = await testDevice('shared');
const gpu = (scene) => Simulation.create(device, { ...scene, solver: 'explicit' });
const twin = (scene) => CpuSimulation.create({ ...scene, solver: 'explicit' });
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

test('a light plate, two cells thick, that hits jelly flat on keeps the momentum within 1%', async () => {
  for (const create of [gpu, twin]) {
    const sim = await create({
      ...{ ...coarse(2), gravity: [0, 0], materials: softJelly },
      bodies: [{ material: 'jelly', shape: box(2, [0, 0], [0.08, 0.08]) }],
      colliders: [{ shape: box(2, [-0.05, 0], [-0.01, 0.08]), density: 100, velocity: [1, 0], friction: 0.5 }],
    });
    await sim.step(0.1);
    const share = 20 * mean((await sim.read()).velocities, 2, 0);
    expect(share).toBeGreaterThan(1);
    expect(Math.abs(share + (await sim.colliders())[0].velocity[0] - 1)).toBeLessThan(0.01);
  }
});

test("a raft of a tenth of water's density comes to rest at its draught", async () => {
  const { heightError, topRise, meanSpeed, clampedSpeeds } = await lightRaft(twin, coarse(2));
  expect(Math.abs(heightError)).toBeLessThan(0.002);
  expect(topRise).toBeLessThan(0.01);
  expect(meanSpeed).toBeLessThan(0.01);
  expect(clampedSpeeds).toBe(0);
});
