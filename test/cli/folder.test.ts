// A run's folder, and the files in it that are not the run's to remove.
import { copyFileSync, linkSync, mkdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { contentsOf, filesIn, silt, useScratchFolder } from './harness.ts';

useScratchFolder();

const run = (options: string) =>
  silt(`run puddle.json --backend cpu --format csv --duration 0 --out a ${options}`.trim());
const reading = (file: string) => `--set bodies.0.shape={"type":"points","file":"${file}"}`;
const refusal = (cause: RegExp) => ({ code: 2, stderr: expect.stringMatching(cause) });
const FRAME = 'a/frame_00000.csv';

test.each([
  ['by its name', FRAME, () => {}],
  ['through a link', 'seed.csv', () => symlinkSync(FRAME, 'seed.csv')],
  ['through a link to its folder', 'b/frame_00000.csv', () => symlinkSync('a', 'b')],
  ['that is a link', FRAME, () => (renameSync(FRAME, 'seed.csv'), symlinkSync('../seed.csv', FRAME))],
  ['that has a second name', FRAME, () => linkSync(FRAME, 'seed.csv')],
])('--overwrite keeps a file that the scene reads %s', async (_, file, link) => {
  await run('');
  link();
  const before = contentsOf('a');
  expect(await run(`--overwrite ${reading(file)}`)).toMatchObject(refusal(/frame_00000\.csv would be lost/));
  expect(contentsOf('a')).toEqual(before);
});

test('a hard link serves as a copy, and a scene may read other files in the folder', async () => {
  await run('');
  linkSync(FRAME, 'a/seed.csv');
  expect((await run(`--overwrite ${reading('a/seed.csv')}`)).code).toBe(0);
});

test('--resume keeps a file that the scene reads', async () => {
  writeFileSync('seed.csv', 'x,y\n0.1,0.1\n');
  await run(reading('seed.csv'));
  copyFileSync('seed.csv', 'a/frame_00001.csv');
  expect(await run(`--resume --duration 0.03 ${reading('a/frame_00001.csv')}`)).toMatchObject(refusal(/would be lost/));
});

test.each([
  ['run', 'run.json'],
  ['view', 'gallery.json'],
])('silt %s keeps a scene file that is named %s', async (command, name) => {
  renameSync('puddle.json', name);
  expect(await silt(`${command} ${name} --out . --overwrite`)).toMatchObject(refusal(/\.json would be lost/));
  expect(filesIn('.')).toEqual([name]);
});

test.each(['frame_00001.png', 'run.json'])("--overwrite keeps another program's %s", async (name) => {
  mkdirSync('a');
  writeFileSync(`a/${name}`, '{}');
  expect(await run('--overwrite')).toMatchObject(refusal(/has the name of a run's file/));
  expect(filesIn('a')).toEqual([name]);
});

test('--overwrite keeps names that a run never gives', async () => {
  await run('');
  const names = ['frame_000001.csv', '.stats.csv.1.part'];
  for (const name of names) writeFileSync(`a/${name}`, 'mine');
  expect((await run('--overwrite')).code).toBe(0);
  expect(filesIn('a')).toEqual(expect.arrayContaining(names));
});

test("a folder in the place of a run's file is refused before anything is removed", async () => {
  await run('');
  mkdirSync('a/probes.csv');
  const before = filesIn('a');
  expect(await run('--overwrite')).toMatchObject(refusal(/probes\.csv is a folder/));
  expect(filesIn('a')).toEqual(before);
});
