import { CpuSimulation, Simulation } from 'silt-mpm';
import { describe, expect, onTestFinished, test } from 'vitest';
import { resolveScene } from '../../src/scene/resolve.ts';
import { seedingWarnings } from '../../src/scene/seeding-warnings.ts';
import { ball, box, CELL, cut, expectParity, expectSameBits, largestGap, mean } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';

const device = await testDevice('shared');

/** A pool that runs along x, with a drop that lands at `x`. In 3D z repeats too, after a single block. */
function channel(dim, solver, x, length = dim === 2 ? 0.48 : 0.24) {
  const velocity = cut(dim)([1, 0, 0.5]);
  return {
    ...{ dim, solver, cellSize: CELL, maxSpeed: 5, sleep: true },
    periodic: { x: [0, length], ...(dim === 3 && { z: [0, 0.08] }) },
    materials: { water: { type: 'fluid', viscosity: 5 } },
    bodies: [
      { material: 'water', shape: box(dim, [x, 0, 0], [x + length, 0.06, 0.08]), velocity },
      { material: 'water', shape: ball(dim, [x, 0.09, 0.04], 0.03), velocity: cut(dim)([1.5, -1, 0]) },
    ],
    colliders: [{ shape: box(dim, [0, 0, 0], [length, 0.3, 0.08]), container: true, friction: 0.2 }],
  };
}

async function after(steps, creating) {
  const sim = await creating;
  onTestFinished(() => sim.destroy());
  for (let step = 0; step < steps; step++) await sim.step(0.01);
  return sim;
}

describe.each(['explicit', 'incompressible'])('on the %s solver', (solver) => {
  // Three blocks, so that coarse levels of the multigrid end inside a block, and on an odd cell.
  test('a splash at the seam is the same as one in the middle', async () => {
    const [seam, middle] = await Promise.all(
      [0, 0.16].map(async (x) => (await after(8, CpuSimulation.create(channel(2, solver, x)))).read()),
    );
    const gaps = seam.positions.map((metres, at) => {
      const gap = middle.positions[at] - metres - (at % 2 ? 0 : 0.16);
      return gap - 0.48 * Math.round(gap / 0.48);
    });
    expect(
      largestGap(
        gaps,
        gaps.map(() => 0),
      ),
    ).toBeLessThan((solver === 'explicit' ? 1e-4 : 1e-2) * CELL);
    expect(seam.positions.every((metres) => metres >= 0 && metres <= 0.48)).toBe(true);
    expect(mean(seam.velocities, 2, 0)).toBeGreaterThan(0.8);
  });
});

// The explicit solver's are among the seeded features.
test('the incompressible GPU matches the twin, takes particles from outside, and resumes', async () => {
  const scene = { ...channel(2, 'incompressible', 0), maxParticles: 2000 };
  const [gpu, twin] = [await after(2, Simulation.create(device, scene)), await after(2, CpuSimulation.create(scene))];
  const resumed = await after(0, Simulation.create(device, scene));
  await resumed.restore(await gpu.checkpoint());
  for (const sim of [gpu, twin, resumed]) {
    await sim.addParticles({ material: 'water', shape: ball(scene.dim, [-0.1, 0.2, 0.04], 0.02) });
    await sim.setOrigin(cut(scene.dim)([3, 3, 3]));
    await sim.step(0.01);
  }
  await expectParity(gpu, twin);
  await expectSameBits(gpu, resumed);
  expect(await gpu.stats()).toMatchObject({ escaped: 0, removed: 0 });
});

test('cells are made finer to fit a period, and that is told', () => {
  const scene = resolveScene(channel(2, 'auto', 0, 0.4));
  expect([scene.cellSize, scene.period]).toEqual([expect.closeTo(0.4 / 24, 12), [24, 0, 0]]);
  expect(seedingWarnings(scene)).toEqual([expect.stringMatching(/^cellSize is taken as 0.0166667 m/)]);
  expect(seedingWarnings(resolveScene(channel(3, 'auto', 0)))).toEqual([]);
});

test.each([
  [{ shape: ball(2, [0.47, 0], 0.03) }, /differs between the ends of periodic.x/],
  [{ shape: { type: 'plane', point: [0, -1], normal: [1, 9] } }, /tilt gravity/],
  [{ shape: ball(2, [0.2, 0.2], 0.03), density: 500 }, /free body/],
])('a collider that does not repeat is warned of', (collider, warning) => {
  expect(seedingWarnings(resolveScene({ ...channel(2, 'auto', 0), colliders: [collider] }))).toContainEqual(
    expect.stringMatching(warning),
  );
});

test.each([
  [2, { x: [1, 1] }, /^periodic.x: must end above/],
  [2, { z: [0, 1] }, /^periodic.z: is not a known key/],
  [2, { x: [0, 100] }, /^periodic.x: spans over 2016 cells/],
  [2, { x: [0, 0.32] }, /^bodies\[0\].shape: is longer than periodic.x/],
  [3, { x: [0, 0.24], z: [0, 0.087] }, /^periodic.z: must span a multiple of 4 cells, which is 0.08 m/],
])('a period that cannot be is refused', (dim, periodic, error) => {
  expect(() => resolveScene({ ...channel(dim, 'auto', 0), periodic })).toThrow(error);
});
