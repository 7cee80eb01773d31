// A material of your own: bouncing putty, which bounces when dropped and spreads when left alone.
import { readFile } from 'node:fs/promises';
import { Simulation } from 'silt-mpm';
import { openDevice } from 'silt-mpm/node';

const density = 1100;
const parameters = { shear_modulus: 2e4, bulk_modulus: 1e5, relaxation_time: 0.1 };

const device = await openDevice();
const sim = await Simulation.create(device, {
  dim: 2,
  cellSize: 0.01,
  materials: {
    putty: {
      type: 'custom',
      wgsl: await readFile(new URL('custom-material.wgsl', import.meta.url), 'utf8'),
      file: 'custom-material.wgsl',
      density,
      parameters,
      waveSpeed: Math.sqrt((parameters.bulk_modulus + (4 / 3) * parameters.shear_modulus) / density),
    },
  },
  bodies: [{ material: 'putty', shape: { type: 'sphere', center: [0, 0.3], radius: 0.05 } }],
  colliders: [{ shape: { type: 'plane', point: [0, 0], normal: [0, 1] } }],
});
for (let frame = 1; frame <= 20; frame++) {
  await sim.step(0.1);
  const heights = (await sim.read()).positions.filter((_, index) => index % 2 === 1);
  const [low, high] = [Math.min(...heights), Math.max(...heights)];
  console.log(`${(frame / 10).toFixed(1)} s: ${low.toFixed(3)} m off the floor, ${(high - low).toFixed(3)} m tall`);
}
device.destroy();
