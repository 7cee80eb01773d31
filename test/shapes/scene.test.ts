import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { encode } from 'fast-png';
import { afterAll, describe, expect, test } from 'vitest';
import { loadScene, openScene } from '../../src/node/load-scene.ts';
import { resolveScene } from '../../src/scene/resolve.ts';
import { sampleScene } from '../../src/scene/sample.ts';
import { binaryPly, binaryStl, glb, OBJ } from '../io/meshes.ts';
import { catalogue, CELL, ELL } from './catalogue.ts';

const materials = { water: { type: 'fluid' }, jelly: { type: 'elastic' } };
const sceneOf = (dim: number, changes: object) => ({ dim, cellSize: CELL, materials, ...changes });
const withBody = (dim: number, shape: object) => sceneOf(dim, { bodies: [{ material: 'jelly', shape }] });
const triples = (numbers: Float64Array) =>
  Array.from({ length: numbers.length / 3 }, (_, at) => [...numbers.subarray(3 * at, 3 * at + 3)]);
const about = (...values: number[]) => values.map((value) => expect.closeTo(value, 6));

describe.each([2, 3])('%iD', (dim) => {
  test.each(Object.entries(catalogue(dim)))(
    'water poured round a %s starts clear of it, and leaves no gap',
    (_, shape) => {
      const pool = { type: 'box', min: Array(dim).fill(-0.14), max: Array(dim).fill(0.14) };
      const scene = resolveScene(
        sceneOf(dim, { bodies: [{ material: 'water', shape: pool }], colliders: [{ shape }] }),
      );
      const [[around], [whole]] = [scene, { ...scene, colliders: [] }].map(sampleScene);
      const gaps = ({ positions }) => triples(positions).map(([x, y, z]) => scene.colliders[0].shape.distance(x, y, z));
      expect(Math.min(...gaps(around))).toBeGreaterThan(0.4999 * scene.spacing);
      expect(around.count).toBeGreaterThan(0.99 * gaps(whole).filter((gap) => gap > 0).length);
    },
  );
});

describe('points', () => {
  test('keep their places and velocities, turned by the pose, and are dropped inside a wall', () => {
    const positions = Float32Array.of(0, 0, 1, 0, 2, 0);
    const shape = { type: 'points', positions, velocities: [1, 0, 2, 0, 3, 0], scale: 0.1, pose: { rotation: 90 } };
    const colliders = [{ shape: { type: 'plane', point: [0, -0.001], normal: [0, 1] } }];
    const [batch] = sampleScene(resolveScene({ ...withBody(2, shape), colliders }));
    expect([...batch.positions]).toEqual(about(0.1, 0, 0, 0.1, 0.1, 0));
    expect([...batch.velocities!]).toEqual(about(0, 2, 0, 0, 3, 0));
  });

  test('displace water, as the solid that they were sampled from does', () => {
    const block = { type: 'box', min: [0.1, 0.1, 0.1], max: [0.16, 0.16, 0.16] };
    const [{ positions }] = sampleScene(resolveScene(withBody(3, block)));
    const water = { material: 'water', shape: { type: 'box', min: [0, 0, 0], max: [0.2, 0.2, 0.2] } };
    const bodies = [water, { material: 'jelly', shape: { type: 'points', positions } }];
    const [pool, cloud] = sampleScene(resolveScene(sceneOf(3, { bodies })));
    expect(cloud.count).toBe(216);
    expect(pool.count).toBe(8000 - 216);
  });
});

test.each([
  [3, { type: 'mesh', vertices: [0, 0, 0, 1, 0, 0, 0, 1] }, /shape\.vertices: must have 3 numbers for each vertex/],
  [3, { type: 'mesh', vertices: [0, 0, 0, 1, 0, 0, 0, 1, NaN] }, /vertices: entry 8 must be a finite number/],
  [3, { type: 'mesh', vertices: [0, 0, 0, 1, 0, 0, 0, 1, '0'] }, /entry 8 must be a finite number, not "0"/],
  [3, { type: 'mesh', vertices: new Float32Array(9), indices: [0, 1, 3] }, /indices: entry 2 is 3/],
  [3, { type: 'mesh', vertices: new Float32Array(9), indices: new Uint8Array(15_000_003) }, /limit is 5,000,000/],
  [
    3,
    { type: 'mesh', vertices: new Float32Array(9), indices: new Uint8Array(3_000_003), thickness: 1 },
    /over 1,000,000/,
  ],
  [3, { type: 'mesh', file: 'bunny.obj' }, /file: is read only by loadScene/],
  [2, { type: 'mesh', vertices: [] }, /shape\.type: cannot be "mesh"/],
  [2, { type: 'polygon', vertices: [0, 0, 1, 1, 1, 0, 0, 1] }, /vertices: the edges from vertex \d and .* cross/],
  [2, { type: 'polygon', vertices: ELL, scale: 0 }, /scale: cannot be 0/],
  [2, { type: 'heightfield', min: [0, 0], max: [1, 1], heights: [0, 1] }, /type: cannot be "heightfield"/],
  [2, { type: 'points', positions: [0, 0, 1] }, /positions: must have 2 numbers for each particle/],
  [2, { type: 'points', positions: [0, 0], velocities: [0, 0, 1, 1] }, /velocities: has 4 numbers/],
])('a bad shape is refused by its field (%#)', (dim, shape, message) => {
  expect(() => resolveScene(withBody(dim, shape))).toThrow(message);
});

describe('files', () => {
  const folder = mkdtempSync(join(tmpdir(), 'silt-shapes-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, 'scenes'));

  function write(scene: object, name: string, content: string | Uint8Array) {
    writeFileSync(join(folder, name), content);
    writeFileSync(join(folder, 'scenes', 'scene.json'), JSON.stringify(scene));
    return join(folder, 'scenes', 'scene.json');
  }

  test.each([
    ['cube.obj', OBJ],
    ['cube.stl', binaryStl('cube')],
    ['cube.ply', binaryPly('little')],
    ['cube.glb', glb()],
  ])('%s is found from the scene file, and fills', async (name, content) => {
    const scene = await openScene(write(withBody(3, { type: 'mesh', file: `../${name}`, scale: 0.1 }), name, content));
    expect(sampleScene(scene)[0].count).toBe(1000);
    expect(scene.written.bodies![0].shape).toEqual({ type: 'mesh', file: join(folder, name), scale: 0.1 });
  });

  test("a picture's top row is at the lowest z, and in 2D its middle row is the ground", async () => {
    const png = encode({ width: 2, height: 3, channels: 1, data: Uint8Array.of(0, 51, 102, 153, 204, 255) });
    const ground = async (dim: number) => {
      const shape = { type: 'heightfield', file: '../hill.png', min: Array(dim).fill(0), max: Array(dim).fill(1) };
      return (await openScene(write(sceneOf(dim, { colliders: [{ shape }] }), 'hill.png', png))).colliders[0].shape;
    };
    const [solid, flat] = [await ground(3), await ground(2)];
    expect([0.34, 0.36].map((y) => solid.contains(0.75, y, 0.25))).toEqual([true, false]);
    expect([0.54, 0.56].map((y) => flat.contains(0.75, y, 0))).toEqual([true, false]);
  });

  test('a CSV file gives particles and their velocities', async () => {
    const path = write(
      withBody(2, { type: 'points', file: '../drops.csv' }),
      'drops.csv',
      'x,y,vx,vy\n1,2,3,4\n5,6,7,8\n',
    );
    const [batch] = sampleScene(resolveScene(await loadScene(path)));
    expect([...batch.positions, ...batch.velocities!]).toEqual([1, 2, 0, 5, 6, 0, 3, 4, 0, 7, 8, 0]);
  });

  test.each([
    [{ file: 'absent.obj' }, /scene\.json: bodies\[0\]\.shape\.file: .*absent\.obj: no such file/],
    [{ file: '../cube.obj', vertices: [] }, /bodies\[0\]\.shape\.vertices: comes from "file"/],
  ])('a fault names the scene, the field and the file (%#)', async (fields, message) => {
    await expect(loadScene(write(withBody(3, { type: 'mesh', ...fields }), 'cube.obj', OBJ))).rejects.toThrow(message);
  });
});
