// Frames of many particles are encoded on other threads. Here small ones are too.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { HEAVY } from '../../src/cli/recorder.ts';
import { SiltError } from '../../src/errors.ts';
import { CpuSimulation } from '../../src/index.ts';
import { Threads } from '../../src/node/output/threads.ts';
import { contentsOf, filesIn, FOUNTAIN, readJson, readTable, silt, useScratchFolder } from './harness.ts';

useScratchFolder();

const usual = { ...HEAVY };
const useThreads = () => Object.assign(HEAVY, { particles: 1 });
const run = (options: string) => silt(`run puddle.json --backend cpu --size 48 ${options}`);
const FRAME = { dim: 2 as const, particles: { count: 1, ids: Uint32Array.of(7), positions: Float64Array.of(1, 2) } };

afterEach(() => {
  Object.assign(HEAVY, usual);
  vi.restoreAllMocks();
});

/** Calls `action` as the third step starts, which is before frame 2 is encoded. */
function atThirdStep(action: () => unknown) {
  const { step } = CpuSimulation.prototype;
  const spy = vi.spyOn(CpuSimulation.prototype, 'step').mockImplementation(async function (this: CpuSimulation, dt) {
    if (spy.mock.calls.length === 3) action();
    return step.call(this, dt);
  });
}

test('threads write the same files, also in a run that is interrupted and resumed', async () => {
  writeFileSync('puddle.json', JSON.stringify(FOUNTAIN));
  const options = '--format gif,png,csv,ply,vtk,npy,obj,usd --surface --duration 0.2';
  await run(`--out whole ${options}`);
  useThreads();
  atThirdStep(() => process.emit('SIGTERM', 'SIGTERM'));
  expect((await run(`--out a ${options}`)).code).toBe(143);
  expect(readJson('a/run.json')).toMatchObject({ status: 'interrupted', frames: 4 });
  await run('--out a --resume --duration 0.2');
  expect(contentsOf('a')).toEqual(contentsOf('whole'));
});

test('a frame that cannot be written ends the run there, and later ones leave nothing', async () => {
  useThreads();
  atThirdStep(() => mkdirSync('a/frame_00002.ply/in-the-way', { recursive: true }));
  const { code, stderr } = await run('--out a --format ply --duration 1');
  expect([code, stderr]).toEqual([1, expect.stringMatching(/error: Cannot write a.frame_00002\.ply/)]);
  expect(readJson('a/run.json')).toMatchObject({ status: 'failed', frames: 2 });
  expect(filesIn('a').filter((name) => name.includes('frame'))).toEqual([0, 1, 2].map((at) => `frame_0000${at}.ply`));
});

test('frames that wait for a thread are still written when a step fails', async () => {
  useThreads();
  atThirdStep(() => {
    throw new SiltError('limit-exceeded', 'No room.');
  });
  expect((await run('--out a --format npy --duration 1')).stderr).toContain('error: No room.');
  expect(readJson('a/run.json')).toMatchObject({ status: 'failed', frames: 3 });
  expect([filesIn('a').filter((name) => name.includes('frame')).length, readTable('a/stats.csv').length]).toEqual([
    3, 4,
  ]);
});

test("a thread's error keeps its code, and a thread that ends fails its work", async () => {
  const threads = new Threads();
  await threads.run('csv', [FRAME, 'a.csv', 'draft']);
  expect(readFileSync('draft', 'utf8')).toBe('id,x,y\n7,1,2\n');
  await expect(threads.run('csv', [FRAME, 'b.csv', 'no/draft'])).rejects.toMatchObject({
    code: 'io',
    message: expect.stringContaining('Cannot write b.csv'),
  });
  await threads.close();
  const cut = expect(threads.run('csv', [FRAME, 'c.csv', 'late'])).rejects.toThrow(/thread ended before/);
  await threads.close();
  await cut;
});
