import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

// Both src/node/ and dist/node/ are two folders below the package's root.
export const VERSION: string = createRequire(import.meta.url)('../../package.json').version;
export const VIEWER_FOLDER = fileURLToPath(new URL('../../dist/viewer', import.meta.url));
export const SIMS_FOLDER = fileURLToPath(new URL('../../sims', import.meta.url));
