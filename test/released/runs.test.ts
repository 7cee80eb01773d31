import { cpSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { GifReader } from 'omggif';
import { expect, test } from 'vitest';
import { CpuSimulation } from '../../src/index.ts';
import { loadScene } from '../../src/node/index.ts';
import { readJson, readTable, silt, useScratchFolder } from '../cli/harness.ts';
import { couplingHeader, expectClose, fieldsOf, splitCheckpoint } from './fixtures.ts';

useScratchFolder();

const copyToOld = (folder: string) =>
  cpSync(fileURLToPath(new URL(`version-1/${folder}`, import.meta.url)), 'old', { recursive: true });

const rowsOf = (path: string) =>
  readTable(path)
    .slice(1)
    .map((row) => row.map(Number));

test('a checkpoint of version 1 opens with the state that its run wrote', async () => {
  copyToOld('wheel');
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
  copyToOld('wheel');
  await silt(`run old/scene.json --out old --resume --strict --duration 0.1 --backend ${backend}`);
  expect(readJson('old/run.json')).toMatchObject({ status: 'done', resumedFrom: 2, frames: 4 });
  const [before, after] = [2, 3].map((frame) => rowsOf(`old/frame_0000${frame}.csv`));
  expect(after.length).toBeGreaterThan(before.length);
  const moves = before.map(([, x, y], at) => Math.hypot(after[at][1] - x, after[at][2] - y));
  expect(Math.max(...moves)).toBeLessThan(0.1);
});

function columnsOf(path: string) {
  const [names, ...rows] = readTable(path);
  const valueOf = (text: string) => (Number.isNaN(Number(text)) ? text : Number(text));
  return Object.fromEntries(names.map((name, at) => [name, rows.map((row) => valueOf(row[at]))]));
}

/** The fields that `silt run` adds to a checkpoint, Rapier's among them. */
function runFieldsOf(path: string) {
  const { run } = splitCheckpoint(readFileSync(path)).header;
  return fieldsOf({ ...run, rapier: couplingHeader(Buffer.from(run.rapier, 'base64')) });
}

// crates/resumed has the files that the release wrote when it resumed crates/run on the CPU.
// The method has been corrected since, so speeds and loads differ, and places agree to a tenth of a cell.
test.each(['cpu', 'gpu'])('a run with Rapier bodies resumes on the %s, close to the release', async (backend) => {
  copyToOld('crates');
  const fields = runFieldsOf('old/run/checkpoint.silt');
  const { code } = await silt(`run old/scene.json --out old/run --resume --strict --duration 0.2 --backend ${backend}`);
  expect([code, readJson('old/run/run.json')]).toMatchObject([0, { status: 'done', resumedFrom: 3, frames: 7 }]);
  for (const name of ['frame_00006.csv', 'stats.csv', 'colliders.csv', 'probes.csv']) {
    const [ours, theirs] = ['run', 'resumed'].map((folder) => columnsOf(`old/${folder}/${name}`));
    expect(Object.keys(ours)).toEqual(expect.arrayContaining(Object.keys(theirs)));
    const pick = (columns, names) => Object.fromEntries(names.map((column) => [column, columns[column]]));
    const exact = ['id', 'material', 'name', 'frame', 'time', 'particles'];
    expectClose(pick(ours, exact), pick(theirs, exact), 1e-9);
    expectClose(pick(ours, ['x', 'y']), pick(theirs, ['x', 'y']), 0.1 * readJson('old/scene.json').cellSize);
  }
  const [gif, released] = ['run', 'resumed'].map(
    (folder) => new GifReader(readFileSync(`old/${folder}/animation.gif`)),
  );
  expect([gif.numFrames(), gif.width, gif.height]).toEqual([released.numFrames(), released.width, released.height]);
  expect(runFieldsOf('old/run/checkpoint.silt')).toEqual(fields);
});
