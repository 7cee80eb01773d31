import { expect, test } from 'vitest';
import { CpuSimulation } from 'silt-mpm';
import { testDevice } from '../support/device.ts';
import { ball, bothBackends, box, CELL, expectAlike, expectParity } from './scenes.ts';

const device = await testDevice('shared');

const BOARD = { shape: box(2, [0.158, 0], [0.162, 0.3]) };
const LINE = { shape: { type: 'polygon', vertices: [0.16, 0, 0.16, 0.3], thickness: 0.004 } };

/** A pool, and behind a wall that stands on the floor a dam that breaks. */
const divided = (wall, viscosity = 0.001, origin = [0.006, 0.014]) => ({
  ...{ dim: 2, cellSize: CELL, solver: 'incompressible', origin },
  materials: { pool: { type: 'fluid', viscosity }, dam: { type: 'fluid', viscosity } },
  bodies: [
    { material: 'pool', shape: box(2, [0.06, 0], [0.158, 0.08]) },
    { material: 'dam', shape: box(2, [0.162, 0], [0.22, 0.16]) },
  ],
  colliders: [{ shape: box(2, [0.06, 0], [0.3, 0.3]), container: true }, ...(wall ? [wall] : [])],
});

const MUDDY = {
  ...divided(BOARD),
  materials: { pool: { type: 'fluid' }, dam: { type: 'fluid', yieldStress: 100 } },
};

test.each([
  ['a board', divided(BOARD)],
  ['a board on the nodes', divided(BOARD, 0.001, [0, 0])],
  ['a board on the centres of cells', divided(BOARD, 0.001, [0.01, 0.01])],
  ['an open line', divided(LINE)],
  ['a board that syrup sticks to', divided({ ...BOARD, boundary: 'stick' }, 2)],
  ['a board with mud against it', MUDDY],
])('a splash does not stir the pool behind %s', async (_, scene) => {
  const twin = await CpuSimulation.create(scene);
  await twin.step(0.25);
  const { velocities, materials } = await twin.read();
  const [pool, dam] = [0, 1].map((material) => {
    const own = velocities.filter((_, at) => materials[at >> 1] === material);
    return Math.hypot(...own) / Math.sqrt(own.length);
  });
  expect(pool / dam).toBeLessThan(0.01);
});

test('the GPU matches the twin at thin walls that code adds, one sticky and one that turns', async () => {
  const sims = await bothBackends(device, divided(undefined, 2));
  for (const sim of sims) {
    sim.addCollider({ ...BOARD, boundary: 'stick' });
    sim.addCollider({ shape: box(2, [0.07, 0.038], [0.15, 0.042]), angularVelocity: 3 });
    await sim.step(0.05);
  }
  await expectParity(...sims);
  expectAlike(...(await Promise.all(sims.map((sim) => sim.colliders()))), 5e-3, { torque: 1 });
});

test('the GPU matches the twin for a mud behind a board', async () => {
  const scene = divided(BOARD);
  const dam = { type: 'fluid', viscosity: 2, yieldStress: 100 };
  const sims = await bothBackends(device, { ...scene, materials: { ...scene.materials, dam } });
  for (const sim of sims) await sim.step(0.05);
  await expectParity(...sims);
});

test('liquids on the two sides of a thin wall keep their own surface tensions, on both backends', async () => {
  const sims = await bothBackends(device, {
    ...{ dim: 2, cellSize: CELL, solver: 'incompressible', gravity: [0, 0] },
    materials: { taut: { type: 'fluid', surfaceTension: 5 }, slack: { type: 'fluid', surfaceTension: 0.1 } },
    bodies: [
      { material: 'taut', shape: ball(2, [0.06, 0.05], 0.05) },
      { material: 'slack', shape: ball(2, [0.15, 0.06], 0.05) },
    ],
    colliders: [{ shape: box(2, [0.103, -0.1], [0.107, 0.2]) }],
  });
  for (const sim of sims) await sim.step(0.02);
  await expectParity(...sims);
});
