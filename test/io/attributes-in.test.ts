import { CpuSimulation, type Scene } from 'silt-mpm';
import { expect, test } from 'vitest';
import { parseMesh } from '../../src/io/read/mesh.ts';
import { parseParticles } from '../../src/io/read/particles.ts';
import { inlineSceneFiles } from '../../src/io/read/scene-files.ts';
import { file } from './files.ts';
import { CORNERS, glb, OBJ, TRIANGLES } from './meshes.ts';

const near = (values: number[], digits = 5) => values.map((value) => expect.closeTo(value, digits));
const properties = (type: string, names: string) => names.split(' ').map((name) => `property ${type} ${name}\n`);
const ply = (more: string[], rows: string[], before = '') =>
  `ply\nformat ascii 1.0\n${before}element vertex 1\n${more.join('')}end_header\n${rows.join('\n')}\n`;
const point = (type: string, names: string, values: string) =>
  ply([...properties('float', 'x y z'), ...properties(type, names)], [`0 0 0 ${values}`]);
const read = async (name: string, text: string, widths: Record<string, number> = { color: 3 }) =>
  (await parseParticles(file(name, text), 3, widths)).attributes;

test.each([
  ['a.ply', point('uchar', 'red green blue', '1 0 1'), [1 / 255, 0, 1 / 255]],
  ['a.ply', point('ushort', 'red green blue', '255 0 0'), [1 / 257, 0, 0]],
  ['a.ply', point('float', 'red green blue', '1 0.2 0'), [1, 0.2, 0]],
  ['a.ply', point('uchar', 'diffuse_blue diffuse_green diffuse_red', '0 51 255'), [1, 0.2, 0]],
  ['a.ply', point('float', 'f_dc_0 f_dc_1 f_dc_2', '9 -1.0634723 0'), [1, 0.2, 0.5]],
  ['a.csv', '//X,Y,Z,R,G,B\n0,0,0,255,51,0', [1, 0.2, 0]],
  ['a.csv', 'x;y;z;Red;Green;Blue\n0;0;0;1;0,2;0', [1, 0.2, 0]],
  ['a.csv', 'x,y,z,red,green,blue\n0,0,0,65535,13107,0', [1, 0.2, 0]],
  ['a.csv', 'x,y,z,color:0,color:1,color:2\n0,0,0,2,0.2,0', [2, 0.2, 0]],
])('a colour from %s, case %#', async (name, text, color) => {
  expect([...(await read(name, text))!.color]).toEqual(near(color));
});

test("a compressed splat's colour lies between its chunk's bounds, if there are any", async () => {
  const splat = (names: string, bounds: string) =>
    ply(
      properties('uint', 'packed_position packed_color'),
      [`0 0 0 1 1 1 ${bounds}`, `0 ${0xff330080}`],
      `element chunk 1\n${properties('float', `min_x min_y min_z max_x max_y max_z${names}`).join('')}`,
    );
  expect([...(await read('a.ply', splat('', '')))!.color]).toEqual(near([1, 0.2, 0]));
  const bounded = splat(' min_r min_g min_b max_r max_g max_b', '0 0.5 0.25 0.5 1 1');
  expect([...(await read('a.ply', bounded))!.color]).toEqual(near([0.5, 0.6, 0.25]));
});

test('columns go by the names of attributes, in any case and unit, and half of one is refused', async () => {
  const table = 'x,y,z,HEAT (K),q_1,q_0,r\n0,0,0,300,2,1,0.5';
  const found = await read('a.csv', table, { Heat: 1, q: 2, color: 3, absent: 1 });
  expect(found).toEqual({ Heat: Float64Array.of(300), q: Float64Array.of(1, 2) });
  expect(await read('a.csv', table.replace(/q_/g, 'Q '), { q: 2 })).toEqual({ q: found!.q });
  await expect(read('a.ply', point('float', 'heat\0', '1'), { heat: 1 })).rejects.toThrow(/stray characters/);
  await expect(read('a.csv', table, { q: 3 })).rejects.toThrow(/no column "q_2"/);
  await expect(read('a.csv', table, { heat: 2 })).rejects.toThrow(/Expected heat_0, heat_1/);
  await expect(read('a.csv', 'x,y,z,red,green\n0,0,0,1,1')).rejects.toThrow(/no column "blue"/);
  await expect(read('a.csv', 'x,y,z,r,g,b\n0,0,0,1,-4,1')).rejects.toThrow(/level -4/);
});

test('the vertex colours of OBJ and glTF are read, as sRGB', async () => {
  const context = { scale: 1, widths: { color: 3 }, readBeside: () => Promise.reject(new Error()), warn() {} };
  const obj = await parseMesh(file('a.obj', OBJ.replace(/^v (.*)/gm, 'v $1 $1')), context);
  expect(obj.attributes!.color).toEqual(obj.vertices);
  const meshes = [{ primitives: [{ attributes: { POSITION: 0, COLOR_0: 2 }, indices: 1 }] }];
  const levels = Uint8Array.from(CORNERS.flatMap((corner) => [...corner.map((far) => 55 * far), 255]));
  const model = file('a.glb', glb({ meshes }, [[levels, 4, { normalized: true }]]));
  expect([...(await parseMesh(model, context)).attributes!.color]).toEqual(
    near(
      CORNERS.flat().map((far) => (128 / 255) * far),
      2,
    ),
  );
  expect(await parseMesh(model)).not.toHaveProperty('attributes');
});

const sceneOf = (body: object, changes: object = {}) =>
  ({
    ...{ dim: 2, cellSize: 0.1, attributes: { dye: 7, color: [1, 1, 1] }, materials: { sand: { type: 'sand' } } },
    ...{ bodies: [{ material: 'sand', ...body }], ...changes },
  }) as Scene;
const firstOf = async (scene: Scene) => (await CpuSimulation.create(scene)).read({ fields: ['attributes'] });
const THREE_POINTS = { type: 'points', positions: [0, 0, 1, 0, 2, 0], attributes: { dye: [1, 2, 3] } };

test('a scene takes from a file only what it declares, and only for a body', async () => {
  const context = { read: async () => file('a.csv', 'x,y,dye,heat,r,g,b\n0,0,5,6,0,0,1'), warn() {} };
  const shape = { type: 'points', file: 'a.csv' };
  const bare = { type: 'points', positions: Float64Array.of(0, 0) };
  const plain = (await inlineSceneFiles(sceneOf({ shape }, { attributes: undefined }), context)) as Scene;
  expect(plain.bodies![0].shape).toStrictEqual(bare);
  const given = sceneOf({ shape: { ...shape, attributes: { dye: [9] } } }, { emitters: [{ shape }] });
  const { bodies, emitters } = (await inlineSceneFiles(given, context)) as Scene;
  expect(bodies![0].shape).toStrictEqual({ ...bare, attributes: { dye: [9], color: Float64Array.of(0, 0, 1) } });
  expect(emitters![0].shape).toStrictEqual(bare);
});

test("points keep their own values past one that a collider drops, unless the body's override them", async () => {
  const colliders = [{ shape: { type: 'sphere', center: [1, 0], radius: 0.4 } }];
  const scene = sceneOf({ shape: THREE_POINTS, attributes: { color: [0, 1, 0] } }, { colliders, maxParticles: 9 });
  const sim = await CpuSimulation.create(scene);
  await sim.addParticles({ material: 'sand', shape: { type: 'points', positions: [3, 0], attributes: { dye: [4] } } });
  const { dye, color } = (await sim.read({ fields: ['attributes'] })).attributes;
  expect([[...dye], [...color]]).toEqual([
    [1, 3, 4],
    [0, 1, 0, 0, 1, 0, 1, 1, 1],
  ]);
  expect([...(await firstOf(sceneOf({ shape: THREE_POINTS, attributes: { dye: 7 } }))).attributes.dye]).toEqual([
    7, 7, 7,
  ]);
});

test.each([
  [{ dey: [1, 2, 3] }, /bodies\[0\].shape.attributes.dey: "dey" is not in "attributes"/],
  [{ dye: [1, 2] }, /"dye" has 2 numbers, which 3 points/],
  [{ color: [1, 2, 3] }, /attributes.color: must have 3 numbers for each point/],
  [{ dye: [1, 2, 1e39] }, /the limit is/],
])('%j is refused', async (attributes, message) => {
  await expect(firstOf(sceneOf({ shape: { ...THREE_POINTS, attributes } }))).rejects.toThrow(message);
});

test("an emitter's shape cannot give attributes", async () => {
  const emitters = [{ material: 'sand', shape: THREE_POINTS }];
  await expect(firstOf(sceneOf({ shape: THREE_POINTS }, { emitters }))).rejects.toThrow(
    /emitters\[0\].shape.attributes/,
  );
});

test('each particle of a filled cloud takes the value of the nearest point, wherever the cloud is put', async () => {
  const positions = Array.from({ length: 121 }, (_, at) => [0.1 * (at % 11), 0.1 * Math.floor(at / 11)]);
  const attributes = { dye: positions.map(([x]) => x) };
  const pose = { position: [5, 0], rotation: 90 };
  const { count, ...read } = await firstOf(
    sceneOf({ shape: { type: 'points', positions, attributes, fill: true, pose } }),
  );
  expect(count).toBeGreaterThan(300);
  const gaps = Array.from(read.attributes.dye, (dye, at) => Math.abs(dye - read.positions[2 * at + 1]));
  expect(Math.max(...gaps)).toBeLessThan(0.0501);
});

test("a mesh body takes the values of the nearest face, blended between that face's own corners", async () => {
  const vertices = TRIANGLES.flat().map((corner) => CORNERS[corner]);
  // The faces come in pairs at z = 0, z = 1, y = 0, y = 1, x = 0 and x = 1.
  const attributes = { dye: vertices.map((_, at) => Math.floor(at / 6)), color: vertices };
  const { positions, count, ...read } = await firstOf(
    sceneOf({ shape: { type: 'mesh', vertices, attributes } }, { dim: 3, cellSize: 0.2 }),
  );
  let checked = 0;
  for (let at = 0; at < count; at++) {
    const [x, y, z] = positions.subarray(3 * at);
    const depths = [z, 1 - z, y, 1 - y, x, 1 - x];
    const [least, next] = depths.toSorted((a, b) => a - b);
    if (least > 0.1 || next < 0.2) continue;
    checked++;
    expect(read.attributes.dye[at]).toBeCloseTo(depths.indexOf(least), 5);
    // Within the particle's depth and the search's step.
    expect(Math.hypot(...[x, y, z].map((metres, axis) => metres - read.attributes.color[3 * at + axis]))).toBeLessThan(
      0.15,
    );
  }
  expect(checked).toBeGreaterThan(200);
});
