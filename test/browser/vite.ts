import { join } from 'node:path';
import { build, preview } from 'vite';
import { inject, onTestFinished } from 'vitest';

/** Vite as it comes, with no plugin and no configuration. */
export const PLAIN = { configFile: false, logLevel: 'error' } as const;

/** Serves a folder of static files on loopback until the test ends, and gives its address. */
export async function serveFolder(outDir: string, base = '/') {
  const server = await preview({ ...PLAIN, base, build: { outDir }, preview: { host: '127.0.0.1', port: 0 } });
  onTestFinished(() => server.close());
  return server.resolvedUrls!.local[0];
}

/** Builds a page of the user's project against the packed library, and serves it. */
export async function buildPage(folder: string) {
  const root = join(inject('app'), folder);
  await build({ ...PLAIN, root });
  return serveFolder(join(root, 'dist'));
}
