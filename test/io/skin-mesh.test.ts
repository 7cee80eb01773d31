import { vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import { parseMesh } from '../../src/io/read/mesh.ts';
import { skinMeshOf } from '../../src/io/read/skin-mesh.ts';
import { atStart, colliderMeshes } from '../../src/io/write/collider-mesh.ts';
import { safeNames } from '../../src/io/write/mesh.ts';
import { massProperties } from '../../src/shapes/mass.ts';
import { checkLoaded } from '../../src/simulation/check.ts';
import { file } from './files.ts';
import { binaryStl, CORNERS, glb, signedVolume, TRIANGLES } from './meshes.ts';

const context = { scale: 1, forSkin: true, readBeside: () => Promise.reject(new Error()), warn: () => {} };
const read = async (name: string, content: string | Uint8Array) =>
  skinMeshOf(await parseMesh(file(name, content), context));
const unit = (normals: Float64Array, vertex: number) => vec3.normalize([0, 0, 0], normals.subarray(3 * vertex));

const ROOF = ['0 0 0', '1 0 0', '1 1 0', '0 1 0.2'];
const ply = (vertex: string, face: string, rows: string[]) =>
  `ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n${vertex}element face 2
property list uchar int vertex_indices\n${face}end_header\n${rows.join('\n')}\n`;

test.each([
  ['a.obj', `${ROOF.map((row) => `v ${row}\n`).join('')}vt 0 0\nvt 1 0\nvt 1 1\nvt 0.5\nf 1/1 2/2 3/3\nf 1/-1 3/3 4/1`],
  [
    'a.ply',
    ply('', 'property list uchar float texcoord\n', [...ROOF, '3 0 1 2 6 0 0 1 0 1 1', '3 0 2 3 6 0.5 0 1 1 0 0']),
  ],
])('a seam in %s splits a vertex, and does not show in its normals', async (name, content) => {
  const { vertices, uvs, indices, normals } = await read(name, content);
  expect([...indices]).toEqual([0, 2, 3, 1, 3, 4]);
  expect([...uvs!]).toEqual([0, 0, 0.5, 0, 1, 0, 1, 1, 0, 0]);
  expect([...vertices.subarray(0, 9)]).toEqual([0, 0, 0, 0, 0, 0, 1, 0, 0]);
  expect(unit(normals, 0)).toEqual(unit(normals, 1));
});

test('a sharp edge stays sharp where an OBJ gives it two normals', async () => {
  const { normals } = await read(
    'a.obj',
    'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvn 0 0 1\nvn 0 1 0\nf 1//1 2//1 3//1\nf 2//2 1//2 4//2',
  );
  expect([unit(normals, 0), unit(normals, 1)]).toEqual([
    [0, 0, 1],
    [0, 1, 0],
  ]);
});

test("PLY and glTF give each vertex's UV, with v up, and only a skin gets them", async () => {
  const rows = [...ROOF.map((row, at) => `${row} ${at} 0.25`), '3 0 1 2', '3 0 2 3'];
  const { uvs } = await read('a.ply', ply('property float s\nproperty float t\n', '', rows));
  expect([...uvs!]).toEqual([0, 0.25, 1, 0.25, 2, 0.25, 3, 0.25]);
  const meshes = [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 2 }, indices: 1 }] }];
  const cube = glb({ meshes }, [[Float32Array.from(CORNERS.flatMap(([x, y]) => [x, y / 4])), 2]]);
  expect([...(await read('a.glb', cube)).uvs!]).toEqual(CORNERS.flatMap(([x, y]) => [x, 1 - y / 4]));
  expect(Object.keys(await parseMesh(file('a.glb', cube)))).toEqual(['vertices', 'indices']);
});

test('an STL is welded', async () => {
  const mesh = await read('a.stl', binaryStl('cube'));
  expect([mesh.vertices.length / 3, signedVolume(mesh)]).toEqual([8, 1]);
});

test('names become identifiers that differ on any file system', () => {
  expect(safeNames(['a b', 'A_b', undefined, '水', '2"\n', 'body2'], 'body').join()).toBe(
    'a_b,A_b_1,body2,body3,_2__,body2_5',
  );
});

const upright = (dim: number) => ({ center: [1, 2, 3].slice(0, dim), radius: 0.5, height: 0.8 });
const corners = (dim: number) => ({ min: [0, 1, 2].slice(0, dim), max: [1, 1.5, 4].slice(0, dim) });
const shapesIn = (dim: number) => [
  { type: 'sphere', center: upright(dim).center, radius: 0.5 },
  ...['capsule', 'cone', 'cylinder'].map((type) => ({ type, ...upright(dim) })),
  { type: 'cylinder', ...upright(dim), thickness: 0.1 },
  { type: 'box', ...corners(dim) },
  { type: 'plane', point: upright(dim).center, normal: [1, 2, 0.5].slice(0, dim) },
  {
    type: 'heightfield',
    ...corners(dim),
    heights:
      dim === 2
        ? [0, 0.2, 0.3]
        : [
            [0, 0.2, 0.3],
            [0.1, 0.3, 0.4],
          ],
  },
  dim === 2
    ? { type: 'polygon', vertices: [0, 0, 1, 0, 0, 1], scale: 2 }
    : { type: 'mesh', vertices: CORNERS, indices: TRIANGLES, scale: [1, -0.5, 1] },
];

test.each([2, 3] as const)("in %iD, each collider's mesh lies on its shape, and faces outward", (dim) => {
  const pose = { position: [0.1, 0.2, 0.3].slice(0, dim), rotation: dim === 2 ? 30 : [0.1, 0.2, 0.3, 1] };
  const scene = checkLoaded({
    ...{ dim, cellSize: 0.1, materials: { water: { type: 'fluid' } } },
    bodies: [{ material: 'water', shape: { type: 'sphere', center: [0, 20, 0].slice(0, dim), radius: 0.2 } }],
    colliders: shapesIn(dim).map((shape) => ({ shape: { ...shape, pose } })),
  });
  colliderMeshes(scene, { min: [0, 0, 0], max: [1, 1, dim - 2] }).forEach((local, at) => {
    const { shape } = scene.colliders[at];
    const { positions, indices } = atStart(local, scene.colliders[at]);
    const point = (vertex: number) => [...positions.subarray(3 * vertex, 3 * vertex + 3)] as [number, number, number];
    expect(
      Math.max(...[...indices].map((vertex) => Math.abs(shape.distance(...point(vertex))))),
      shape.type,
    ).toBeLessThan(1e-3);
    if (dim === 2) return;
    const [a, b, c] = [...indices.subarray(0, 3)].map(point);
    const normal = vec3.normalize(
      [0, 0, 0],
      vec3.cross([0, 0, 0], vec3.sub([0, 0, 0], b, a), vec3.sub([0, 0, 0], c, a)),
    );
    const [x, y, z] = a.map((_, axis) => (a[axis] + b[axis] + c[axis]) / 3 + 0.02 * normal[axis]);
    expect(shape.distance(x, y, z), shape.type).toBeGreaterThan(0.01);
    if (!shape.geometry.moments) return;
    const volume = signedVolume({ vertices: Float64Array.from(positions), indices });
    expect(volume / massProperties(shape, 3).volume, shape.type).toBeCloseTo(1, 2);
  });
});
