import { appendFileSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { CpuSimulation } from '../../src/index.ts';
import { Log } from '../../src/node/output/log.ts';
import { FOUNTAIN, PUDDLE, readJson, readTable, silt, useScratchFolder } from './harness.ts';

useScratchFolder();

function run(scene: object, options = '') {
  writeFileSync('scene.json', JSON.stringify(scene));
  return silt(`run scene.json --backend cpu --out a --format none ${options}`.trim());
}

const rowsOf = (path: string) =>
  Papa.parse<Record<string, never>>(readFileSync(path, 'utf8').trimEnd(), { header: true, dynamicTyping: true }).data;

test('probes.csv and colliders.csv have a row for each name and frame, as the library reads them', async () => {
  await run(FOUNTAIN);
  const twin = await CpuSimulation.create(FOUNTAIN as never);
  for (let frame = 0; frame < 3; frame++) await twin.step(1 / 30);
  const [[probe], [, paddle], { time }] = [await twin.probes(), await twin.colliders(), await twin.stats()];
  const xy = (prefix: string, [x, y]: number[]) => ({ [`${prefix}x`]: x, [`${prefix}y`]: y });

  expect(probe.count).toBeGreaterThan(0);
  expect(rowsOf('a/probes.csv')).toHaveLength(4);
  expect(rowsOf('a/probes.csv')[3]).toEqual({
    ...{ frame: 3, time, name: 'gauge', count: probe.count, mass: probe.mass, pressure: probe.pressure },
    ...{ ...xy('', probe.centroid), ...xy('v', probe.velocity), ...xy('min', probe.min), ...xy('max', probe.max) },
  });
  expect(paddle.force[0]).not.toBe(0);
  expect(rowsOf('a/colliders.csv')).toHaveLength(8);
  expect(rowsOf('a/colliders.csv')[7]).toEqual({
    ...{ frame: 3, time, name: 'paddle', angle: paddle.rotation, wz: paddle.angularVelocity, tz: paddle.torque },
    ...{ ...xy('', paddle.position), ...xy('v', paddle.velocity), ...xy('f', paddle.force) },
  });
});

test('in 3D they have every axis, and a name stays text', async () => {
  const shape = { type: 'sphere', center: [0, 0, 0], radius: 1 };
  await run({
    dim: 3,
    cellSize: 0.1,
    duration: 0,
    colliders: [{ name: '=1+1', shape }],
    probes: [{ name: 'a, "b"\n', shape }],
  });
  expect(readTable('a/colliders.csv')[0].join()).toBe(
    'frame,time,name,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz,fx,fy,fz,tx,ty,tz',
  );
  expect(readTable('a/probes.csv')[0].join()).toBe(
    'frame,time,name,count,mass,x,y,z,vx,vy,vz,pressure,minx,miny,minz,maxx,maxy,maxz',
  );
  expect([rowsOf('a/colliders.csv')[0].name, rowsOf('a/probes.csv')[0].name]).toEqual(["'=1+1", 'a, "b"\n']);
});

test('a paused emitter is a warning, and neither it nor a sink fails --strict', async () => {
  const { code, stderr } = await run({ ...FOUNTAIN, maxParticles: 64 }, '--strict');
  const { stats, warnings } = readJson('a/run.json');
  expect(Math.min(stats.withheld, stats.removed)).toBeGreaterThan(0);
  expect(stderr).toContain(`warning: ${warnings.withheld} particles were not emitted`);
  expect(rowsOf('a/stats.csv')[3]).toMatchObject({ frame: 3, crushed: 0, ...stats });
  expect(code).toBe(0);
});

test('a run stops when another writes to its log', async () => {
  const log = new Log('stats.csv');
  await log.begin();
  await log.add([PUDDLE.materials.water]);
  appendFileSync('stats.csv', 'sand\n');
  await expect(log.add([PUDDLE.materials.water])).rejects.toThrow(/stats\.csv was changed by another program/);
});

test('a name of several lines, or with space before it, is not a formula either', async () => {
  const names = ['=1+1\nleft', '@a\r\nb', '\n=1', ' +1', '＝1'];
  await run({ ...PUDDLE, duration: 0, probes: names.map((name) => ({ ...FOUNTAIN.probes[0], name })) });
  expect(rowsOf('a/probes.csv').map(({ name }) => name)).toEqual(names.map((name) => `'${name}`));
});

test('a new log does not write through a link', async () => {
  symlinkSync('puddle.json', 'stats.csv');
  await new Log('stats.csv').begin();
  expect(readJson('puddle.json')).toEqual(PUDDLE);
});

test('a log that goes on keeps the columns of its own header', async () => {
  const old = new Log('stats.csv');
  await old.begin();
  await old.add([{ frame: 0, time: 0 }]);
  const log = new Log('stats.csv', await old.save());
  await log.begin();
  await log.add([{ frame: 1, added: 9, time: 0.5 }]);
  expect(readFileSync('stats.csv', 'utf8')).toBe('frame,time\n0,0\n1,0.5\n');
});
