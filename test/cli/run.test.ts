import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { decode } from 'fast-png';
import { GifReader } from 'omggif';
import { describe, expect, test, vi } from 'vitest';
import { CpuSimulation } from '../../src/index.ts';
import { loadScene } from '../../src/node/index.ts';
import { probeAdapter } from '../../src/node/probe.ts';
import { filesIn, readJson, readTable, silt, useScratchFolder } from './harness.ts';

useScratchFolder();

const run = (options: string, ...more: string[]) =>
  silt(`run puddle.json --backend cpu --size 64 ${options}`.trim(), ...more);

test('by default a run writes an animation, its stats and its record to out/SCENE', async () => {
  expect(await run('')).toMatchObject({ code: 0, stdout: expect.stringContaining('animation.gif') });
  expect(filesIn('out/puddle')).toEqual(['animation.gif', 'run.json', 'stats.csv']);
  expect(new GifReader(readFileSync('out/puddle/animation.gif')).numFrames()).toBe(4);
  const [header, ...rows] = readTable('out/puddle/stats.csv');
  expect(header.slice(0, 4)).toEqual(['frame', 'time', 'substeps', 'particles']);
  expect(rows.map(([frame, time, , particles]) => [+frame, +time, +particles])).toEqual(
    [0, 1, 2, 3].map((frame) => [frame, expect.closeTo(frame / 30, 9), 64]),
  );
});

test('CSV frames hold what the library gives, from the initial state on', async () => {
  await run('--out a --format csv');
  const twin = await CpuSimulation.create(await loadScene('puddle.json'));
  for (const frame of [0, 1, 2, 3]) {
    const [header, ...rows] = readTable(`a/frame_0000${frame}.csv`);
    const { ids, positions } = await twin.read();
    expect(header).toEqual(['id', 'x', 'y', 'vx', 'vy', 'material']);
    expect(rows.map(([id]) => +id)).toEqual([...ids]);
    expect(rows.flatMap(([, x, y]) => [+x, +y])).toEqual([...positions]);
    await twin.step(1 / 30);
  }
});

test('--every and --fields choose what is written, and stats keep every frame', async () => {
  await run('--out a --format CSV,ply,vtk --format npy,png --every 2 --fields pressure --view 0,0,0.4,0.2');
  const frames = ['0', '2'].flatMap((frame) =>
    ['csv', 'npy', 'ply', 'png', 'vtu'].map((type) => `frame_0000${frame}.${type}`),
  );
  expect(filesIn('a')).toEqual([...frames, 'frames.pvd', 'run.json', 'stats.csv']);
  expect(readTable('a/frame_00002.csv')[0]).toEqual(['id', 'x', 'y', 'pressure']);
  expect(readTable('a/stats.csv')).toHaveLength(5);
  expect(decode(readFileSync('a/frame_00002.png'))).toMatchObject({ width: 64, height: 32 });
  expect(readFileSync('a/frames.pvd', 'utf8')).toContain(`timestep="${2 / 30}" part="0" file="frame_00002.vtu"`);
});

test('a scene with no particles still runs in every format', async () => {
  const { code } = await run('--out a --format gif,png,csv,ply,vtk,npy --set bodies=[] --duration 0');
  expect(code).toBe(0);
  expect(readTable('a/frame_00000.csv')).toHaveLength(1);
});

test('--json prints run.json, whose scene runs again to the same result', async () => {
  const { stdout } = await run('--out a --format csv --json --set materials.water.viscosity=2');
  const report = JSON.parse(stdout);
  expect(report).toEqual(readJson('a/run.json'));
  expect(report).toMatchObject({ version: 1, status: 'done', backend: 'cpu', frames: 4, warnings: { escaped: 0 } });
  expect(report.scene).toMatchObject({ fps: 30, materials: { water: { viscosity: 2, density: 1000 } } });
  writeFileSync('puddle.json', JSON.stringify(report.scene));
  await run('--out b --format csv');
  expect(readTable('b/frame_00003.csv')).toEqual(readTable('a/frame_00003.csv'));
});

test('a clamped speed is a warning, and with --strict a failure', async () => {
  const clamping = '--format none --set maxSpeed=0.01';
  expect(await run(`--out a ${clamping}`)).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/warning: .*clamped/),
  });
  expect((await run(`--out b ${clamping} --strict`)).code).toBe(1);
  expect(readJson('b/run.json')).toMatchObject({ status: 'failed', frames: 2, error: { code: 'strict' } });
  expect((await run('--out c --format none --strict')).code).toBe(0);
});

test("an earlier run is replaced only when asked, and other people's files never", async () => {
  mkdirSync('a');
  writeFileSync('a/notes.txt', 'mine');
  await run('--out a --format csv');
  const before = filesIn('a');
  expect(await run('--out a')).toMatchObject({ code: 2, stderr: expect.stringContaining('--overwrite') });
  expect((await run('--out a --overwrite --set cellSize=-1')).code).toBe(2);
  expect(filesIn('a')).toEqual(before);
  expect((await run('--out a --overwrite --format csv --duration 0')).code).toBe(0);
  expect(filesIn('a')).toEqual(['frame_00000.csv', 'notes.txt', 'run.json', 'stats.csv']);
});

test('auto takes the GPU only if it is hardware, and says which', async () => {
  const backend = probeAdapter() === 'hardware' ? 'GPU' : 'CPU';
  expect((await silt('run puddle.json --format none')).stderr).toContain(`on the ${backend} backend`);
});

describe('MP4', () => {
  function fakeFfmpeg(script: string) {
    mkdirSync('bin');
    writeFileSync('bin/ffmpeg', `#!/bin/sh\n[ "$1" = -version ] && exit\n${script}\n`, { mode: 0o755 });
    vi.stubEnv('PATH', resolve('bin') + delimiter + process.env.PATH);
  }

  test('ffmpeg gets every frame, and a path that it cannot misread', async () => {
    fakeFfmpeg('for last; do :; done; cat > "${last#file:}"');
    expect((await run('--format mp4 --view 0,0,1,1', '--out=-y $(odd): name')).code).toBe(0);
    expect(readFileSync('-y $(odd): name/animation.mp4')).toHaveLength(4 * 64 * 64 * 3);
  });

  test("ffmpeg's failure is reported and leaves no broken video", async () => {
    fakeFfmpeg('echo no encoder >&2; exit 1');
    expect(await run('--out a --format mp4')).toMatchObject({ code: 1, stderr: expect.stringContaining('no encoder') });
    expect(filesIn('a')).toEqual(['run.json', 'stats.csv']);
  });

  test('without ffmpeg the run does not start', async () => {
    vi.stubEnv('PATH', '');
    expect(await run('--format mp4')).toMatchObject({ code: 2, stderr: expect.stringContaining('needs ffmpeg') });
    expect(filesIn('.')).toEqual(['puddle.json']);
  });
});
