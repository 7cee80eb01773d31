import { columnsOf, inThreeDimensions, packRows, scalarOf, utf8, type Frame } from './frame.ts';

const TYPES = { u32: 'uint', f32: 'float', f64: 'double' };

/** A binary PLY point cloud. */
export function* encodePly(frame: Frame): Iterable<Uint8Array> {
  const [id, x, y, z, ...others] = columnsOf(inThreeDimensions(frame));
  // Some readers take the first three properties for the position, whatever their names.
  const columns = [x, y, z, id, ...others];
  const header = [
    'ply',
    'format binary_little_endian 1.0',
    `element vertex ${frame.particles.count}`,
    ...columns.map(({ name, values }) => `property ${TYPES[scalarOf(values)]} ${name}`),
    'end_header\n',
  ];
  yield utf8(header.join('\n'));
  yield* packRows(columns, frame.particles.count);
}
