// Files as a scene names them: what is read, what the user is told, and where the geometry ends up.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { sceneFromArguments } from '../../src/cli/arguments.ts';
import { CpuSimulation } from '../../src/index.ts';
import { loadScene, openScene } from '../../src/node/load-scene.ts';
import { CORNERS, glb, gltf, gltfParts, OBJ, TEXT_PLY, TEXT_STL } from './meshes.ts';

let folder: string;
beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'silt-files-'))));
afterEach(() => {
  rmSync(folder, { recursive: true });
  vi.restoreAllMocks();
});

function write(fields: object, files: Record<string, string | Uint8Array>) {
  const scene = JSON.stringify({ dim: 3, cellSize: 0.25, materials: { sand: { type: 'sand' } }, ...fields });
  for (const [name, content] of Object.entries({ ...files, 'scene.json': scene })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return join(folder, 'scene.json');
}

const collider = (file: string, more?: object) => ({ colliders: [{ shape: { type: 'mesh', file, ...more } }] });
const body = (file: string, type = 'mesh') => ({ bodies: [{ material: 'sand', shape: { type, file } }] });

test.each([
  ['data/a%20cube.bin', 'data/a cube.bin'],
  ['data\\100%.bin', 'data/100%.bin'],
  ['../cube.bin', '../cube.bin'],
])('the buffer %s is found from its model, and is among the files read', async (uri, name) => {
  const files = { 'models/cube.gltf': gltf(uri), [join('models', name)]: gltfParts().data };
  const path = write({ ...collider('models/cube.gltf'), ...body('models/cube.gltf') }, files);
  const scene = await openScene(relative('.', path));
  expect(scene.files).toEqual([path, ...Object.keys(files).map((file) => join(folder, file))]);
  expect(scene.input.colliders![0].shape).toMatchObject({ vertices: Float64Array.from(CORNERS.flat()) });
});

test('a missing buffer is named', async () => {
  const path = write(collider('cube.gltf'), { 'cube.gltf': gltf('cube.bin') });
  await expect(loadScene(path)).rejects.toThrow(/colliders\[0\]\.shape\.file: .*cube\.bin: no such file/);
});

describe.each([
  ['loadScene', loadScene],
  ['the command line', (path: string) => sceneFromArguments(path, {})],
])('%s', (_, load) => {
  test.each([
    [
      'door.glb',
      glb({ animations: [{}] }),
      [/^warning: .*colliders\[0\]\.shape\.file: .*door\.glb: its animation is dropped/],
    ],
    ['odd.glb', glb({ extensionsRequired: ['ACME_bend'] }), [/requires the extension "ACME_bend"/]],
    ['hull.obj', `${OBJ}surf 0 1 0 1 1 2 3 4\n`, [/free-form surfaces are left out/]],
    ['still.glb', glb({ extensionsRequired: ['KHR_materials_unlit'] }), []],
  ])('says once what is left out of %s', async (name, content, warnings) => {
    const printed = vi.spyOn(console, 'error').mockImplementation(() => {});
    await load(write(collider(name), { [name]: content }));
    expect(printed.mock.calls).toEqual(warnings.map((warning) => [expect.stringMatching(warning)]));
  });
});

describe('survey coordinates', () => {
  const SITE = [500_000.123, 4_100_000.456, 812.789];
  const moved = (text: string, by = SITE) =>
    text.replace(/^(v | +vertex |)([01]) ([01]) ([01])$/gm, (_, start, ...corner) => {
      return start + by.map((offset, axis) => (offset + Number(corner[axis])).toFixed(4)).join(' ');
    });
  const MESHES: [string, string | Uint8Array][] = [
    ['site.obj', moved(OBJ)],
    ['site.stl', moved(TEXT_STL)],
    ['site.ply', moved(TEXT_PLY)],
    ['site.glb', glb({ nodes: [{ mesh: 0, translation: SITE }] })],
    ['matrix.glb', glb({ nodes: [{ mesh: 0, matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...SITE, 1] }] })],
  ];

  test.each(MESHES)('of %s reach a collider', async (name, content) => {
    const [{ shape }] = (await openScene(write(collider(name), { [name]: content }))).colliders;
    const [x, y, z] = SITE;
    expect([0.9995, 1.0005].map((up) => shape.contains(x + 0.5, y + up, z + 0.5))).toEqual([true, false]);
    expect([0.0005, -0.0005].map((along) => shape.contains(x + along, y + 0.5, z + 0.5))).toEqual([true, false]);
  });

  const doubles = Buffer.concat([
    Buffer.from('ply\nformat binary_little_endian 1.0\nelement vertex 1\n'),
    Buffer.from('property double x\nproperty double y\nproperty double z\nend_header\n'),
    Buffer.from(Float64Array.from(SITE).buffer),
  ]);

  test.each([
    ['site.csv', `x,y,z\n${SITE.join()}\n`],
    ['site.ply', moved(TEXT_PLY)],
    ['doubles.ply', doubles],
  ])('of %s reach the particles', async (name, content) => {
    const sim = await CpuSimulation.create(await loadScene(write(body(name, 'points'), { [name]: content })));
    expect([...(await sim.read()).positions.slice(0, 3)]).toEqual(SITE.map((value) => expect.closeTo(value, 5)));
  });

  test.each([
    [1, 30_000.122],
    [0.001, Math.fround(30_000.122)],
  ])('at a scale of %d, text is rounded to float32 only if that keeps the millimetres', async (scale, x) => {
    const obj = 'v 30000.122 0 0\nv 30100 0 0\nv 30000 100 0\nf 1 2 3\n';
    const path = write({ ...collider('part.obj', { scale }), cellSize: 25 * scale }, { 'part.obj': obj });
    expect((await loadScene(path)).colliders![0].shape).toHaveProperty('vertices.0', x);
  });
});
