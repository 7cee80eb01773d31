// Walls must neither drive a liquid nor let it through.
import { CpuSimulation } from 'silt-mpm';
import { expect, test } from 'vitest';
import { resolveScene } from '../../src/scene/resolve.ts';
import { ball, box, CELL, mean } from '../solver/scenes.ts';

const materials = { water: { type: 'fluid' } };
const explicit = (scene) => CpuSimulation.create({ ...scene, solver: 'explicit' });

test('water that spins in a round container gains no angular momentum', async () => {
  const twin = await explicit({
    ...{ dim: 2, cellSize: CELL, gravity: [0, 0], materials, wallFunction: false },
    bodies: [{ material: 'water', shape: ball(2, [0, 0], 0.1), angularVelocity: 10 }],
    colliders: [{ shape: ball(2, [0, 0], 0.1), container: true }],
  });
  const spin = async () => {
    const { ids, positions: x, velocities: v } = await twin.read();
    return ids.reduce((sum, _, at) => sum + x[2 * at] * v[2 * at + 1] - x[2 * at + 1] * v[2 * at], 0);
  };
  const first = await spin();
  for (let frame = 0; frame < 60; frame++) await twin.step(1 / 30);
  expect((await spin()) / first).toBeGreaterThan(0.95);
  expect((await spin()) / first).toBeLessThan(1.02);
});

test('water that has splashed between slip walls comes back to its level', async () => {
  const twin = await explicit({
    ...{ dim: 2, cellSize: CELL, materials },
    bodies: [{ material: 'water', shape: box(2, [0, 0], [0.06, 0.2]) }],
    colliders: [{ shape: box(2, [0, 0], [0.12, 0.5]), container: true, boundary: 'slip' }],
  });
  for (let frame = 0; frame < 60; frame++) await twin.step(1 / 30);
  expect((2 * mean((await twin.read()).positions, 2, 1)) / 0.1).toBeCloseTo(1, 1);
});

test('a cup of jelly with walls of one cell holds its water', async () => {
  const jelly = (min, max) => ({ material: 'jelly', shape: box(2, min, max) });
  const twin = await explicit({
    ...{
      dim: 2,
      cellSize: CELL,
      damping: 2,
      materials: { ...materials, jelly: { type: 'elastic', youngModulus: 3e5 } },
    },
    bodies: [
      { material: 'water', shape: box(2, [0.02, 0.02], [0.14, 0.06]) },
      ...[jelly([0, 0], [0.16, 0.02]), jelly([0, 0.02], [0.02, 0.1]), jelly([0.14, 0.02], [0.16, 0.1])],
    ],
    colliders: [{ shape: { type: 'plane', point: [0, 0], normal: [0, 1] }, boundary: 'stick' }],
  });
  for (let frame = 0; frame < 60; frame++) await twin.step(1 / 30);
  const { materials: kinds, positions } = await twin.read();
  const water = [...kinds.keys()].filter((at) => kinds[at] === 0).map((at) => positions.slice(2 * at, 2 * at + 2));
  expect(water).toHaveLength(48);
  expect(water.filter(([x, y]) => x < 0.01 || x > 0.15 || y < 0.015)).toEqual([]);
});

test('each side of a groove drags on a drop along itself', async () => {
  const side = (x, friction) => ({ shape: { type: 'plane', point: [0, 0, 0], normal: [x, 1, 0] }, friction });
  const twin = await explicit({
    ...{ dim: 3, cellSize: CELL, materials, wallFunction: false },
    bodies: [{ material: 'water', shape: { type: 'points', positions: [0, 0.007, 0] }, velocity: [0, 0, 2] }],
    colliders: [side(1, 0.1), side(-1, 0.3)],
  });
  for (let frame = 0; frame < 3; frame++) await twin.step(0.05);
  for (const [at, { force }] of (await twin.colliders()).entries())
    expect(force[2] / Math.hypot(force[0], force[1])).toBeCloseTo([0.1, 0.3][at], 2);
});

/** The shear stress of a floor under a sheet of liquid that slides at 2 m/s, with its first layer 5 mm up. */
async function shearStress(viscosity, wallFunction) {
  const twin = await explicit({
    ...{ dim: 2, cellSize: CELL, gravity: [0, 0], wallFunction, materials: { water: { type: 'fluid', viscosity } } },
    bodies: [{ material: 'water', shape: box(2, [0, 0], [1, 0.06]), velocity: [2, 0] }],
    colliders: [{ shape: { type: 'plane', point: [0, 0], normal: [0, 1] } }],
  });
  await twin.step(0.002);
  return (await twin.colliders())[0].force[0];
}

test('with the wall function, water obeys the log law and oil the viscous one; without it a floor has no drag', async () => {
  const frictionSpeed = Math.sqrt((await shearStress(0.001, true)) / 1000);
  const logLaw = Math.log((0.005 * frictionSpeed) / 1e-6) / 0.41 + 5.2;
  expect(2 / frictionSpeed / logLaw).toBeCloseTo(1, 1);
  expect((await shearStress(0.2, true)) / ((0.2 * 2) / 0.005)).toBeCloseTo(1, 1);
  expect(await shearStress(0.001, false)).toBe(0);
});

test('a floor drags on water by default, and not on a liquid so thick that it would stick', async () => {
  expect(await shearStress(0.001)).toBe(await shearStress(0.001, true));
  expect(await shearStress(1)).toBe(0);
});

test("the mixing length follows the liquid's own depth, not its fall or the grid, and goes with the wall function", () => {
  const mixing = (changes, height = 0) =>
    resolveScene({
      ...{
        dim: 2,
        cellSize: CELL,
        materials,
        colliders: [{ shape: { type: 'plane', point: [0, 0], normal: [0, 1] } }],
      },
      ...{ bodies: [{ material: 'water', shape: box(2, [0, height], [1, height + 0.2]) }], ...changes },
    }).context.mixingLength;
  for (const length of [mixing({}), mixing({}, 30), mixing({ cellSize: CELL / 4 })])
    expect(length).toBeCloseTo(0.001, 12);
  expect([mixing({ wallFunction: false }), mixing({ realTime: true })]).toEqual([0, 0]);
});
