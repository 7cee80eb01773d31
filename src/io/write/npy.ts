import { bytesOf, utf8 } from '../bytes.ts';
import { attributesOf, type Frame, type Values } from './frame.ts';
import { columnsOf, packRows, scalarOf } from './table.ts';

const TYPES = { u8: '|u1', u32: '<u4', f32: '<f4', f64: '<f8' };
const MAGIC_AND_VERSION = [0x93, ...utf8('NUMPY'), 1, 0];
const ALIGNMENT = 64;

/** In version 1.0 of the .npy format. */
function headerOf(type: string, shape: number[]): Uint8Array {
  const literal = `{'descr': ${type}, 'fortran_order': False, 'shape': (${shape.join(', ')}${shape.length === 1 ? ',' : ''}), }`;
  const preamble = MAGIC_AND_VERSION.length + 2;
  const length = Math.ceil((preamble + literal.length + 1) / ALIGNMENT) * ALIGNMENT - preamble;
  return Uint8Array.of(...MAGIC_AND_VERSION, length & 0xff, length >> 8, ...utf8(literal.padEnd(length - 1) + '\n'));
}

/** A plain NumPy array, with a row for each item if those have several numbers. */
export function encodeArray(values: Values, components = 1): Uint8Array[] {
  const shape = components === 1 ? [values.length] : [values.length / components, components];
  return [headerOf(`'${TYPES[scalarOf(values)]}'`, shape), bytesOf(values)];
}

/** A NumPy structured array with a record for each particle. */
export function* encodeNpy(frame: Frame): Iterable<Uint8Array> {
  const columns = columnsOf(attributesOf(frame));
  const fields = columns.map(({ name, values }) => `('${name}', '${TYPES[scalarOf(values)]}')`);
  yield headerOf(`[${fields.join(', ')}]`, [frame.particles.count]);
  yield* packRows(columns, frame.particles.count);
}
