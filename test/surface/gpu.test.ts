import { Simulation } from 'silt-mpm';
import { Surface } from 'silt-mpm/surface';
import { expect, test, vi } from 'vitest';
import { readBuffer } from '../../src/gpu/buffers.ts';
import { submitPass } from '../../src/gpu/submit.ts';
import { ball, box, CELL, mixedScene } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';
import { assertClosed, assertParity } from './mesh.ts';

const device = await testDevice();

/** What a renderer would draw from the buffers. */
async function drawn(surface, dim) {
  const { buffers } = surface;
  const [count, ...others] = new Uint32Array(await readBuffer(device, buffers.drawArguments));
  expect(others).toEqual([1, 0, 0, 0]);
  const indices = new Uint32Array(await readBuffer(device, buffers.indices)).slice(0, count);
  const vertices = indices.reduce((most, index) => Math.max(most, index + 1), 0);
  return { indices, positions: new Float32Array(await readBuffer(device, buffers.positions)).slice(0, dim * vertices) };
}

/** Lone drops, each with blocks of its own. */
function drops(count, apart) {
  const positions = [...Array(count).keys()].flatMap((at) =>
    [at % 20, Math.floor(at / 20)].map((step) => 1 + apart * step),
  );
  return { material: 'water', shape: { type: 'points', positions } };
}
const open = (changes) => ({ ...mixedScene(2), colliders: [], gravity: [0, 0], maxParticles: 2000, ...changes });

test.each([2, 3])('%iD: the shaders agree with the twin, among colliders and with each option', async (dim) => {
  const sim = await Simulation.create(device, mixedScene(dim));
  await sim.step(0.02);
  // A blade thinner than a voxel, which the surfaces have to be bound to anew.
  const blade = { shape: box(dim, [-0.043, -0.2, -0.2], [-0.039, 0.03, 0.2]) };
  const choices = [{}, { materials: ['water'], resolution: 0.7, smoothing: 0.5 }];
  if (dim === 2) choices.push({ resolution: 2, smoothing: 1.5 });
  const surfaces = await Promise.all(choices.map((options) => Surface.create(sim, options)));
  sim.addCollider(blade);
  for (const [at, surface] of surfaces.entries()) {
    const mesh = await surface.read();
    assertClosed(mesh);
    await assertParity(sim, mesh, choices[at]);
  }
  sim.destroy();
});

test('a mesh collider that comes later is met, and a change of solver is followed', async () => {
  const bodies = [{ material: 'water', shape: ball(2, [0, 0], 0.1), angularVelocity: 3 }];
  const sim = await Simulation.create(device, {
    dim: 2,
    cellSize: CELL,
    materials: { water: { type: 'fluid' } },
    bodies,
  });
  const surface = await Surface.create(sim);
  const before = await surface.read();
  await assertParity(sim, before);
  expect(sim.cost().solver).toBe('incompressible');
  sim.setMaterial('water', { bulkModulus: 1e5 });
  expect(sim.cost().solver).toBe('explicit');
  expect(await surface.read()).toEqual(before);
  sim.addCollider({
    shape: {
      type: 'polygon',
      vertices: [
        [0.03, 0.003],
        [0.3, -0.09],
        [0.3, 0.1],
      ],
    },
  });
  const after = await surface.read();
  expect(after.positions).not.toEqual(before.positions);
  await assertParity(sim, after);
  sim.destroy();
});

test("record builds in the caller's pass what read gives, and creates and submits nothing", async () => {
  const sim = await Simulation.create(device, mixedScene(2));
  const surface = await Surface.create(sim);
  const start = await drawn(surface, 2);
  submitPass(device, (pass) => {
    sim.record(pass, 0.02);
    const makers = ['createBuffer', 'createBindGroup', 'createComputePipeline', 'createCommandEncoder'];
    const spies = [...makers.map((name) => vi.spyOn(device, name)), vi.spyOn(pass, 'dispatchWorkgroupsIndirect')];
    surface.record(pass);
    for (const spy of spies) expect(spy).not.toHaveBeenCalled();
    vi.restoreAllMocks();
  });
  const recorded = await drawn(surface, 2);
  expect(recorded).not.toEqual(start);
  // A read is of the moment of its call, whatever follows it.
  const reading = surface.read();
  submitPass(device, (pass) => [sim.record(pass, 0.02), surface.record(pass)]);
  expect(await reading).toMatchObject(recorded);

  const [, last] = [sim.step(0.01), surface.read(), surface.destroy()];
  assertClosed(await last);
  expect(() => surface.submit()).toThrow(/has been destroyed/);
  sim.destroy();
});

test('a full buffer keeps the last mesh, is counted, and grows; the bytes do not depend on how', async () => {
  const sim = await Simulation.create(device, open());
  const surface = await Surface.create(sim);
  const [first, { buffers }] = [await drawn(surface, 2), surface];
  await sim.addParticles(drops(1000, 0.11));
  surface.submit();
  surface.submit();
  expect(await drawn(surface, 2)).toEqual(first);
  const { full, vertices } = await surface.stats();
  expect(full).toBeGreaterThanOrEqual(2);
  expect(vertices).toBeGreaterThan(4000);
  expect(surface.buffers).not.toBe(buffers);
  const grown = await drawn(surface, 2);
  const mesh = await surface.read();
  expect(mesh).toMatchObject(grown);
  expect((await surface.stats()).full).toBe(full);

  // A restored run has its particles in other rows, and this surface has had a larger table.
  const checkpoint = await sim.checkpoint();
  await sim.addParticles(drops(400, 0.5));
  assertClosed(await surface.read());
  await sim.restore(checkpoint);
  expect(await surface.read()).toEqual(mesh);
  await sim.removeParticles({ shape: ball(2, [0, 0], 30) });
  expect((await surface.read()).positions).toHaveLength(0);
  expect((await drawn(surface, 2)).indices).toHaveLength(0);
  sim.destroy();
});

test('memory follows the material, and not the space between', async () => {
  const bytes = [];
  for (const apart of [0.64, 1.92]) {
    const sim = await Simulation.create(device, open());
    await sim.addParticles(drops(100, apart));
    const made = vi.spyOn(device, 'createBuffer');
    (await Surface.create(sim)).destroy();
    bytes.push(made.mock.calls.reduce((sum, [{ size }]) => sum + size, 0));
    made.mockRestore();
    sim.destroy();
  }
  expect(bytes[1] / bytes[0]).toBeCloseTo(1, 1);
});
