import { describe, expect, test } from 'vitest';
import { CpuSimulation, Simulation } from 'silt-mpm';
import { testDevice } from '../support/device.ts';
import { ball, bothBackends, box, cut, expectParity, expectSameBits, mixedScene } from './scenes.ts';

const device = await testDevice('shared');

function busyScene(dim) {
  const v = cut(dim);
  const base = mixedScene(dim);
  const colliders = [
    { ...base.colliders[0], oscillation: { amplitude: v([0.002, 0, 0]), frequency: 5, ramp: 0.1 } },
    {
      ...base.colliders[1],
      keyframes: [
        { time: 0.004, position: v([0.06, -0.101, 0]) },
        { time: 1, position: v([0, 0, 0]) },
      ],
    },
    { name: 'float', shape: ball(dim, [-0.04, 0.07, 0], 0.03), density: 400, velocity: v([0.1, -1, 0]) },
    { name: 'spare', shape: ball(dim, [0.2, 0.2, 0], 0.01) },
  ];
  const emitters = [{ material: 'water', shape: ball(dim, [0.15, 0.1, 0], 0.02), velocity: v([0, -1, 0]) }];
  return { ...base, colliders, emitters, sinks: [{ shape: box(dim, [-0.1, -0.1, -1], [-0.08, -0.08, 1]) }] };
}

async function disturb(sim, dim) {
  const v = cut(dim);
  await sim.step(0.005);
  sim.setGravity(v([1, -9, 0]));
  sim.setMaterial('water', { viscosity: 2 });
  sim.setForces([{ type: 'radial', strength: 3 }]);
  sim.removeCollider('spare');
  const name = sim.addCollider({ shape: ball(dim, [0.03, 0.02, 0], 0.02), velocity: v([-0.3, 0, 0]) });
  await sim.step(0.005);
  sim.moveCollider(name, { position: v([0.025, 0.02, 0]) });
}

describe.each([2, 3])('%iD', (dim) => {
  test('a run goes on from its checkpoint with the same bits, and on the other backend with parity', async () => {
    const [unbroken, resumed] = [
      await bothBackends(device, busyScene(dim)),
      await bothBackends(device, busyScene(dim)),
    ];
    const saved = [];
    for (const [at, sim] of unbroken.entries()) {
      await disturb(sim, dim);
      saved.push(await sim.checkpoint());
      await resumed[at].restore(saved[at]);
      await Promise.all([sim.step(0.01), resumed[at].step(0.01)]);
      await expectSameBits(sim, resumed[at]);
      expect(Buffer.from(await resumed[at].checkpoint()).equals(await sim.checkpoint())).toBe(true);
    }
    for (const [at, sim] of resumed.entries()) {
      await sim.restore(saved[1 - at]);
      await sim.step(0.01);
      await expectParity(sim, unbroken[1 - at]);
    }
  });
});

test('a checkpoint is refused for another scene, but not for a longer run', async () => {
  const saved = await (await Simulation.create(device, mixedScene(2))).checkpoint();
  await (await CpuSimulation.create(mixedScene(2, { duration: 99 }))).restore(saved);
  const other = await CpuSimulation.create(mixedScene(2, { seed: 4 }));
  await expect(other.restore(saved)).rejects.toThrow('is of another scene: they differ in seed');
});
