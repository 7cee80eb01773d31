import { fromByteArray } from 'base64-js';
import { attributesOf, inThreeDimensions, utf8, type Frame, type Values } from './frame.ts';

const VTK_VERTEX = 1;

interface DataArray {
  name: string;
  values: Values | Int32Array | Uint8Array;
  components?: number;
}

/** A multiple of three, so that only the last piece of an array is padded. */
const BASE64_CHUNK = 3 << 18;

function* section(tag: string, arrays: DataArray[]): Iterable<Uint8Array> {
  yield utf8(`<${tag}>\n`);
  for (const { name, values, components = 1 } of arrays) {
    const type = values.constructor.name.replace('Array', '').replace('Uint', 'UInt');
    const shape = components > 1 ? ` NumberOfComponents="${components}"` : '';
    const block = new Uint8Array(8 + values.byteLength);
    new DataView(block.buffer).setBigUint64(0, BigInt(values.byteLength), true);
    block.set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength), 8);
    yield utf8(`<DataArray type="${type}" Name="${name}"${shape} format="binary">`);
    for (let at = 0; at < block.length; at += BASE64_CHUNK)
      yield utf8(fromByteArray(block.subarray(at, at + BASE64_CHUNK)));
    yield utf8('</DataArray>\n');
  }
  yield utf8(`</${tag}>\n`);
}

/**
 * A VTK XML unstructured grid (.vtu) with a vertex cell for each particle.
 * Arrays are inline: appended ones would be a quarter smaller, but meshio fails on them under recent Pythons.
 */
export function* encodeVtu(frame: Frame): Iterable<Uint8Array> {
  const { count } = frame.particles;
  const [id, position, ...others] = attributesOf(inThreeDimensions(frame));
  const sequence = new Int32Array(count + 1);
  for (let index = 0; index <= count; index++) sequence[index] = index;
  yield utf8(`<?xml version="1.0"?>
<VTKFile type="UnstructuredGrid" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<UnstructuredGrid>
<Piece NumberOfPoints="${count}" NumberOfCells="${count}">
`);
  yield* section('Points', [position]);
  yield* section('Cells', [
    { name: 'connectivity', values: sequence.subarray(0, count) },
    { name: 'offsets', values: sequence.subarray(1) },
    { name: 'types', values: new Uint8Array(count).fill(VTK_VERTEX) },
  ]);
  yield* section('PointData', [id, ...others]);
  yield utf8('</Piece>\n</UnstructuredGrid>\n</VTKFile>\n');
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
