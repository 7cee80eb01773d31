// What only a real process shows: exit codes, signals and a disk that fills.
import { existsSync, readFileSync } from 'node:fs';
import { GifReader } from 'omggif';
import { expect, test, vi } from 'vitest';
import { readBack } from '../support/python.ts';
import { contentsOf, filesIn, readJson, readTable, silt, startSilt, useScratchFolder } from './harness.ts';

useScratchFolder();

const RUN = 'run puddle.json --backend cpu --size 64 --format gif,csv,vtk,usd --surface --resume';
const NO_DRIVER = 'export VK_ICD_FILENAMES=/absent VK_DRIVER_FILES=/absent';

async function stoppedBy(signal: NodeJS.Signals, options = '') {
  const { child, ended } = startSilt(`${RUN} --out a --duration 1000 ${options}`.trim());
  try {
    await vi.waitUntil(() => existsSync('a/frame_00002.csv'), { timeout: 120_000, interval: 20 });
  } finally {
    child.kill(signal);
  }
  return ended;
}

function expectWholeFrames() {
  const frames = filesIn('a').filter((name) => /^frame_.*csv$/.test(name));
  expect(frames.length).toBeGreaterThan(2);
  for (const frame of frames) expect(readTable(`a/${frame}`).map((row) => row.length)).toEqual(Array(65).fill(6));
  return frames.length;
}

async function expectResumeToMend(frames: number) {
  for (const out of ['a', 'whole'])
    expect((await silt(`${RUN} --out ${out} --duration ${(frames + 2) / 30}`)).code).toBe(0);
  expect(contentsOf('a')).toEqual(contentsOf('whole'));
}

test('a GPU run prints only JSON on standard output, and exits by itself', async () => {
  const { code, stdout } = await startSilt('run puddle.json --backend gpu --format csv --json').ended;
  expect(JSON.parse(stdout)).toMatchObject({ status: 'done', backend: 'gpu', stats: { particles: 64 } });
  expect(code).toBe(0);
});

test.runIf(process.platform === 'linux')('with no driver, --backend gpu says how to get one', async () => {
  const { code, stderr } = await startSilt('run puddle.json --backend gpu', NO_DRIVER).ended;
  expect(stderr).toMatch(/No WebGPU adapter[^]*VK_ICD_FILENAMES[^]*--backend cpu/);
  expect(code).toBe(1);
  expect(filesIn('.')).toEqual(['puddle.json']);
});

test.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
] as const)('%s ends a run with its files complete, and a checkpoint of its last frame', async (signal, code) => {
  expect((await stoppedBy(signal)).code).toBe(code);
  const frames = expectWholeFrames();
  expect(readJson('a/run.json')).toMatchObject({ status: 'interrupted', frames });
  expect(new GifReader(readFileSync('a/animation.gif')).numFrames()).toBe(frames);
  expect(readTable('a/stats.csv')).toHaveLength(frames + 1);
  await expectResumeToMend(frames);
  expect(readJson('a/run.json').resumedFrom).toBe(frames - 1);
});

test.each([
  ['before the first checkpoint', '', false],
  ['between checkpoints', '--checkpoint-every 0', true],
])('kill -9 %s leaves no partial file under a final name, and a run that resumes', async (_, options, goesOn) => {
  await stoppedBy('SIGKILL', options);
  expect(filesIn('a').includes('animation.gif')).toBe(goesOn);
  expect(readBack('a/stage.usda')[0].frames.at(-1)['/Silt/Surfaces/water'].points.length).toBeGreaterThan(0);
  await expectResumeToMend(expectWholeFrames());
  expect(readJson('a/run.json').resumedFrom !== null).toBe(goesOn);
});

test('a write that fails half-way is named, leaves nothing of itself, and can be made good', async () => {
  const line = `${RUN} --out a --duration 1000 --checkpoint-every 0`;
  const { code, stderr } = await startSilt(line, 'export TSX_DISABLE_CACHE=1; ulimit -f 48').ended;
  expect(stderr).toMatch(/error: Cannot write a.animation\.gif: file too large/);
  expect(code).toBe(1);
  expect(filesIn('a').filter((name) => name.startsWith('.'))).toEqual([]);
  const frames = expectWholeFrames();
  expect(new GifReader(readFileSync('a/animation.gif')).numFrames()).toBe(frames - 1);
  await expectResumeToMend(frames);
});

test.each([
  ['output', 1, /^error: Cannot write standard output: bad file descriptor\.\n$/m],
  ['error', 2, /^$/],
])('a standard %s that cannot be written fails the command, but not its files', async (_, stream, message) => {
  const { code, stderr } = await startSilt(`${RUN} --out a`, `exec ${stream}< puddle.json`).ended;
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect([code, readJson('a/run.json').status]).toEqual([1, 'done']);
});
