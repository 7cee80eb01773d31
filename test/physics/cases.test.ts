import { CpuSimulation, Simulation, type Scene } from 'silt-mpm';
import { expect, test } from 'vitest';
import { passes, type Case } from '../../sims/validation/case.ts';
import { collision, freeFall } from '../../sims/validation/conservation.ts';
import { damFront, sloshing, tank } from '../../sims/validation/water.ts';
import { testDevice } from '../support/device.ts';

const device = await testDevice();
const backends = {
  GPU: (scene: Scene) => Simulation.create(device, scene),
  twin: (scene: Scene) => CpuSimulation.create(scene),
};

// `npm run validate` runs every case at full size, in both dimensions. These are as coarse as the tolerances allow.
const runs: [name: string, backend: keyof typeof backends, dim: 2 | 3, coarseness: number, measure: Case][] = [
  ['free fall', 'GPU', 2, 2, freeFall],
  ['free fall', 'twin', 3, 4, freeFall],
  ['collision', 'GPU', 2, 2, collision],
  ['collision', 'twin', 3, 3, collision],
  ['resting tank', 'twin', 2, 2, tank],
  ['sloshing', 'twin', 2, 2, sloshing],
  ['dam break front', 'GPU', 2, 2, damFront],
];

test.each(runs)('%s, on the %s in %iD', async (_, backend, dim, coarseness, measure) => {
  const { checks } = await measure({ open: backends[backend], dim, coarseness });
  expect(checks).not.toEqual([]);
  expect(checks.filter((check) => !passes(check))).toEqual([]);
});
