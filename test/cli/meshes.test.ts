// Surfaces, skins and stages, as meshio, OpenUSD and Blender read them.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { decode } from 'fast-png';
import { mat4 } from 'gl-matrix';
import { expect, test } from 'vitest';
import { CpuSimulation } from '../../src/index.ts';
import { loadScene } from '../../src/node/index.ts';
import { Surface } from '../../src/surface/index.ts';
import { CORNERS, signedVolume, TRIANGLES } from '../io/meshes.ts';
import { readBack } from '../support/python.ts';
import { contentsOf, filesIn, FOUNTAIN, PUDDLE, readTable, silt, useScratchFolder } from './harness.ts';

useScratchFolder();

const run = (options: string) => silt(`run puddle.json --backend cpu ${options}`);
const near = (values: ArrayLike<number>, digits = 5) => Array.from(values, (value) => expect.closeTo(value, digits));
const columns = (path: string, ...names: string[]) => {
  const [header, ...rows] = readTable(path);
  return rows.map((row) => names.map((name) => Number(row[header.indexOf(name)])));
};

/** A falling cube whose UVs are its x and y, some water, and a paddle that turns. The names are unfit for any file. */
function writePond(changes = {}) {
  const faces = TRIANGLES.map((face) => `f ${face.map((corner) => `${corner + 1}/${corner + 1}`).join(' ')}`);
  const vertices = CORNERS.flatMap(([x, y, z]) => [`v ${x} ${y} ${z}`, `vt ${x} ${y}`]);
  writeFileSync('cube.obj', [...vertices, ...faces].join('\n'));
  const cube = { type: 'mesh', file: 'cube.obj', scale: [-0.2, 0.2, 0.2], pose: { position: [0.7, 0.3, 0] } };
  const scene = {
    ...{ dim: 3, cellSize: 0.1, duration: 0.06, solver: 'explicit' },
    materials: { water: { type: 'fluid' }, 'red "jelly"\n': { type: 'elastic', youngModulus: 1e4, color: '#ff0000' } },
    bodies: [
      { material: 'water', shape: { type: 'box', min: [0, 0, 0], max: [0.2, 0.2, 0.2] } },
      { name: '../cube', material: 'red "jelly"\n', shape: cube },
    ],
    colliders: [
      { name: 'tank', shape: { type: 'box', min: [0, 0, 0], max: [1, 0.6, 0.2] }, container: true },
      {
        ...{ name: '1st paddle', shape: { type: 'box', min: [0.85, 0, 0], max: [0.9, 0.2, 0.1] } },
        ...{ velocity: [0, 1, 0], angularVelocity: [1, 2, 3] },
      },
    ],
  };
  writeFileSync('puddle.json', JSON.stringify({ ...scene, ...changes }));
}

test('every format holds the same surfaces and skins, and the stage its colliders too', async () => {
  writePond();
  expect((await run('--out a --format ply,vtk,obj,usd --surface')).code).toBe(0);
  const files = ['surface', 'skin____cube'].flatMap((name) =>
    ['ply', 'vtu', 'obj'].map((end) => `a/${name}_00002.${end}`),
  );
  const [ply, vtu, obj, skinPly, skinVtu, skinObj, points, stage] = readBack(
    ...files,
    'a/frame_00002.obj',
    'a/stage.usda',
  );
  const prims = stage.frames[2];
  expect([stage.up, stage.metres, stage.fps, stage.frames.length]).toEqual(['Y', 1, 30, 3]);

  const sim = await CpuSimulation.create(await loadScene('puddle.json'));
  for (let frame = 0; frame < 2; frame++) await sim.step(1 / 30);
  expect(points.points).toEqual([...(await sim.read()).positions]);
  const water = await (await Surface.create(sim, { materials: ['water'] })).read();
  expect(prims['/Silt/Surfaces/water']).toMatchObject({
    ...{ points: [...water.positions], normals: [...water.normals], velocities: [...water.velocities] },
    ...{ faceVertexIndices: [...water.indices], material: 'water', varies: true },
  });
  const jelly = prims['/Silt/Surfaces/red__jelly__'];
  expect(jelly.visibility).toEqual(['invisible']);
  const whole = {
    points: near([...water.positions, ...jelly.points]),
    triangle: [...water.indices, ...jelly.faceVertexIndices.map((vertex: number) => vertex + water.materials.length)],
  };
  const materials = [...water.materials, ...Array(jelly.points.length / 3).fill(1)];
  expect(vtu).toMatchObject({ ...whole, material: materials, velocity: [...water.velocities, ...jelly.velocities] });
  expect(ply).toMatchObject({
    ...whole,
    material: materials,
    ny: vtu.normal.filter((_: number, at: number) => at % 3 === 1),
  });
  expect(obj).toMatchObject({ ...whole, 'obj:vn': near(vtu.normal, 4) });

  // It has fallen freely, and its mirroring scale has not turned it inside out.
  const fall = -9.81 * (2 / 30);
  const cube = {
    points: near(
      CORNERS.flatMap(([x, y, z]) => [0.7 - 0.2 * x, 0.3 + 0.2 * y + fall / 30, 0.2 * z]),
      2,
    ),
  };
  const uvs = CORNERS.flatMap(([x, y]) => [x, y]);
  expect(skinVtu).toMatchObject({
    ...cube,
    uv: uvs,
    velocity: near(
      CORNERS.flatMap(() => [0, fall, 0]),
      2,
    ),
  });
  expect(signedVolume({ vertices: Float64Array.from(skinVtu.points), indices: skinVtu.triangle })).toBeCloseTo(
    0.008,
    4,
  );
  expect(Math.sign(skinVtu.normal[0])).toBe(1);
  expect(skinPly).toMatchObject({ ...cube, triangle: skinVtu.triangle, t: CORNERS.map(([, y]) => y) });
  expect(skinObj).toMatchObject({ ...cube, triangle: skinVtu.triangle, 'obj:vt': uvs });
  expect(prims['/Silt/Skins/___cube']).toMatchObject({
    ...cube,
    faceVertexIndices: skinVtu.triangle,
    'primvars:st': uvs,
  });
  expect(readFileSync('a/skin____cube.pvd', 'utf8')).toContain('file="skin____cube_00002.vtu"');

  const [x, y, z, ...turn] = columns('a/colliders.csv', 'x', 'y', 'z', 'qx', 'qy', 'qz', 'qw').at(-1)!;
  const matrix = near(mat4.fromRotationTranslation(mat4.create(), turn, [x, y, z]));
  expect(prims['/Silt/Colliders/_1st_paddle']).toMatchObject({ matrix, moves: true });
  expect(prims['/Silt/Colliders/tank']).toMatchObject({ purpose: ['guide'], moves: false });
  expect(prims['/Silt/Colliders/tank'].matrix.slice(12)).toEqual([0.5, 0.3, 0.1, 1]);
});

test('in 2D a surface is segments, and a stage without one has the particles, which may come and go', async () => {
  const materials = { ...FOUNTAIN.materials, oil: { type: 'fluid' } };
  const emitters = [{ ...FOUNTAIN.emitters[0], material: 'oil', start: 0.04 }];
  writeFileSync('puddle.json', JSON.stringify({ ...FOUNTAIN, materials, emitters }));
  await run('--out a --format ply,vtk,usd --surface --no-particles');
  await run('--out b --format csv,usd --fields pressure');
  expect(filesIn('a').filter((name) => /^frame.*(ply|vtu|pvd)/.test(name))).toEqual([]);
  const [ply, vtu, curves, points] = readBack(
    'a/surface_00000.ply',
    'a/surface_00000.vtu',
    'a/stage.usda',
    'b/stage.usda',
  );
  expect(ply).toMatchObject({ points: vtu.points, line: vtu.line });
  const ends = vtu.line.flatMap((vertex: number) => vtu.points.slice(3 * vertex, 3 * vertex + 3));
  expect(curves.frames[0]['/Silt/Surfaces/water']).toMatchObject({ schema: 'BasisCurves', points: ends });
  const area = ends.reduce(
    (sum: number, x: number, at: number) => (at % 6 ? sum : sum + x * ends[at + 4] - ends[at + 1] * ends[at + 3]),
    0,
  );
  expect(area / 2 / 0.04).toBeCloseTo(1, 1);

  expect(points.frames[0]['/Silt/Particles/oil'].points).toEqual([]);
  const [water, oil] = ['water', 'oil'].map((name) => points.frames[3][`/Silt/Particles/${name}`]);
  const rows = columns('b/frame_00003.csv', 'id', 'x', 'y', 'pressure');
  expect([...water.ids, ...oil.ids]).toEqual(rows.map(([id]) => id));
  expect([...water.points, ...oil.points]).toEqual(near(rows.flatMap(([, x, y]) => [x, y, 0])));
  expect([...water['primvars:pressure'], ...oil['primvars:pressure']]).toEqual(
    near(
      rows.map((row) => row[3]),
      2,
    ),
  );
  expect(oil.velocities[1]).toBeLessThan(-2);
  const [[angle]] = columns('b/colliders.csv', 'angle').slice(-1);
  expect(points.frames[3]['/Silt/Colliders/paddle'].matrix[1]).toBeCloseTo(Math.sin((angle * Math.PI) / 180), 6);
});

test('a skin that a sink has eaten stays there through a resume, which may not change what the stage holds', async () => {
  writePond({ sinks: [{ shape: { type: 'box', min: [0.4, 0, -1], max: [0.8, 0.36, 1] } }], fps: 20 });
  const options = '--format ply,obj,usd --surface-materials water --every 2';
  await run(`--out whole ${options} --duration 0.2`);
  await run(`--out a ${options} --duration 0.15`);
  const refused = await run('--out a --resume --duration 0.2 --no-particles');
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining('--no-particles cannot change part-way')]);
  await run('--out a --resume --duration 0.2');
  expect(contentsOf('a')).toEqual(contentsOf('whole'));
  expect(readTable('a/stats.csv').at(-1)![3]).toBe('64');

  writeFileSync('a/surface_00000.png', "the user's own");
  await run('--out a --overwrite --format none --duration 0 --no-checkpoint');
  expect(filesIn('a')).toEqual(['colliders.csv', 'run.json', 'stats.csv', 'surface_00000.png']);
});

test("meshes that the user made from a run's frames are not the run's to remove or replace", async () => {
  await run('--out a --format vtk --duration 0');
  const own = ['frame_00000.obj', 'surface.pvd', 'surface_00000.vtu'];
  for (const name of own) writeFileSync(`a/${name}`, 'mine');
  expect((await run('--out a --format vtk --duration 0 --overwrite')).code).toBe(0);
  expect((await run('--out a --duration 0.03 --resume')).code).toBe(0);
  expect((await run('--out a --resume --surface')).stderr).toContain('no run in that folder wrote meshes');
  expect(own.map((name) => readFileSync(`a/${name}`, 'utf8'))).toEqual(['mine', 'mine', 'mine']);
});

test.each([
  ['--surface', '--surface needs a --format that has faces'],
  ['--format ply --surface-materials watr', 'did you mean "water"?'],
  ['--format ply --surface-resolution 3', 'Expected a number from 0.25 to 2'],
  ['--format ply --no-particles', '--no-particles needs --surface'],
  ['--format ply,csv --surface --no-particles', '--format csv has nothing to hold'],
])('%s is refused', async (options, message) => {
  expect(await run(options)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(filesIn('.')).toEqual(['puddle.json']);
});

test('Blender renders a run upright, with its colours, and reads its PLY with the UVs', async () => {
  writePond({ duration: 0 });
  await run('--out a --format obj,ply --surface');
  const script = fileURLToPath(new URL('../../sims/blender/render.py', import.meta.url));
  const readPly = `import bpy
(bpy.ops.wm.ply_import if bpy.app.version >= (4, 0) else bpy.ops.import_mesh.ply)(filepath="a/skin____cube_00000.ply")
print("found", len(bpy.context.object.data.polygons), len(bpy.context.object.data.uv_layers))`;
  const scripts = ['--python-exit-code', '1', '-P', script, '--python-expr', readPly];
  const { error, status, stdout, stderr } = spawnSync('blender', [
    '-b',
    ...scripts,
    '--',
    'a',
    '--size',
    '64',
    '--samples',
    '2',
  ]);
  expect(error, 'This test needs blender on the PATH.').toBeUndefined();
  expect(status, String(stderr)).toBe(0);
  expect(String(stdout)).toContain('found 12 1');
  const { data, channels, width } = decode(readFileSync('a/render_00000.png'));
  const centreOf = (channel: number) => {
    const pixels = [...Array(data.length / channels).keys()].filter((pixel) => {
      return data[channels * pixel + channel] > 1.6 * data[channels * pixel + 2 - channel];
    });
    return [(pixel: number) => pixel % width, (pixel: number) => pixel / width].map(
      (part) => pixels.reduce((sum, pixel) => sum + part(pixel), 0) / pixels.length,
    );
  };
  const [red, blue] = [centreOf(0), centreOf(2)];
  expect(red[0]).toBeGreaterThan(blue[0] + 10);
  expect(red[1]).toBeLessThan(blue[1] - 5);
});

test('OBJ surfaces are written when the only collider is one that an event adds', async () => {
  const events = [{ time: 0.05, addCollider: PUDDLE.colliders[0] }];
  writeFileSync('puddle.json', JSON.stringify({ ...PUDDLE, colliders: [], events }));
  expect((await run('--out a --format obj --surface')).code).toBe(0);
  expect(filesIn('a')).toContain('surface_00003.obj');
  expect(filesIn('a')).not.toContain('colliders_00000.obj');
});
