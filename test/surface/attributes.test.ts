import { CpuSimulation, Simulation, type Scene } from 'silt-mpm';
import { Skin, Surface } from 'silt-mpm/surface';
import { expect, test } from 'vitest';
import { readBuffer } from '../../src/gpu/buffers.ts';
import { largestGap } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';
import { assertParity } from './mesh.ts';

const device = await testDevice();
const CELL = 0.02;

/** Two blocks side by side, of 300 K and 1,500 K, that start at x = `far`. */
function blocks(far: number): Scene {
  const block = (from: number, heat: number, color: number[]) => ({
    ...{ material: 'jelly', attributes: { heat, color } },
    shape: { type: 'box' as const, min: [far + from, 0], max: [far + from + 0.1, 0.1] },
  });
  return {
    ...{ dim: 2, cellSize: CELL, origin: [far, 0], attributes: { color: [0, 0, 0], heat: 0 } },
    ...{ materials: { jelly: { type: 'elastic' } }, bodies: [block(0, 300, [1, -2, 0]), block(0.1, 1500, [0, 1, 0])] },
  };
}
const create = { gpu: (scene: Scene) => Simulation.create(device, scene), cpu: CpuSimulation.create };

test('vertices have the attributes of the particles near them, as in the twin', async () => {
  const sim = await create.gpu(blocks(0));
  const surface = await Surface.create(sim);
  const mesh = await surface.read();
  await assertParity(sim, mesh);
  const { heat, color } = mesh.attributes;
  const seen = new Set<number>();
  heat.forEach((kelvin, vertex) => {
    const side = Math.sign(Math.trunc((mesh.positions[2 * vertex] - 0.1) / (2 * CELL)));
    const share = side === 0 ? (kelvin - 300) / 1200 : (side + 1) / 2;
    const values = [(kelvin - 300) / 1200, ...color.subarray(3 * vertex, 3 * vertex + 3)];
    expect(largestGap(values, [share, 1 - share, 3 * share - 2, 0])).toBeLessThan(1e-3);
    seen.add(Math.round(2 * share));
  });
  expect(seen.size).toBe(3);
  const buffer = new Float32Array(await readBuffer(device, surface.buffers.attributes.heat));
  expect(buffer.slice(0, heat.length)).toEqual(heat);
  sim.destroy();
});

test.each(['gpu', 'cpu'] as const)(
  '%s: relative meshes are the same 10 km out, and follow the origin',
  async (backend) => {
    const open = async (far: number, relative: boolean) => {
      const sim = await create[backend](blocks(far));
      const skinOf = (body: number) =>
        Skin.create(sim, { body, relative, vertices: [far + 0.0123 + 0.1 * body, 0.05] });
      const meshes = await Promise.all([Surface.create(sim, { relative }), skinOf(0), skinOf(1)]);
      const read = () => Promise.all(meshes.map(async (mesh) => (await mesh.read()).positions));
      return { sim, read };
    };
    const [home, away] = [await open(0, false), await open(1e4, true)];
    const expected = await home.read();
    // What does not depend on the order of the vertices.
    const sorted = (positions: Float32Array, shift = 0) =>
      positions
        .filter((_, at) => at % 2 === 0)
        .map((x) => x + shift)
        .sort();
    const expectAt = (found: Float32Array[], shift: number) =>
      found.forEach((positions, at) =>
        expect(largestGap(sorted(positions, shift), sorted(expected[at]))).toBeLessThan(2e-6),
      );
    expectAt(await away.read(), 0);

    for (const [{ sim, read }, far] of [
      [home, 0],
      [away, 1e4],
    ] as const) {
      await sim.setOrigin([far + 32 * CELL, 0]);
      expectAt(await read(), far && 32 * CELL);
    }
    // A vertex with no particles stays where it was in the world.
    await away.sim.removeParticles({ shape: { type: 'box', min: [1e4 - 1, -1], max: [1e4 + 1, 1] } });
    await away.sim.setOrigin([1e4 - 64 * CELL, 0]);
    for (let round = 0; round < 2; round++) expect((await away.read())[2][0]).toBeCloseTo(0.1123 + 64 * CELL, 5);
    for (const { sim } of [home, away]) sim.destroy();
  },
);
