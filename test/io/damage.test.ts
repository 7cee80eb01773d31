// A valid file, cut or changed at random, is read or refused with a SiltError, and takes memory only by its size.
import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { encode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import { SiltError } from '../../src/errors.ts';
import { parseHeightfield } from '../../src/io/read/terrain/png.ts';
import type { InputFile } from '../../src/io/read/input.ts';
import { parseJson } from '../../src/io/read/json.ts';
import { parseMesh } from '../../src/io/read/mesh.ts';
import { parseParticles } from '../../src/io/read/particles.ts';
import { compressedCube } from './compressed.ts';
import { file } from './files.ts';
import { binaryPly, binaryStl, CORNERS, glb, gltf, OBJ, packGlb, splatPly, TEXT_PLY, TEXT_STL } from './meshes.ts';

/** Far more than these files need, and far less than any of the vast counts would take. */
const MOST_BYTES = 2 ** 23;
/** Under Silt's limits, under those of typed arrays, and over both. A loop by the last would never end. */
const VAST = [4_000_000, 2 ** 30, 1e15];
const WORDS = ['0', '-1', '0.5', '1e999', 'null', '""', '[]', ''];

type Read = (input: InputFile) => Promise<unknown>;

/** Each also checks what it gives, so that a damaged file cannot pass on nonsense. */
const mesh: Read = async (input) => {
  const { vertices, indices } = await parseMesh(input);
  expect([indices.length % 3, vertices.length % 3]).toEqual([0, 0]);
  expect(vertices.every(Number.isFinite) && indices.every((index) => 3 * index < vertices.length)).toBe(true);
};
const points: Read = async (input) => {
  const { count, positions, velocities = positions } = await parseParticles(input, 3);
  expect([positions.length, velocities.length]).toEqual([3 * count, 3 * count]);
  expect([...positions, ...velocities].every(Number.isFinite)).toBe(true);
};
const picture: Read = async (input) => {
  const { columns, rows, heights } = await parseHeightfield(input);
  expect(heights.length).toBe(columns * rows);
  expect(heights.every((height) => height >= 0 && height <= 1)).toBe(true);
};
const json: Read = async (input) => parseJson(input);

const posed = glb(
  {
    scenes: [{ nodes: [0, 1, 3] }],
    nodes: [
      { mesh: 0, skin: 0, weights: [0.5] },
      { children: [2], translation: [1, 2, 3] },
      { matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1] },
      { mesh: 0, extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 0 } } } },
    ],
    skins: [{ joints: [1, 2] }],
    meshes: [
      {
        primitives: [
          { attributes: { POSITION: 0, JOINTS_0: 2, WEIGHTS_0: 3 }, indices: 1, targets: [{ POSITION: 4 }] },
        ],
      },
    ],
  },
  [
    [new Uint8Array(32).fill(1), 4],
    [new Float32Array(32).fill(0.25), 4],
    [
      Float32Array.from(CORNERS.flat()),
      3,
      {
        bufferView: undefined,
        sparse: { count: 1, indices: { bufferView: 2, componentType: 5121 }, values: { bufferView: 4 } },
      },
    ],
  ],
);

const SAMPLES: [name: string, read: Read, content: string | Uint8Array][] = [
  ['scene.json', json, '// A tank\n{ "dim": 2, "bodies": [{ "min": [0, -1.5e-3], "name": "a\\n" },] }'],
  ['points.csv', points, 'Title\nid,x (m),y,z,vx,vy,vz\n1,"0.5",2,3,4,5,6\n# note\n2,1e-3,2,3,4,5,6\n'],
  ['points.txt', points, '# x y z\n0,5 1 2\n3   4 5\n'],
  ['splats.ply', points, splatPly([1, 2, 3], [[0, 0, 0, 1, 1, 1]])],
  ['cube.obj', mesh, OBJ],
  ['text.stl', mesh, TEXT_STL],
  ['binary.stl', mesh, binaryStl('cube')],
  ['text.ply', mesh, TEXT_PLY],
  ['binary.ply', mesh, binaryPly('big')],
  ['cube.gltf', mesh, gltf()],
  ['posed.glb', mesh, posed],
  ['meshopt.glb', mesh, await compressedCube('meshopt')],
  ['edgebreaker.glb', mesh, await compressedCube('edgebreaker')],
  ['sequential.glb', mesh, await compressedCube('sequential')],
  ['hill.png', picture, encode({ width: 3, height: 2, channels: 1, data: Uint8Array.of(0, 50, 100, 150, 200, 250) })],
];

/** Puts checksums right, so that damage gets past them. */
function mended(name: string, bytes: Buffer) {
  for (let at = 8; name.endsWith('.png') && at + 12 <= bytes.length;) {
    const end = at + 8 + bytes.readUInt32BE(at);
    if (end + 4 <= bytes.length) bytes.writeUInt32BE(crc32(bytes.subarray(at + 4, end)), end);
    at = end + 4;
  }
  return bytes;
}

/** The file with each number of its text replaced in turn by `word`. A GLB is packed again around its JSON. */
function* renumbered(name: string, bytes: Buffer, word: string) {
  const jsonEnd = name.endsWith('.glb') ? 20 + bytes.readUInt32LE(12) : undefined;
  const text = bytes.toString('latin1', jsonEnd && 20, jsonEnd);
  for (const { 0: digits, index } of text.matchAll(/(?<![\w+/])\d+\b/g)) {
    const changed = text.slice(0, index) + word + text.slice(index + digits.length);
    yield jsonEnd ? packGlb(changed, bytes.subarray(jsonEnd + 8)) : Buffer.from(changed, 'latin1');
  }
}

describe.each(SAMPLES)('%s', (name, read, content) => {
  const valid = Buffer.from(content);

  async function expectReadOrRefused(bytes: Buffer) {
    const before = process.memoryUsage().arrayBuffers;
    await read(file(name, mended(name, bytes))).catch((error) => {
      if (!(error instanceof SiltError)) throw error;
      expect(error.message).toContain(name.endsWith('.gltf') ? ': ' : `${name}: `);
      // A wrapper must not pass off a failed allocation as a refusal.
      expect(error.message).not.toMatch(/allocation failed|invalid (typed )?array length/i);
    });
    expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(MOST_BYTES);
  }

  test('is read or refused when cut or changed at random', async () => {
    await read(file(name, valid));
    const place = fc.noBias(fc.nat(valid.length - 1));
    const added = fc.oneof(
      fc.uint8Array({ maxLength: 4 }),
      fc.constantFrom(...WORDS, '\n', ' ').map((word) => Buffer.from(word)),
    );
    const edit = fc.record({ at: place, added, removed: fc.option(fc.nat(12), { freq: 2 }) });
    const damage = fc.asyncProperty(fc.array(edit, { maxLength: 3 }), fc.option(place, { freq: 2 }), (edits, end) => {
      let bytes = valid;
      for (const { at, added, removed } of edits) {
        bytes = Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + (removed ?? added.length))]);
      }
      return expectReadOrRefused(Buffer.from(bytes.subarray(0, end ?? undefined)));
    });
    await fc.assert(damage, { seed: 1, numRuns: 300 });
  });

  test('is read or refused whatever a count or an index says', async () => {
    for (const word of [...VAST.map(String), '0', '-1', 'null']) {
      for (const bytes of renumbered(name, valid, word)) await expectReadOrRefused(bytes);
    }
    for (let at = 0; at + 4 <= Math.min(valid.length, 100); at += 4) {
      for (const count of [8000, VAST[0], VAST[1]]) {
        for (const write of ['writeUInt32LE', 'writeUInt32BE'] as const) {
          const bytes = Buffer.from(valid);
          bytes[write](count, at);
          await expectReadOrRefused(bytes);
        }
      }
    }
  });
});

// Each would take minutes or more if a pattern went back over its text for every character.
test.each<[string, Read, string]>([
  ['digits.obj', mesh, `v ${'1'.repeat(3e6)}x 0 0`],
  ['digits.csv', points, `x,y,z\n${'1'.repeat(3e6)}x,0,0`],
  ['blanks.csv', points, `a${' '.repeat(6e4)}b,x,y`],
  ['brackets.csv', points, `${' ('.repeat(3e4)},x,y`],
  ['solids.stl', mesh, 'solid\n'.repeat(2e5)],
  ['beginnings.ply', mesh, 'ply\n'.repeat(25e4)],
])('%s, of one thing over and over, is refused', async (name, read, content) => {
  await expect(read(file(name, content))).rejects.toThrow(SiltError);
});
