import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { afterEach, beforeEach, inject, vi } from 'vitest';
import { silt as runProgram } from '../../src/cli/program.ts';

/** 64 particles and 3 frames after the first. */
export const PUDDLE = {
  dim: 2,
  cellSize: 0.05,
  duration: 0.1,
  materials: { water: { type: 'fluid' } },
  bodies: [{ name: 'column', material: 'water', shape: { type: 'box', min: [0, 0], max: [0.2, 0.2] } }],
  colliders: [{ name: 'tank', shape: { type: 'box', min: [0, 0], max: [0.6, 0.4] }, container: true }],
};

/** The puddle with all that has a state of its own. */
export const FOUNTAIN = {
  ...PUDDLE,
  colliders: [
    ...PUDDLE.colliders,
    {
      name: 'paddle',
      shape: { type: 'box', min: [0.2, 0], max: [0.28, 0.15] },
      oscillation: { amplitude: [-0.02, 0], angle: 5, frequency: 2 },
    },
  ],
  emitters: [{ material: 'water', shape: { type: 'sphere', center: [0.45, 0.3], radius: 0.05 }, velocity: [0, -2] }],
  sinks: [{ shape: { type: 'box', min: [0, 0], max: [0.03, 0.03] } }],
  probes: [{ name: 'gauge', shape: { type: 'box', min: [0.05, 0], max: [0.15, 0.4] } }],
};

/** Gives each test of a file a working folder of its own, with puddle.json in it. */
export function useScratchFolder() {
  const home = process.cwd();
  let folder: string;
  beforeEach(() => {
    folder = mkdtempSync(join(tmpdir(), 'silt-'));
    process.chdir(folder);
    writeFileSync('puddle.json', JSON.stringify(PUDDLE));
  });
  afterEach(() => {
    vi.unstubAllEnvs();
    process.chdir(home);
    rmSync(folder, { recursive: true });
  });
}

/** Runs a command line in this process. `line` is split at spaces; `more` is not. */
export async function silt(line: string, ...more: string[]) {
  const output = { stdout: '', stderr: '' };
  const spies = [
    vi.spyOn(console, 'log').mockImplementation((text) => void (output.stdout += `${text}\n`)),
    vi.spyOn(console, 'error').mockImplementation((text) => void (output.stderr += `${text}\n`)),
    ...(['stdout', 'stderr'] as const).map((name) =>
      vi.spyOn(process[name], 'write').mockImplementation((text) => Boolean((output[name] += text))),
    ),
  ];
  try {
    return { code: await runProgram([...line.split(' '), ...more]), ...output };
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}

/** The packed command starts in a fraction of the time, but is there only in a run that has browser tests. */
function program() {
  const app = inject('app');
  if (app) return [join(app, 'node_modules/silt-mpm/dist/cli/main.js')];
  const tsx = pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href;
  return ['--import', tsx, fileURLToPath(new URL('../../src/cli/main.ts', import.meta.url))];
}

/** Starts a command line as a process of its own, after the shell commands in `prelude`. */
export function startSilt(line: string, prelude = '') {
  const command = [process.execPath, ...program(), ...line.split(' ')];
  const child = spawn('sh', ['-c', `${prelude}\nexec "$@"`, 'sh', ...command]);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) child[name].on('data', (text) => (output[name] += text));
  const ended = new Promise<{ code: number | null } & typeof output>((done) =>
    child.on('close', (code) => done({ code, ...output })),
  );
  return { child, ended };
}

export const filesIn = (folder: string) => readdirSync(folder).sort();

/** A digest of each file but run.json, which tells how long the run took. */
export const contentsOf = (folder: string) =>
  Object.fromEntries(
    filesIn(folder)
      .filter((name) => name !== 'run.json')
      .map((name) => [
        name,
        createHash('sha1')
          .update(readFileSync(join(folder, name)))
          .digest('hex'),
      ]),
  );

export const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));

export const readTable = (path: string) =>
  readFileSync(path, 'utf8')
    .trimEnd()
    .split('\n')
    .map((row) => row.split(','));
