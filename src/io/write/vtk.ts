import { attributesOf, inThreeDimensions, utf8, type Frame, type Values } from './frame.ts';

const VTK_VERTEX = 1;

/** A VTK XML unstructured grid (.vtu) with a vertex cell for each particle, as raw appended data. */
export function* encodeVtu(frame: Frame): Iterable<Uint8Array> {
  const { count } = frame.particles;
  const blocks: ArrayBufferView[] = [];
  let offset = 0;
  const append = (name: string, values: Values | Int32Array | Uint8Array, components = 1): string => {
    const type = values.constructor.name.replace('Array', '').replace('Uint', 'UInt');
    const shape = components > 1 ? ` NumberOfComponents="${components}"` : '';
    const tag = `<DataArray type="${type}" Name="${name}"${shape} format="appended" offset="${offset}"/>`;
    const size = BigUint64Array.of(BigInt(values.byteLength));
    blocks.push(size, values);
    offset += size.byteLength + values.byteLength;
    return tag;
  };

  const [id, position, ...others] = attributesOf(inThreeDimensions(frame));
  const sequence = new Int32Array(count + 1).map((_, index) => index);
  yield utf8(`<?xml version="1.0"?>
<VTKFile type="UnstructuredGrid" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<UnstructuredGrid>
<Piece NumberOfPoints="${count}" NumberOfCells="${count}">
<Points>
${append(position.name, position.values, 3)}
</Points>
<Cells>
${append('connectivity', sequence.subarray(0, count))}
${append('offsets', sequence.subarray(1))}
${append('types', new Uint8Array(count).fill(VTK_VERTEX))}
</Cells>
<PointData>
${[id, ...others].map(({ name, values, components }) => append(name, values, components)).join('\n')}
</PointData>
</Piece>
</UnstructuredGrid>
<AppendedData encoding="raw">
_`);
  for (const block of blocks) yield new Uint8Array(block.buffer, block.byteOffset, block.byteLength);
  yield utf8('\n</AppendedData>\n</VTKFile>\n');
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
