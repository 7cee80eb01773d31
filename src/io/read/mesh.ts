import { interleave } from './columns.ts';
import { badFile, formatOf, type InputFile } from './input.ts';
import { readObj } from './obj.ts';
import { parsePly } from './ply.ts';
import { readStl } from './stl.ts';
import type { MeshContext, TriangleMesh } from './triangles.ts';

export type { TriangleMesh };

const AXES = ['x', 'y', 'z'];

/** For bytes that come from no scene and no folder. */
const ALONE: MeshContext = {
  scale: 1,
  readBeside: (name) => Promise.reject(badFile({ name }, 'no such file.')),
  warn: () => {},
};

function readPly(file: InputFile): TriangleMesh {
  const { columns, triangles } = parsePly(file, { names: AXES, faces: true });
  return { vertices: interleave(file, columns, AXES), indices: Uint32Array.from(triangles) };
}

/** Its libraries load only when a scene has such a file. */
async function readGltf(file: InputFile, context: MeshContext): Promise<TriangleMesh> {
  return (await import('./gltf/index.ts')).readGltf(file, context);
}

const READERS = { obj: readObj, stl: readStl, ply: readPly, glb: readGltf, gltf: readGltf };

/** All the triangles of an OBJ, STL, PLY or glTF file, in the file's own units and axes. */
export async function parseMesh(file: InputFile, context = ALONE): Promise<TriangleMesh> {
  const mesh = await READERS[formatOf(file, ['obj', 'stl', 'ply', 'glb', 'gltf'])](file, context);
  if (mesh.indices.length === 0) throw badFile(file, 'there are no triangles in it.');
  if (!mesh.vertices.every(Number.isFinite)) throw badFile(file, 'a vertex is not three finite numbers.');
  return mesh;
}
