import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = fileURLToPath(new URL('src', import.meta.url));

export default defineConfig({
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
    // Dawn does not survive worker threads.
    pool: 'forks',
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
