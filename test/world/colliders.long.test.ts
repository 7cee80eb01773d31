import { expect, test } from 'vitest';
import { CpuSimulation, Simulation } from 'silt-mpm';
import { box, mean } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';
import { funnel, paddle, thinCup } from './cases.ts';

const device = await testDevice('shared');
const gpu = (scene) => Simulation.create(device, scene);
const twin = (scene) => CpuSimulation.create(scene);
const coarse = (dim) => ({ dim, cellSize: 0.02 });

test.each([
  ['a cup', 2, twin, { seconds: 3 }],
  ['a carried cup', 2, twin, { carried: true, seconds: 3 }],
  ['a carried cup made of lines, for a second,', 2, twin, { carried: true, faces: true, seconds: 1 }],
  ['a round carried cup, for a second,', 3, gpu, { carried: true, seconds: 1 }],
])('%s with walls a fifth of a cell thick keeps its water at its level (%iD)', async (_, dim, create, options) => {
  for (const solver of options.carried && dim === 2 ? ['explicit', 'incompressible'] : ['explicit']) {
    const { kept, level } = await thinCup((scene) => create({ ...scene, solver }), coarse(dim), options);
    expect(kept, solver).toBeGreaterThanOrEqual(0.999);
    // In long steps, a cup only six cells across seems a little wider than it is.
    expect(Math.abs(level - 1), solver).toBeLessThan(solver === 'incompressible' ? 0.07 : 0.05);
  }
});

// Its walls are one piece, so a point in a corner sees only the nearer of them.
test.each([
  ['square', 0, 0.0005, 0.03, [-0.1, 0.4, -0.1, 0, 0.1, 0, 0.1, 0.4]],
  ['wide-footed', 5, 0.004, 0.024, [-0.02, 0.4, -0.13, 0, 0.13, 0, 0.02, 0.4]],
  ['pointed', 3, 0.004, 0.015, [-0.2, 0.4, 0, -0.1, 0.2, 0.4]],
])(
  'long steps lose no water, nor its volume, in the corners of a thin %s jar',
  async (_, at, thickness, height, ring) => {
    const sim = await twin({
      ...{ ...coarse(2), origin: [0.0037 * at, 0.0071 * at], materials: { water: { type: 'fluid' } } },
      bodies: [{ material: 'water', shape: box(2, [-0.05, 0.06], [0.05, 0.18]), velocity: [1, -1] }],
      colliders: [{ shape: { type: 'polygon', vertices: [...ring, ring[0], ring[1]], thickness } }],
    });
    for (let frame = 0; frame < 120; frame++) await sim.step(1 / 60);
    const { positions } = await sim.read();
    expect(Math.min(...positions)).toBeGreaterThan(-0.13);
    expect(Math.abs(mean(positions, 2, 1) - height)).toBeLessThan(0.01);
  },
);

test("sand pours through a thin funnel's spout, and not through its side", async () => {
  for (const create of [gpu, twin]) {
    const { seeped, poured } = await funnel(create, coarse(2), 0.6);
    expect(seeped).toBe(0);
    expect(poured).toBeGreaterThan(0.1);
  }
});

test.each([
  [2, twin, 128],
  [3, gpu, 1024],
])('a thin paddle that crosses eight cells a frame passes through no grain (%iD)', async (dim, create, particles) => {
  expect(await paddle(create, coarse(dim))).toEqual({ particles, passed: 0 });
});
