import { expect, test } from 'vitest';
import { ListHeadLayout, TileLayout } from '../../src/generated/mpm.ts';
import { readBuffer } from '../../src/gpu/buffers.ts';
import { unpackStruct } from '../../src/gpu/struct.ts';
import { blockSide } from '../../src/mpm/grid/blocks.ts';
import { testDevice } from '../support/device.ts';
import { ball, bothBackends, box, CELL, cut, expectAlike, expectParity, mixedScene } from './scenes.ts';

const device = await testDevice('shared');

/** Both sides of each edge between size classes, with enough small tiles for full batches and a part of one. */
const COUNTS = [
  1, 2, 3, 5, 7, 8, 9, 11, 13, 14, 15, 16, 16, 17, 20, 25, 31, 32, 32, 32, 33, 48, 63, 64, 64, 65, 256, 257,
];

/** Each cloud lies in the middle of a block of its own, and has its own motion. */
function clouds(dim) {
  const side = blockSide(dim);
  return COUNTS.map((count, cloud) => {
    const positions = Array.from({ length: count * dim }, (_, at) => {
      const block = [cloud % 6, Math.floor(cloud / 6), 0][at % dim];
      const spread = ((Math.floor(at / dim) * [0.8192, 0.671, 0.5497][at % dim]) % 1) - 0.5;
      return CELL * (side * (2 * block + 1) - 0.5 + (side - 1) * spread);
    });
    return {
      material: cloud % 2 ? 'water' : 'jelly',
      shape: { type: 'points', positions },
      velocity: cut(dim)([Math.sin(cloud), Math.cos(3 * cloud), -0.02 * cloud]),
      angularVelocity: dim === 2 ? 4 : [1, 2, 4],
    };
  });
}

test.each([2, 3])('tiles of every size class are listed by class, and match the twin, in %iD', async (dim) => {
  const scene = mixedScene(dim, { origin: cut(dim)([0, 0, 0]), bodies: clouds(dim), colliders: [] });
  const [gpu, twin] = await bothBackends(device, scene);
  await Promise.all([gpu.step(1e-4), twin.step(1e-4)]);
  const bytes = await readBuffer(device, gpu.gpu.storage.buffers.tiles);
  const ends = unpackStruct(ListHeadLayout, bytes).classEnds.slice(0, 5);
  const counts = COUNTS.map(
    (_, at) => unpackStruct(TileLayout, bytes, ListHeadLayout.size + at * TileLayout.size).count,
  );
  expect(ends.map((end, size) => counts.slice(ends[size - 1], end).sort((a, b) => a - b))).toEqual([
    [257],
    [65, 256],
    [33, 48, 63, 64, 64],
    [17, 20, 25, 31, 32, 32, 32],
    COUNTS.slice(0, 13),
  ]);
  await Promise.all([gpu.step(0.03), twin.step(0.03)]);
  await expectParity(gpu, twin);
});

test('more colliders than a work item has slots for each get their own force', async () => {
  const pins = Array.from({ length: 30 }, (_, pin) => ({ shape: ball(2, [0.01 * pin, -0.004], 0.004) }));
  const bodies = [{ material: 'jelly', shape: box(2, [0, 0], [0.3, 0.02]), velocity: [0, -0.2] }];
  const [gpu, twin] = await bothBackends(device, mixedScene(2, { bodies, colliders: pins }));
  await Promise.all([gpu.step(0.01), twin.step(0.01)]);
  const theirs = await twin.colliders();
  expect(theirs.filter(({ force }) => force[1] < -0.1).length).toBeGreaterThan(24);
  expectAlike(await gpu.colliders(), theirs, 1e-3);
});
