// Finds or fetches a Python that has OpenUSD and meshio, which read back what Silt writes.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CACHE, isOnPath, run } from './fetching.ts';

export function ensurePython(): string {
  const folder = join(CACHE, 'python');
  const [prefix, complete] = [join(folder, 'prefix'), join(folder, 'complete')];
  const fetched = join(prefix, 'bin/python');
  if (existsSync(complete)) return fetched;
  if (spawnSync('python3', ['-c', 'import meshio, pxr.Usd']).status === 0) return 'python3';
  if (!isOnPath('micromamba')) {
    throw new Error('The tests of file formats need micromamba on the PATH, or a python3 with usd-core and meshio.');
  }
  console.log(`Fetching conda-forge's openusd and meshio into ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  run(folder, 'micromamba', 'create', '-y', '-p', prefix, '-c', 'conda-forge', 'openusd', 'meshio');
  writeFileSync(complete, '');
  return fetched;
}

/** What they find in each file. A warning, which is how USD tells of a bad file, is a failure. */
export function readBack(...files: string[]) {
  const script = fileURLToPath(new URL('read-back.py', import.meta.url));
  const { status, stdout, stderr } = spawnSync(ensurePython(), [script, ...files], {
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (status !== 0 || stderr) throw new Error(stderr);
  return JSON.parse(stdout);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) ensurePython();
