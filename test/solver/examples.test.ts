import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

const tsx = async (file) => (await promisify(execFile)(process.execPath, ['--import', 'tsx', file])).stdout;

test('sims/headless.ts runs a dam break', async () => {
  const [, count, front] = (await tsx('sims/headless.ts')).match(/of (\d+) particles is at x = ([\d.]+)/);
  expect(Number(count)).toBe(800);
  // Martin and Moyce put it at 3.26 column widths, after their gate's delay.
  expect(Math.abs(Number(front) / 0.2 / 3.26 - 1)).toBeLessThan(0.12);
});

test('sims/parity.ts finds the GPU and its twin together', async () => {
  expect(await tsx('sims/parity.ts')).toMatch(/Frame 5: \d+ particles, at most \d\.\de-[4-9] cells apart/);
});
