// Results that could be wrong with no word of it.
import { afterEach, expect, test, vi } from 'vitest';
import { CpuSimulation, Simulation } from 'silt-mpm';
import { paletteOf } from '../../src/appearance/colors.ts';
import { gridEmitters } from '../../src/scene/emitters.ts';
import { checkLoaded } from '../../src/simulation/check.ts';
import { ball, bothBackends, box, CELL, cut, expectAlike, mixedScene } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';

const device = await testDevice('shared');
afterEach(() => vi.restoreAllMocks());

const water = { dim: 2, cellSize: 0.025, solver: 'explicit', materials: { water: { type: 'fluid' } } };
const weightless = { ...water, gravity: [0, 0], bodies: [{ material: 'water', shape: box(2, [5, 5], [5.05, 5.05]) }] };

/** The speed bound of a frame that sweeps the paddle to [0, 0], over the sweep's true speed. */
async function boundOfSweep(paddle, prepare = (sim) => sim.step(4)) {
  const sim = await CpuSimulation.create({ ...weightless, colliders: paddle ? [{ name: 'paddle', ...paddle }] : [] });
  await prepare(sim);
  const resumed = await CpuSimulation.create({
    ...weightless,
    colliders: paddle ? [{ name: 'paddle', ...paddle }] : [],
  });
  await resumed.restore(await sim.checkpoint());
  const [{ position }] = await resumed.colliders();
  resumed.moveCollider('paddle', { position: [0, 0] });
  await resumed.step(0.01);
  return (await resumed.stats()).speedLimit / (Math.hypot(...position) / 0.01);
}

test.each([
  [
    'keyframes',
    {
      keyframes: [
        { time: 1, position: [0, 1] },
        { time: 8, position: [2, 0] },
      ],
    },
  ],
  ['its velocity', { velocity: [0.2, 0.1] }],
  ['an oscillation', { oscillation: { amplitude: [1, 0], frequency: 1 / 16, ramp: 6 } }],
  ['a velocity from code', {}, (sim) => (sim.moveCollider('paddle', { velocity: [0.2, 0] }), sim.step(4))],
  [
    'its velocity since code added it',
    null,
    async (sim) => {
      await sim.step(3);
      sim.addCollider({ name: 'paddle', shape: ball(2, [0, 0], 0.02), velocity: [0.5, 0] });
      await sim.step(1);
    },
  ],
])('a sweep is judged from where a collider has been taken by %s', async (_, motion, prepare) => {
  const ratio = await boundOfSweep(motion && { shape: ball(2, [0, 0], 0.02), ...motion }, prepare);
  // A splash may be 3.5 times as fast as its cause, and bounds are rounded up to a quarter of an octave.
  expect(ratio).toBeGreaterThan(3.4);
  expect(ratio).toBeLessThan(3.5 * 2 ** 0.25);
});

const [radius, height] = [0.043, 0.03];
test.each([
  [2, ball(2, [0, 0], radius), [0, -2], 2 * radius],
  [2, box(2, [0, 0], [0.045, 0.02]), [0, -2], 0.045],
  [2, box(2, [0, 0], [0.06, 0.02]), [1.2, -1.6], 0.06 * 0.8 + 0.02 * 0.6],
  [3, ball(3, [0, 0, 0], radius), [1.2, -1.6, 0], Math.PI * radius ** 2],
  [3, { type: 'cylinder', center: [0, 0, 0], radius, height }, [0, -2, 0], Math.PI * radius ** 2],
  [3, box(3, [0, 0, 0], [0.034, 0.02, 0.045]), [0, -2, 0], 0.034 * 0.045],
])('a nozzle gives its area times its speed, in %iD: %j', async (dim, shape, velocity, area) => {
  const emitters = [{ material: 'water', shape, velocity }];
  const sim = await CpuSimulation.create({ ...water, dim, cellSize: CELL, gravity: cut(dim)([0, 0, 0]), emitters });
  const seconds = dim === 2 ? 0.5 : 0.15;
  await sim.step(seconds);
  const volume = (await sim.stats()).particles * (CELL / 2) ** dim;
  expect(Math.abs(volume / (area * 2 * seconds) - 1)).toBeLessThan(0.01);
});

test('a jet from a round nozzle is as dense in its middle as on the whole', () => {
  const emitters = [{ material: 'water', shape: ball(3, [0, 0, 0], 0.1), velocity: [0, -1, 0] }];
  const [{ sites }] = gridEmitters(checkLoaded({ ...water, dim: 3, cellSize: CELL, origin: [0, 0, 0], emitters }));
  const inMiddle = sites.filter((x, at) => at % 3 === 0 && Math.hypot(x, sites[at + 2]) < 2.5).length;
  // Evenly through the ball, 0.35 of the sites would lie within half its radius of the axis.
  expect(inMiddle / (sites.length / 3)).toBeCloseTo(0.25, 1);
});

const slope = (toe) => ({
  ...{ dim: 2, cellSize: 1.6, settle: true, materials: { soil: { type: 'sand' } } },
  bodies: [{ material: 'soil', shape: { type: 'polygon', vertices: [0, 0, toe, 0, 2, 6, 0, 6] } }],
  colliders: [{ shape: box(2, [0, 0], [24, 10]), container: true, friction: 1 }],
});

test('a slope that fails while it settles is named, and one that stands is not', async () => {
  const warn = vi.spyOn(console, 'error').mockImplementation(() => {});
  await CpuSimulation.create(slope(22));
  expect(warn).not.toHaveBeenCalled();
  await CpuSimulation.create(slope(4));
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/^warning: settle: materials.soil moved by up to/)]]);
});

test('create warns of a body that gets no particles', async () => {
  const warn = vi.spyOn(console, 'error').mockImplementation(() => {});
  warn.mockClear();
  const bodies = [0, 5].map((x) => ({ material: 'water', shape: box(2, [x, 0], [x + 0.1, 0.1]) }));
  await CpuSimulation.create({ ...water, bodies, colliders: [{ shape: box(2, [0, 0], [1, 1]), container: true }] });
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/^warning: bodies\[1\] gets no particles/)]]);
});

const goo = {
  ...{ type: 'custom', phase: 'fluid', waveSpeed: 10 },
  // A viscous fluid with a slip of the sign.
  wgsl: `fn update(parameters: Parameters, state: ptr<function, State>, gradient: mat3x3f, dt: f32) -> mat3x3f {
    return -10 * (gradient + transpose(gradient));
  }`,
  twin: (_, state, gradient, dt, stress) =>
    stress.forEach((_, at) => (stress[at] = -10 * (gradient[at] + gradient[3 * (at % 3) + Math.floor(at / 3)]))),
};

test('a custom fluid is drawn as a liquid', () => {
  const { materials } = checkLoaded({ ...water, materials: { goo, grit: { ...goo, phase: 'granular' } } });
  expect(paletteOf(materials).map(({ finish }) => finish)).toEqual(['liquid', 'grainy']);
});

test('a material that blows up is named within a few frames', async () => {
  const sim = await CpuSimulation.create({
    ...{ ...water, materials: { ...water.materials, goo } },
    bodies: ['water', 'goo'].map((material, at) => ({ material, shape: box(2, [at, 0], [at + 0.025, 0.025]) })),
    colliders: [{ shape: box(2, [-0.4, 0], [1.4, 0.4]), container: true }],
  });
  const frames = (async () => {
    for (let frame = 0; frame < 25; frame++) await sim.step(1 / 30);
  })();
  await expect(frames).rejects.toThrow(/^materials.goo: has blown up/);
});

test("a heavy material that is not in use changes neither a probe's reading nor a collider's load", async () => {
  const scene = mixedScene(2, { probes: [{ name: 'all', shape: box(2, [-1, -1], [1, 1]) }] });
  scene.materials.anchor = { type: 'elastic', density: 1e12 };
  const [gpu, twin] = await bothBackends(device, scene);
  await Promise.all([gpu.step(0.01), twin.step(0.01)]);
  expectAlike(await gpu.probes(), await twin.probes(), 1e-3);
  expectAlike(await gpu.colliders(), await twin.colliders(), 1e-3);
});

test('counts go past 2^32 in a game loop, and through a checkpoint', async () => {
  const emitters = [{ material: 'water', shape: box(2, [0, 0], [0.04, 0.04]), rate: 1e11 * (CELL / 2) ** 2 }];
  const scene = mixedScene(2, { emitters, bodies: [], colliders: [], maxParticles: 0, maxSpeed: 1 });
  const sim = await Simulation.create(device, scene);
  sim.submit(0.1);
  await sim.restore(await sim.checkpoint());
  sim.submit(0.05);
  expect((await sim.stats()).withheld / 1.5e10).toBeCloseTo(1, 5);
});
