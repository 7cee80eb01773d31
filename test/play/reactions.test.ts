import { CpuSimulation, Simulation } from 'silt-mpm';
import { describe, expect, test } from 'vitest';
import { bothBackends, box, CELL } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';

const device = await testDevice('shared');
const [LAVA, WATER, ROCK] = [0, 1, 2];
const DENSITIES = [2000, 1000, 2500];
const VOLUME = CELL ** 2 / 4;

/** With no weight: lava on the left, water on the right, and a stove under the far left. One set of shaders serves them all. */
const meeting = (reaction, fields = {}) => ({
  ...{ dim: 2, cellSize: CELL, gravity: [0, 0], attributes: { heat: 0 }, maxParticles: 1000 },
  materials: {
    lava: { type: 'fluid', density: 2000 },
    water: { type: 'fluid' },
    rock: { type: 'elastic', youngModulus: 1e4, density: 2500 },
  },
  bodies: [
    { material: 'lava', shape: box(2, [-0.2, 0], [0, 0.2]), attributes: { heat: 900 } },
    { material: 'water', shape: box(2, [0, 0], [0.1, 0.2]) },
  ],
  colliders: [{ name: 'stove', shape: box(2, [-0.2, -0.1], [-0.1, 0]) }],
  reactions: [
    reaction,
    { material: 'rock', touching: 'water', becomes: null, rate: 0 },
    { material: 'rock', touching: 'stove', becomes: null, rate: 0 },
  ],
  ...fields,
});

async function pointsOf(sim, material) {
  const { materials, positions } = await sim.read();
  return [...materials.keys()]
    .filter((at) => materials[at] === material)
    .map((at) => [...positions.subarray(2 * at, 2 * at + 2)]);
}

async function totals(sim) {
  const { materials, velocities } = await sim.read();
  const sum = (each) => materials.reduce((all, material, at) => all + DENSITIES[material] * VOLUME * each(at), 0);
  return {
    mass: sum(() => 1),
    energy: sum((at) => (velocities[2 * at] ** 2 + velocities[2 * at + 1] ** 2) / 2),
    momentum: sum((at) => velocities[2 * at]),
  };
}

describe.each([
  ['the GPU', (scene) => Simulation.create(device, scene)],
  ['the twin', (scene) => CpuSimulation.create(scene)],
])('on %s', (_, create) => {
  test('lava turns to rock only where it touches water, and the mass that this adds is stated', async () => {
    const sim = await create(meeting({ material: 'lava', touching: 'water', becomes: 'rock' }));
    const before = await totals(sim);
    await sim.step(0.01);
    const crust = await pointsOf(sim, ROCK);
    expect(crust.length).toBeGreaterThanOrEqual(2 * 20);
    expect(Math.min(...crust.map(([x]) => x))).toBeGreaterThan(-1.5 * CELL);
    await sim.restore(await sim.checkpoint());
    const { converted, massChange } = await sim.stats();
    expect(converted).toBe(crust.length);
    expect(massChange).toBeCloseTo((await totals(sim)).mass - before.mass, 9);
  });

  test('a named collider takes the layer that touches it, until it is removed', async () => {
    const sim = await create(meeting({ material: 'lava', touching: 'stove', becomes: null }));
    await sim.step(0.002);
    expect((await sim.stats()).removed).toBe(11);
    await sim.reset();
    sim.removeCollider('stove');
    await sim.step(0.002);
    expect((await sim.stats()).removed).toBe(0);
  });

  test.each([
    [{ above: 800 }, 400],
    [{ below: 800 }, 0],
    [{ above: 100, below: 1000 }, 400],
  ])('an attribute at %j changes %i', async (limits, count) => {
    const sim = await create(meeting({ material: 'lava', attribute: 'heat', ...limits, becomes: 'water' }));
    await sim.step(0.002);
    expect((await sim.stats()).converted).toBe(count);
  });

  test.each(['rock', 'water'])('a change to %s adds no energy', async (becomes) => {
    const bodies = [{ material: 'lava', shape: box(2, [0, 0.1], [0.1, 0.2]), velocity: [0.5, 0] }];
    const sim = await create(meeting({ material: 'lava', becomes }, { bodies }));
    const before = await totals(sim);
    await sim.step(0.02);
    const after = await totals(sim);
    expect(await pointsOf(sim, LAVA)).toEqual([]);
    expect(after.energy / before.energy).toBeCloseTo(becomes === 'rock' ? 0.8 : 0.5, 4);
    expect(after.momentum / before.momentum).toBeCloseTo(becomes === 'rock' ? 1 : 0.5, 4);
  });
});

test('a rate is a share in a second, and picks the same particles on both backends', async () => {
  const left = [];
  for (const sim of await bothBackends(device, meeting({ material: 'lava', becomes: 'water', rate: 10 }))) {
    await sim.step(0.07);
    left.push((await sim.read()).materials);
    expect(Math.abs((await pointsOf(sim, LAVA)).length - 400 * Math.exp(-0.7))).toBeLessThan(30);
  }
  expect(left[0]).toEqual(left[1]);
});

test('what a reaction makes is in use, and decides the solver', async () => {
  const fields = { maxParticles: undefined, reactions: [{ material: 'lava', becomes: 'rock' }] };
  expect((await CpuSimulation.create(meeting({}, fields))).cost().solverReason).toBe('materials.rock is elastic');
});

test('a dispatch changes a material, also after a reset, and one that does not exist is refused', async () => {
  const sim = await Simulation.create(device, meeting({}, { reactions: [], attributes: { heat: 0 } }));
  await sim.addDispatch({
    after: 'frame',
    code: `fn visit(p: ptr<function, Particle>, moment: Moment) {
      if (*p).material == ${WATER} { (*p).material = select(${ROCK}u, 9u, (*p).position.y > 0.1); }
    }`,
  });
  await sim.reset();
  await sim.step(0.002);
  expect(await sim.stats()).toMatchObject({
    converted: 100,
    refusedChanges: 100,
    massChange: expect.closeTo(100 * 1500 * VOLUME, 9),
  });
  expect((await pointsOf(sim, ROCK)).length).toBe(100);
});

test.each([
  [
    { material: 'lava', touching: 'watr', becomes: 'rock' },
    'touching: "watr" is no material or collider; did you mean "water"?',
  ],
  [{ material: 'lava', becomes: 'lava' }, 'becomes: is the material itself'],
  [{ material: 'lava' }, 'becomes: is missing'],
  [{ material: 'lava', above: 3, becomes: null }, 'attribute: is missing'],
  [{ material: 'lava', attribute: 'heat', becomes: null }, 'attribute: needs "above" or "below"'],
])('%j is refused', async (reaction, message) => {
  await expect(CpuSimulation.create(meeting(reaction))).rejects.toThrow(`reactions[0].${message}`);
});
