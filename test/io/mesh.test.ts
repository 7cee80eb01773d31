import { describe, expect, test } from 'vitest';
import { parseMesh } from '../../src/io/read/mesh.ts';
import { file } from './files.ts';
import { binaryPly, binaryStl, glb, OBJ, plyHeader, signedVolume, TEXT_PLY, TEXT_STL } from './meshes.ts';

const windows = (text: string) => '\ufeff' + text.replaceAll('\n', '\r\n');

describe('a unit cube', () => {
  test.each([
    ['plain.obj', OBJ],
    ['WINDOWS.OBJ', windows(OBJ)],
    ['loose-edge.obj', `mtllib absent.mtl\no cube\n${OBJ}l 1 8\n`],
    ['normals.obj', 'vn 0 0 1\n' + OBJ.replace(/^f.*/gm, (face) => face.replace(/\d/g, '$&//1') + ' # side')],
    ['relative.obj', OBJ.replace(/^f.*/gm, (face) => face.replace(/\d/g, (index) => String(Number(index) - 9)))],
    ['text.stl', TEXT_STL],
    ['capitals.stl', windows(TEXT_STL.toUpperCase())],
    ['binary.stl', binaryStl('cube')],
    ['binary-called-solid.stl', Buffer.concat([binaryStl('solid cube'), Buffer.from('\n')])],
    ['text.ply', TEXT_PLY],
    ['windows.ply', windows(TEXT_PLY)],
    ['little.ply', binaryPly('little')],
    ['big.ply', binaryPly('big')],
    ['textured.glb', glb()],
  ])('from %s', async (name, content) => {
    const mesh = await parseMesh(file(name, content));
    expect(mesh.indices).toHaveLength(36);
    expect(signedVolume(mesh)).toBeCloseTo(1, 12);
  });
});

test('PLY polygons of any size are kept', async () => {
  const pentagon = plyHeader('ascii', 5, 1) + '0 0 0\n2 0 0\n3 1 0\n1 2 0\n-1 1 0\n5 0 1 2 3 4\n';
  expect([...(await parseMesh(file('a.ply', pentagon))).indices]).toEqual([0, 1, 2, 0, 2, 3, 0, 3, 4]);
});

test('GLB nodes place their meshes, and a mirrored one is not inside out', async () => {
  const nodes = [{ translation: [10, 0, 0], children: [1, 2] }, { mesh: 0 }, { mesh: 0, scale: [-2, 1, 1] }];
  const mesh = await parseMesh(file('a.glb', glb({ nodes })));
  const xs = mesh.vertices.filter((_, at) => at % 3 === 0);
  expect([Math.min(...xs), Math.max(...xs)]).toEqual([8, 11]);
  expect(signedVolume(mesh)).toBeCloseTo(3, 12);
});

test.each([
  ['cube.fbx', OBJ, /ends in \.obj, \.stl/],
  ['empty.obj', '', /is empty/],
  ['points.obj', 'v 0 0 0\n', /no triangles/],
  ['missing-vertex.obj', OBJ + 'f 1 2 99\n', /vertex that is missing/],
  ['decimal-comma.obj', OBJ.replace('v 1 0 0', 'v 1,5 0 0'), /"v 1,5 0 0"/],
  ['cut.obj', OBJ.slice(0, -5), /three or more/],
  ['cut.stl', TEXT_STL.slice(0, 500), /cut short/],
  ['decimal-comma.stl', TEXT_STL.replaceAll('vertex 1 ', 'vertex 1,0 '), /three/],
  ['cut-binary.stl', binaryStl('solid cube').subarray(0, 300), /cut short/],
  ['cut.ply', TEXT_PLY.slice(0, -12), /cut short/],
  ['pasted.ply', TEXT_PLY.replace('property list', 'property\u00a0list'), /stray characters/],
  ['cut-binary.ply', binaryPly('little').subarray(0, -1), /cut short/],
  ['missing-vertex.ply', TEXT_PLY.replace('4 1 3 7 5', '4 1 3 7 8'), /vertex 8/],
  ['cut.glb', glb().subarray(0, -8), /cut short/],
  ['outside.glb', glb({ buffers: [{ byteLength: 168, uri: 'cube.bin' }] }), /one GLB file/],
  ['draco.glb', glb({ extensionsUsed: ['KHR_draco_mesh_compression'] }), /without Draco/],
])('%s is refused by name', async (name, content, cause) => {
  const error = await parseMesh(file(name, content)).catch((error) => error);
  expect(error).toMatchObject({ code: 'invalid-file', message: expect.stringMatching(cause) });
  expect(error.message).toContain(name);
});

test('a header that promises too much is refused before anything is allocated', async () => {
  await expect(parseMesh(file('vast.ply', plyHeader('ascii', 1e12, 1)))).rejects.toMatchObject({
    code: 'limit-exceeded',
  });
});
