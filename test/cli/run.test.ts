import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { decode } from 'fast-png';
import { GifReader } from 'omggif';
import { expect, test, vi } from 'vitest';
import { CpuSimulation } from '../../src/index.ts';
import { loadScene } from '../../src/node/index.ts';
import { probeAdapter } from '../../src/node/probe.ts';
import { filesIn, PUDDLE, readJson, readTable, silt, useScratchFolder } from './harness.ts';

useScratchFolder();

const run = (options: string, ...more: string[]) =>
  silt(`run puddle.json --backend cpu --size 64 ${options}`.trim(), ...more);

test('by default a run writes an animation, its stats and its record to out/SCENE', async () => {
  expect(await run('')).toMatchObject({ code: 0, stdout: expect.stringContaining('animation.gif') });
  expect(filesIn('out/puddle')).toEqual(['animation.gif', 'checkpoint.silt', 'colliders.csv', 'run.json', 'stats.csv']);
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
  expect(filesIn('a')).toEqual(['checkpoint.silt', 'colliders.csv', ...frames, 'frames.pvd', 'run.json', 'stats.csv']);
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

test.each(['check puddle.json', 'run puddle.json --backend cpu --format csv --duration 0'])(
  '%s names a body that gets no particles, and only that one',
  async (command) => {
    const [puddle] = PUDDLE.bodies;
    const outside = { ...puddle, shape: { type: 'sphere', center: [5, 5], radius: 0.1 } };
    const { code, stderr } = await silt(command, '--set', `bodies=${JSON.stringify([puddle, outside])}`);
    expect(code).toBe(0);
    expect(stderr.match(/\S+ gets no particles/g)).toEqual(['bodies[1] gets no particles']);
  },
);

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
  expect((await run('--out a --overwrite --format csv --duration 0 --no-checkpoint')).code).toBe(0);
  expect(filesIn('a')).toEqual(['colliders.csv', 'frame_00000.csv', 'notes.txt', 'run.json', 'stats.csv']);
});

test('a folder that another run takes while this one starts is left to it', async () => {
  const { observed } = CpuSimulation;
  vi.spyOn(CpuSimulation, 'observed').mockImplementationOnce((scene, observer) => {
    mkdirSync('a');
    writeFileSync('a/stats.csv', 'theirs');
    return observed(scene, observer);
  });
  expect((await run('--out a')).code).toBe(2);
  expect(readTable('a/stats.csv')).toEqual([['theirs']]);
});

test('auto takes the GPU only if it is hardware, and says which', async () => {
  const backend = probeAdapter() === 'hardware' ? 'GPU' : 'CPU';
  expect((await silt('run puddle.json --format none')).stderr).toContain(`on the ${backend} backend`);
});

test('a custom material is read from its file, and auto takes any adapter for it', async () => {
  mkdirSync('scenes');
  copyFileSync(new URL('../../sims/custom-material.wgsl', import.meta.url), 'scenes/putty.wgsl');
  const parameters = { shear_modulus: 2e3, bulk_modulus: 1e4, relaxation_time: 0.1 };
  const water = { type: 'custom', file: 'putty.wgsl', parameters, waveSpeed: 4 };
  writeFileSync('scenes/putty.json', JSON.stringify({ ...PUDDLE, materials: { water } }));
  const report = JSON.parse((await silt('run scenes/putty.json --format none --duration 0.03 --json')).stdout);
  expect(report).toMatchObject({ status: 'done', backend: 'gpu' });
  expect(report.scene.materials.water).toEqual({
    ...water,
    file: resolve('scenes/putty.wgsl'),
    density: 1000,
    maxViscosity: 0,
    phase: 'solid',
  });
  expect(await silt('run scenes/putty.json --backend cpu --out b')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no "twin"'),
  });
  expect((await silt('check scenes/putty.json --set materials.water.file=absent.wgsl')).stderr).toMatch(
    /materials\.water\.file: .*absent\.wgsl: no such file/,
  );
});

test("run.json's scene names its files, and has every material's defaults", async () => {
  writeFileSync('drops.csv', 'x,y\n0.4,0.2\n');
  const types = ['fluid', 'elastic', 'sand', 'snow', 'plastic'];
  const materials = Object.fromEntries(types.map((type) => [type, { type }]));
  const bodies = types.map((material, at) => ({
    material,
    shape: { type: 'sphere', center: [0.06 + 0.11 * at, 0.06], radius: 0.05 },
  }));
  const drops = { material: 'fluid', shape: { type: 'points', file: 'drops.csv' } };
  writeFileSync('puddle.json', JSON.stringify({ ...PUDDLE, duration: 0.03, materials, bodies: [...bodies, drops] }));
  await run('--out a --format csv');
  const { scene } = readJson('a/run.json');
  expect(scene.bodies[5].shape).toEqual({ type: 'points', file: resolve('drops.csv') });
  expect(scene.materials.sand).toMatchObject({ density: 1600, frictionAngle: 32, youngModulus: expect.any(Number) });
  writeFileSync('a/again.json', JSON.stringify(scene));
  await silt('run a/again.json --backend cpu --out b --format csv');
  expect(readTable('b/frame_00001.csv')).toEqual(readTable('a/frame_00001.csv'));
});
