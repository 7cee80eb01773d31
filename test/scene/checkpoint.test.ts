import fc from 'fast-check';
import { expect, test } from 'vitest';
import { spelledOut } from '../../src/cli/report.ts';
import { CpuSimulation, type Scene } from '../../src/index.ts';
import { checkLoaded } from '../../src/simulation/check.ts';
import { fingerprint } from '../../src/simulation/checkpoint/fingerprint.ts';
import { anyScene, fullScene } from './scenes.ts';

const scene = fullScene(2) as Scene;
const sameBytes = (a: Uint8Array, b: Uint8Array) => expect(Buffer.from(a).equals(b)).toBe(true);

test('any scene goes on from a checkpoint with the same bits, whatever the other simulation had done', async () => {
  const steps = fc.array(fc.integer({ min: 0, max: 8 }), { maxLength: 2 });
  const property = fc.asyncProperty(anyScene, steps, steps, async (scene, before, after) => {
    const [unbroken, resumed] = [await CpuSimulation.create(scene), await CpuSimulation.create(scene)];
    for (const milliseconds of before) await unbroken.step(milliseconds / 1000);
    resumed.setMaterial('fluid', { viscosity: 9 });
    await resumed.step(0.001);
    await resumed.restore(await unbroken.checkpoint());
    for (const milliseconds of after) for (const sim of [unbroken, resumed]) await sim.step(milliseconds / 1000);
    sameBytes(await resumed.checkpoint(), await unbroken.checkpoint());
  });
  await fc.assert(property, { seed: 3, numRuns: 25 });
});

test('any flipped bit, cut or addition is refused, and leaves the simulation as it was', async () => {
  const sim = await CpuSimulation.create(scene);
  const saved = await sim.checkpoint();
  await sim.step(0.01);
  const later = await sim.checkpoint();
  const place = fc.oneof(fc.nat(99), fc.nat(saved.length - 1));
  const spoiled = fc.oneof(
    fc
      .tuple(place, fc.nat(7))
      .map(([at, bit]) => saved.map((byte, index) => (index === at ? byte ^ (1 << bit) : byte))),
    place.map((length) => saved.subarray(0, length)),
    fc.uint8Array({ minLength: 1 }).map((more) => Buffer.concat([saved, more])),
  );
  const property = fc.asyncProperty(spoiled, (bytes) =>
    expect(sim.restore(bytes))
      .rejects.toMatchObject({ code: 'invalid-file' })
      .then(() => {}),
  );
  await fc.assert(property, { seed: 5, numRuns: 150 });
  sameBytes(await sim.checkpoint(), later);
});

test('a scene is known by its numbers: not by the order of keys, the kind of array, its colours or its duration', () => {
  const heights = Float32Array.from({ length: 70_000 }, (_, at) => Math.sin(at));
  const over = (heights: ArrayLike<number>, changes = {}) =>
    fingerprint({
      ...checkLoaded(scene),
      input: {
        ...scene,
        colliders: [{ shape: { type: 'heightfield', min: [0, 0], max: [1, 1], heights } }],
        ...changes,
      },
    });
  const water = { color: '#ffffff', bulkModulus: 1e4, viscosity: 0.1, density: 900, type: 'fluid' };
  const known = over(heights);
  expect(over([...heights], { duration: 9, materials: { ...scene.materials, water } })).toEqual(known);
  expect(over(heights.map((height, at) => (at === 69_999 ? 0 : height))).colliders).not.toBe(known.colliders);
});

const shape = { type: 'box', min: [0, 0], max: [0.1, 0.1] };
const plain = {
  ...{ dim: 2, cellSize: 0.05, materials: { water: { type: 'fluid' }, clay: { type: 'plastic' } } },
  bodies: [
    { material: 'water', shape },
    { material: 'clay', shape: { ...shape, min: [-0.1, 0], max: [0, 0.1] } },
  ],
  colliders: [{ shape: { ...shape, min: [-1, -1], max: [1, 0] } }],
};
const withBody = (changes) => ({ bodies: [{ ...plain.bodies[0], ...changes }, plain.bodies[1]] });
const withWater = (changes) => ({ materials: { ...plain.materials, water: { type: 'fluid', ...changes } } });

async function restoreIn(saving, loading) {
  const saved = await (await CpuSimulation.create({ ...plain, ...saving })).checkpoint();
  return (await CpuSimulation.create({ ...plain, ...loading })).restore(saved);
}

test.each([
  { probes: [{ name: 'new', shape }] },
  { gravity: [0, -9.81], seed: 0, settle: false, sinks: [], origin: [0, 0.05], maxFrameTime: 1 },
  withBody({ name: 'pool', velocity: [0, 0], shape: { ...shape, pose: { rotation: 0 } } }),
  withWater({ density: 1000, viscosity: 0.001 }),
  { colliders: [{ ...plain.colliders[0], name: 'collider0', friction: 0, boundary: 'separate' }] },
])('a checkpoint loads after %j is added to its scene, or taken out', async (changes) => {
  await expect(restoreIn({}, changes)).resolves.toBeUndefined();
  await expect(restoreIn(changes, {})).resolves.toBeUndefined();
});

test("a checkpoint loads in the scene of its run's record, and with a material that nothing is made of", async () => {
  await expect(restoreIn({}, spelledOut({ ...checkLoaded(plain), written: plain }))).resolves.toBeUndefined();
  await expect(restoreIn({}, { materials: { ...plain.materials, spare: { type: 'sand' } } })).resolves.toBeUndefined();
});

test.each([
  [{ gravity: [0, -9.8] }, 'gravity'],
  [{ origin: [0, 0] }, 'origin'],
  [withBody({ velocity: [0, 1] }), 'bodies'],
  [withBody({ shape: { ...shape, pose: { rotation: 1 } } }), 'bodies'],
  [withWater({ density: 999 }), 'materials'],
  [{ materials: { spare: { type: 'sand' }, ...plain.materials } }, 'materials'],
  [{ colliders: [{ ...plain.colliders[0], name: 'floor' }] }, 'colliders'],
  [{ sinks: [{ shape }] }, 'sinks'],
])('a checkpoint is refused after %j, either way', async (changes, field) => {
  await expect(restoreIn({}, changes)).rejects.toThrow(`they differ in ${field}.`);
  await expect(restoreIn(changes, {})).rejects.toThrow(`they differ in ${field}.`);
});
