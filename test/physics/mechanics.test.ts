// Terms that the shaders and the twin could get wrong alike. The parity tests carry these over to the GPU.
import { quat, vec3 } from 'gl-matrix';
import { CpuSimulation } from 'silt-mpm';
import { expect, test } from 'vitest';
import { box, CELL, largestGap } from '../solver/scenes.ts';

const weightless = {
  dim: 2,
  cellSize: CELL,
  gravity: [0, 0],
  origin: [0, 0],
  solver: 'explicit',
  materials: { water: { type: 'fluid' } },
};

test("a floor's dashpot takes part of the speed of a particle that hits it", async () => {
  const twin = await CpuSimulation.create({
    ...weightless,
    maxTimeStep: 1e-5,
    bodies: [{ material: 'water', shape: { type: 'points', positions: [0, 0.3 * CELL] }, velocity: [0, -0.2] }],
    colliders: [{ shape: { type: 'plane', point: [0, 0], normal: [0, 1] } }],
  });
  await twin.step(0.05);
  const restitution = (await twin.read()).velocities[1] / 0.2;
  expect(restitution).toBeGreaterThan(0.6);
  expect(restitution).toBeLessThan(0.7);
});

test('a tumbling free body keeps its angular momentum', async () => {
  const [x, y, z] = [0.1, 0.2, 0.4];
  const twin = await CpuSimulation.create({
    ...{ dim: 3, cellSize: CELL, gravity: [0, 0, 0], maxTimeStep: 1e-4 },
    colliders: [{ shape: box(3, [0, 0, 0], [x, y, z]), density: 500, angularVelocity: [1, 3, 2] }],
  });
  const inertia = [y * y + z * z, x * x + z * z, x * x + y * y];
  const start = vec3.multiply([], inertia, [1, 3, 2]);
  await twin.step(0.5);
  const [{ rotation, angularVelocity }] = await twin.colliders();
  const own = vec3.transformQuat([], angularVelocity, quat.conjugate([], rotation));
  const end = vec3.transformQuat([], vec3.multiply([], inertia, own), rotation);
  expect(vec3.distance(own, [1, 3, 2])).toBeGreaterThan(1);
  expect(vec3.distance(end, start) / vec3.length(start)).toBeLessThan(1e-3);
});

test('each particle of a jet lies as far along as it has flown since it was due', async () => {
  // One site, and a particle's area each hundredth of a second.
  const tap = { material: 'jelly', shape: box(2, [0, 0], [0.01, 0.01]), velocity: [0, -1], rate: 100 * 0.01 ** 2 };
  const twin = await CpuSimulation.create({
    ...weightless,
    materials: { jelly: { type: 'elastic', youngModulus: 1e4 } },
    emitters: [tap],
  });
  await twin.step(0.1);
  const { positions } = await twin.read();
  // An emitter starts with 0.618 of a particle due.
  const expected = Array.from({ length: 10 }, (_, id) => [0.005, 0.005 - (0.1 - (id + 1 - 0.618) / 100)]);
  // The jitter is up to a twentieth of the spacing.
  expect(largestGap(positions, expected.flat())).toBeLessThan(5.1e-4);
});

test.each([{ type: 'fluid' }, { type: 'fluid', bulkModulus: 5e6 }, { type: 'sand' }])(
  'a level jet of %j keeps its speed along the ground as it falls',
  async (material) => {
    const twin = await CpuSimulation.create({
      ...{ dim: 2, cellSize: CELL, materials: { stuff: material } },
      emitters: [{ material: 'stuff', shape: box(2, [0.02, 0.4], [0.06, 0.52]), velocity: [2, 0] }],
      colliders: [{ shape: { type: 'plane', point: [0, 0], normal: [0, 1] } }],
    });
    for (let frame = 0; frame < 7; frame++) await twin.step(1 / 30);
    const along = (await twin.read()).velocities.filter((_, at) => at % 2 === 0);
    expect(along.length).toBeGreaterThan(500);
    expect(
      largestGap(
        along,
        along.map(() => 2),
      ),
    ).toBeLessThan(0.05);
  },
);
