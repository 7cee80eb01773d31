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

const headerOf = (bytes: Uint8Array) => Buffer.from(bytes).toString('utf8', 4, 4 + Buffer.from(bytes).readUInt32LE());

test("a checkpoint's header keeps its form, and one that lacks a field is refused", async () => {
  const { rapier, world, add, shapes } = userWorld(2);
  add('fixed', [1, 2], shapes.cuboid(1, 1));
  const floor = { name: 'floor', shape: { type: 'plane', point: [0, 0], normal: [0, 1] } } as const;
  const sim = await CpuSimulation.create({ ...EMPTY, colliders: [floor] });
  const coupling = await RapierCoupling.create(sim, { rapier, world });
  const bytes = coupling.checkpoint();
  const [zero, rotation] = ['[0,0,0]', '"rotation":[0,0,0,1]'];
  const load = `{"force":${zero},"torque":${zero}}`;
  const [loads, offset] = [`"felt":${load},"steady":${load},"seen":0`, `"offset":{"position":${zero},${rotation}}`];
  expect(headerOf(bytes)).toBe(
    `{"rapier":"${rapier.version()}","dim":2,"size":${world.takeSnapshot().length},"links":[` +
      `{"name":"rapier0",${loads},"source":{"handle":0,"traits":"1,4,0,0,0,0,0,0,1,0,0.5"},"made":[],${offset},` +
      `"left":{"position":[1,2,0],${rotation}}},` +
      `{"name":"floor",${loads},"made":[5e-324],${offset},` +
      `"left":{"position":${zero},${rotation},"velocity":${zero},"spin":${zero}}}]}`,
  );
  const damaged = Buffer.from(bytes);
  damaged.write('ste4dy', damaged.indexOf('steady'));
  expect(() => coupling.restore(damaged)).toThrow(/is damaged/);
});

test('a bad argument is a SiltError that names it', async () => {
  const { rapier, world } = userWorld(2);
  const sim = await CpuSimulation.create(EMPTY);
  const coupling = await RapierCoupling.create(sim);
  const create = (options) => RapierCoupling.create(sim, { rapier, world, ...options });
  const calls: [() => unknown, RegExp][] = [
    [() => create({ filtre: () => true }), /options\.filtre: is not a known key; did you mean "filter"/],
    [() => create({ stepWorld: true }), /options\.stepWorld: must be a function, not true/],
    [() => create({ rapier: { World: 1 } }), /a World of that package/],
    [() => RapierCoupling.create(sim, 0 as never), /options: must be an object/],
    [() => RapierCoupling.create(Promise.resolve(sim) as never), /simulation: .*awaited/],
    [() => collidersOf(undefined as never), /world: must be a Rapier World/],
    [() => collidersOf(world, { filter: () => true } as never), /filter: must be a function/],
    [() => coupling.restore('saved.bin' as never), /checkpoint: must be the Uint8Array/],
  ];
  for (const [call, message] of calls) {
    await expect(async () => call()).rejects.toMatchObject({
      code: 'invalid-argument',
      message: expect.stringMatching(message),
    });
  }
  await expect(coupling.step(1e9)).rejects.toMatchObject({ name: 'SiltError' });
});
