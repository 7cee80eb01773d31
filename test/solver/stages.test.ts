import { beforeAll, describe, expect, test } from 'vitest';
import { binParticles } from '../../src/cpu/bin.ts';
import { Grid } from '../../src/cpu/grid.ts';
import { ParticleStore } from '../../src/cpu/particles.ts';
import { readParticles } from '../../src/cpu/read.ts';
import { placeTile, Transfer } from '../../src/cpu/transfer.ts';
import { advanceWall, toCpuWall } from '../../src/cpu/motion.ts';
import { startOf } from '../../src/scene/backend.ts';
import { BlockLayout, ListHeadLayout, TileLayout } from '../../src/generated/grid.ts';
import { readBuffer } from '../../src/gpu/buffers.ts';
import { unpackStruct } from '../../src/gpu/struct.ts';
import { tileBytes } from '../../src/grid/capacity.ts';
import { columnsFor } from '../../src/grid/columns.ts';
import { blockSide, cornerKey } from '../../src/scene/blocks.ts';
import { planFrame } from '../../src/scene/plan.ts';
import { resolveScene } from '../../src/scene/resolve.ts';
import { toWall } from '../../src/scene/walls.ts';
import { Engine } from '../../src/solver/engine.ts';
import { testDevice } from '../support/device.ts';
import { ball, CELL, largestGap, mixedScene } from './scenes.ts';

const device = await testDevice();

async function readList(engine, name, layout) {
  const bytes = await readBuffer(device, engine.storage.buffers[name]);
  const { count } = unpackStruct(ListHeadLayout, bytes);
  return Array.from({ length: count }, (_, at) => unpackStruct(layout, bytes, ListHeadLayout.size + at * layout.size));
}

test.each([2, 3])('among hundreds of walls, every tile lists those near it in order, in %iD', async (dim) => {
  const near = [0, 7, 8, 31, 32, 255, 256, 300, 599];
  const colliders = Array.from({ length: 600 }, (_, at) => ({
    shape: near.includes(at) ? ball(dim, [0, 0, 0], 0.3) : ball(dim, [2, 0, 0], 0.01),
    ...(at === 300 && { velocity: [0.1, 0, 0].slice(0, dim) }),
  }));
  const scene = resolveScene(mixedScene(dim, { colliders }));
  // Sampling would leave out particles that lie inside a wall.
  const { batches } = startOf(resolveScene(mixedScene(dim, { colliders: [] })));
  const start = { ...startOf(scene), room: 5000 };
  const engine = await Engine.create(device, scene, start);
  await engine.load(batches, start.world);
  engine.submit([...engine.stages.bin, engine.stages.list]);
  const tiles = await readList(engine, 'tiles', TileLayout);
  expect(tiles.length).toBeGreaterThan(2);
  for (const tile of tiles) {
    expect(tile.near.slice(0, tile.near_count)).toEqual(near);
    expect(tile.near_moves).toBe(1);
  }
});

// One run of two substeps, a stage at a time on both sides. Each test goes on from the one before.
describe.each([2, 3])('each stage in %iD', (dim) => {
  const scene = resolveScene(mixedScene(dim));
  const plan = planFrame(scene, 1 / 60, 6);
  const store = new ParticleStore();
  const start = startOf(scene);
  for (const batch of start.batches) store.add(scene, batch, store.count);
  const walls = scene.colliders.map((collider) => toCpuWall(toWall(scene, collider)));
  const bins = binParticles(store, dim);
  const tiles = bins.tiles.map((tile) => placeTile(tile, scene, walls, 1));
  const grid = new Grid(dim);
  grid.resize(bins.blockKeys);
  const transfer = new Transfer(scene, plan, store, grid, { escaped: 0, nonFinite: 0, clampedSpeeds: 0 });
  let engine;

  beforeAll(async () => {
    engine = await Engine.create(device, scene, start);
    await engine.load(start.batches, start.world);
  });

  function run(...names) {
    engine.submit(
      names.flatMap((name) => engine.stages[name]),
      plan,
    );
  }

  const list = (name, layout) => readList(engine, name, layout);

  /** Whether a tile's particles touched each of the lines through a node. */
  function isCrossed(lines, node) {
    const side = blockSide(dim);
    return [0, 1, 2].slice(0, dim).every((axis) => {
      const line = side * ((node >> (6 + axis)) & 1) + (Math.floor((node & 63) / side ** axis) % side);
      return (lines >>> (2 * side * axis + line)) & 1;
    });
  }

  /** The tiles' fixed-point sums, decoded and added up into the twin's blocks. */
  async function gpuSums() {
    const bytes = await readBuffer(device, engine.storage.buffers.sums);
    const sums = new Float64Array(256 * bins.blockKeys.length);
    (await list('tiles', TileLayout)).forEach(({ key }, tile) => {
      const words = 256 * 2 ** dim;
      const integers = new Int32Array(bytes, tile * tileBytes(dim), words);
      const [momentumUnit, massUnit, , , ...reference] = new Float32Array(bytes, tile * tileBytes(dim) + 4 * words, 7);
      const [lines] = new Uint32Array(bytes, tile * tileBytes(dim) + 4 * (words + 7), 1);
      for (let word = 0; word < words; word += 4) {
        if (!isCrossed(lines, word / 4)) continue;
        const at = 256 * bins.blockKeys.indexOf(key + cornerKey(word >> 8)) + (word & 255);
        const mass = massUnit * integers[word + 3];
        for (let axis = 0; axis < 3; axis++)
          sums[at + axis] += momentumUnit * integers[word + axis] + mass * reference[axis];
        sums[at + 3] += mass;
      }
    });
    return sums;
  }

  async function expectSumsToMatch() {
    const theirs = grid.sums.subarray(0, 256 * bins.blockKeys.length);
    const largest = theirs.reduce((most, value) => Math.max(most, Math.abs(value)));
    expect(largest).toBeGreaterThan(1000);
    expect(largestGap(await gpuSums(), theirs)).toBeLessThan(2e-5 * largest);
  }

  function updateBoth() {
    run('update');
    grid.update(scene.gravity, plan.dt);
    for (const wall of walls) advanceWall(wall, scene, plan);
  }

  test('binning finds the same blocks, with the same particles in each', async () => {
    run('bin', 'list');
    const order = new Uint32Array(await readBuffer(device, engine.storage.column('sorted', columnsFor(scene).ORDER)));
    const [gpuTiles, blocks] = [await list('tiles', TileLayout), await list('blocks', BlockLayout)];
    expect(blocks.map(({ key }) => key).sort()).toEqual([...bins.blockKeys].sort());
    expect(gpuTiles.reduce((total, { count }) => total + count, 0)).toBe(store.count);
    for (const { key, particles } of bins.tiles) {
      const ours = gpuTiles.filter((tile) => tile.key === key);
      const rows = ours.flatMap(({ first, count }) => [...order.subarray(first, first + count)]);
      expect(Uint32Array.from(rows).sort()).toEqual(particles);
      const covered = ours[0].blocks.slice(0, 2 ** dim).map((block) => blocks[block].key);
      expect(covered).toEqual(covered.map((_, corner) => key + cornerKey(corner)));
    }
  });

  test('scatter gives the same mass and momentum', async () => {
    run('load', 'scatter');
    for (const tile of tiles) transfer.scatter(tile);
    await expectSumsToMatch();
  });

  test('the grid update gives the same velocities', async () => {
    const masses = grid.sums.filter((_, index) => index % 4 === 3);
    updateBoth();
    const nodes = new Float32Array(await readBuffer(device, engine.storage.buffers.nodes));
    let worst = 0;
    (await list('blocks', BlockLayout)).forEach(({ key }, block) => {
      for (let word = 0; word < 256; word++) {
        const at = 256 * bins.blockKeys.indexOf(key) + word;
        // A node that holds under a hundredth of a particle is as inexact as it is unimportant.
        if (word % 4 < 3 && masses[at >> 2] > 10)
          worst = Math.max(worst, Math.abs(nodes[256 * block + word] - grid.nodes[at]));
      }
    });
    expect(worst).toBeGreaterThan(0);
    expect(worst).toBeLessThan(2e-4);
  });

  test('the fused kernel gives the same mass and momentum', async () => {
    run('fused');
    for (const tile of tiles) transfer.fused(tile);
    await expectSumsToMatch();
  });

  test('gather gives the same particles', async () => {
    updateBoth();
    run('gather');
    for (const tile of tiles) transfer.measureFill(tile);
    for (const tile of tiles) transfer.gather(tile, 2 * plan.dt);
    const [ours, theirs] = [await engine.read([]), readParticles(scene, store)];
    expect(largestGap(ours.positions, theirs.positions)).toBeLessThan(1e-5 * CELL);
    expect(largestGap(ours.velocities, theirs.velocities)).toBeLessThan(1e-4);
  });
});
