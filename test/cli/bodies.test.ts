import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { contentsOf, FOUNTAIN, PUDDLE, readTable, silt, useScratchFolder } from './harness.ts';

useScratchFolder();

const crate = (name: string, x: number, y: number) => ({
  name,
  shape: { type: 'box', min: [x, y], max: [x + 0.1, y + 0.1] },
  density: 500,
  friction: 0.5,
});

function columnOf(name: string, column: string) {
  const [header, ...rows] = readTable('a/colliders.csv');
  return rows.filter((row) => row[2] === name).map((row) => +row[header.indexOf(column)]);
}

function run(scene: object, options: string) {
  writeFileSync('scene.json', JSON.stringify(scene));
  return silt(`run scene.json ${options}`);
}

test('free bodies land on the floor and on each other', async () => {
  const colliders = [...PUDDLE.colliders, crate('lower', 0.4, 0.05), crate('upper', 0.42, 0.25)];
  await run({ ...PUDDLE, bodies: [], colliders }, '--backend cpu --out a --format none --duration 1');
  expect(['lower', 'upper'].map((name) => columnOf(name, 'y').at(-1))).toEqual([
    expect.closeTo(0.05, 2),
    expect.closeTo(0.15, 2),
  ]);
});

test("with Rapier's short steps, a force is still the mean over the frame", async () => {
  const far = { shape: { type: 'sphere', center: [-5, 0], radius: 0.1 } };
  const colliders = [{ ...crate('crate', 0.21, 0.05), velocity: [-1, 0] }, far];
  await run({ ...PUDDLE, gravity: [0, 0], colliders }, '--backend cpu --out a --format none');
  const [speeds, forces] = ['vx', 'fx'].map((column) => columnOf('crate', column));
  const mass = 500 * 0.1 ** 2;
  expect(speeds[3] - speeds[0]).toBeGreaterThan(0.3);
  expect(forces.slice(1)).toEqual(
    [1, 2, 3].map((frame) => expect.closeTo(30 * mass * (speeds[frame] - speeds[frame - 1]), 2)),
  );
});

test.each(['cpu', 'gpu'])(
  'on the %s, bodies in contact go on from a checkpoint with the same bits',
  async (backend) => {
    const scene = {
      ...FOUNTAIN,
      colliders: [...FOUNTAIN.colliders, crate('lower', 0.4, 0.01), crate('upper', 0.44, 0.13)],
    };
    const options = `--backend ${backend} --format npy --fields velocity,pressure --resume`;
    await run(scene, `${options} --out whole --duration 0.15`);
    for (const duration of [0.1, 0.15]) await run(scene, `${options} --out a --duration ${duration}`);
    expect(columnOf('lower', 'y')).toHaveLength(6);
    expect(contentsOf('a')).toEqual(contentsOf('whole'));
  },
);
