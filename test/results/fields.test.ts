import { CpuSimulation } from 'silt-mpm';
import { describe, expect, test } from 'vitest';
import { backendsOn, block, play } from '../play/support.ts';
import { box, CELL, largestGap } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';

const device = await testDevice('shared');

const [YOUNG, POISSON, YIELD] = [1e5, 0.25, 500];
const SHEAR = YOUNG / (2 * (1 + POISSON));

/** A weightless square of clay, whose particles start in simple shear at this rate. */
async function sheared(create, rate) {
  const sim = await create({
    ...{ dim: 2, cellSize: CELL, origin: [0, 0], gravity: [0, 0], maxSpeed: 5 },
    materials: { clay: { type: 'plastic', youngModulus: YOUNG, poissonRatio: POISSON, yieldStress: YIELD } },
    bodies: [block('clay', [-0.2, -0.2], [0.2, 0.2])],
  });
  const [saved, { positions }] = [await sim.save(), await sim.read()];
  saved.particles.velocities[0].forEach((_, row, column) => (column[row] = rate * positions[2 * row + 1]));
  saved.particles.affine[2].fill(rate);
  await sim.restart(saved);
  // No wave from the sides reaches this one in time.
  const middle = positions.findIndex((x, at) => at % 2 === 0 && Math.hypot(x, positions[at + 1]) < CELL / 2) / 2;
  return { sim, middle, start: positions };
}

describe.each(backendsOn(device))('on %s', (_, create) => {
  test('clay in simple shear has the stress and the plastic strain of von Mises', async () => {
    const [rate, fields] = [4, ['stresses', 'plasticStrains', 'pressures', 'vonMises', 'displacements']];
    const { sim, middle, start } = await sheared(create, rate);
    await sim.step(0.001);
    const elastic = await sim.read({ fields });
    expect(elastic.plasticStrains[middle]).toBe(0);
    expect(elastic.stresses[6 * middle + 3] / (SHEAR * rate * 0.001)).toBeCloseTo(1, 2);
    await sim.step(0.005);
    const { stresses, plasticStrains, pressures, vonMises, displacements, positions } = await sim.read({ fields });
    const strength = YIELD / Math.sqrt(3);
    expect(stresses[6 * middle + 3] / strength).toBeCloseTo(1, 2);
    expect([...stresses.subarray(6 * middle + 4, 6 * middle + 6)].map(Math.abs)).toEqual([0, 0]);
    expect(plasticStrains[middle] / ((rate * 0.006 - strength / SHEAR) / Math.sqrt(3))).toBeCloseTo(1, 2);
    expect(vonMises[middle] / YIELD).toBeCloseTo(1, 3);
    const means = pressures.map((_, at) => -(stresses[6 * at] + stresses[6 * at + 1] + stresses[6 * at + 2]) / 3);
    expect(largestGap(means, pressures)).toBeLessThan(0.01);
    const moved = positions.map((x, at) => x - start[at]);
    expect(largestGap(displacements, moved)).toBeLessThan(1e-8);

    await sim.setOrigin([3, 1]);
    await sim.restore(await sim.checkpoint());
    const later = await sim.read({ fields });
    expect(largestGap(later.displacements, moved)).toBeLessThan(1e-8);
    expect(later.plasticStrains).toEqual(plasticStrains);
    sim.destroy();
  });
});

const DROP = {
  ...{ dim: 2, cellSize: 0.05, materials: { sand: { type: 'sand' } } },
  bodies: [block('sand', [0, 0], [0.2, 0.1])],
  colliders: [{ shape: box(2, [0, 0], [0.2, 2]), container: true }],
};
const fields = ['displacements', 'plasticStrains'];

test('a particle that is made later counts from where it was made', async () => {
  const sim = await CpuSimulation.create({ ...DROP, maxParticles: 100 });
  await play(sim, 2);
  await sim.addParticles(block('sand', [0.05, 1], [0.15, 1.1]));
  const before = await sim.read({ fields });
  expect([...before.displacements.slice(-2)]).toEqual([0, 0]);
  await play(sim, 3);
  const after = await sim.read({ fields });
  expect(after.displacements.at(-1)).toBeCloseTo(after.positions.at(-1) - before.positions.at(-1), 10);
  expect(after.displacements.at(-1)).toBeLessThan(-0.01);
});

test.each([undefined, 100])('both count from the settled state, with maxParticles %s', async (maxParticles) => {
  const sim = await CpuSimulation.create({ ...DROP, settle: true, maxParticles });
  const { displacements, plasticStrains } = await sim.read({ fields });
  expect([...displacements, ...plasticStrains].every((value) => value === 0)).toBe(true);
});

test('a displacement that cannot be known is NaN', async () => {
  const [sim, other] = [await CpuSimulation.create(DROP), await CpuSimulation.create({ ...DROP, seed: 1 })];
  await other.restore(await sim.checkpoint(), { acceptChanges: true });
  await other.restore(await other.checkpoint());
  expect((await other.read({ fields })).displacements.every(Number.isNaN)).toBe(true);
  await other.reset();
  expect((await other.read({ fields })).displacements.every((value) => value === 0)).toBe(true);
});
