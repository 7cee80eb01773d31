import { RGB } from '../../scene/attributes.ts';
import { utf8 } from '../bytes.ts';
import { attributesOf, inThreeDimensions, type Attribute, type Frame } from './frame.ts';
import { meshAttributes, type Mesh } from './mesh.ts';
import { columnsOf, packRows, scalarOf, type Column } from './table.ts';

const TYPES = { u8: 'uchar', u32: 'uint', f32: 'float', f64: 'double' };

/** Tools know a colour only as three bytes of these names. */
function propertiesOf(attributes: Attribute[]): Column[] {
  return attributes.flatMap((attribute) => {
    if (attribute.name !== 'color') return columnsOf([attribute]);
    const levels = new Uint8ClampedArray(attribute.values.length).map((_, at) => 255 * attribute.values[at]);
    return RGB.map((name, offset) => ({ name, values: new Uint8Array(levels.buffer), stride: 3, offset }));
  });
}

function* vertices(columns: Column[], count: number, laterElements: string[] = []): Iterable<Uint8Array> {
  const header = [
    'ply',
    'format binary_little_endian 1.0',
    `element vertex ${count}`,
    ...columns.map(({ name, values }) => `property ${TYPES[scalarOf(values)]} ${name}`),
    ...laterElements,
    'end_header\n',
  ];
  yield utf8(header.join('\n'));
  yield* packRows(columns, count);
}

/** A binary PLY point cloud. */
export function encodePly(frame: Frame): Iterable<Uint8Array> {
  const [id, x, y, z, ...others] = propertiesOf(attributesOf(inThreeDimensions(frame)));
  // Some readers take the first three properties for the position, whatever their names.
  return vertices([x, y, z, id, ...others], frame.particles.count);
}

/** A segment is a face with two corners, since meshio refuses a file that has an element `edge`. */
export function* encodePlyMesh(mesh: Mesh): Iterable<Uint8Array> {
  const { corners, indices, positions } = mesh;
  const count = indices.length / corners;
  const element = [`element face ${count}`, 'property list uchar int vertex_indices'];
  yield* vertices(propertiesOf(meshAttributes(mesh)), positions.length / 3, element);
  const faces = new DataView(new ArrayBuffer(count + indices.byteLength));
  for (let corner = 0, at = 0; corner < indices.length; corner++, at += 4) {
    if (corner % corners === 0) faces.setUint8(at++, corners);
    faces.setInt32(at, indices[corner], true);
  }
  yield new Uint8Array(faces.buffer);
}
