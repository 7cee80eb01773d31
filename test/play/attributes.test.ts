import { CpuSimulation, Simulation } from 'silt-mpm';
import { describe, expect, test } from 'vitest';
import { ball, bothBackends, box, CELL, cut, expectParity, largestGap } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';

const device = await testDevice('shared');
const total = (values) => values.reduce((sum, value) => sum + value, 0);
const carried = async (sim) => sim.read({ fields: ['attributes'] });

/** A weightless bar, hot on the left. */
const bar = (dim, fields = {}) => ({
  ...{ dim, cellSize: CELL, gravity: cut(dim)([0, 0, 0]), materials: { water: { type: 'fluid' } } },
  ...{ attributes: { heat: 20, color: [1, 1, 1] }, diffusion: { heat: 0.004 } },
  bodies: [
    {
      material: 'water',
      shape: box(dim, [-0.2, 0, 0], [0, 0.06, 0.04]),
      attributes: { heat: 120, color: [1, 0, 0.5] },
    },
    { material: 'water', shape: box(dim, [0, 0, 0], [0.2, 0.06, 0.04]) },
  ],
  ...fields,
});

describe.each([
  [2, 'explicit'],
  [2, 'incompressible'],
  [3, 'explicit'],
])('%iD, %s', (dim, solver) => {
  test('heat spreads as the diffusion equation says, and keeps its total', async () => {
    const results = [];
    for (const sim of await bothBackends(device, bar(dim, { solver }))) {
      const before = await carried(sim);
      for (let frame = 0; frame < 4; frame++) await sim.step(0.05);
      const { attributes, positions, count } = await carried(sim);
      expect(total(attributes.heat) / total(before.attributes.heat)).toBeCloseTo(1, 6);
      expect([Math.min(...attributes.heat) >= 20, Math.max(...attributes.heat) <= 120]).toEqual([true, true]);
      expect(attributes.color).toEqual(before.attributes.color);
      // What has crossed a step of height ΔT is ΔT √(D t / π) for each unit of area.
      const crossed =
        total(attributes.heat.map((heat, at) => (positions[dim * at] > 0 ? heat - 20 : 0))) * (0.4 / count);
      expect(crossed / (100 * Math.sqrt((0.004 * 0.2) / Math.PI))).toBeGreaterThan(0.85);
      expect(crossed / (100 * Math.sqrt((0.004 * 0.2) / Math.PI))).toBeLessThan(1.05);
      results.push(attributes.heat);
    }
    expect(largestGap(results[0], results[1])).toBeLessThan(0.01);
  });
});

test.each(['explicit', 'incompressible'])(
  '%s: numbers stay with their particles, whatever made those',
  async (solver) => {
    const scene = bar(2, {
      ...{ solver, gravity: [0, -9.81], diffusion: { heat: 1e-30 }, maxParticles: 1000 },
      colliders: [{ shape: box(2, [-0.2, 0], [0.3, 0.4]), container: true }],
      emitters: [{ material: 'water', shape: ball(2, [0.1, 0.2], 0.02), velocity: [0, -1], attributes: { heat: 7 } }],
      sinks: [{ shape: ball(2, [0, 0], 0.03) }],
    });
    const sims = await bothBackends(device, scene);
    for (const sim of sims) {
      const added = await sim.addParticles({
        material: 'water',
        shape: ball(2, [-0.1, 0.2], 0.03),
        attributes: { color: [0, 1, 0] },
      });
      await sim.step(0.03);
      await sim.restore(await sim.checkpoint());
      await sim.step(0.03);
      const { ids, attributes } = await carried(sim);
      const expected = (id) =>
        id < 120 ? [120, 1, 0, 0.5] : id < 240 ? [20, 1, 1, 1] : id < 240 + added ? [20, 0, 1, 0] : [7, 1, 1, 1];
      expect(ids.at(-1)).toBeGreaterThan(240 + added);
      expect([...ids].map((_, at) => [attributes.heat[at], ...attributes.color.subarray(3 * at, 3 * at + 3)])).toEqual(
        [...ids].map(expected),
      );
    }
    await expectParity(sims[0], sims[1]);
  },
);

test('a dispatch reads and writes them by name, and what is not finite is refused', async () => {
  const sim = await Simulation.create(device, bar(2, { solver: 'explicit' }));
  await sim.addDispatch({
    after: 'frame',
    code: `fn visit(p: ptr<function, Particle>, moment: Moment) {
      (*p).attributes.color = (*p).attributes.color.zyx;
      if (*p).id == 0 { (*p).attributes.heat = bitcast<f32>(0x7fc00000u + (*p).id); }
    }`,
  });
  await sim.step(0.01);
  const { attributes } = await carried(sim);
  expect([...attributes.color.subarray(0, 3), attributes.heat[0]]).toEqual([0.5, 0, 1, 120]);
  expect((await sim.stats()).refusedChanges).toBe(1);
});

test('fast diffusion shortens the step, and says so', async () => {
  const sim = await CpuSimulation.create(bar(2, { diffusion: { heat: 1 } }));
  expect(sim.cost()).toMatchObject({ limitedBy: 'diffusion.heat', substeps: 167 });
});

test.each([
  [
    { attributes: { a: [1, 2, 3, 4, 5], b: [1, 2, 3, 4] }, diffusion: {}, bodies: [] },
    'attributes: has 9 numbers; the limit is 8',
  ],
  [{ attributes: { 'my dye': 0 } }, 'attributes.my dye: needs a name of letters'],
  [{ attributes: { Pressure: 0 } }, 'attributes.Pressure: is the name of a field'],
  [{ attributes: { color: 1 } }, 'attributes.color: must be red, green and blue'],
  [{ diffusion: { haet: 1 } }, 'diffusion.haet: "haet" is not in "attributes"'],
  [{ attributes: { heat: [1, 2], color: [1, 1, 1] } }, 'bodies[0].attributes.heat: must have 2 numbers'],
])('%j is refused', async (fields, message) => {
  await expect(CpuSimulation.create(bar(2, fields))).rejects.toThrow(message);
});
