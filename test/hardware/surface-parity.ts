// Surfaces at sizes that only a real GPU gets through, where a race would show. It throws at the first mismatch.
//
//   npm run shaders && npx tsx test/hardware/surface-parity.ts
import assert from 'node:assert/strict';
import { damBreak, MID_SPLASH, withBalls } from '../../src/bench/scenes.ts';
import { Simulation, type Scene } from '../../src/index.ts';
import { openDevice } from '../../src/node/device.ts';
import { Surface } from '../../src/surface/index.ts';
import { assertClosed, assertParity, volumeOf } from '../surface/mesh.ts';

const device = await openDevice();
const software = device.adapterInfo.isFallbackAdapter;
const dam = (dim: 2 | 3, particles: number): Scene =>
  damBreak(dim, software ? Math.min(particles, 27_000) : particles, { type: 'fluid' });

for (const [scene, withTwin] of [
  [{ ...dam(3, 1e6), solver: 'explicit' }, false],
  [{ ...dam(3, 1e6), solver: 'incompressible' }, false],
  [{ ...withBalls(dam(3, 27_000)), solver: 'explicit' }, true],
  [{ ...dam(2, 20_000), solver: 'incompressible' }, true],
] as const) {
  const sim = await Simulation.create(device, scene);
  const early = await Surface.create(sim);
  for (let frame = 0; frame < (software ? 1 : 60 * MID_SPLASH); frame++) await sim.step(1 / 60);
  // The two have grown differently, and so have tables of different sizes.
  const late = await Surface.create(sim);
  const mesh = await early.read();
  for (const surface of [early, late, late]) assert.deepEqual(await surface.read(), mesh);
  assertClosed(mesh);
  const { particles } = await sim.stats();
  const excess = volumeOf(mesh) / (particles * sim.live.scene.particleVolume) - 1;
  console.log(`${particles} particles, ${scene.solver}: closed, repeatable, volume ${(100 * excess).toFixed(2)}% off`);
  if (withTwin) console.log(await assertParity(sim, mesh));
  // A software driver runs one frame, when all the balls are still under water. Each is only four voxels across.
  if (!software || scene.colliders!.length === 1) assert.ok(Math.abs(excess) < 0.03);
  for (const owned of [early, late, sim]) owned.destroy();
}
device.destroy();
