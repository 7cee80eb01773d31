import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

test('the boids example agrees with brute force', async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ['--import', 'tsx', 'sims/boids.ts']);
  expect(Number(/each with (\S+) others/.exec(stdout)?.[1])).toBeGreaterThan(5);
  expect(Number(/brute force: (\S+) m\/s/.exec(stdout)?.[1])).toBeLessThan(1e-4);
});
