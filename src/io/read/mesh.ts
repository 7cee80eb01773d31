// `three-loaders` is three under another name, so that a user's own three can be of any version.
import type { BufferGeometry, Matrix4, Mesh, Object3D, InstancedMesh } from 'three-loaders';
import { interleave } from './columns.ts';
import { badFile, checkLimit, formatOf, INPUT_LIMITS, parsing, textOf, type InputFile } from './input.ts';
import { parsePly } from './ply.ts';

/** Three coordinates to a vertex, three indices to a triangle. Triangles need not share their vertices. */
export interface TriangleMesh {
  vertices: Float64Array;
  indices: Uint32Array;
}

interface Part {
  geometry: BufferGeometry;
  placement?: Matrix4;
}

const STL_HEADER_BYTES = 84;
const STL_TRIANGLE_BYTES = 50;

const viewOf = ({ bytes }: InputFile): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
/** three's loaders want a buffer that holds the file and nothing else. */
const bufferOf = (bytes: Uint8Array): ArrayBuffer => new Uint8Array(bytes).buffer;

function partsOf(root: Object3D): Part[] {
  const parts: Part[] = [];
  root.updateMatrixWorld(true);
  root.traverse((object) => {
    const { isMesh, geometry, matrixWorld } = object as Mesh;
    const { instanceMatrix } = object as Partial<InstancedMesh>;
    if (isMesh && !instanceMatrix) parts.push({ geometry, placement: matrixWorld });
    for (let instance = 0; instance < (instanceMatrix?.count ?? 0); instance++) {
      const placement = matrixWorld.clone().fromArray(instanceMatrix!.array, 16 * instance);
      parts.push({ geometry, placement: placement.premultiply(matrixWorld) });
    }
  });
  return parts;
}

async function joinParts(file: InputFile, parts: Part[]): Promise<TriangleMesh> {
  const { Vector3 } = await import('three-loaders');
  const cornersOf = ({ geometry }: Part): number => (geometry.index ?? geometry.attributes.position).count;
  const corners = parts.reduce((sum, part) => sum + cornersOf(part), 0);
  checkLimit(file, corners / 3, INPUT_LIMITS.triangles, 'triangles');
  if (parts.some((part) => cornersOf(part) % 3 !== 0)) throw badFile(file, 'a triangle does not have three corners.');
  const vertexCount = parts.reduce((sum, { geometry }) => sum + geometry.attributes.position.count, 0);
  checkLimit(file, vertexCount, 3 * INPUT_LIMITS.triangles, 'vertices');

  const mesh = { vertices: new Float64Array(3 * vertexCount), indices: new Uint32Array(corners) };
  const point = new Vector3();
  let [vertex, corner] = [0, 0];
  for (const part of parts) {
    const { index, attributes } = part.geometry;
    // A mirroring transform turns a surface inside out.
    const order = part.placement && part.placement.determinant() < 0 ? [0, 2, 1] : [0, 1, 2];
    for (let at = 0; at < cornersOf(part); at++) {
      const source = at - (at % 3) + order[at % 3];
      mesh.indices[corner++] = vertex + checkedIndex(file, index?.getX(source) ?? source, attributes.position.count);
    }
    for (let at = 0; at < attributes.position.count; at++) {
      point.fromBufferAttribute(attributes.position, at);
      if (part.placement) point.applyMatrix4(part.placement);
      point.toArray(mesh.vertices, 3 * vertex++);
    }
  }
  return mesh;
}

function checkedIndex(file: InputFile, index: number, count: number): number {
  if (Number.isInteger(index) && index >= 0 && index < count) return index;
  throw badFile(file, `a face uses vertex ${index}, but there are only ${count}.`);
}

/** Only vertices and faces: one loose edge makes three's loader take its whole object for a line. */
function surfacesOfObj(file: InputFile): string {
  const statements =
    textOf(file)
      .replace(/\\\r?\n/g, ' ')
      .match(/^[ \t]*[vf][ \t][^#\r\n]*/gm) ?? [];
  const faces = statements.filter((statement) => statement.trimStart().startsWith('f'));
  checkLimit(file, faces.length, INPUT_LIMITS.triangles, 'faces');
  const short = statements.find((statement) => !/^\s*\S(\s+[-+.\deE/]+){3,}\s*$/.test(statement));
  if (short) throw badFile(file, `expected three or more plain numbers in "${short.trim().slice(0, 80)}".`);
  return statements.join('\n').replace(/\/\S*/g, '');
}

async function readObj(file: InputFile): Promise<TriangleMesh> {
  const { OBJLoader } = await import('three-loaders/addons/loaders/OBJLoader.js');
  return joinParts(file, partsOf(new OBJLoader().parse(surfacesOfObj(file))));
}

async function readStl(file: InputFile): Promise<TriangleMesh> {
  const { STLLoader } = await import('three-loaders/addons/loaders/STLLoader.js');
  const { bytes } = file;
  // Many binary files also begin with "solid", but no text has a zero byte, and the count of triangles always has.
  if (bytes.subarray(0, STL_HEADER_BYTES).includes(0)) {
    const triangles = bytes.length < STL_HEADER_BYTES ? 0 : viewOf(file).getUint32(STL_HEADER_BYTES - 4, true);
    const size = STL_HEADER_BYTES + triangles * STL_TRIANGLE_BYTES;
    if (bytes.length < size)
      throw badFile(file, `its header promises ${size} bytes, not ${bytes.length}. Is it cut short?`);
    checkLimit(file, triangles, INPUT_LIMITS.triangles, 'triangles');
    return joinParts(file, [{ geometry: new STLLoader().parse(bufferOf(bytes.subarray(0, size))) }]);
  }
  // The loader knows only lower case, and skips a solid that has no end.
  const text = textOf(file).toLowerCase().trim();
  if (!text.startsWith('solid')) throw badFile(file, 'expected binary STL, or text that begins with "solid".');
  if (!/endsolid.*$/.test(text)) throw badFile(file, 'it does not end with "endsolid". Is it cut short?');
  const bad = /^[ \t]*vertex\b(?!([ \t]+[-+.\de]+){3}[ \t]*$).*/m.exec(text);
  if (bad) throw badFile(file, `expected three plain numbers in "${bad[0].trim().slice(0, 80)}".`);
  return joinParts(file, [{ geometry: new STLLoader().parse(text.padEnd(STL_HEADER_BYTES)) }]);
}

async function readGlb(file: InputFile): Promise<TriangleMesh> {
  const [{ GLTFLoader }, { MeshoptDecoder }, { LoadingManager, MeshBasicMaterial }] = await Promise.all([
    import('three-loaders/addons/loaders/GLTFLoader.js'),
    import('three-loaders/addons/libs/meshopt_decoder.module.js'),
    import('three-loaders'),
  ]);
  if (textOf({ ...file, bytes: file.bytes.subarray(0, 4) }) !== 'glTF') {
    throw badFile(file, 'expected binary glTF, which begins with "glTF".');
  }
  if (file.bytes.length < 12 || file.bytes.length < viewOf(file).getUint32(8, true)) {
    throw badFile(file, 'it is shorter than its header says. Is it cut short?');
  }
  const offline = new LoadingManager().setURLModifier(() => {
    throw badFile(file, 'its geometry is not in its own binary chunk. Export it as one GLB file.');
  });
  const loader = new GLTFLoader(offline).setMeshoptDecoder(MeshoptDecoder);
  // Textures need a browser, and only the shape matters.
  loader.register(() => ({
    name: 'no_textures',
    loadTexture: () => Promise.resolve(null!),
    loadMaterial: async () => new MeshBasicMaterial(),
  }));
  const { scene } = await loader.parseAsync(bufferOf(file.bytes), '').catch((error: Error) => {
    throw /draco/i.test(error.message) ? badFile(file, 'export it without Draco compression.', error) : error;
  });
  return joinParts(file, scene ? partsOf(scene) : []);
}

function readPly(file: InputFile): TriangleMesh {
  const { columns, triangles } = parsePly(file);
  checkLimit(file, triangles.length / 3, INPUT_LIMITS.triangles, 'triangles');
  const vertices = interleave(file, columns, ['x', 'y', 'z']);
  return { vertices, indices: Uint32Array.from(triangles, (index) => checkedIndex(file, index, vertices.length / 3)) };
}

const READERS = { obj: readObj, stl: readStl, ply: readPly, glb: readGlb };

/** All the triangles of an OBJ, STL, PLY or GLB file, in the file's own units and axes. */
export async function parseMesh(file: InputFile): Promise<TriangleMesh> {
  const format = formatOf(file, ['obj', 'stl', 'ply', 'glb']);
  const mesh = await parsing(file, format, () => READERS[format](file));
  if (mesh.indices.length === 0) throw badFile(file, 'there are no triangles in it.');
  if (!mesh.vertices.every(Number.isFinite)) {
    throw badFile(file, 'a face uses a vertex that is missing or is not three finite numbers.');
  }
  return mesh;
}
