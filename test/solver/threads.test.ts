import { beforeAll, expect, test, vi } from 'vitest';
import { Simulation } from 'silt-mpm';
import { ListHeadLayout, TileLayout } from '../../src/generated/mpm.ts';
import { readBuffer } from '../../src/gpu/buffers.ts';
import { unpackStruct } from '../../src/gpu/struct.ts';
import { testDevice } from '../support/device.ts';
import { ball, box, CELL, expectSameBits, mixedScene } from './scenes.ts';

const device = await testDevice();
const compiles = vi.spyOn(device, 'createShaderModule');

/** Drops on the floor, each in a block of its own. Every small size class has more than fill the widest batch. */
const drops = [...Array(13).fill(9), ...Array(9).fill(32), ...Array(5).fill(63), 200].map((count, drop) => {
  const middle = [8 * (drop % 6) + 3.5, 1, 8 * Math.floor(drop / 6) + 19.5];
  const positions = Array.from({ length: 3 * count }, (_, at) => {
    const spread = ((Math.floor(at / 3) * [0.8192, 0.671, 0.5497][at % 3]) % 1) - 0.5;
    return CELL * (middle[at % 3] + 1.8 * spread);
  });
  return { material: drop % 2 ? 'water' : 'jelly', shape: { type: 'points', positions }, velocity: [0.3, -1, 0] };
});

const scene = mixedScene(3, {
  origin: [0, 0, 0],
  particlesPerCell: 27,
  bodies: [
    { material: 'water', shape: box(3, [0, 0, 0.02], [0.12, 0.12, 0.12]), velocity: [0.5, -0.5, 0] },
    { material: 'jelly', shape: ball(3, [0.16, 0.04, 0.07], 0.04), velocity: [-1, -1, 0], angularVelocity: [1, 2, 5] },
    ...drops,
  ],
  colliders: [
    { shape: { type: 'plane', point: [0, 0, 0], normal: [0, 1, 0] }, friction: 0.3 },
    { shape: ball(3, [0.06, 0.14, 0.07], 0.025), density: 800, velocity: [0.1, -1, 0] },
  ],
});

/** Runs the scene on a device that claims to be software or hardware. Gives the threads of each transfer's shader. */
async function runAs(isFallbackAdapter, changes = {}) {
  Object.defineProperty(device, 'adapterInfo', { value: { isFallbackAdapter, vendor: 'nvidia' }, configurable: true });
  compiles.mockClear();
  const sim = await Simulation.create(device, { ...scene, ...changes });
  const threads = compiles.mock.calls
    .filter(([{ code }]) => code.includes('@workgroup_size(TILE_THREADS)'))
    .map(([{ label, code }]) => [label, Number(/const TILE_THREADS\b[^=]*= *(\d+)/.exec(code)[1])]);
  await sim.step(0.004);
  return { sim, threads: Object.fromEntries(threads) };
}

let software;
beforeAll(async () => {
  software = await runAs(true);
});

test.each([
  ['a large scene', { maxParticles: 2 ** 18 }, { reorder: 128, P2G: 192, G2P2G: 128, G2P: 128 }],
  ['a small scene', {}, { reorder: 256, P2G: 256, G2P2G: 256, G2P: 256 }],
])('the threads that hardware has for %s give the same bits as 128', async (_, changes, threads) => {
  const hardware = await runAs(false, changes);
  expect(software.threads).toEqual({ reorder: 128, P2G: 128, G2P2G: 128, G2P: 128 });
  // A shader that is the same as the software's is not compiled again.
  expect({ ...software.threads, ...hardware.threads }).toEqual(threads);
  await expectSameBits(software.sim, hardware.sim);
  const colliders = await hardware.sim.colliders();
  expect(colliders).toEqual(await software.sim.colliders());
  for (const { force } of colliders) expect(Math.abs(force[1])).toBeGreaterThan(0.1);

  // The scene must keep what makes it a test: full tiles, and full batches of every class, all near a collider.
  const bytes = await readBuffer(device, hardware.sim.gpu.storage.buffers.tiles);
  const tiles = Array.from({ length: unpackStruct(ListHeadLayout, bytes).count }, (_, at) =>
    unpackStruct(TileLayout, bytes, ListHeadLayout.size + at * TileLayout.size),
  );
  const near = (low, high) =>
    tiles.filter(({ nearCount, groupParticles }) => nearCount > 0 && groupParticles > low && groupParticles <= high);
  expect(near(1024, Infinity).length).toBeGreaterThan(1);
  expect(near(64, 256).length).toBeGreaterThan(0);
  expect(near(32, 64).length).toBeGreaterThan(4);
  expect(near(16, 32).length).toBeGreaterThan(8);
  expect(near(0, 16).length).toBeGreaterThan(12);
  hardware.sim.destroy();
});
