import { mat4 } from 'gl-matrix';
import { CpuSimulation, Simulation, type Scene } from 'silt-mpm';
import { expect, test } from 'vitest';
import { readBuffer } from '../../src/gpu/buffers.ts';
import { createCpuRenderer } from '../../src/render/cpu/renderer.ts';
import { testDevice } from '../support/device.ts';
import { frontCamera, openRenderer, project } from './harness.ts';
import { change, colorAt, isRed, patchOf, type Color, type Image } from './pixels.ts';

const device = await testDevice('shared');
const isGreen = ([red, green, blue]: Color) => isRed([green, red, blue]);
const largestChange = (one: Image, other: Image) =>
  Array.from(one.data, (level, at) => Math.abs(level - other.data[at])).reduce((most, gap) => Math.max(most, gap));

/** Red water and green jelly in a tank, about x = `far`. Their materials are blue. */
function dyed(dim: 2 | 3, far = 0): Scene {
  const at = (x: number, y: number, z = 0) => [far + x, y, z].slice(0, dim);
  const ball = (x: number, radius = 0.3) => ({ type: 'sphere' as const, center: at(x, 0), radius });
  return {
    ...{ dim, cellSize: 0.125, origin: at(0, 0), attributes: { age: 5, color: [0, 1, 0] }, highAccuracy: false },
    materials: { water: { type: 'fluid' }, jelly: { type: 'elastic', color: '#0000ff' } },
    bodies: [
      { material: 'water', shape: ball(-0.6), attributes: { color: [1, 0, 0], age: 9 } },
      { material: 'jelly', shape: ball(0.6) },
    ],
    colliders: [
      { shape: { type: 'box', min: at(-1, -0.5, -0.5), max: at(1, 0.5, 0.5) }, container: true },
      { shape: ball(0, 0.2) },
    ],
  };
}

test('the view has the attributes of each id, and a relative one has exact positions beside it', async () => {
  const sim = await Simulation.create(device, dyed(2, 1e4));
  const [world, relative] = [await sim.view(), await sim.view({ relative: true })];
  await sim.removeParticles({ shape: { type: 'box', min: [0, -1], max: [2e4, -0.1] } });
  await sim.setOrigin([1e4 + 4, 0]);
  const { count, ids, positions, attributes } = await sim.read({ fields: ['attributes'] });
  const buffers = [world.positions, relative.positions, world.attributes.age, relative.attributes.color];
  const [far, near, age, color] = await Promise.all(
    buffers.map(async (each) => new Float32Array(await readBuffer(device, each))),
  );
  const viewed = new Uint32Array(await readBuffer(device, world.ids)).slice(0, count);
  expect(viewed.toSorted()).toEqual(ids);
  viewed.forEach((id, slot) => {
    const row = ids.indexOf(id);
    expect(near[4 * slot]).toBeCloseTo(positions[2 * row] - 1e4 - 4, 6);
    expect(Math.abs(far[4 * slot] - positions[2 * row])).toBeLessThan(1e-3);
    expect([age[slot], ...color.subarray(3 * slot, 3 * slot + 3)]).toEqual([
      attributes.age[row],
      ...attributes.color.subarray(3 * row, 3 * row + 3),
    ]);
  });
  sim.destroy();
});

test.each([2, 3] as const)('%iD: the GPU draws each colour, and the same picture 10 km out', async (dim) => {
  const [home, away] = [await openRenderer(device, dyed(dim)), await openRenderer(device, dyed(dim, 1e4))];
  const picture = await home.draw();
  const seenAt = (x: number) => colorAt(picture, project(frontCamera(), [x, 0, 0]).x, picture.height / 2);
  expect([isRed(seenAt(-0.6)), isGreen(seenAt(0.6))]).toEqual([true, true]);

  // So close that a millimetre is over a pixel.
  const closeUp = (x: number) => ({
    view: mat4.lookAt(new Float64Array(16) as unknown as mat4, [x + 0.1234, 0.16, 4], [x + 0.1234, 0.16, 0], [0, 1, 0]),
    projection: mat4.orthoZO(mat4.create(), -0.04, 0.04, -0.02, 0.02, 1, 20),
  });
  const both = async ({ draw }: typeof home, x: number) => [
    await draw({ backdrop: true, camera: undefined }),
    await draw({ camera: closeUp(x) }),
  ];
  const expected = await both(home, 0);
  (await both(away, 1e4)).forEach((found, at) => expect(largestChange(found, expected[at])).toBeLessThanOrEqual(1));
  // The first of these pictures is drawn while the move still waits for the step.
  const moving = [away.sim.step(1e-6), away.sim.setOrigin([1e4 + 4, 4, -4].slice(0, dim))];
  (await both(away, 1e4)).forEach((found, at) => expect(change(found, expected[at])).toBeLessThan(0.002));
  await Promise.all(moving);
  expect(change((await both(away, 1e4))[1], expected[1])).toBeLessThan(0.002);
});

test.each([2, 3] as const)('%iD: so does the CPU', async (dim) => {
  const pictureAt = async (far: number) => {
    const sim = await CpuSimulation.create(dyed(dim, far));
    return createCpuRenderer(sim.live.scene, 64)(await sim.read({ fields: ['attributes'] }), await sim.colliders());
  };
  const picture = await pictureAt(0);
  expect(patchOf(picture, isRed).x).toBeLessThan(0.4 * picture.width);
  expect(patchOf(picture, isGreen).x).toBeGreaterThan(0.6 * picture.width);
  expect(largestChange(await pictureAt(1e4), picture)).toBeLessThanOrEqual(1);
});
