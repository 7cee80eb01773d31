import { pointsFromYUp } from '../../math/up.ts';
import { attributesIn, columnNames } from './attributes.ts';
import { interleave } from './columns.ts';
import { badFile, formatOf, type InputFile } from './input.ts';
import { readObj } from './obj.ts';
import { parsePly, TEXCOORDS } from './ply.ts';
import { readStl } from './stl.ts';
import type { MeshContext, TriangleMesh } from './triangles.ts';

const AXES = ['x', 'y', 'z'];
/** What PLY files call a vertex's texture coordinates. */
const UV_NAMES = [
  ['s', 't'],
  ['u', 'v'],
  ['texture_u', 'texture_v'],
];

/** For bytes that come from no scene and no folder. */
const ALONE: MeshContext = {
  scale: 1,
  readBeside: (name) => Promise.reject(badFile({ name }, 'no such file.')),
  warn: () => {},
};

function readPly(file: InputFile, { forSkin, widths = {} }: MeshContext): TriangleMesh {
  const names = forSkin ? [...AXES, ...UV_NAMES.flat(), TEXCOORDS] : [...AXES, ...columnNames(widths)];
  const { columns, whites, triangles, texcoords } = parsePly(file, { names, faces: true });
  const mesh = { vertices: interleave(file, columns, AXES), indices: Uint32Array.from(triangles) };
  if (!forSkin) return { ...mesh, ...attributesIn(file, columns, widths, whites) };
  if (texcoords.length > 0) return { ...mesh, uvs: Float32Array.from(texcoords) };
  const pair = UV_NAMES.find((names) => names.every((name) => columns.has(name)))?.map((name) => columns.get(name)!);
  if (!pair) return mesh;
  return { ...mesh, uvs: new Float32Array(2 * triangles.length).map((_, at) => pair[at % 2][triangles[at >> 1]]) };
}

/** Its libraries load only when a scene has such a file. */
async function readGltf(file: InputFile, context: MeshContext): Promise<TriangleMesh> {
  const mesh = await (await import('./gltf/index.ts')).readGltf(file, context);
  for (const points of [mesh.vertices, ...(mesh.frames ?? [])]) pointsFromYUp(context.up ?? 'y', points);
  return mesh;
}

const READERS = { obj: readObj, stl: readStl, ply: readPly, glb: readGltf, gltf: readGltf };

/** All the triangles of an OBJ, STL, PLY or glTF file, in the file's own units. A glTF is stood upright. */
export async function parseMesh(file: InputFile, context = ALONE): Promise<TriangleMesh> {
  const mesh = await READERS[formatOf(file, ['obj', 'stl', 'ply', 'glb', 'gltf'])](file, context);
  if (mesh.indices.length === 0) throw badFile(file, 'there are no triangles in it.');
  if (context.animation && !mesh.frames) {
    throw badFile(file, 'only a glTF file holds an animation. For a numbered series, write # in place of the digits.');
  }
  if (![mesh.vertices, ...(mesh.frames ?? [])].every((points) => points.every(Number.isFinite)))
    throw badFile(file, 'a vertex is not three finite numbers.');
  return mesh;
}
