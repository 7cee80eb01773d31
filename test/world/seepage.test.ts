import { CpuSimulation } from 'silt-mpm';
import { RapierCoupling } from 'silt-mpm/rapier';
import { expect, test } from 'vitest';
import { frameTiming } from '../../src/mpm/cfl.ts';
import { candidate, raisedRest } from '../../src/mpm/choose.ts';
import { withinFrame } from '../../src/mpm/schedule.ts';
import { resolveScene } from '../../src/scene/resolve.ts';
import { box, CELL } from '../solver/scenes.ts';

const sunk = {
  ...{ dim: 2, cellSize: CELL, solver: 'incompressible', materials: { water: { type: 'fluid' } } },
  bodies: [{ material: 'water', shape: box(2, [0, 0], [0.24, 0.16]) }],
  colliders: [
    { name: 'brick', shape: box(2, [0.08, 0], [0.16, 0.08]), density: 2000 },
    { name: 'tank', shape: box(2, [0, 0], [0.24, 0.4]), container: true },
  ],
};

const liftOn = async (sim) => (await sim.colliders())[0].force[1];

test('seepage is measured once in a frame that events or a raised speed bound cut into parts', () => {
  const scene = resolveScene(sunk);
  const whole = candidate(scene, frameTiming(scene, 0.1, 5));
  const parts = [
    withinFrame(whole.schedule, true, false),
    withinFrame(whole.schedule, false, true),
    raisedRest(whole, 1).schedule,
  ];
  const measures = ({ intervals }) => intervals.filter(({ stages }) => stages.includes('seepage')).length;
  expect(parts.map(measures)).toEqual([1, 0, 0]);
});

test('a body keeps no lift from the gap under it once what it lay on is gone', async () => {
  const sim = await CpuSimulation.create(sunk);
  const coupling = await RapierCoupling.create(sim);
  for (let frame = 0; frame < 20; frame++) await coupling.step(1 / 60);
  coupling.destroy();
  expect(await liftOn(sim)).toBeGreaterThan(10);
  sim.removeCollider('tank');
  await sim.removeParticles({ shape: box(2, [-1, -1], [1, 1]) });
  for (let frame = 0; frame < 2; frame++) await sim.step(1 / 60);
  expect(await liftOn(sim)).toBe(0);
});
