import { expect, test, vi } from 'vitest';
import { CpuSimulation } from 'silt-mpm';
import { collidersOf, RapierCoupling } from 'silt-mpm/rapier';
import { userWorld } from './rapier.ts';

const EMPTY = { dim: 2, cellSize: 0.02, maxTimeStep: 2e-3 } as const;

test("start-up asks as little of each of a body's colliders, however many it has", async () => {
  const callsForEach = async (count: number) => {
    const { rapier, world, add, shapes } = userWorld(2);
    const beads = Array.from({ length: count }, (_, at) => shapes.ball(0.1).setTranslation(at, 0));
    add('dynamic', [0, 0], ...beads);
    const masses = vi.spyOn(rapier.Collider.prototype, 'mass');
    const updates = vi.spyOn(rapier.RigidBody.prototype, 'recomputeMassPropertiesFromColliders');
    const sim = await CpuSimulation.create({ ...EMPTY, colliders: collidersOf(world) });
    await RapierCoupling.create(sim, { rapier, world });
    // An update visits every collider of the body.
    const calls = masses.mock.calls.length / count + updates.mock.calls.length;
    vi.restoreAllMocks();
    return calls;
  };
  expect(await callsForEach(40)).toBe(await callsForEach(4));
});
