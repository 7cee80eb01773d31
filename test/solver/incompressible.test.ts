import { describe, expect, test, vi } from 'vitest';
import { CpuSimulation, Simulation } from 'silt-mpm';
import { RapierCoupling } from 'silt-mpm/rapier';
import { submitPass } from '../../src/gpu/submit.ts';
import { mixEddies } from '../../src/mpm/projection/eddies.ts';
import { testDevice } from '../support/device.ts';
import { ball, bothBackends, box, CELL, expectAlike, expectParity, expectSameBits, mean } from './scenes.ts';

const device = await testDevice();

const WEIGHT = 1000 * 9.81;
const tank = (width, height, more = {}) => ({ shape: box(2, [0, 0], [width, height]), container: true, ...more });
const water = (min, max) => ({ material: 'water', shape: box(2, min, max) });
const sceneOf = (bodies, colliders, changes = {}) => ({
  ...{ dim: 2, cellSize: CELL, solver: 'incompressible', materials: { water: { type: 'fluid' } } },
  ...{ origin: [0.006, 0.014], bodies, colliders, ...changes },
});
const dam = (changes) => sceneOf([water([0, 0], [0.12, 0.16])], [tank(0.32, 0.3)], changes);

async function twinAfter(seconds, scene) {
  const twin = await CpuSimulation.create(scene);
  await twin.step(seconds);
  return twin;
}

async function rmsSpeed(sim) {
  const { velocities, count } = await sim.read();
  return Math.hypot(...velocities) / Math.sqrt(count);
}

const heightOf = async (sim) => mean((await sim.read()).positions, 2, 1);

test.each([
  ['leaves a rigid turn', [0, 2, 0, -2, 0, 0, 0, 0, 0], 1, [0, 2, 0, -2, 0, 0, 0, 0, 0]],
  ['takes 4 l² γ̇² Δt / Δx² from a shear', [0, 2, 0, 0, 0, 0, 0, 0, 0], 1 / 64, [0, 1.75, 0, -0.25, 0, 0, 0, 0, 0]],
  ['takes no more than all the strain', [0, 2, 0, 0, 0, 0, 0, 0, 0], 1, [0, 1, 0, -1, 0, 0, 0, 0, 0]],
])('the eddy viscosity %s', (_, affine, dt, expected) => {
  mixEddies(affine, 1, dt);
  expect(affine).toEqual(expected);
});

describe('the solver field', () => {
  test.each([
    ['maxSpeed', {}],
    ['gravity', { maxSpeed: 1 }],
    ['materials.water.viscosity', { materials: { water: { type: 'fluid', viscosity: 1e4 } } }],
  ])('cost names %s', async (limitedBy, changes) => {
    const twin = await CpuSimulation.create(dam(changes));
    const cost = twin.cost();
    await twin.step(1 / 60);
    expect(cost).toMatchObject({ limitedBy, substeps: (await twin.stats()).substeps });
  });

  test.each([
    [/materials\.water: .* only fluids, and this is sand/, { materials: { water: { type: 'sand' } } }],
    [/materials\.water\.bulkModulus: /, { materials: { water: { type: 'fluid', bulkModulus: 1e5 } } }],
    [/materials\.spare: /, { maxParticles: 999, materials: { water: { type: 'fluid' }, spare: { type: 'snow' } } }],
  ])('refuses %s', async (message, changes) => {
    await expect(CpuSimulation.create(dam(changes))).rejects.toThrow(message);
  });

  test('refuses the same from code', async () => {
    const twin = await CpuSimulation.create(dam({ realTime: true }));
    expect(() => twin.setMaterial('water', { bulkModulus: 1e5 })).toThrow(/bulkModulus: the incompressible solver/);
  });
});

describe('the twin', () => {
  test('a sealed, full tank stays still, and bears its weight', async () => {
    const twin = await twinAfter(0.5, sceneOf([water([0, 0], [0.2, 0.2])], [tank(0.2, 0.2)]));
    // The force is the last frame's mean, and the first step has half the weight.
    await twin.step(0.02);
    expect(await rmsSpeed(twin)).toBeLessThan(1e-3);
    expect((await twin.colliders())[0].force[1] / (-WEIGHT * 0.04)).toBeCloseTo(1, 1.3);
  });

  test('a piston that pushes into a sealed tank loses no particle, and its solves are counted as short', async () => {
    const piston = { shape: box(2, [-0.1, 0.2], [0.3, 0.4]), velocity: [0, -0.1] };
    const twin = await twinAfter(0.5, sceneOf([water([0, 0], [0.2, 0.2])], [tank(0.2, 0.3), piston]));
    const { shortSolves, ...stats } = await twin.stats();
    expect(stats).toMatchObject({ particles: 400, clampedSpeeds: 0 });
    expect(shortSolves).toBeGreaterThan(0);
    expect(await rmsSpeed(twin)).toBeLessThan(0.1);
  });

  test('water lets go of a ceiling, and a lone drop lands', async () => {
    const drop = { material: 'water', shape: { type: 'points', positions: [0.35, 0.1] } };
    const scene = sceneOf([water([0, 0.5], [0.16, 0.6]), drop], [tank(0.4, 0.6)], { wallFunction: false });
    const { positions } = await (await twinAfter(0.2, scene)).read();
    expect(mean(positions.subarray(0, -2), 2, 1)).toBeCloseTo(0.55 - (9.81 * 0.2 ** 2) / 2, 3);
    expect(positions.at(-1)).toSatisfy((height) => height > 0 && height < CELL / 4);
  });

  test('a wall a tenth of a cell thick holds water still', async () => {
    const cup = { shape: { ...box(2, [-0.002, -0.002], [0.202, 0.25]), thickness: 0.002 } };
    const twin = await twinAfter(1.5, sceneOf([water([0, 0], [0.2, 0.16])], [cup]));
    expect(await rmsSpeed(twin)).toBeLessThan(0.01);
    expect(await heightOf(twin)).toBeCloseTo(0.08, 2);
  });

  test('water that is carried to and fro across the grid does not gather into clumps', async () => {
    const oscillation = { amplitude: [0.2, 0.1], angle: 5, frequency: 0.5, ramp: 1 };
    const cup = { shape: { ...box(2, [-0.004, -0.004], [0.124, 0.2]), thickness: 0.004 }, oscillation };
    const { positions, ids } = await (await twinAfter(8, sceneOf([water([0, 0], [0.12, 0.1])], [cup]))).read();
    const apart = (a, b) =>
      Math.hypot(positions[2 * a] - positions[2 * b], positions[2 * a + 1] - positions[2 * b + 1]);
    const nearest = [...ids].map((a) => Math.min(...[...ids].map((b) => (a === b ? 1 : apart(a, b)))));
    // Points that lie at random are half a spacing apart, and clumps far less.
    expect(mean(nearest, 1, 0) / (CELL / 2)).toBeGreaterThan(0.55);
  });

  test('no water flows under a gate that stands on the floor, which feels ρ g h² / 2', async () => {
    const gate = { shape: box(2, [0.16, 0], [0.24, 0.3]) };
    const twin = await twinAfter(0.5, sceneOf([water([0, 0], [0.16, 0.2])], [tank(0.4, 0.4), gate]));
    expect(await rmsSpeed(twin)).toBeLessThan(2e-3);
    expect((await twin.colliders())[1].force[0] / (WEIGHT * 0.02)).toBeCloseTo(1, 1.5);
  });

  test('each of two liquids adds its own weight to the pressure, however strong the damping', async () => {
    const materials = { water: { type: 'fluid' }, oil: { type: 'fluid', density: 100 } };
    const bodies = [water([0, 0], [0.12, 0.12]), { ...water([0, 0.12], [0.12, 0.24]), material: 'oil' }];
    const probes = [{ name: 'low', shape: box(2, [0, 0.02], [0.12, 0.04]) }];
    const twin = await twinAfter(0.3, sceneOf(bodies, [tank(0.12, 0.3)], { materials, probes, damping: 50 }));
    expect((await twin.probes())[0].pressure / (WEIGHT * (0.09 + 0.012))).toBeCloseTo(1, 1.5);
  });

  test('a light plank comes to rest within a fifth of a cell of its draught', async () => {
    const plank = { shape: box(2, [0.08, 0.1], [0.24, 0.16]), density: 300 };
    const twin = await twinAfter(1.4, sceneOf([water([0, 0], [0.32, 0.1])], [plank, tank(0.32, 0.3)], { damping: 15 }));
    const [{ position, velocity }] = await twin.colliders();
    // It sinks by 18 mm, and the water rises by half of that.
    expect(Math.abs(position[1] - 0.121)).toBeLessThan(CELL / 5);
    expect(Math.hypot(...velocity)).toBeLessThan(2e-3);
  });

  test.each([
    [0.024, 100],
    [0.06, 20],
  ])('friction does not spin a light disc of radius %d to and fro', async (radius, density) => {
    const disc = { shape: ball(2, [0.1, 0.09], radius), density, friction: 0.5, hinge: {} };
    const twin = await twinAfter(0.3, sceneOf([water([0, 0], [0.2, 0.18])], [disc, tank(0.2, 0.3)]));
    expect(Math.abs((await twin.colliders())[0].angularVelocity)).toBeLessThan(1);
  });

  test('viscosity does not brake a rigid turn', async () => {
    const spinning = { material: 'water', shape: ball(2, [0, 0], 0.1), angularVelocity: 2 };
    const changes = { gravity: [0, 0], materials: { water: { type: 'fluid', viscosity: 1000 } } };
    const twin = await CpuSimulation.create(sceneOf([spinning], [], changes));
    const before = await rmsSpeed(twin);
    await twin.step(0.3);
    expect((await rmsSpeed(twin)) / before).toBeCloseTo(1, 1.3);
  });

  test.each([0, 2])('a light box that Rapier holds under a shelf lies still, with a delay of %i', async (delay) => {
    const held = [
      { shape: box(2, [0.1, 0.04], [0.2, 0.1]), density: 300 },
      { shape: box(2, [0.06, 0.1], [0.24, 0.14]) },
    ];
    const twin = await CpuSimulation.create(sceneOf([water([0, 0], [0.3, 0.18])], [...held, tank(0.3, 0.3)]));
    const coupling = await RapierCoupling.create(twin, { delay });
    await coupling.step(0.5);
    coupling.destroy();
    expect(await rmsSpeed(twin)).toBeLessThan(0.01);
  });
});

describe('the GPU', () => {
  test('matches the twin over long steps, also once code has added viscosity and a free body', async () => {
    const sims = await bothBackends(device, dam());
    for (const sim of sims) {
      await sim.step(0.05);
      sim.setMaterial('water', { viscosity: 20 });
      sim.addCollider({ shape: ball(2, [0.06, 0.18], 0.04), density: 500 });
      await sim.step(0.05);
    }
    await expectParity(...sims);
    expectAlike(...(await Promise.all(sims.map((sim) => sim.colliders()))), 5e-3, { torque: 1 });
    const [ours, theirs] = await Promise.all(sims.map((sim) => sim.read({ fields: ['pressures', 'vonMises'] })));
    expectAlike([{ pressures: [...ours.pressures] }], [{ pressures: [...theirs.pressures] }], 1e-3);
    expectAlike([{ vonMises: [...ours.vonMises] }], [{ vonMises: [...theirs.vonMises] }], 1e-3);
  });

  test('a recorded frame creates nothing, and gives the bits of a step whose table had to grow', async () => {
    const scene = dam();
    const [recorded, cramped] = [await Simulation.create(device, scene), await Simulation.create(device, scene)];
    const spies = ['createBuffer', 'createBindGroup', 'createComputePipeline'].map((name) => vi.spyOn(device, name));
    submitPass(device, (pass) => recorded.record(pass, 0.05));
    for (const spy of spies) expect(spy).not.toHaveBeenCalled();
    vi.restoreAllMocks();
    cramped.gpu.storage.capacity = { ...cramped.gpu.storage.capacity, tiles: 1, blocks: 2 };
    await cramped.gpu.grow();
    await cramped.step(0.05);
    expect((await cramped.stats()).tableFull).toBeGreaterThan(0);
    await expectSameBits(recorded, cramped);
  });

  test("a user's dispatch on the nodes comes before the projection, so it acts as a force does", async () => {
    // A force would raise a derived bound, and with it change FLIP's share in these short frames.
    const scene = dam({ maxSpeed: 6 });
    const [pushed, tilted] = await bothBackends(device, scene);
    const code = 'fn visit(node: ptr<function, Node>, now: Moment) { (*node).velocity.x += 3 * now.dt; }';
    await pushed.addDispatch({ after: 'grid', code });
    tilted.setForces([{ type: 'uniform', acceleration: [3, 0] }]);
    for (let step = 0; step < 8; step++) await Promise.all([pushed.step(0.004), tilted.step(0.004)]);
    const [ours, theirs] = [await pushed.read(), await tilted.read()];
    expectAlike([{ velocities: [...ours.velocities] }], [{ velocities: [...theirs.velocities] }], 1e-3);
  });
});
