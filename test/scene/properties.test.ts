import fc from 'fast-check';
import { expect, test } from 'vitest';
import { spelledOut } from '../../src/cli/report.ts';
import { CpuSimulation } from '../../src/index.ts';
import { checkLoaded } from '../../src/simulation/check.ts';
import { summarizeScene } from '../../src/simulation/summary.ts';
import { anyScene } from './scenes.ts';

const RUNS = { seed: 11, numRuns: 25 };

test('any scene starts with the particles that its summary counts, inside its tank, and loses none', async () => {
  const property = fc.asyncProperty(anyScene, async (scene) => {
    const { particles, substepsPerFrame } = summarizeScene(checkLoaded(scene));
    const sim = await CpuSimulation.create(scene);
    const { count, positions } = await sim.read();
    expect(count).toBe(particles);
    expect(positions.filter((place) => !(place > 0 && place < 1))).toHaveLength(0);
    await sim.step(1 / 30);
    const stats = await sim.stats();
    expect(stats).toMatchObject({ substeps: substepsPerFrame, escaped: 0, nonFinite: 0 });
    expect(stats.particles + stats.removed).toBeGreaterThanOrEqual(particles);
  });
  await fc.assert(property, RUNS);
});

test('any scene, spelled out as in run.json, moves as it did', async () => {
  const property = fc.asyncProperty(anyScene, async (scene) => {
    const spelled = JSON.parse(JSON.stringify(spelledOut({ ...checkLoaded(scene), written: scene })));
    const both = await Promise.all([scene, spelled].map((input) => CpuSimulation.create(input)));
    for (const sim of both) await sim.step(0.005);
    expect(await both[1].read()).toEqual(await both[0].read());
  });
  await fc.assert(property, RUNS);
});
