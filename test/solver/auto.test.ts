import { expect, test } from 'vitest';
import { CpuSimulation, Simulation } from 'silt-mpm';
import { submitPass } from '../../src/gpu/submit.ts';
import { download } from '../primitives/support.ts';
import { testDevice } from '../support/device.ts';
import { bothBackends, box, CELL, expectParity, expectSameBits } from './scenes.ts';

const device = await testDevice('shared');

const FRAME = 1 / 60;
const water = { type: 'fluid' };
const dam = (changes) => ({
  ...{ dim: 2, cellSize: CELL, origin: [0.006, 0.014], materials: { water } },
  bodies: [{ material: 'water', shape: box(2, [0, 0], [0.12, 0.16]) }],
  colliders: [{ shape: box(2, [0, 0], [0.32, 0.3]), container: true }],
  ...changes,
});

test.each([
  ['incompressible', 'every material is a fluid with no bulkModulus', {}],
  [
    'incompressible',
    'every material is a fluid with no bulkModulus',
    { materials: { water, spare: { type: 'sand' } } },
  ],
  ['explicit', 'materials.spare is sand', { maxParticles: 999, materials: { water, spare: { type: 'sand' } } }],
  ['explicit', 'materials.water.bulkModulus is set', { materials: { water: { ...water, bulkModulus: 1e5 } } }],
  ['explicit', 'the scene has no liquid', { bodies: [] }],
  ['explicit', 'the scene asks for it', { solver: 'explicit' }],
  ['incompressible', 'the scene asks for it', { solver: 'incompressible' }],
])('the solver is %s since %s', async (solver, solverReason, changes) => {
  const twin = await CpuSimulation.create(dam(changes));
  expect(twin.cost()).toMatchObject({ solver, solverReason });
  expect('shortSolves' in (await twin.stats())).toBe(solver === 'incompressible');
});

test('a checkpoint goes on with the solver that made it, or is refused', async () => {
  const solvers = [undefined, 'explicit', 'incompressible'];
  const [auto, explicit, other] = await Promise.all(solvers.map((solver) => CpuSimulation.create(dam({ solver }))));
  for (const [maker, solver] of [
    [explicit, 'explicit'],
    [other, 'incompressible'],
  ]) {
    // prettier-ignore
    await maker.step(FRAME);
    await auto.restore(await maker.checkpoint());
    expect(auto.cost().solver).toBe(solver);
    await Promise.all([auto.step(FRAME), maker.step(FRAME)]);
    await expectSameBits(auto, maker);
  }
  await expect(other.restore(await explicit.checkpoint())).rejects.toThrow(/is of the explicit solver/);
  await expect(explicit.restore(await auto.checkpoint())).rejects.toThrow(/is of the incompressible solver/);
});

test('a refused bulkModulus leaves the solver as it was', async () => {
  const twin = await CpuSimulation.create(dam());
  expect(() => twin.setMaterial('water', { bulkModulus: 1e20 })).toThrow(/substeps a frame/);
  expect(twin.cost().solver).toBe('incompressible');
});

test('with a bulkModulus from code, a run goes on unstressed with the explicit solver, until it is reset', async () => {
  const sims = await bothBackends(device, dam());
  for (const sim of sims) {
    await sim.step(FRAME);
    sim.setMaterial('water', { bulkModulus: 2e5 });
    expect(sim.cost()).toMatchObject({ solver: 'explicit', solverReason: 'materials.water.bulkModulus is set' });
  }
  const resumed = await Simulation.create(device, dam());
  await resumed.restore(await sims[0].checkpoint());
  for (const sim of [...sims, resumed]) {
    expect(new Set((await sim.read({ fields: ['volumeRatios'] })).volumeRatios)).toEqual(new Set([1]));
    await sim.step(FRAME);
  }
  await expectParity(...sims);
  await expectSameBits(sims[0], resumed);

  const fresh = await Simulation.create(device, dam());
  await resumed.reset();
  expect(resumed.cost().solver).toBe('incompressible');
  await Promise.all([fresh.step(FRAME), resumed.step(FRAME)]);
  await expectSameBits(fresh, resumed);
});

test("the solver can change between two frames of one pass, and the view and a user's dispatch go on", async () => {
  const [recorded, stepped] = [await Simulation.create(device, dam()), await Simulation.create(device, dam())];
  const code = 'fn visit(node: ptr<function, Node>, now: Moment) { (*node).velocity.x += 30 * now.dt; }';
  for (const sim of [recorded, stepped]) await sim.addDispatch({ after: 'grid', code });
  const view = await recorded.view();
  submitPass(device, (pass) => {
    recorded.record(pass, FRAME);
    recorded.setMaterial('water', { bulkModulus: 2e5 });
    recorded.record(pass, FRAME);
  });
  await stepped.step(FRAME);
  stepped.setMaterial('water', { bulkModulus: 2e5 });
  await stepped.step(FRAME);
  await expectSameBits(recorded, stepped);
  const { pressures, velocities, count } = await stepped.read({ fields: ['pressures', 'velocities'] });
  const shown = new Float32Array((await download(device, view.pressures)).buffer, 0, count);
  expect(shown.toSorted()).toEqual(Float32Array.from(pressures).toSorted());
  // The dispatch alone gives 0.5 m/s in each frame.
  expect(velocities.reduce((sum, value, at) => (at % 2 ? sum : sum + value / count), 0)).toBeGreaterThan(0.8);
});

test('a puddle over a pit takes the steps of its own depth until it falls, in a game loop too', async () => {
  const cup = { name: 'cup', shape: { ...box(2, [-0.04, -0.04], [0.16, 0.3]), thickness: 0.04 } };
  const over = (depth) => dam({ colliders: [cup, { shape: box(2, [-0.1, -depth], [0.3, 0.4]), container: true }] });
  const low = await CpuSimulation.create(over(0.04));
  const [recorded, [stepped, twin]] = [await Simulation.create(device, over(9)), await bothBackends(device, over(9))];
  expect(twin.cost().substeps).toBeLessThanOrEqual(low.cost().substeps + 1);
  for (let frame = 0; frame < 2; frame++) {
    recorded.submit(FRAME);
    await Promise.all([stepped.step(FRAME), twin.step(FRAME)]);
  }
  await expectSameBits(recorded, stepped);
  expect(await recorded.colliders()).toEqual(await stepped.colliders());
  await expectParity(stepped, twin);

  const before = twin.cost().substeps;
  twin.removeCollider('cup');
  for (let frame = 0; frame < 50; frame++) await twin.step(FRAME);
  expect(twin.cost().substeps).toBeGreaterThan(2 * before);
  expect(await twin.stats()).toMatchObject({ clampedSpeeds: 0 });
});
