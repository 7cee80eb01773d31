import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** What the tests fetch goes here, so nothing is installed system-wide and root is not needed. */
export const CACHE = fileURLToPath(new URL('../../node_modules/.cache/silt-drivers', import.meta.url));

export function run(folder: string, command: string, ...args: string[]) {
  execFileSync(command, args, { cwd: folder, stdio: 'pipe', maxBuffer: Infinity });
}

export const isOnPath = (command: string) => !spawnSync(command, ['--version']).error;

/** Unpacks into `folder` the Debian packages that `apt-get` downloads when it is given `args`. */
export function unpackDebian(folder: string, ...args: string[]) {
  // Private package lists: the system's may be empty or stale, and only root can refresh them.
  const lists = join(folder, 'lists');
  mkdirSync(join(lists, 'partial'), { recursive: true });
  const settings = [`Dir::State::Lists=${lists}`, `Dir::Cache=${lists}`, `Dir::Cache::Archives=${folder}`];
  const apt = [...settings, 'Debug::NoLocking=1'].flatMap((setting) => ['-o', setting]);
  // An unrelated source that is down fails the update; the download says whether that matters.
  spawnSync('apt-get', [...apt, 'update']);
  run(folder, 'apt-get', ...apt, ...args);
  for (const archive of readdirSync(folder).filter((file) => file.endsWith('.deb'))) {
    run(folder, 'dpkg-deb', '--extract', archive, '.');
    rmSync(join(folder, archive));
  }
  rmSync(lists, { recursive: true });
}

/** Such as `folder/usr/lib/x86_64-linux-gnu`. */
export function librariesIn(folder: string) {
  const libraries = join(folder, 'usr/lib');
  return join(libraries, readdirSync(libraries).find((name) => name.includes('-linux-')) ?? '');
}
