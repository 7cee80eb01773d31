import { expect, test } from 'vitest';
import { CpuSimulation, SiltError, Simulation } from 'silt-mpm';
import { loadScene, openDevice } from 'silt-mpm/node';
import { binCpu, evalCpu, GridBinner, PrefixSum, PrefixSumWorkspace, RadixSort, sortCpu } from 'silt-mpm/primitives';
import { Renderer } from 'silt-mpm/render';
import { Skin } from 'silt-mpm/surface';
import { block, playground } from '../play/support.ts';
import { box, mixedScene } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';

const device = await testDevice('shared');
const [gpu, twin] = [await Simulation.create(device, mixedScene(2)), await CpuSimulation.create(mixedScene(2))];
const [scan, sort] = [await PrefixSum.create(device), await RadixSort.create(device)];
const [keys, grid] = [Uint32Array.of(2, 1), { dim: 2, cellSize: 1, buckets: 8 }];
const buffer = device.createBuffer({ size: 16, usage: GPUBufferUsage.STORAGE });

test.each([
  [() => twin.step(1e9), 'A time step of 1000000000 s needs'],
  [() => gpu.step('0.1'), 'not "0.1"'],
  [() => twin.read(null), 'options: must be an object, not null'],
  [() => twin.read({ field: ['pressures'] }), 'options.field: is not a known key; did you mean "fields"?'],
  [() => twin.read({ fields: 'pressures' }), 'options.fields: must be an array'],
  [() => twin.setMaterial('water', null), 'changes: must be an object'],
  [() => twin.moveCollider(undefined, {}), 'undefined is not in "colliders"'],
  [() => gpu.record(device.createCommandEncoder(), 0.01), 'pass: must be a GPUComputePassEncoder'],
  [() => gpu.addDispatch(), 'dispatch: must be an object'],
  [() => gpu.addDispatch({ after: 'frame', code: '', buffer }), 'did you mean "buffers"?'],
  [() => gpu.addDispatch({ after: 'frame', code: '', buffers: [keys] }), 'dispatch.buffers[0]: must be a GPUBuffer'],
  [() => Simulation.create(mixedScene(2)), 'device: must be a GPUDevice'],
  [() => Renderer.create(twin, { format: 'rgba8unorm' }), 'simulation: must be a Simulation'],
  [() => Renderer.create(Promise.resolve(gpu), { format: 'rgba8unorm' }), 'await it first'],
  [() => Renderer.create(gpu, { format: 'rgba8unorm', depth: 'depth32float' }), 'options.depth: is not a known key'],
  [() => openDevice({ adaptor: 'x' }), 'did you mean "adapter"?'],
  [() => loadScene(), 'source: must be the path'],
  [() => PrefixSum.create(), 'device: must be a GPUDevice'],
  [() => PrefixSumWorkspace.withCapacity(null, 1), 'device: must be a GPUDevice'],
  [() => scan.run(keys, { inclusive: 'no' }), 'options.inclusive: must be true or false'],
  [() => scan.submit(), 'options: must be an object'],
  [() => scan.record(null, { input: buffer, count: 1 }), 'pass: must be'],
  [() => scan.profile({ input: buffer, count: 1, totals: buffer }), 'did you mean "total"?'],
  [() => evalCpu(keys, { exclusive: true }), 'options.exclusive: is not a known key'],
  [() => sort.run({ keys, reversed: true }), 'input.reversed: is not a known key'],
  [() => sort.submit({ keys: buffer, count: 2, scratch: buffer }), 'options.scratch: is not a known key'],
  [() => sortCpu({ keys, keybits: 3 }), 'did you mean "keyBits"?'],
  [() => GridBinner.create(device, { ...grid, stabel: true }), 'did you mean "stable"?'],
  [() => binCpu(grid, { positions: new Float32Array(2), strides: 8 }), 'did you mean "stride"?'],
])('%s is refused by name', async (call, message) => {
  const error = await (async () => call())().catch((error) => error);
  expect(error).toBeInstanceOf(SiltError);
  expect(error.message).toContain(message);
});

test('typed arrays serve as vectors, and a scene is taken as it was at the call', async () => {
  const run = async (vector) => {
    const vertices = [vector(0, 0), vector(0.125, 0), vector(0, 0.125)];
    const sim = await CpuSimulation.create({
      ...{ dim: 2, cellSize: 0.02, gravity: vector(0, -8), materials: { water: { type: 'fluid' } } },
      bodies: [{ material: 'water', shape: { type: 'polygon', vertices }, velocity: vector(1, 0) }],
    });
    vertices[1][0] = vector(0) instanceof Array ? 1 : 2;
    sim.setGravity(vector(2, -4));
    sim.moveCollider(sim.addCollider({ shape: { ...box(2, [], []), min: vector(0, -1), max: vector(1, 0) } }), {
      velocity: vector(0, 0.5),
    });
    await sim.step(0.01);
    return sim.checkpoint();
  };
  expect(await run((...numbers) => Float32Array.from(numbers))).toEqual(await run((...numbers) => numbers));
});

test("typed arrays serve in a game's calls, and as the rows of a list", async () => {
  const run = async (vector) => {
    const square = (low, high) => ({ type: 'box', min: vector(low, low), max: vector(high, high) });
    const bodies = [block('jelly', [0, 0], [0.125, 0.125], { name: 'cube', attributes: { color: vector(1, 0.5, 0) } })];
    const sim = await CpuSimulation.create(playground({ attributes: { color: vector(0, 0, 1) }, bodies }));
    const skin = await Skin.create(sim, { body: 'cube', vertices: [vector(0, 0), vector(0.125, 0.0625)] });
    sim.setEmitters([{ material: 'water', shape: square(0.25, 0.375), velocity: vector(1, 0) }]);
    sim.setSinks([{ shape: square(0.5, 1) }]);
    sim.setProbes([{ name: 'all', shape: square(-1, 1) }]);
    sim.setPins([{ shape: square(-1, -0.5) }]);
    sim.push('cube', { impulse: vector(1, 0), point: vector(0, 0.125) });
    await sim.setOrigin(vector(2, 0));
    await sim.step(0.01);
    return Promise.all([
      sim.raycast([{ origin: vector(-1, 0.0625), direction: vector(1, 0) }]),
      sim.sample([vector(0.0625, 0.0625)]),
      skin.read(),
      sim.takeParticles({ shape: square(0, 0.0625) }),
      sim.checkpoint(),
    ]);
  };
  const typed = await run((...numbers) => Float32Array.from(numbers));
  expect(typed[0][0].material).toBe('jelly');
  expect(typed).toEqual(await run((...numbers) => numbers));
});
