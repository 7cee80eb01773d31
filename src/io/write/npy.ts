import { attributesOf, columnsOf, packRows, scalarOf, utf8, type Frame } from './frame.ts';

const TYPES = { u8: '|u1', u32: '<u4', f32: '<f4', f64: '<f8' };
const MAGIC_AND_VERSION = [0x93, ...utf8('NUMPY'), 1, 0];
const ALIGNMENT = 64;

/** A NumPy structured array with a record for each particle, in version 1.0 of the .npy format. */
export function* encodeNpy(frame: Frame): Iterable<Uint8Array> {
  const columns = columnsOf(attributesOf(frame));
  const fields = columns.map(({ name, values }) => `('${name}', '${TYPES[scalarOf(values)]}')`);
  const literal = `{'descr': [${fields.join(', ')}], 'fortran_order': False, 'shape': (${frame.particles.count},), }`;
  const preamble = MAGIC_AND_VERSION.length + 2;
  const length = Math.ceil((preamble + literal.length + 1) / ALIGNMENT) * ALIGNMENT - preamble;
  yield Uint8Array.of(...MAGIC_AND_VERSION, length & 0xff, length >> 8);
  yield utf8(literal.padEnd(length - 1) + '\n');
  yield* packRows(columns, frame.particles.count);
}
