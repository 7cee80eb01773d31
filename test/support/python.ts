// Finds or fetches a Python that has OpenUSD, meshio and GDAL, which read back what Silt writes.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CACHE, isOnPath, run } from './fetching.ts';

export function ensurePython(): string {
  const folder = join(CACHE, 'python');
  const [prefix, complete] = [join(folder, 'prefix'), join(folder, 'complete-with-gdal')];
  const fetched = join(prefix, 'bin/python');
  if (existsSync(complete)) return fetched;
  if (spawnSync('python3', ['-c', 'import meshio, pxr.Usd']).status === 0 && isOnPath('gdal_translate'))
    return 'python3';
  if (!isOnPath('micromamba')) {
    throw new Error(
      'The tests of file formats need micromamba on the PATH, or GDAL and a python3 with usd-core and meshio.',
    );
  }
  console.log(`Fetching conda-forge's openusd, meshio and GDAL into ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  run(folder, 'micromamba', 'create', '-y', '-p', prefix, '-c', 'conda-forge', 'openusd', 'meshio', 'libgdal-core');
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

/** Runs one of GDAL's programs. Its arguments are split at spaces. */
export function gdal(line: string): string {
  const [[program, ...args], python] = [line.split(' '), ensurePython()];
  if (python === 'python3') return execFileSync(program, args, { encoding: 'utf8' });
  const data = { PROJ_DATA: join(python, '../../share/proj'), GDAL_DATA: join(python, '../../share/gdal') };
  return execFileSync(join(dirname(python), program), args, { encoding: 'utf8', env: { ...process.env, ...data } });
}
