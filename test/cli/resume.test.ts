import { appendFileSync, copyFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { GifReader } from 'omggif';
import { describe, expect, test, vi } from 'vitest';
import { CpuSimulation, Simulation } from '../../src/index.ts';
import { loadScene } from '../../src/node/index.ts';
import { contentsOf, filesIn, FOUNTAIN, readJson, readTable, silt, useScratchFolder } from './harness.ts';

useScratchFolder();

const run = (options: string, backend = 'cpu') => silt(`run puddle.json --backend ${backend} ${options}`);
const EVERYTHING = '--format gif,png,csv,ply,vtk,npy --fields velocity,pressure --size 48';

test('a run made longer has the same files as an unbroken one', async () => {
  writeFileSync('puddle.json', JSON.stringify(FOUNTAIN));
  await run(`--out whole ${EVERYTHING} --every 2 --duration 0.2`);
  await run(`--out a ${EVERYTHING} --every 2 --duration 0.1 --resume`);
  expect(await run('--out a --duration 0.2 --resume')).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/^Simulating .*from frame 3/),
  });
  expect(contentsOf('a')).toEqual(contentsOf('whole'));
  expect(filesIn('a')).toEqual(expect.arrayContaining(['frame_00006.png', 'probes.csv', 'colliders.csv']));
  const { stats, warnings } = readJson('whole/run.json');
  expect(stats.removed).toBeGreaterThan(0);
  expect(readJson('a/run.json')).toMatchObject({ status: 'done', frames: 7, resumedFrom: 3, stats, warnings });
});

test('a run moves from the GPU to the CPU and back', async () => {
  await run('--out whole --format csv');
  await run('--out a --format csv --duration 0.03', 'gpu');
  await run('--out a --resume --duration 0.06', 'cpu');
  await run('--out a --resume', 'gpu');
  const [moved, whole] = ['a', 'whole'].map((folder) => readTable(`${folder}/frame_00003.csv`).slice(1));
  expect(moved.map(([id, x, y]) => [+id, +x, +y])).toEqual(
    whole.map(([id, x, y]) => [+id, expect.closeTo(+x, 4), expect.closeTo(+y, 4)]),
  );
});

test('a lost device is a clear error, and the run goes on from its checkpoint', async () => {
  const { step } = Simulation.prototype;
  const spy = vi.spyOn(Simulation.prototype, 'step').mockImplementation(async function (this: Simulation, dt) {
    const { device } = this.inspect();
    if (spy.mock.calls.length === 2) await (device.destroy(), device.lost);
    return step.call(this, dt);
  });
  const { code, stderr } = await run('--out a --format none --checkpoint-every 0', 'gpu').finally(() =>
    spy.mockRestore(),
  );
  expect([code, stderr]).toEqual([1, expect.stringContaining('error: The GPU device was lost')]);
  await run('--out a --resume');
  expect(readJson('a/run.json')).toMatchObject({ status: 'done', frames: 4, resumedFrom: 1 });
});

test('whatever was written after the checkpoint is made again, torn or not, even if the duration is shorter', async () => {
  await run(`--out whole ${EVERYTHING} --duration 0.2`);
  await run(`--out early ${EVERYTHING} --duration 0.03`);
  cpSync('whole', 'a', { recursive: true });
  copyFileSync('early/checkpoint.silt', 'a/checkpoint.silt');
  appendFileSync('a/stats.csv', '7,0.23');
  writeFileSync('a/frame_00005.csv', 'stale');
  writeFileSync('a/.checkpoint.silt.0123abcd.part', 'SILT');
  expect((await run('--out a --resume --duration 0.06')).stderr).toContain('has reached frame 6');
  expect(contentsOf('a')).toEqual(contentsOf('whole'));
});

test.each([
  ['after its checkpoint', '--duration 0'],
  ['with no checkpoint', '--duration 0 --no-checkpoint'],
])('frames %s stay, though the run goes on in another format', async (_, first) => {
  await run(`--out a --format csv ${first}`);
  const killed = () => writeFileSync('a/run.json', JSON.stringify({ ...readJson('a/run.json'), status: 'running' }));
  killed();
  await run('--out a --resume --format csv --no-checkpoint');
  killed();
  const before = contentsOf('a');
  expect((await run('--out a --resume --format none --no-checkpoint --duration 0')).code).toBe(0);
  expect(filesIn('a')).toContain('frame_00003.csv');
  expect(contentsOf('a')).toEqual(before);
});

test('resuming a finished run changes nothing, and nor does a shorter duration', async () => {
  await run(`--out a ${EVERYTHING}`);
  const before = contentsOf('a');
  for (const duration of [0.1, 0]) expect((await run(`--out a --resume --duration ${duration}`)).code).toBe(0);
  expect(contentsOf('a')).toEqual(before);
  expect(readJson('a/run.json')).toMatchObject({ status: 'done', frames: 4 });
});

test('a run that --strict stopped goes on only without it', async () => {
  const clamping = '--out a --format none --set maxSpeed=0.01 --resume';
  for (let attempt = 0; attempt < 2; attempt++) expect((await run(`${clamping} --strict`)).code).toBe(1);
  expect(readTable('a/stats.csv')).toHaveLength(3);
  expect((await run(clamping)).code).toBe(0);
  expect(readTable('a/stats.csv')).toHaveLength(5);
});

test('pictures keep their view when the default for the longer run is another', async () => {
  const falling = '--out a --size 48 --set colliders=[] --format gif,png';
  await run(`${falling} --duration 0.03`);
  await run(`${falling} --duration 0.4 --resume`);
  const gif = new GifReader(readFileSync('a/animation.gif'));
  expect(gif.numFrames()).toBe(13);
  expect(gif.frameInfo(12)).toMatchObject({ width: gif.width, height: gif.height });
});

test('the checkpoint alone is enough, with a warning for what is gone', async () => {
  await run('--out a --size 48 --duration 0.03');
  mkdirSync('b');
  copyFileSync('a/checkpoint.silt', 'b/checkpoint.silt');
  expect((await run('--out b --resume --format gif,csv')).stderr).toMatch(/warning: b.animation\.gif is gone/);
  expect(readTable('b/stats.csv').map(([frame]) => frame)).toEqual(['frame', '2', '3']);
  expect(new GifReader(readFileSync('b/animation.gif')).numFrames()).toBe(2);
});

test('an animation that is left out for a while keeps its frames, and its gap is named', async () => {
  await run('--out a --size 48 --duration 0.03');
  expect((await run('--out a --resume --format none --duration 0.06')).stderr).toMatch(
    /animation\.gif will have a gap/,
  );
  expect((await run('--out a --resume --format gif')).stderr).toMatch(/animation\.gif lacks 1 of the 3 frames/);
  expect(new GifReader(readFileSync('a/animation.gif')).numFrames()).toBe(3);
});

test("an animation that starts late says so, and does not replace one that is not the run's", async () => {
  await run('--out a --format none --size 48 --every 2 --duration 0.06');
  writeFileSync('a/animation.gif', 'mine');
  expect(await run('--out a --resume --format gif')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/not part of/),
  });
  rmSync('a/animation.gif');
  expect((await run('--out a --resume --format gif')).stderr).toMatch(/animation\.gif lacks 2 of the 2 frames/);
});

test("code can restore a run's checkpoint", async () => {
  await run('--out a --format csv');
  const twin = await CpuSimulation.create(await loadScene('puddle.json'));
  await twin.restore(readFileSync('a/checkpoint.silt'));
  const rows = readTable('a/frame_00003.csv').slice(1);
  expect([...(await twin.read()).positions]).toEqual(rows.flatMap(([, x, y]) => [+x, +y]));
});

test('a run that stopped before its first checkpoint starts again, if it is of the same scene', async () => {
  const clamping = '--out a --format csv --set maxSpeed=0.01';
  await run(`${clamping} --strict --no-checkpoint`);
  expect((await run('--out a --resume')).code).toBe(2);
  expect((await run(`${clamping} --resume`)).code).toBe(0);
  expect(readTable('a/stats.csv')).toHaveLength(5);
});

describe('is refused, with nothing changed:', () => {
  const edit = (path: string, change: (bytes: Buffer) => Uint8Array | string) => () =>
    writeFileSync(path, change(readFileSync(path)));
  const fromCode = async () =>
    writeFileSync('a/checkpoint.silt', await (await CpuSimulation.create(await loadScene('puddle.json'))).checkpoint());
  const leave = () => {};

  test.each([
    [
      'a cut checkpoint',
      edit('a/checkpoint.silt', (bytes) => bytes.subarray(0, -1)),
      '',
      /checkpoint\.silt: .*cut short/,
    ],
    ['an empty one', edit('a/checkpoint.silt', () => ''), '', /checkpoint\.silt: .*cut short/],
    [
      'a changed one',
      edit('a/checkpoint.silt', (bytes) => bytes.fill(7, 3000, 3004)),
      '',
      /checkpoint\.silt: .*damaged/,
    ],
    ['some other file', edit('a/checkpoint.silt', () => 'x,y'), '', /checkpoint\.silt: .*not a Silt checkpoint/],
    ['one made from code', fromCode, '', /checkpoint\.silt: .*from code/],
    ['another scene', leave, ' --set materials.water.viscosity=3', /checkpoint\.silt: .*another scene.* materials/],
    ['a finished run with none', () => rmSync('a/checkpoint.silt'), '', /has no checkpoint\.silt.*--overwrite/],
    ['an edited log', edit('a/stats.csv', (bytes) => `${bytes}`.replaceAll('\n', '\r\n')), '', /stats\.csv: .*changed/],
    ['a cut animation', edit('a/animation.gif', (bytes) => bytes.subarray(0, 99)), '', /animation\.gif: .*changed/],
    ['another size of picture', leave, ' --size 64', /--size cannot change .*animation\.gif/],
    ['--overwrite too', leave, ' --overwrite', /cannot be used with/],
  ])('%s', async (_, spoil, options, cause) => {
    await run('--out a --size 48 --duration 0.03');
    await spoil();
    const before = contentsOf('a');
    expect(await run(`--out a --resume${options}`)).toMatchObject({ code: 2, stderr: expect.stringMatching(cause) });
    expect(contentsOf('a')).toEqual(before);
  });
});
