import { fromByteArray } from 'base64-js';
import { bytesOf, utf8 } from '../bytes.ts';
import { attributesOf, inThreeDimensions, type Frame, type Values } from './frame.ts';
import { meshAttributes, type Mesh } from './mesh.ts';

/** By their corners: VTK_VERTEX, VTK_LINE and VTK_TRIANGLE. */
const CELL_TYPES = { 1: 1, 2: 3, 3: 5 };
/** The arrays that VTK's filters take for these. It reads six components as a symmetric tensor. */
const ROLES: Record<string, string> = { normal: 'Normals', uv: 'TCoords', stress: 'Tensors', displacement: 'Vectors' };

interface DataArray {
  name: string;
  values: Values | Int32Array | Uint8Array;
  components?: number;
}

/** A multiple of three, so that only the last piece of an array is padded. */
const BASE64_CHUNK = 3 << 18;

function* section(tag: string, arrays: DataArray[], attributes = ''): Iterable<Uint8Array> {
  yield utf8(`<${tag}${attributes}>\n`);
  for (const { name, values, components = 1 } of arrays) {
    const type = values.constructor.name.replace('Array', '').replace('Uint', 'UInt');
    const shape = components > 1 ? ` NumberOfComponents="${components}"` : '';
    const block = new Uint8Array(8 + values.byteLength);
    new DataView(block.buffer).setBigUint64(0, BigInt(values.byteLength), true);
    block.set(bytesOf(values), 8);
    yield utf8(`<DataArray type="${type}" Name="${name}"${shape} format="binary">`);
    for (let at = 0; at < block.length; at += BASE64_CHUNK)
      yield utf8(fromByteArray(block.subarray(at, at + BASE64_CHUNK)));
    yield utf8('</DataArray>\n');
  }
  yield utf8(`</${tag}>\n`);
}

/**
 * A VTK XML unstructured grid (.vtu).
 * Arrays are inline: appended ones would be a quarter smaller, but meshio fails on them under recent Pythons.
 */
function* grid(
  position: DataArray,
  data: DataArray[],
  corners: 1 | 2 | 3,
  connectivity: Int32Array,
): Iterable<Uint8Array> {
  const offsets = new Int32Array(connectivity.length / corners);
  for (let cell = 0; cell < offsets.length; cell++) offsets[cell] = corners * (cell + 1);
  yield utf8(`<?xml version="1.0"?>
<VTKFile type="UnstructuredGrid" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<UnstructuredGrid>
<Piece NumberOfPoints="${position.values.length / 3}" NumberOfCells="${offsets.length}">
`);
  yield* section('Points', [position]);
  yield* section('Cells', [
    { name: 'connectivity', values: connectivity },
    { name: 'offsets', values: offsets },
    { name: 'types', values: new Uint8Array(offsets.length).fill(CELL_TYPES[corners]) },
  ]);
  const roles = data.flatMap(({ name }) => (Object.hasOwn(ROLES, name) ? [` ${ROLES[name]}="${name}"`] : []));
  yield* section('PointData', data, roles.join(''));
  yield utf8('</Piece>\n</UnstructuredGrid>\n</VTKFile>\n');
}

/** With a vertex cell for each particle. */
export function encodeVtu(frame: Frame): Iterable<Uint8Array> {
  const [id, position, ...others] = attributesOf(inThreeDimensions(frame));
  const sequence = new Int32Array(frame.particles.count);
  for (let index = 0; index < sequence.length; index++) sequence[index] = index;
  return grid(position, [id, ...others], 1, sequence);
}

export function encodeVtuMesh(mesh: Mesh): Iterable<Uint8Array> {
  const [position, ...others] = meshAttributes(mesh);
  return grid(position, others, mesh.corners, new Int32Array(mesh.indices));
}

/** A ParaView collection (.pvd), which gives each file its time in seconds. */
export function encodePvd(frames: { time: number; file: string }[]): Uint8Array {
  return utf8(`<?xml version="1.0"?>
<VTKFile type="Collection" version="1.0">
<Collection>
${frames.map(({ time, file }) => `<DataSet timestep="${time}" part="0" file="${file}"/>`).join('\n')}
</Collection>
</VTKFile>
`);
}
