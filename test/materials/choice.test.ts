import { CpuSimulation, Simulation } from 'silt-mpm';
import { expect, test, vi } from 'vitest';
import { compileOnce } from '../../src/gpu/cache.ts';
import { ball, mixedScene } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';

const device = await testDevice();

const sceneOf = (materials, used = Object.keys(materials)[0]) =>
  mixedScene(2, { solver: 'explicit', materials, bodies: [{ material: used, shape: ball(2, [0, 0], 0.03) }] });

/** All the WGSL that a scene hands to the device. */
async function compiledFor(scene) {
  const modules = vi.spyOn(device, 'createShaderModule');
  (await Simulation.create(device, scene)).destroy();
  const code = modules.mock.calls.map(([{ code }]) => code).join('\n');
  modules.mockRestore();
  return code;
}

test('a scene compiles only the materials that it uses: water pays nothing for the SVD', async () => {
  const materials = { water: { type: 'fluid' }, grit: { type: 'sand' }, powder: { type: 'snow' } };
  const [water, sand] = [await compiledFor(sceneOf(materials, 'water')), await compiledFor(sceneOf(materials, 'grit'))];
  const [fluidOnly, sandOnly, snowOnly] = [/bulk_viscosity/, /fn \w*(svd|orthogonalize)|tensile/, /hardening/];
  const uses = (code) => [fluidOnly, sandOnly, snowOnly].map((pattern) => pattern.test(code));
  expect(uses(water)).toEqual([true, false, false]);
  expect(uses(sand)).toEqual([false, true, false]);
});

test('a device compiles the same shaders once, whatever numbers a scene has, and a fault every time', async () => {
  const clay = (yieldStress) => sceneOf({ clay: { type: 'plastic', yieldStress } });
  expect(await compiledFor(clay(1000))).toMatch(/fn main/);
  expect(await compiledFor({ ...clay(2000), cellSize: 0.01, gravity: [1, 0] })).toBe('');
  expect(await compiledFor({ ...clay(2000), wallFunction: true })).toMatch(/wall_drag/);
  const compile = vi.fn().mockRejectedValueOnce(new Error('Full.')).mockResolvedValue('kernel');
  await expect(compileOnce(device, {}, 1, compile)).rejects.toThrow('Full.');
  for (let again = 0; again < 2; again++) expect(await compileOnce(device, {}, 1, compile)).toBe('kernel');
  expect(compile).toHaveBeenCalledTimes(2);
});

test.each([
  [{ type: 'elastic', youngModulus: 2e14 }, 'youngModulus'],
  [{ type: 'elastic', poissonRatio: 0.499999999999 }, 'poissonRatio or youngModulus'],
  [{ type: 'fluid', bulkModulus: 1e14 }, 'bulkModulus'],
  [{ type: 'fluid', viscosity: 1e8 }, 'viscosity'],
  [{ type: 'sand', youngModulus: 1e14 }, 'youngModulus'],
  [{ type: 'snow', youngModulus: 1e14 }, 'youngModulus'],
  [{ type: 'plastic', youngModulus: 1e14 }, 'youngModulus'],
  [{ type: 'custom', wgsl: '', waveSpeed: 1e6 }, 'waveSpeed'],
  [{ type: 'custom', wgsl: '', waveSpeed: 1, maxViscosity: 1e8 }, 'maxViscosity'],
])('%j needs over 100,000 substeps a frame, and is told to lower its %s', async (material, field) => {
  const scene = sceneOf({ water: { type: 'fluid' }, stuff: material });
  scene.bodies.push({ material: 'stuff', shape: ball(2, [0.1, 0.1], 0.03) });
  const buffers = vi.spyOn(device, 'createBuffer');
  for (const creation of [() => Simulation.create(device, scene), () => CpuSimulation.create(scene)]) {
    await expect(creation()).rejects.toMatchObject({
      code: 'invalid-scene',
      message: expect.stringMatching(
        `materials.stuff: needs [\\d,]+ substeps a frame, .* 100,000; lower its ${field},`,
      ),
    });
  }
  expect(buffers).not.toHaveBeenCalled();
  buffers.mockRestore();
});

test('a material that is too stiff does no harm while nothing is made of it', async () => {
  const twin = await CpuSimulation.create(
    sceneOf({ water: { type: 'fluid' }, gem: { type: 'elastic', youngModulus: 2e14 } }),
  );
  await twin.step(0.01);
  expect((await twin.stats()).substeps).toBeLessThan(100);
});
