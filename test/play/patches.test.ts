import { readFileSync } from 'node:fs';
import { CpuSimulation, Simulation } from 'silt-mpm';
import { expect, test } from 'vitest';
import { loaded } from '../../src/simulation/on-demand.ts';
import { ball, box, expectSameBits, mean, near } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';
import { block, particlesOf, play, playground } from './support.ts';

const device = await testDevice('shared');
const ACCEPT = { acceptChanges: true };
const { water, jelly } = playground().materials;
const walls = (right) => ({ name: 'walls', shape: box(2, [0, 0], [right, 0.4]), container: true });
const crate = (fields) => ({ name: 'crate', shape: ball(2, [0.3, 0.3], 0.02), density: 500, ...fields });
const drip = { name: 'drip', material: 'water', shape: ball(2, [0.05, 0.3], 0.01), velocity: [0, -1] };
const level = (fields = {}) =>
  playground({
    ...{ origin: undefined, gravity: [0, -9.81], emitters: [drip] },
    bodies: [block('water', [0, 0], [0.1, 0.1]), block('jelly', [0.14, 0], [0.2, 0.06], { name: 'cube' })],
    colliders: [walls(0.4), crate(), { name: 'door', shape: ball(2, [2, 2], 0.1) }],
    ...fields,
  });

async function saved(scene = level(), change = () => {}) {
  const sim = await CpuSimulation.create(scene);
  await play(sim, 3);
  change(sim);
  return [sim, await sim.checkpoint()];
}

test('with no change, nothing is lost and the run goes on to the same bits', async () => {
  const [sim, checkpoint] = await saved(level(), (each) => each.setEmitters([{ ...drip, velocity: [0.2, -1] }]));
  const other = await CpuSimulation.create(level());
  expect(await other.restore(checkpoint, ACCEPT)).toEqual({ lost: [] });
  for (const each of [sim, other]) await play(each, 2);
  await expectSameBits(sim, other);
});

test('a moved wall, a new body, collider and probe, and materials in another order take the save', async () => {
  const [sim, checkpoint] = await saved(level(), (each) => each.removeCollider('door'));
  const [pool, cube] = level().bodies;
  const patched = level({
    materials: { jelly, water },
    bodies: [block('jelly', [-0.311, 0], [-0.2, 0.1], { name: 'new' }), cube, pool],
    colliders: [
      { name: 'post', shape: ball(2, [3, 3], 0.1) },
      crate({ friction: 1 }),
      level().colliders[2],
      walls(0.6),
    ],
    probes: [{ name: 'all', shape: ball(2, [0, 0], 9) }],
  });
  patched.colliders[3].shape.min[0] = -0.4;
  for (const other of [await Simulation.create(device, patched), await CpuSimulation.create(patched)]) {
    await expect(other.restore(checkpoint)).rejects.toThrow('is of another scene');
    expect(await other.restore(checkpoint, ACCEPT)).toEqual({
      lost: ['bodies: "new" is new, and has no particles until a reset'],
    });
    const expected = (await particlesOf(sim)).map(({ id, material, position, velocity }) => ({
      id,
      material: 1 - material,
      position: near(position, 6),
      velocity: near(velocity, 5),
    }));
    expect(await particlesOf(other)).toEqual(expected);
    expect((await other.colliders()).map(({ name, position }) => [name, position])).toEqual([
      ['post', near([3, 3], 6)],
      ['crate', near((await sim.colliders())[1].position, 6)],
      ['walls', near([0.1, 0.2], 6)],
    ]);
    await other.restore(await other.checkpoint());
    expect(await other.bodies()).toMatchObject([
      { name: 'cube', count: 36, position: near((await sim.bodies())[0].position, 5) },
    ]);
    await play(other, 2);
    expect((await other.probes())[0].count).toBeGreaterThan(expected.length);
  }
});

test('it says what it could not carry over', async () => {
  const before = level({ attributes: { dye: 1, heat: 5 }, materials: { water, jelly, mud: water } });
  const [, checkpoint] = await saved(before, (sim) => {
    void sim.addParticles(block('mud', [0.3, 0], [0.34, 0.04]));
    sim.setMaterial('mud', { viscosity: 1 });
    sim.setProbes([
      { name: 'rider', shape: ball(2, [0, 0], 1), collider: 'door' },
      { name: 'fixed', shape: ball(2, [0, 0], 1) },
    ]);
  });
  const after = level({
    attributes: { wet: 3, heat: 0 },
    materials: { water, jelly: water },
    colliders: [walls(0.4), crate()],
  });
  after.bodies[1].shape.max[1] = 0.1;
  const sim = await CpuSimulation.create(after);
  expect((await sim.restore(checkpoint, ACCEPT)).lost).toEqual([
    expect.stringMatching(/^A change from code is left out: name: "mud" is not in "materials"/),
    expect.stringMatching(/^A change from code is left out: probes.0..collider: "door" is not in/),
    'materials.mud: has 16 particles, but is not in the scene; they are left out',
    'materials.jelly: was elastic, so its particles start unstressed',
    'attributes.dye: is not in the scene with that many numbers, so its values are left out',
    'bodies: "cube" has changed, so it keeps its particles, and its rotation counts from now',
    'colliders: "door" is not in the scene',
  ]);
  const { attributes, count } = await sim.read({ fields: ['attributes'] });
  expect([new Set(attributes.wet), new Set(attributes.heat)]).toEqual([new Set([3]), new Set([5])]);
  expect(await sim.stats()).toMatchObject({ particles: count, removed: 16 });
  expect((await sim.probes()).map(({ name }) => name)).toEqual(['fixed']);
});

test('default stiffness that a patch has raised keeps the pressure, and the solver may change', async () => {
  const pond = (fields) =>
    level({
      materials: { water: { type: 'fluid' } },
      bodies: [level().bodies[0]],
      emitters: [],
      colliders: [walls(0.1)],
      settle: true,
      ...fields,
    });
  const [sim, checkpoint] = await saved(pond({ solver: 'explicit' }));
  const stiffer = await CpuSimulation.create(pond({ solver: 'explicit', emitters: [{ ...drip, velocity: [0, -5] }] }));
  await stiffer.restore(checkpoint, ACCEPT);
  const [before, after] = await Promise.all([sim, stiffer].map((each) => each.read({ fields: ['pressures'] })));
  expect(mean(after.pressures, 1, 0) / mean(before.pressures, 1, 0)).toBeCloseTo(1, 1);
  const other = await CpuSimulation.create(pond({ solver: 'incompressible' }));
  await other.restore(checkpoint, ACCEPT);
  await play(other, 3);
  expect(Math.max(...(await other.read()).velocities.map(Math.abs))).toBeLessThan(0.15);
});

test.each([
  [{ cellSize: 0.025 }, 'has a cellSize of 0.02, and the scene one of 0.025'],
  [{ maxParticles: 136 }, 'and the scene has room for 136'],
])('%j is refused, and changes nothing', async (fields, message) => {
  const [[, checkpoint], sim] = [await saved(), await CpuSimulation.create(level(fields))];
  await expect(sim.restore(checkpoint, ACCEPT)).rejects.toThrow(message);
  expect((await sim.stats()).time).toBe(0);
});

test('a released checkpoint, which holds only digests of its scene, takes a new wall too', async () => {
  const folder = 'test/released/version-1/rubber';
  const [scene, checkpoint] = [
    JSON.parse(readFileSync(`${folder}/scene.json`, 'utf8')),
    readFileSync(`${folder}/gpu.silt`),
  ];
  const [same, patched] = await Promise.all(
    [[], [{ name: 'new', shape: ball(2, [5, 5], 0.1) }]].map((more) =>
      CpuSimulation.create({ ...scene, colliders: [...(scene.colliders ?? []), ...more] }),
    ),
  );
  await same.restore(checkpoint);
  await patched.restore(checkpoint, ACCEPT);
  await expectSameBits(same, patched);
  expect((await patched.colliders()).map(({ name }) => name)).toContain('new');
});

test("a page's first save keeps its turn while its code loads, and its first load keeps its bytes", async () => {
  const [sim, expected] = await saved();
  const { time } = await sim.stats();
  loaded.saves = undefined;
  const [checkpoint] = await Promise.all([sim.checkpoint(), sim.step(0.01)]);
  expect(checkpoint).toEqual(expected);

  loaded.saves = undefined;
  const [, atOnce] = await Promise.all([sim.restore(checkpoint), sim.checkpoint()]);
  expect(atOnce).toEqual(expected);

  await sim.step(0.01);
  loaded.saves = undefined;
  const restoring = sim.restore(checkpoint, { acceptChanges: true });
  checkpoint.fill(0);
  await restoring;
  expect((await sim.stats()).time).toBe(time);

  const before = await particlesOf(sim);
  loaded.saves = undefined;
  const [chunk] = await Promise.all([sim.takeParticles({ shape: ball(2, [0, 0], 1) }), sim.step(0)]);
  loaded.saves = undefined;
  const putting = sim.putParticles(chunk);
  chunk.fill(0);
  expect(await putting).toBe(before.length);
  expect(await particlesOf(sim)).toEqual(before);
});
