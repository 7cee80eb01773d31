import { existsSync, rmdirSync, statSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { CpuSimulation } from '../../src/index.ts';
import { FolderLock } from '../../src/node/output/lock.ts';
import { contentsOf, filesIn, readJson, silt, startSilt, useScratchFolder } from './harness.ts';

useScratchFolder();

const RUN = 'run puddle.json --backend cpu --format csv,gif --size 32 --out a';

test('a folder that is in use is refused, and left as it was', async () => {
  await silt(`${RUN} --duration 0`);
  const before = contentsOf('a');
  const lock = await FolderLock.take('a');
  const second = await silt(`${RUN} --overwrite`).finally(() => lock.release());
  expect(second).toMatchObject({ code: 2, stderr: expect.stringContaining('a is in use by another run') });
  expect(contentsOf('a')).toEqual(before);
});

test('the lock stays fresh during a long frame', async () => {
  const lock = await FolderLock.take('a');
  const touched = () => statSync('a/.silt.lock').mtimeMs;
  const first = touched();
  const nap = new Int32Array(new SharedArrayBuffer(4));
  for (let naps = 0; naps < 1000 && touched() === first; naps++) Atomics.wait(nap, 0, 0, 100);
  expect(touched()).not.toBe(first);
  await lock.release();
  expect(filesIn('a')).toEqual([]);
});

test('a run that loses its lock goes on', async () => {
  const { step } = CpuSimulation.prototype;
  vi.spyOn(CpuSimulation.prototype, 'step').mockImplementationOnce(function (this: CpuSimulation, dt) {
    rmdirSync('a/.silt.lock');
    return step.call(this, dt);
  });
  expect((await silt(RUN)).code).toBe(0);
});

test('a run that is replaced while it is suspended leaves the folder to the new one', async () => {
  const { child, ended } = startSilt(`${RUN} --duration 1000`);
  try {
    await vi.waitUntil(() => existsSync('a/frame_00001.csv'), { timeout: 120_000, interval: 20 });
    child.kill('SIGSTOP');
    expect((await silt(`${RUN} --overwrite --duration 0 --format none`)).code).toBe(0);
    const [record, files] = [readJson('a/run.json'), contentsOf('a')];
    child.kill('SIGCONT');
    expect((await ended).code).toBe(1);
    expect(readJson('a/run.json')).toEqual(record);
    expect(contentsOf('a')).toMatchObject(files);
  } finally {
    child.kill('SIGKILL');
  }
});
