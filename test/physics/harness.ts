import { CpuSimulation, Simulation } from 'silt-mpm';
import { expect, test } from 'vitest';
import { passes } from '../../sims/validation/case.ts';
import { CASES } from '../../sims/validation/cases.ts';

/** Runs a validation case with cells `coarseness` times as large, on the GPU if there is a `device`. */
export async function expectToPass(measure, dim, coarseness, device?) {
  const open = (scene) => (device ? Simulation.create(device, scene) : CpuSimulation.create(scene));
  const { checks } = await measure({ open, backend: device ? 'gpu' : 'cpu', dim, coarseness, brief: true });
  expect(checks).not.toEqual([]);
  expect(checks.filter((check) => !passes(check))).toEqual([]);
}

/** A row is a case's name, 'GPU' or 'twin', its dimensions and its coarseness. */
export function testCases(device, rows) {
  test.each(rows)('%s, on the %s in %iD', (name, backend, dim, coarseness) =>
    expectToPass(CASES[name], dim, coarseness, backend === 'GPU' ? device : undefined),
  );
}

/** A row is a case's name, its dimensions and its coarseness. */
export function testIncompressibleCases(rows) {
  test.each(rows)('%s, on the incompressible twin in %iD', (name, dim, coarseness) =>
    expectToPass((rig) => CASES[name]({ ...rig, solver: 'incompressible' }), dim, coarseness),
  );
}
