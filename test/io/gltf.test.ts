import { describe, expect, test } from 'vitest';
import { parseMesh } from '../../src/io/read/mesh.ts';
import type { TriangleMesh } from '../../src/io/read/triangles.ts';
import { compressedCube } from './compressed.ts';
import { file } from './files.ts';
import { CORNERS, glb, gltf, gltfParts, signedVolume, type Extra } from './meshes.ts';

const read = (changes: object, extras?: Extra[]) => parseMesh(file('a.glb', glb(changes, extras)));
const meshOf = (fields: object, weights?: number[]) => ({
  meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1, ...fields }], weights }],
});
const edited = (bytes: Buffer, from: string, to: string) =>
  Buffer.from(bytes.toString('latin1').replaceAll(from, to), 'latin1');

function expectBox(mesh: TriangleMesh, [low, high]: number[], volume: number) {
  const xs = mesh.vertices.filter((_, at) => at % 3 === 0);
  expect([Math.min(...xs), Math.max(...xs), signedVolume(mesh)]).toEqual(
    [low, high, volume].map((value) => expect.closeTo(value, 6)),
  );
}

describe('storage', () => {
  test.each(['edgebreaker', 'sequential', 'meshopt'] as const)('compressed by %s', async (method) => {
    expectBox(await parseMesh(file('a.glb', await compressedCube(method))), [0, 1], 1);
  });

  test('meshopt under its newer name', async () => {
    const bytes = edited(await compressedCube('meshopt'), 'EXT_meshopt', 'KHR_meshopt');
    expectBox(await parseMesh(file('a.glb', bytes)), [0, 1], 1);
  });

  test.each([
    [true, 2],
    [false, 2 / 32767],
  ])('quantised positions, normalised: %s', async (normalized, scale) => {
    const positions: Extra = [Int16Array.from(CORNERS.flat(), (x) => 32767 * x), 3, { normalized }];
    const nodes = [{ mesh: 0, scale: [scale, scale, scale] }];
    expectBox(await read({ nodes, ...meshOf({ attributes: { POSITION: 2 } }) }, [positions]), [0, 2], 8);
  });

  test('sparse values over an accessor that has an offset', async () => {
    const sparse = { count: 1, indices: { bufferView: 3, componentType: 5121 }, values: { bufferView: 4 } };
    const { vertices } = await read(meshOf({ attributes: { POSITION: 2 } }), [
      [Float32Array.of(9, 9, 9, ...CORNERS.flat()), 3, { byteOffset: 12, count: 8, sparse }],
      [Uint8Array.of(7), 1],
      [Float32Array.of(4, 5, 6), 3],
    ]);
    expect([...vertices]).toEqual(CORNERS.with(7, [4, 5, 6]).flat());
  });

  test('a fault in what does not shape the mesh is harmless', async () => {
    const changes = { materials: 7, images: [{}], extensionsRequired: ['KHR_texture_basisu'] };
    const normals: Extra = [Float32Array.of(0, 0, 1), 3, { count: 1e12 }];
    expectBox(await read({ ...changes, ...meshOf({ attributes: { POSITION: 0, NORMAL: 2 } }) }, [normals]), [0, 1], 1);
  });
});

describe('placement', () => {
  test.each([
    ['a strip', 5, [0, 1, 2, 3, 2, 1, 2, 3, 4]],
    ['a fan', 6, [0, 1, 2, 0, 2, 3, 0, 3, 4]],
  ])('%s keeps one winding', async (_, mode, expected) => {
    const { indices } = await read(meshOf({ mode, indices: 2 }), [[Uint8Array.of(0, 1, 2, 3, 4), 1]]);
    expect([...indices]).toEqual(expected);
  });

  test('nodes place their meshes, and a mirrored one is not inside out', async () => {
    const nodes = [{ translation: [10, 0, 0], children: [1, 2] }, { mesh: 0 }, { mesh: 0, scale: [-2, 1, 1] }];
    expectBox(await read({ nodes }), [8, 11], 3);
  });

  test('only the default scene counts', async () => {
    const nodes = [{ mesh: 0 }, { mesh: 0, translation: [5, 0, 0] }];
    expectBox(await read({ nodes, scene: 1, scenes: [{ nodes: [0] }, { nodes: [1] }] }), [5, 6], 1);
  });

  test('a matrix keeps its shear', async () => {
    expectBox(
      await read({ nodes: [{ mesh: 0, matrix: [1, 0, 0, 0, 2, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1] }] }),
      [0, 3],
      1,
    );
  });

  test('instances lie within their node, and may be mirrored', async () => {
    const extensions = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 2, SCALE: 3 } } };
    const mesh = await read({ nodes: [{ mesh: 0, scale: [2, 1, 1], extensions }] }, [
      [Float32Array.of(1, 0, 0, 8, 0, 0), 3],
      [Float32Array.of(1, 1, 1, -3, 1, 1), 3],
    ]);
    expectBox(mesh, [2, 16], 8);
  });

  test('a chain of nodes may be deeper than the call stack', async () => {
    const links = Array.from({ length: 12_000 }, (_, at) => ({ children: [at + 1], translation: [1, 0, 0] }));
    expectBox(await read({ nodes: [...links, { mesh: 0 }] }), [12_000, 12_001], 1);
  });
});

describe('the rest pose', () => {
  const stretch: Extra = [Float32Array.from(CORNERS.flatMap(([x]) => [4 * x, 0, 0])), 3];

  test.each([
    ['no weights', undefined, undefined, 1],
    ["the mesh's weights", [0.5], undefined, 3],
    ["the node's weights before the mesh's", [0.5], [0.25], 2],
  ])('a morph with %s', async (_, ofMesh, weights, length) => {
    const changes = { nodes: [{ mesh: 0, weights }], ...meshOf({ targets: [{ POSITION: 2 }] }, ofMesh) };
    expectBox(await read(changes, [stretch]), [0, length], length);
  });

  /** The face at x = 0 follows joint 0, and the one at x = 1 both joints equally. Joint 1 was bound at x = 1. */
  function skinned(root: object, fields: object = {}, joints = [1, 2]) {
    const nodes = [
      { mesh: 0, skin: 0, translation: [100, 0, 0] },
      { ...root, children: [2] },
      { translation: [5, 0, 0] },
    ];
    const shifted = (x: number) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1];
    const attributes = { POSITION: 0, JOINTS_0: 3, WEIGHTS_0: 4 };
    return read(
      {
        nodes,
        scenes: [{ nodes: [0, 1] }],
        skins: [{ joints, inverseBindMatrices: 5 }],
        ...meshOf({ attributes, ...fields }, [1]),
      },
      [
        stretch,
        [Uint8Array.from(CORNERS.flatMap(() => [0, 1, 0, 0])), 4],
        [Uint8Array.from(CORNERS.flatMap(([x]) => (x ? [127, 127, 0, 0] : [255, 0, 0, 0]))), 4, { normalized: true }],
        [Float32Array.from([0, -1].flatMap(shifted)), 16],
      ],
    );
  }

  test('a skin follows its joints and not its node', async () => {
    expectBox(await skinned({ translation: [10, 0, 0] }), [10, 13], 3);
  });

  test('mirrored joints do not turn it inside out', async () => {
    expectBox(await skinned({ scale: [-1, 1, 1] }), [-3, 0], 3);
  });

  test('morphs come before the skin', async () => {
    expectBox(await skinned({ scale: [2, 1, 1] }, { targets: [{ POSITION: 2 }] }), [0, 14], 14);
  });

  test('a missing joint is refused', async () => {
    await expect(skinned({}, {}, [1])).rejects.toThrow(/uses joint 1, but its skin has only 1/);
  });
});

const { accessors, bufferViews } = gltfParts().json;
const withPositions = (fields: object) => glb({ accessors: [{ ...accessors[0], ...fields }, accessors[1]] });

test.each([
  ['cut.glb', glb().subarray(0, -8), /cut short/],
  ['two.glb', Buffer.concat([glb(), glb()]), /more follow/],
  ['text.glb', gltf(), /expected binary glTF/],
  ['scene.gltf', '{ "dim": 3 }', /not glTF/],
  ['old.gltf', '{ "asset": { "version": "1.0" } }', /Export it as glTF 2.0/],
  ['number.gltf', gltf().replace('"count": 8', '"count": 8.0.1'), /line \d+, column \d+/],
  ['remote.gltf', gltf('https://models.invalid/cube.bin'), /not a relative path/],
  ['rooted.gltf', gltf('/cube.bin'), /not a relative path/],
  ['short.glb', glb({ nodes: [{ mesh: 0, translation: [1, 2] }] }), /nodes\[0\]\.translation cannot be an array of 2/],
  ['missing.glb', glb({ nodes: [{ mesh: 3 }] }), /meshes\[3\], but there are only 1/],
  ['circle.glb', glb({ nodes: [{ mesh: 0, children: [1] }, { children: [0] }] }), /circle/],
  ['shared.glb', glb({ nodes: [{ children: [1, 2] }, { children: [2] }, { mesh: 0 }] }), /two parents/],
  ['twice.glb', glb({ nodes: [{ children: [1] }, { mesh: 0 }], scenes: [{ nodes: [0, 1] }] }), /placed twice/],
  ['overrun.glb', withPositions({ count: 9 }), /needs 108 bytes of bufferViews\[0\], which has 96/],
  ['few.glb', withPositions({ count: 7 }), /uses vertex 7/],
  ['hollow.glb', withPositions({ bufferView: undefined }), /has no data/],
  ['stride.glb', glb({ bufferViews: [{ ...bufferViews[0], byteStride: 4 }, bufferViews[1]] }), /stride of 12/],
])('%s is refused by name', async (name, content, cause) => {
  const error = await parseMesh(file(name, content)).catch((error) => error);
  expect(error).toMatchObject({ code: 'invalid-file', message: expect.stringMatching(cause) });
  expect(error.message).toContain(name);
});

test("Draco's own counts are checked before it allocates by them", async () => {
  const bytes = await compressedCube('sequential');
  // After 11 bytes of header and one for the faces: 2^26 points.
  bytes.set([0x80, 0x80, 0x80, 0x20], bytes.indexOf('DRACO') + 12);
  await expect(parseMesh(file('a.glb', bytes))).rejects.toThrow(/too many to unpack/);
});

test('instances count towards the limit', async () => {
  const extensions = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 2 } } };
  const nodes = Array.from({ length: 1000 }, () => ({ mesh: 0, extensions }));
  await expect(read({ nodes, scenes: [{ nodes: [...nodes.keys()] }] }, [[new Float32Array(3000), 3]])).rejects.toThrow(
    /12,000,000 triangles is over the limit/,
  );
});
