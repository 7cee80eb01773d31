// What only a real process shows: exit codes, signals and a disk that fills.
import { existsSync, readFileSync } from 'node:fs';
import { GifReader } from 'omggif';
import { expect, test, vi } from 'vitest';
import { filesIn, readJson, readTable, startSilt, useScratchFolder } from './harness.ts';

useScratchFolder();

const ENDLESS = 'run puddle.json --backend cpu --out a --size 64 --format gif,csv --duration 1000';
const NO_DRIVER = 'export VK_ICD_FILENAMES=/absent VK_DRIVER_FILES=/absent';

async function stoppedBy(signal: NodeJS.Signals) {
  const { child, ended } = startSilt(ENDLESS);
  try {
    await vi.waitUntil(() => existsSync('a/frame_00002.csv'), { timeout: 120_000, interval: 20 });
  } finally {
    child.kill(signal);
  }
  return ended;
}

function expectWholeFrames() {
  const frames = filesIn('a').filter((name) => name.startsWith('frame_'));
  expect(frames.length).toBeGreaterThan(2);
  for (const frame of frames) expect(readTable(`a/${frame}`).map((row) => row.length)).toEqual(Array(65).fill(6));
  return frames.length;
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

test('Ctrl-C ends a run with all its files complete', async () => {
  expect((await stoppedBy('SIGINT')).code).toBe(130);
  const frames = expectWholeFrames();
  expect(readJson('a/run.json')).toMatchObject({ status: 'interrupted', frames });
  expect(new GifReader(readFileSync('a/animation.gif')).numFrames()).toBe(frames);
  expect(readTable('a/stats.csv')).toHaveLength(frames + 1);
});

test('kill -9 leaves no partial file under a final name', async () => {
  await stoppedBy('SIGKILL');
  expectWholeFrames();
  expect(filesIn('a')).not.toContain('animation.gif');
});

test('a write that fails half-way is named, and leaves nothing of itself', async () => {
  const line = 'run puddle.json --backend cpu --out a --format csv --set cellSize=0.01';
  const { code, stderr } = await startSilt(line, 'export TSX_DISABLE_CACHE=1; ulimit -f 16').ended;
  expect(stderr).toMatch(/error: Cannot write a.frame_00000\.csv: file too large/);
  expect(code).toBe(1);
  expect(filesIn('a')).toEqual(['run.json', 'stats.csv']);
});
