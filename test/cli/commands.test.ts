import { mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compareParticles } from '../../src/cli/compare.ts';
import { clockTime } from '../../src/cli/progress.ts';
import { shippedScenes } from '../../src/node/load-scene.ts';
import { filesIn, silt, useScratchFolder } from './harness.ts';

useScratchFolder();

test('check counts what a run will use, and writes nothing', async () => {
  const { stdout } = await silt('check puddle.json');
  expect(stdout).toMatch(/particles +64\n[^]*solver +incompressible, since every material is a fluid[^]*GPU memory/);
  expect(stdout).not.toMatch(/materials\.water\.bulkModulus/);
  expect((await silt('check puddle.json --set solver=explicit')).stdout).toMatch(/materials\.water\.bulkModulus/);
  expect(filesIn('.')).toEqual(['puddle.json']);
  const checked = JSON.parse((await silt('check puddle.json --duration 0.03 --json')).stdout);
  const ran = JSON.parse((await silt('run puddle.json --duration 0.03 --json --backend cpu --format none')).stdout);
  expect(ran).toMatchObject({ frames: checked.frames, stats: { substeps: checked.substepsPerFrame, particles: 64 } });
});

test('check names what sets the substeps, and counts the work of what emitters make', async () => {
  const tap = { material: 'water', shape: { type: 'box', min: [0, 0.1], max: [0.04, 0.12] }, rate: 0.01, start: 1 };
  const scene = { dim: 2, cellSize: 0.02, duration: 2, fps: 10, maxTimeStep: 1e-5, emitters: [tap] };
  writeFileSync('tap.json', JSON.stringify({ ...scene, materials: { water: { type: 'fluid' } } }));
  // 100 particles in the last second, so 25 on average, in 200,000 substeps.
  expect((await silt('check tap.json')).stdout).toMatch(/limited by +maxTimeStep: raise it.*\nwork +about 5,000,000 /);
  expect(JSON.parse((await silt('check tap.json --json')).stdout).limitedBy).toBe('maxTimeStep');
});

test('list shows every shipped scene, and a name works beside a folder of that name', async () => {
  const { stdout } = await silt('list');
  expect(
    stdout
      .trim()
      .split('\n')
      .map((row) => row.split(' ')[0]),
  ).toEqual(await shippedScenes());
  mkdirSync('dam-break');
  expect((await silt('check dam-break')).code).toBe(0);
});

test('info names the adapter', async () => {
  expect(await silt('info')).toMatchObject({ code: 0, stdout: expect.stringMatching(/^for --adapter +\S/m) });
});

test('verify passes when the backends agree, and fails past its tolerance', async () => {
  expect(await silt('verify puddle.json')).toMatchObject({ code: 0, stdout: expect.stringContaining('agree') });
  const { code, stdout } = await silt('verify puddle.json --duration 0.03 --tolerance 0 --json --set settle=true');
  expect(JSON.parse(stdout).frames[0]).toMatchObject({ maxCells: expect.closeTo(0, 9), unmatched: 0 });
  expect([code, JSON.parse(stdout).status]).toEqual([1, 'failed']);
});

test('verify pairs particles by id', () => {
  const particles = (ids: number[], positions: number[]) => ({
    count: ids.length,
    ids: Uint32Array.from(ids),
    positions: Float64Array.from(positions),
    velocities: new Float32Array(positions.length),
    materials: new Uint32Array(ids.length),
  });
  const difference = compareParticles(
    { dim: 2, cellSize: 0.5 },
    particles([0, 2], [9, 9, 0, 0]),
    particles([1, 2, 3], [7, 7, 3, 4, 8, 8]),
  );
  expect(difference).toEqual({ rmsCells: 10, maxCells: 10, rmsSpeed: 0, unmatched: 3 });
});

test.each([
  ['run absent.json', /absent\.json: no such file/],
  ['run dam-brake', /did you mean "dam-break"/],
  ['run .', /a folder, not a file/],
  ['run puddle.json --set materials.water.density=-1', /puddle\.json: materials\.water\.density: must be above 0/],
  ['run puddle.json --set cellsize=1', /did you mean "cellSize"/],
  ['run puddle.json --set cellSize=1e-7', /particles/],
  ['run puddle.json --format pgn,csv', /"pgn" is not known/],
  ['run puddle.json --fields presure', /did you mean "pressure"/],
  ['run puddle.json --duration 1,5', /--duration/],
  ['run puddle.json --every 0', /--every/],
  ['run puddle.json --view 0,0,1', /X0,Y0,X1,Y1/],
  ['run puddle.json --out puddle.json', /needs a folder/],
  ['run puddle.json --adapter absent', /No adapter has "absent"/],
  ['run puddle.json --backend tpu', /auto, gpu, cpu/],
  ['rnu puddle.json', /Did you mean run/],
])('silt %s is bad input', async (line, cause) => {
  const { code, stderr } = await silt(line);
  expect(stderr).toMatch(cause);
  expect(stderr).not.toMatch(/^ +at /m);
  expect(code).toBe(2);
  expect(filesIn('.')).toEqual(['puddle.json']);
});

test('progress shows times as a clock does', () => {
  expect([0, 59.4, 179.7, 3723, 400_000].map(clockTime)).toEqual(['0:00', '0:59', '3:00', '1:02:03', '111:06:40']);
});

test('with --json, bad input is JSON too', async () => {
  writeFileSync('vast.json', '');
  truncateSync('vast.json', 17 * 2 ** 20);
  const { code, stdout } = await silt('check vast.json --json');
  expect(JSON.parse(stdout)).toMatchObject({ version: 1, status: 'failed', error: { code: 'limit-exceeded' } });
  expect(code).toBe(2);
});

test('check says what a mesh was taken for, and counts the points that it drops', async () => {
  const tetrahedron = {
    type: 'mesh',
    vertices: [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1],
    indices: [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3],
  };
  const bodies = [{ material: 'water', shape: { type: 'points', positions: [0.1, 0.1, 0.1, 1, 1, 1] } }];
  const changes = Object.entries({ dim: 3, cellSize: 0.2, bodies, colliders: [{ shape: tetrahedron }] }).flatMap(
    ([field, value]) => ['--set', `${field}=${JSON.stringify(value)}`],
  );
  const { stdout, stderr } = await silt('check puddle.json', ...changes);
  expect(stdout).toMatch(/particles +1, and 1 dropped\n.*colliders\[0\]\.shape +a solid/s);
  expect(stderr).toMatch(/warning: bodies\[0\] drops 1 of its points/);
  const report = JSON.parse((await silt('check puddle.json --json', ...changes)).stdout);
  expect(report).toMatchObject({ droppedByBody: [1], meshes: { 'colliders[0].shape': 'solid' } });
});
