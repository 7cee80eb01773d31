// One unit cube, written in each of the mesh formats.
import type { TriangleMesh } from '../../src/io/read/triangles.ts';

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
export const TRIANGLES = QUADS.flatMap(([a, b, c, d]) => [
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

/** Two chunks of compressed splats, in the layout that SuperSplat writes. `words` are the packed positions. */
export function splatPly(
  words: number[],
  chunks = [
    [0, 0, 0, 2047, 1023, 2047],
    [10, 20, 30, 11, 22, 33],
  ],
) {
  const bounds = ['', 'scale_'].flatMap((kind) =>
    ['min', 'max'].flatMap((end) => [...'xyz'].map((axis) => `property float ${end}_${kind}${axis}`)),
  );
  const header = lines([
    ...['ply', 'format binary_little_endian 1.0', `element chunk ${chunks.length}`, ...bounds],
    `element vertex ${words.length}`,
    ...['position', 'rotation', 'scale', 'color'].map((name) => `property uint packed_${name}`),
    ...[`element sh ${words.length}`, 'property uchar f_rest_0', 'end_header'],
  ]);
  const data = [
    Float32Array.from(chunks.flatMap((box) => [...box, -5, -5, -5, -4, -4, -4])),
    Uint32Array.from(words.flatMap((word) => [word, 1, 2, 3])),
    new Uint8Array(words.length).fill(7),
  ];
  return Buffer.concat([Buffer.from(header), ...data.map(({ buffer }) => Buffer.from(buffer))]);
}

type Data = Float32Array | Uint16Array | Int16Array | Uint8Array;
const COMPONENT_TYPES = { Float32Array: 5126, Uint16Array: 5123, Int16Array: 5122, Uint8Array: 5121 };
const TYPES = { 1: 'SCALAR', 2: 'VEC2', 3: 'VEC3', 4: 'VEC4', 16: 'MAT4' };
/** An accessor's numbers, how many make an element, and any other fields. */
export type Extra = [data: Data, width: keyof typeof TYPES, fields?: object];

const padded = (bytes: Buffer, fill = 0) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);

/**
 * The cube is mesh 0, from accessors 0 and 1, and has a texture. `extras` are the accessors after those, and `changes`
 * replace top-level keys.
 */
export function gltfParts(changes: object = {}, extras: Extra[] = []) {
  const all: Extra[] = [[Float32Array.from(CORNERS.flat()), 3], [Uint16Array.from(TRIANGLES.flat()), 1], ...extras];
  const views = all.map(([data]) => padded(Buffer.from(data.buffer)));
  const data = Buffer.concat(views);
  const json = {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    textures: [{ source: 0 }],
    images: [{ uri: 'absent.png' }],
    accessors: all.map(([numbers, width, fields], bufferView) => ({
      bufferView,
      componentType: COMPONENT_TYPES[numbers.constructor.name as keyof typeof COMPONENT_TYPES],
      count: numbers.length / width,
      type: TYPES[width],
      ...fields,
    })),
    bufferViews: views.map(({ length }, at) => ({
      buffer: 0,
      byteOffset: Buffer.concat(views.slice(0, at)).length,
      byteLength: length,
    })),
    buffers: [{ byteLength: data.length }],
    ...changes,
  };
  return { json, data };
}

export function packGlb(json: string, data: Uint8Array) {
  const word = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
  const text = padded(Buffer.from(json), 32);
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

export function glb(changes?: object, extras?: Extra[]) {
  const { json, data } = gltfParts(changes, extras);
  return packGlb(JSON.stringify(json), data);
}

/** With its buffer inside it, unless that has a `uri`. */
export function gltf(uri?: string) {
  const { json, data } = gltfParts();
  uri ??= `data:application/octet-stream;base64,${data.toString('base64')}`;
  return JSON.stringify({ ...json, buffers: [{ byteLength: data.length, uri }] }, null, 1);
}
