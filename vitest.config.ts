import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { bindImports } from './test/support/bind-imports.ts';
import { LongFirst } from './test/support/sequencer.ts';

const source = fileURLToPath(new URL('src', import.meta.url));

export default defineConfig({
  plugins: [bindImports(source)],
  resolve: {
    alias: [
      { find: /^silt-mpm$/, replacement: `${source}/index.ts` },
      { find: /^silt-mpm\/(three|rapier)$/, replacement: `${source}/integrations/$1/index.ts` },
      { find: /^silt-mpm\/(.*)$/, replacement: `${source}/$1/index.ts` },
    ],
  },
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/setup.ts'],
    setupFiles: ['test/support/nap.ts', 'test/support/lavapipe.ts'],
    // Dawn does not survive worker threads.
    pool: 'forks',
    // Most of the time goes on compiling shaders and on the twin, each on one core.
    maxWorkers: '100%',
    sequence: { sequencer: LongFirst },
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
