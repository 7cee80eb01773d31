import { CpuSimulation, Simulation } from 'silt-mpm';
import { expect } from 'vitest';
import { passes } from '../../sims/validation/case.ts';

/** Runs a validation case with cells `coarseness` times as large, on the GPU if there is a `device`. */
export async function expectToPass(measure, dim, coarseness, device?) {
  const open = (scene) => (device ? Simulation.create(device, scene) : CpuSimulation.create(scene));
  const { checks } = await measure({ open, backend: device ? 'gpu' : 'cpu', dim, coarseness, brief: true });
  expect(checks).not.toEqual([]);
  expect(checks.filter((check) => !passes(check))).toEqual([]);
}
