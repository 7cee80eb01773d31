import { describe, expect, test } from 'vitest';
import { parseMesh } from '../../src/io/read/mesh.ts';
import { file } from './files.ts';
import { binaryPly, binaryStl, glb, gltf, OBJ, plyHeader, signedVolume, TEXT_PLY, TEXT_STL } from './meshes.ts';

const windows = (text: string) => '\ufeff' + text.replaceAll('\n', '\r\n');

describe('a unit cube', () => {
  test.each([
    ['plain.obj', OBJ],
    ['WINDOWS.OBJ', windows(OBJ)],
    ['loose-edge.obj', `mtllib absent.mtl\no cube\n${OBJ}l 1 8\n`],
    ['normals.obj', 'vn 0 0 1\n' + OBJ.replace(/^f.*/gm, (face) => face.replace(/\d/g, '$&//1') + ' # side')],
    ['relative.obj', OBJ.replace(/^f.*/gm, (face) => face.replace(/\d/g, (index) => String(Number(index) - 9)))],
    ['old-mac.obj', OBJ.replaceAll('\n', '\r')],
    ['continued.obj', OBJ.replace('f 1 3 4 2', 'f 1 3 \\\n4 2 \\\n')],
    ['folder-in-comment.obj', `# from C:\\models\\\n${OBJ}`],
    ['colours.obj', OBJ.replace(/^v.*/gm, '$& 0.5 nan 1')],
    ['text.stl', TEXT_STL],
    ['one-line.stl', TEXT_STL.replaceAll('\n', ' ')],
    ['named-vertex.stl', TEXT_STL.replaceAll('solid cube', 'solid vertex 1 of facet 2')],
    ['unknown-normals.stl', TEXT_STL.replaceAll('normal 0 0 0', 'normal nan 1.#IND nan')],
    ['padded.stl', Buffer.concat([binaryStl('cube'), Buffer.alloc(340)])],
    ['capitals.stl', windows(TEXT_STL.toUpperCase())],
    ['binary.stl', binaryStl('cube')],
    ['binary-called-solid.stl', Buffer.concat([binaryStl('solid cube'), Buffer.from('\n')])],
    ['text.ply', TEXT_PLY],
    ['windows.ply', windows(TEXT_PLY)],
    ['little.ply', binaryPly('little')],
    ['big.ply', binaryPly('big')],
    [
      'mixed-line-ends.ply',
      Buffer.from(binaryPly('little').toString('latin1').replace('end_header', '$&\r'), 'latin1'),
    ],
    ['textured.glb', glb()],
    ['embedded.gltf', gltf()],
    ['windows.gltf', windows(gltf())],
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

test.each([
  ['cube.fbx', OBJ, /ends in \.obj, \.stl/],
  ['empty.obj', '', /is empty/],
  ['wide.obj', Buffer.from(OBJ, 'utf16le'), /must be UTF-8/],
  ['points.obj', 'v 0 0 0\n', /no triangles/],
  ['missing-vertex.obj', OBJ + 'f 1 2 99\n', /line 15: a face uses vertex 99/],
  ['vertex-zero.obj', OBJ + 'f 0 1 2\n', /line 15: a face uses vertex 0/],
  ['half-vertex.obj', OBJ + 'f 1.5 2 3\n', /line 15: "1.5" is not a corner/],
  ['short.obj', OBJ.replace('v 1 0 0', '\nv 1 0'), /line 3: expected three or more/],
  ['stuck.obj', OBJ.replace('v 1 0 0', 'v1 0 0'), /line 2: .*"v1 0 0"/],
  ['broken-face.obj', OBJ.replace('f 1 3 4 2', 'f 1 3 4\n2'), /line 10: expected "v" or "f"/],
  ['cut.obj', OBJ.slice(0, -5), /line 14: expected three or more/],
  ['cut.stl', TEXT_STL.slice(0, TEXT_STL.indexOf('endsolid')), /line 85: .*cut short/],
  ['short.stl', TEXT_STL.replace('vertex 0 1 0', 'vertex 0 1'), /line 5: expected three numbers/],
  ['long.stl', TEXT_STL.replace('vertex 0 1 0', 'vertex 0 1 0 0'), /line 5: expected three numbers/],
  ['two-corners.stl', TEXT_STL.replace('vertex 0 1 0', ''), /line 7: a facet has 2 vertices/],
  ['past-the-end.stl', TEXT_STL + TEXT_STL.replace('solid cube', ''), /line 90: .*after "endsolid"/],
  ['cut-binary.stl', binaryStl('solid cube').subarray(0, 300), /cut short/],
  ['low-count.stl', binaryStl('cube').fill(11, 80, 81), /634 bytes, but 50 more follow/],
  ['cut.ply', TEXT_PLY.slice(0, -10), /line 23: .*cut short/],
  ['short.ply', TEXT_PLY.replace('1 0 0\n0 1 0', '1 0\n0 0 1 0'), /line 12: 2 values are too few/],
  ['long.ply', TEXT_PLY.replace('1 0 0\n0 1 0', '1 0 0 0\n1 0'), /line 12: there are 4 values/],
  ['low-count.ply', TEXT_PLY.replace('face 6', 'face 5'), /line 24: this row is past/],
  ['negative-list.ply', TEXT_PLY.replace('4 1 3 7 5', '-1'), /line 24: a list cannot have -1/],
  ['pasted.ply', TEXT_PLY.replace('property list', 'property\u00a0list'), /line 9: .*stray characters/],
  ['cut-binary.ply', binaryPly('little').subarray(0, -1), /face 6: .*cut short/],
  ['low-count-binary.ply', Buffer.concat([binaryPly('little'), Buffer.of(3, 0, 1, 2)]), /4 more follow/],
  ['missing-vertex.ply', TEXT_PLY.replace('4 1 3 7 5', '4 1 3 7 8'), /line 24: a face uses vertex 8/],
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

describe.each(['1.2.3', '1-2', '3/4', '1,5', '0x10', '1e', '1e999', 'nan', '.'])('the number %s', (word) => {
  test.each([
    ['a.obj', OBJ.replace('v 1 0 0', `v ${word} 0 0`), 2],
    ['a.stl', TEXT_STL.replace('vertex 0 1 0', `vertex 0 ${word} 0`), 5],
    ['a.ply', TEXT_PLY.replace('\n1 0 0', `\n${word} 0 0`), 12],
  ])('is refused with its line in %s', async (name, content, line) => {
    await expect(parseMesh(file(name, content))).rejects.toThrow(`${name}: line ${line}: `);
  });
});
