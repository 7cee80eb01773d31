// One unit cube, written in each of the mesh formats.
import type { TriangleMesh } from '../../src/io/read/mesh.ts';

export const CORNERS = Array.from({ length: 8 }, (_, corner) => [corner & 1, (corner >> 1) & 1, corner >> 2]);
/** Counter-clockwise from outside. */
const QUADS = [
  [0, 2, 3, 1],
  [4, 5, 7, 6],
  [0, 1, 5, 4],
  [2, 6, 7, 3],
  [0, 4, 6, 2],
  [1, 3, 7, 5],
];
const TRIANGLES = QUADS.flatMap(([a, b, c, d]) => [
  [a, b, c],
  [a, c, d],
]);

export function signedVolume({ vertices, indices }: TriangleMesh) {
  let sum = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const [a, b, c] = [0, 1, 2].map((corner) => vertices.subarray(3 * indices[at + corner]));
    sum += a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) + a[2] * (b[0] * c[1] - b[1] * c[0]);
  }
  return sum / 6;
}

const lines = (rows: string[]) => rows.join('\n') + '\n';

export const OBJ = lines([
  ...CORNERS.map((corner) => `v ${corner.join(' ')}`),
  ...QUADS.map((quad) => `f ${quad.map((index) => index + 1).join(' ')}`),
]);

export const TEXT_STL = lines([
  'solid cube',
  ...TRIANGLES.flatMap((triangle) => [
    'facet normal 0 0 0\n outer loop',
    ...triangle.map((index) => `  vertex ${CORNERS[index].join(' ')}`),
    ' endloop\nendfacet',
  ]),
  'endsolid cube',
]);

export function binaryStl(title: string) {
  const bytes = Buffer.alloc(84 + 50 * TRIANGLES.length);
  bytes.write(title.padEnd(80));
  bytes.writeUInt32LE(TRIANGLES.length, 80);
  TRIANGLES.forEach((triangle, face) => {
    triangle
      .flatMap((index) => CORNERS[index])
      .forEach((value, at) => bytes.writeFloatLE(value, 96 + 50 * face + 4 * at));
  });
  return bytes;
}

export function plyHeader(format: string, vertices: number, faces: number) {
  return lines([
    ...['ply', `format ${format} 1.0`, 'comment a test', `element vertex ${vertices}`],
    ...['x', 'y', 'z'].map((axis) => `property float ${axis}`),
    ...[`element face ${faces}`, 'property list uchar uchar vertex_indices', 'end_header'],
  ]);
}

export const TEXT_PLY =
  plyHeader('ascii', 8, 6) + lines([...CORNERS, ...QUADS.map((quad) => [4, ...quad])].map((row) => row.join(' ')));

export function binaryPly(order: 'little' | 'big') {
  const corners = Buffer.from(Float32Array.from(CORNERS.flat()).buffer);
  return Buffer.concat([
    Buffer.from(plyHeader(`binary_${order}_endian`, 8, 6)),
    order === 'big' ? corners.swap32() : corners,
    Buffer.from(QUADS.flatMap((quad) => [4, ...quad])),
  ]);
}

/** The cube is mesh 0 and has a texture; `changes` replace top-level keys of the glTF. */
export function glb(changes: object = {}) {
  const data = Buffer.concat(
    [Float32Array.from(CORNERS.flat()), Uint16Array.from(TRIANGLES.flat())].map(({ buffer }) => Buffer.from(buffer)),
  );
  const json = JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    textures: [{ source: 0 }],
    images: [{ uri: 'absent.png' }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 8, type: 'VEC3', min: [0, 0, 0], max: [1, 1, 1] },
      { bufferView: 1, componentType: 5123, count: 36, type: 'SCALAR' },
    ],
    bufferViews: [
      { buffer: 0, byteLength: 96 },
      { buffer: 0, byteOffset: 96, byteLength: 72 },
    ],
    buffers: [{ byteLength: data.length }],
    ...changes,
  });
  const word = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
  const text = Buffer.from(json.padEnd(4 * Math.ceil(json.length / 4)));
  const chunks = Buffer.concat([
    word(text.length),
    Buffer.from('JSON'),
    text,
    word(data.length),
    Buffer.from('BIN\0'),
    data,
  ]);
  return Buffer.concat([Buffer.from('glTF'), word(2), word(12 + chunks.length), chunks]);
}
