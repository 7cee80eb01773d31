import { cpSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { beforeEach, expect, test } from 'vitest';
import { CpuSimulation } from '../../src/index.ts';
import { loadScene } from '../../src/node/index.ts';
import { readJson, readTable, silt, useScratchFolder } from '../cli/harness.ts';

useScratchFolder();
beforeEach(() => cpSync(fileURLToPath(new URL('version-1', import.meta.url)), 'old', { recursive: true }));

const rowsOf = (path: string) =>
  readTable(path)
    .slice(1)
    .map((row) => row.map(Number));

test('a checkpoint of version 1 opens with the state that its run wrote', async () => {
  const sim = await CpuSimulation.create(await loadScene('old/scene.json'));
  await sim.restore(readFileSync('old/checkpoint.silt'));
  const { ids, positions, velocities, materials, volumeRatios } = await sim.read({ fields: ['volumeRatios'] });
  const rows = [...ids].map((id, at) => {
    const [position, velocity] = [positions, velocities].map((vectors) => vectors.subarray(2 * at, 2 * at + 2));
    return [id, ...position, ...velocity, materials[at], volumeRatios[at]];
  });
  expect(rows).toEqual(rowsOf('old/frame_00002.csv').map((row) => row.map((value) => expect.closeTo(value, 5))));
  expect((await sim.stats()).time).toBeCloseTo(2 / 30, 9);
  expect((await sim.colliders())[1].rotation).toBeCloseTo((3 * (2 / 30) * 180) / Math.PI, 3);
});

test.each(['cpu', 'gpu'])('its run goes on, on the %s', async (backend) => {
  await silt(`run old/scene.json --out old --resume --strict --duration 0.1 --backend ${backend}`);
  expect(readJson('old/run.json')).toMatchObject({ status: 'done', resumedFrom: 2, frames: 4 });
  const [before, after] = [2, 3].map((frame) => rowsOf(`old/frame_0000${frame}.csv`));
  expect(after.length).toBeGreaterThan(before.length);
  const moves = before.map(([, x, y], at) => Math.hypot(after[at][1] - x, after[at][2] - y));
  expect(Math.max(...moves)).toBeLessThan(0.1);
});
