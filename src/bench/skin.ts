import { isSoftware } from '../gpu/device.ts';
import { Simulation } from '../simulation/gpu.ts';
import { Skin } from '../surface/skin/skin.ts';
import { Stopwatch } from './stopwatch.ts';

/** Particles, and vertices. */
const HARDWARE = [
  [30_000, 100_000],
  [1_000_000, 100_000],
  [1_000_000, 1_000_000],
];
const SOFTWARE = [[4000, 4000]];
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** On the unit sphere, along a spiral, so that vertices next in order are far apart: the worst case for the cache. */
function spiral(count: number): Float32Array {
  return new Float32Array(3 * count).map((_, at) => {
    const vertex = Math.floor(at / 3);
    const y = 1 - (2 * vertex + 1) / count;
    return at % 3 === 1 ? y : Math.sqrt(1 - y * y) * Math.sin(GOLDEN_ANGLE * vertex + (at % 3) * (Math.PI / 4));
  });
}

/** Times the skin of a spinning ball of jelly. */
export async function benchSkin(device: GPUDevice): Promise<void> {
  const software = isSoftware(device);
  const stopwatch = await Stopwatch.create(device);
  const rows = [];
  for (const [particles, count] of software ? SOFTWARE : HARDWARE) {
    const sim = await Simulation.create(device, {
      dim: 3,
      cellSize: 2 * Math.cbrt((4 * Math.PI) / 3 / particles),
      gravity: [0, 0, 0],
      materials: { jelly: { type: 'elastic' } },
      bodies: [
        { material: 'jelly', shape: { type: 'sphere', center: [0, 0, 0], radius: 1 }, angularVelocity: [1, 2, 3] },
      ],
    });
    await sim.step(0.05);
    const vertices = spiral(count);
    const start = performance.now();
    const skin = await Skin.create(sim, { body: 0, vertices });
    const created = performance.now() - start;
    const record = (pass: GPUComputePassEncoder): void => skin.record(pass);
    const onGpu = device.features.has('timestamp-query') ? await stopwatch.onGpu(record, 20) : NaN;
    const figures = {
      'GPU, ms': onGpu / 1000,
      'wall, ms': (await stopwatch.onWall(record)) / 1000,
      'create, ms': created,
    };
    const rounded = Object.entries(figures).map(([name, figure]) => [name, Number(figure.toPrecision(3))]);
    rows.push({ particles: (await sim.stats()).particles, vertices: count, ...Object.fromEntries(rounded) });
    skin.destroy();
    sim.destroy();
  }
  stopwatch.destroy();
  console.table(rows);
}
