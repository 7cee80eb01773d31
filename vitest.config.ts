import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig, type TestUserConfig } from 'vitest/config';
import { bindImports } from './test/support/bind-imports.ts';
import { LongFirst } from './test/support/sequencer.ts';

const source = fileURLToPath(new URL('src', import.meta.url));

/** The primitives need other settings of the driver, which a process reads once. */
const ISOLATED = ['test/{browser,primitives}/**/*.test.ts'];

/** Pages in a browser, and what takes longest to compile or to simulate. `npm run test:long` runs them. */
const LONG = ['test/**/*.long.test.ts'];

const project = (test: TestUserConfig) => ({
  plugins: [bindImports(source)],
  resolve: {
    alias: [
      { find: /^silt-mpm$/, replacement: `${source}/index.ts` },
      { find: /^silt-mpm\/(three|rapier)$/, replacement: `${source}/integrations/$1/index.ts` },
      { find: /^silt-mpm\/(.*)$/, replacement: `${source}/$1/index.ts` },
    ],
  },
  test: {
    setupFiles: ['test/support/nap.ts', 'test/support/lavapipe.ts', 'test/support/parts.ts'],
    // Dawn does not survive worker threads.
    pool: 'forks',
    // Workers run much code briefly, so V8 would spend a sixth of their time on optimising it.
    execArgv: ['--interrupt-budget=400000', '--no-turbo-loop-peeling'],
    testTimeout: 300_000,
    hookTimeout: 300_000,
    ...test,
  },
});

export default defineConfig({
  test: {
    projects: [
      project({ name: 'isolated', include: ISOLATED, exclude: LONG }),
      project({ name: 'long', include: LONG, testTimeout: 900_000 }),
      // A worker runs one file after another, so it loads the engine and warms up the twin only once.
      project({ name: 'shared', include: ['test/**/*.test.ts'], exclude: [...ISOLATED, ...LONG], isolate: false }),
    ],
    globalSetup: ['test/support/setup.ts'],
    // One more than the cores, since a worker often waits for the driver, a browser or a lock.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: LongFirst },
  },
});
