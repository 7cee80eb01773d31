// A user's project: the packed library and three, with no network needed to install them.
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { run } from './fetching.ts';

const checkout = fileURLToPath(new URL('../..', import.meta.url));

function pack(folder: string) {
  run(checkout, 'npm', 'pack', '--pack-destination', folder);
  return readdirSync(folder).find((file) => file.endsWith('.tgz'))!;
}

/**
 * Gives the project's folder, which has the browser examples in `web/`. THREE can name another three's folder, and
 * SILT_TARBALL a tarball that is packed already.
 */
export function createApp() {
  const app = mkdtempSync(join(tmpdir(), 'silt-app-'));
  const installed = join(app, 'node_modules/silt-mpm');
  mkdirSync(installed, { recursive: true });
  const tarball = process.env.SILT_TARBALL ?? pack(app);
  run(app, 'tar', '-xzf', tarball, '-C', installed, '--strip-components=1');
  const { dependencies, peerDependencies } = JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8'));
  for (const name of Object.keys({ ...dependencies, ...peerDependencies })) {
    const link = join(app, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    const other = name === 'three' && process.env.THREE;
    symlinkSync(other ? resolve(other) : join(checkout, 'node_modules', name), link, 'junction');
  }
  writeFileSync(join(app, 'package.json'), '{ "type": "module" }');
  cpSync(join(installed, 'sims/web'), join(app, 'web'), { recursive: true });
  return app;
}
