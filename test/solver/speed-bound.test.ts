// The speed bound allows only for what can happen to the material.
import fc from 'fast-check';
import { CpuSimulation, Simulation } from 'silt-mpm';
import { describe, expect, test } from 'vitest';
import { speedBound } from '../../src/mpm/cfl.ts';
import { resolveScene } from '../../src/scene/resolve.ts';
import { TimeStepControl } from '../../src/simulation/time-step.ts';
import { testDevice } from '../support/device.ts';
import { ball, box, CELL, cut, mean } from './scenes.ts';

const device = await testDevice('shared');
const G = 9.81;

const puddle = (dim, colliders, changes = {}) => ({
  ...{ dim, cellSize: CELL, solver: 'explicit', materials: { water: { type: 'fluid' } } },
  bodies: [{ material: 'water', shape: box(dim, [0, 0, 0], [2 * CELL, CELL, 2 * CELL]) }],
  ...{ colliders, ...changes },
});
const CUP = { name: 'cup', shape: { ...box(2, [-CELL, -CELL], [3 * CELL, 3 * CELL]), thickness: CELL } };
const tank = (dim) => ({ name: 'tank', shape: box(dim, [0, 0, 0], [0.2, 0.2, 0.2]), container: true });

async function steps(sim, count, dt) {
  for (let step = 0; step < count; step++) await sim.step(dt);
}

describe.each([
  ['GPU', (scene) => Simulation.create(device, scene)],
  ['twin', (scene) => CpuSimulation.create(scene)],
])('with no floor, on the %s', (_, open) => {
  test('water in a cup costs no more as time passes, and falls freely once the cup is gone', async () => {
    const [sim, resumed] = [await open(puddle(2, [CUP])), await open(puddle(2, [CUP]))];
    const first = sim.cost().substeps;
    await steps(sim, 45, 1 / 30);
    expect(sim.cost().substeps).toBe(first);
    await resumed.restore(await sim.checkpoint());
    expect(resumed.cost().substeps).toBe(first);
    resumed.removeCollider('cup');
    await steps(resumed, 18, 1 / 30);
    expect(mean((await resumed.read()).velocities, 2, 1) / (-G * 0.6)).toBeCloseTo(1, 2);
    expect((await resumed.stats()).clampedSpeeds).toBe(0);
  });
});

test('the bound stays ahead of a fall that starts at any time, in any mix of watched and recorded frames', () => {
  const scene = resolveScene(puddle(2, [CUP]));
  const frame = fc.tuple(fc.constantFrom(0, 1 / 240, 1 / 60, 0.1, 0.7), fc.boolean());
  const staysAhead = fc.property(fc.array(frame, { minLength: 30, maxLength: 60 }), fc.nat(30), (frames, resting) => {
    const control = new TimeStepControl();
    let speed = 0;
    frames.forEach(([dt, watched], at) => {
      const timing = control.next(scene, dt);
      // By then it has left the grid.
      speed = Math.min(speed + (at < resting ? 0 : G * dt), 30);
      expect(timing.speedLimit).toBeGreaterThanOrEqual(speed);
      const nearLimit = dt > 0 && speed > 0.8 * timing.speedLimit;
      if (watched) expect(control.heed(scene, timing, control.bounds.time, nearLimit)).toBe(true);
    });
  });
  fc.assert(staysAhead, { seed: 1, numRuns: 300 });
});

test.each([
  ['the floor is removed', puddle(2, [tank(2)])],
  ['gravity is turned on', puddle(2, [], { gravity: [0, 0] })],
])('in recorded frames, a fall counts from when %s', (_, before) => {
  const [control, falling] = [new TimeStepControl(), resolveScene(puddle(2, []))];
  control.next(resolveScene(before), 60);
  expect(control.next(falling, 0.5).speedLimit).toBe(new TimeStepControl().next(falling, 0.5).speedLimit);
});

test('a step that a recorded frame hurries has seen no speeds, and lowers no bound', async () => {
  const sim = await Simulation.create(device, puddle(2, []));
  const stepped = [sim.step(0.01), sim.step(0.5)];
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  sim.record(pass, 0.01);
  pass.end();
  device.queue.submit([encoder.finish()]);
  await Promise.all(stepped);
  expect((await sim.stats()).speedLimit).toBe(speedBound(resolveScene(puddle(2, [])), 0.52));
});

describe.each([2, 3])('a collider that code moves outside a container, in %iD', (dim) => {
  const at = (...point) => cut(dim)(point);
  const bat = { name: 'bat', shape: ball(dim, [1, 0.1, 0.1], 0.05) };

  /** The speed bound of the worst case, over that with no move. */
  async function costOf(move, { collider = bat, container = tank(dim), before = () => {} } = {}) {
    const sim = await CpuSimulation.create(puddle(dim, [container, collider]));
    before(sim);
    const worst = () => sim.timeStep.copy().next(sim.live.scene, 1 / 60, sim.live.commandedSpeeds(1 / 60)).speedLimit;
    const plain = worst();
    sim.moveCollider('bat', move);
    return worst() / plain;
  }

  test('costs nothing', async () => {
    expect(await costOf({ position: at(5, 0.1, 0.1) })).toBe(1);
    expect(await costOf({ velocity: at(-30, 0, 0), angularVelocity: dim === 2 ? 500 : [0, 500, 0] })).toBe(1);
    const beside = { ...bat, shape: ball(dim, dim === 2 ? [1, -1] : [1, 0.1, -1], 0.05) };
    expect(await costOf({ velocity: at(-300, 0, 0) }, { collider: beside })).toBe(1);
  });

  test('counts if it would reach into the container, or cross it', async () => {
    expect(await costOf({ position: at(0.24, 0.1, 0.1) })).toBeGreaterThan(5);
    expect(await costOf({ position: at(-1, 0.1, 0.1) })).toBeGreaterThan(5);
    expect(await costOf({ velocity: at(-60, 0, 0) })).toBeGreaterThan(5);
  });

  test('counts if it is endless or a container, or if material may have left', async () => {
    const move = { position: at(5, 0.1, 0.1) };
    for (const setting of [
      { collider: { name: 'bat', shape: { type: 'plane', point: at(1, 0, 0), normal: at(0, 1, 0) } } },
      { container: { ...tank(dim), velocity: at(0.01, 0, 0) } },
      { before: (sim) => sim.moveCollider('tank', { position: at(1, 0.1, 0.1), teleport: true }) },
      { before: (sim) => sim.removeCollider('tank') },
      { before: (sim) => (sim.removeCollider('tank'), sim.addCollider(tank(dim))) },
      { before: (sim) => (sim.removeCollider('bat'), sim.addCollider({ ...bat, container: true })) },
    ]) {
      expect(await costOf(move, setting)).toBeGreaterThan(5);
    }
  });
});

test('a collider that races past a container gets where it is sent, and leaves the water as it was', async () => {
  const scene = puddle(2, [tank(2), { name: 'bat', shape: ball(2, [5, -0.2], 0.05) }]);
  const [sim, still] = [await Simulation.create(device, scene), await Simulation.create(device, scene)];
  sim.moveCollider('bat', { position: [-5, -0.2] });
  for (const each of [sim, still]) await steps(each, 2, 1 / 60);
  expect((await sim.colliders())[1].position).toEqual([expect.closeTo(-5, 4), expect.closeTo(-0.2, 4)]);
  expect(await sim.read()).toEqual(await still.read());
});
