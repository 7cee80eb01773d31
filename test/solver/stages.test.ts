import { beforeAll, describe, expect, test } from 'vitest';
import { gpuNodeSums, gridMass } from '../../sims/validation/internals.ts';
import { startOf } from '../../src/backends/backend.ts';
import { GpuBackend } from '../../src/backends/gpu/backend.ts';
import { BlockLayout, ListHeadLayout, TileLayout } from '../../src/generated/mpm.ts';
import { readBuffer } from '../../src/gpu/buffers.ts';
import { unpackStruct } from '../../src/gpu/struct.ts';
import { mapNames } from '../../src/math/records.ts';
import { firstParticles } from '../../src/mpm/attributes.ts';
import { frameTiming } from '../../src/mpm/cfl.ts';
import { toGridCollider } from '../../src/mpm/colliders/collider.ts';
import { advanceCollider } from '../../src/mpm/colliders/motion.ts';
import { g2p, g2p2g, p2g } from '../../src/mpm/g2p2g.ts';
import { gridUpdate } from '../../src/mpm/grid-update.ts';
import { bin } from '../../src/mpm/grid/bin.ts';
import { cornerKey } from '../../src/mpm/grid/blocks.ts';
import { Grid } from '../../src/mpm/grid/nodes.ts';
import { ParticleStore } from '../../src/mpm/particles.ts';
import { Twin } from '../../src/mpm/twin.ts';
import { resolveScene } from '../../src/scene/resolve.ts';
import { readParticles } from '../../src/simulation/read-particles.ts';
import { testDevice } from '../support/device.ts';
import { ball, bothBackends, CELL, largestGap, mixedScene } from './scenes.ts';

const device = await testDevice('shared');

async function readList(backend, name, layout) {
  const bytes = await readBuffer(device, backend.storage.buffers[name]);
  const { count } = unpackStruct(ListHeadLayout, bytes);
  return Array.from({ length: count }, (_, at) => unpackStruct(layout, bytes, ListHeadLayout.size + at * layout.size));
}

test.each([2, 3])('among hundreds of colliders, every tile lists those near it in order, in %iD', async (dim) => {
  const near = [0, 7, 8, 31, 32, 255, 256, 300, 599];
  const colliders = Array.from({ length: 600 }, (_, at) => ({
    shape: near.includes(at) ? ball(dim, [0, 0, 0], 0.3) : ball(dim, [2, 0, 0], 0.01),
    ...(at === 300 && { velocity: [0.1, 0, 0].slice(0, dim) }),
  }));
  const scene = resolveScene(mixedScene(dim, { colliders }));
  // Sampling would leave out particles that lie inside a collider.
  const { samples } = startOf(resolveScene(mixedScene(dim, { colliders: [] })));
  const start = { ...startOf(scene), room: 5000 };
  const backend = await GpuBackend.create(device, scene, start);
  await backend.load(scene, firstParticles(scene, samples), start.world);
  backend.submit(backend.dispatches.bin, false, frameTiming(scene, 1e-4, 1));
  const tiles = await readList(backend, 'tiles', TileLayout);
  expect(tiles.length).toBeGreaterThan(2);
  for (const tile of tiles) {
    expect(tile.near.slice(0, tile.nearCount)).toEqual(near);
    expect(tile.nearMoves).toBe(1);
  }
});

// Each material is the heavier in turn, so that neither hides in the other's mass. The last has crowded blocks.
describe.each([2, 3])('in %iD', (dim) => {
  test.each([
    [1, 20_000, 2],
    [13_600, 0.1, 2],
    [700, 2500, dim === 2 ? 8 : 3],
  ])("P2G gives the grid the particles' mass, at densities of %d and %d", async (water, jelly, across) => {
    const materials = {
      water: { type: 'fluid', density: water },
      jelly: { type: 'elastic', density: jelly, youngModulus: 50 * jelly },
    };
    const [gpu, cpu] = await bothBackends(device, mixedScene(dim, { materials, particlesPerCell: across ** dim }));
    for (const [backend, sim] of Object.entries({ gpu, cpu })) {
      // Off the lattice on which they start, the particles have weights of every size.
      await sim.step(0.002);
      const densities = (await sim.read()).materials.reduce((total, material) => total + [water, jelly][material], 0);
      const mass = densities * (CELL / across) ** dim;
      expect(Math.abs((await gridMass(sim)) / mass - 1), backend).toBeLessThan({ gpu: 5e-7, cpu: 2e-13 }[backend]);
      sim.destroy();
    }
  });
});

// One binning interval of two substeps, a stage at a time on both sides. Each test goes on from the one before.
describe.each([2, 3])('each stage in %iD', (dim) => {
  const scene = resolveScene(mixedScene(dim, { highAccuracy: false }));
  const timing = frameTiming(scene, 1 / 60, 6);
  const start = startOf(scene);
  const store = new ParticleStore();
  for (const chunk of firstParticles(scene, start.samples)) store.append(scene, chunk);
  const colliders = scene.colliders.map((collider) => toGridCollider(scene, collider));
  const grid = new Grid(dim, 1);
  const twin = new Twin(scene, timing, store, grid, colliders, { ...start.world.counters });
  twin.substeps = 2;
  bin(twin);
  let backend;

  beforeAll(async () => {
    backend = await GpuBackend.create(device, scene, start);
    await backend.load(scene, firstParticles(scene, start.samples), start.world);
  });

  const run = (stage) => backend.submit(backend.dispatches[stage], false, timing);
  const list = (name, layout) => readList(backend, name, layout);

  async function expectSumsToMatch() {
    const theirs = grid.sums.subarray(0, 256 * grid.keys.length);
    const largest = theirs.reduce((most, value) => Math.max(most, Math.abs(value)));
    expect(largest).toBeGreaterThan(1000);
    const blocks = await gpuNodeSums(backend);
    const ours = grid.keys.flatMap((key) => [...blocks.get(key)]);
    expect(largestGap(ours, theirs)).toBeLessThan(2e-5 * largest);
  }

  function updateBoth() {
    run('grid update');
    gridUpdate(twin);
    for (const collider of colliders) advanceCollider(collider, scene, timing);
  }

  test('binning finds the same blocks, with the same particles in each', async () => {
    run('bin');
    const { buffers, columns, capacity } = backend.storage;
    const order = new Uint32Array(await readBuffer(device, buffers.binned)).subarray(
      columns.order * capacity.particles,
    );
    const [gpuTiles, blocks] = [await list('tiles', TileLayout), await list('blocks', BlockLayout)];
    expect(blocks.map(({ key }) => key).sort()).toEqual([...grid.keys].sort());
    expect(gpuTiles.reduce((total, { count }) => total + count, 0)).toBe(store.count);
    for (const { key, particles } of twin.tiles) {
      const ours = gpuTiles.filter((tile) => tile.key === key);
      const rows = ours.flatMap(({ first, count }) => [...order.subarray(first, first + count)]);
      expect(Uint32Array.from(rows).sort()).toEqual(particles);
      const covered = ours[0].blocks.slice(0, 2 ** dim).map((block) => blocks[block].key);
      expect(covered).toEqual(covered.map((_, corner) => key + cornerKey(corner)));
    }
  });

  test('P2G gives the same mass and momentum', async () => {
    run('P2G');
    p2g(twin);
    await expectSumsToMatch();
  });

  test('the grid update gives the same velocities', async () => {
    const masses = grid.sums.filter((_, index) => index % 4 === 3);
    updateBoth();
    const nodes = new Float32Array(await readBuffer(device, backend.storage.buffers.nodes));
    let worst = 0;
    (await list('blocks', BlockLayout)).forEach(({ key }, block) => {
      for (let word = 0; word < 256; word++) {
        const at = 256 * grid.keys.indexOf(key) + word;
        // A node that holds under a hundredth of a particle is as inexact as it is unimportant.
        if (word % 4 < 3 && masses[at >> 2] > 10)
          worst = Math.max(worst, Math.abs(nodes[256 * block + word] - grid.nodes[at]));
      }
    });
    expect(worst).toBeGreaterThan(0);
    expect(worst).toBeLessThan(1e-4);
  });

  test('G2P2G gives the same mass and momentum', async () => {
    run('G2P2G');
    g2p2g(twin);
    await expectSumsToMatch();
  });

  test('G2P gives the same particles', async () => {
    updateBoth();
    run('G2P');
    g2p(twin);
    const [ours, theirs] = [
      await readParticles(scene, backend),
      await readParticles(scene, { columns: async (names) => mapNames(names, (name) => store.columns(scene, name)) }),
    ];
    expect(largestGap(ours.positions, theirs.positions)).toBeLessThan(1e-5 * CELL);
    expect(largestGap(ours.velocities, theirs.velocities)).toBeLessThan(5e-5);
  });
});
