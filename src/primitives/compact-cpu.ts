import { checkOptions } from '../arguments.ts';
import { checkArray, checkInteger, invalid } from './arguments.ts';

/** An array of any 32-bit numbers. */
export type Words = Uint32Array | Int32Array | Float32Array;

/** The input of `Compactor.run` and `compactCpu`. */
export interface CompactArrays {
  /** An item is kept if its flag is not 0. */
  flags: Uint32Array;
  /** The items. Without them, the result is the indices of the flags that are set. */
  values?: Words;
  /** The bytes of an item: a multiple of 4, and by default 4. */
  stride?: number;
}

/** An array of the same kind as `values`. */
export type Compacted<Input extends CompactArrays> = Input extends { values: Float32Array }
  ? Float32Array
  : Input extends { values: Int32Array }
    ? Int32Array
    : Uint32Array;

const ARRAYS = { Uint32Array, Int32Array, Float32Array };

export function checkStride({ values, stride = 4 }: { values?: unknown; stride?: number }): number {
  checkInteger('stride', stride, 4);
  if (stride % 4 !== 0) throw invalid(`"stride" must be a multiple of 4 bytes, not ${stride}.`);
  if (stride > 4 && values === undefined) throw invalid('"stride" needs "values".');
  return stride;
}

/** Gives the stride. */
export function checkCompactArrays(input: CompactArrays): number {
  checkOptions('input', input, { flags: 'any', values: 'any', stride: 'any' });
  const { flags, values } = input;
  const stride = checkStride(input);
  checkArray('flags', flags, Uint32Array);
  if (values === undefined) return stride;
  checkArray('values', values, ...Object.values(ARRAYS));
  if (values.byteLength === stride * flags.length) return stride;
  throw invalid(`"values" has ${values.byteLength} bytes, but ${flags.length} flags need ${stride} for each.`);
}

export function asCompacted<Input extends CompactArrays>({ values }: Input, bytes: ArrayBuffer): Compacted<Input> {
  return new ARRAYS[values?.[Symbol.toStringTag] ?? 'Uint32Array'](bytes) as Compacted<Input>;
}

/** The CPU twin of `Compactor.run`. It gives a new array. */
export function compactCpu<Input extends CompactArrays>(input: Input): Compacted<Input> {
  const width = checkCompactArrays(input) / 4;
  const { flags, values } = input;
  const indices = flags.map((_, index) => index).filter((index) => flags[index] !== 0);
  if (!values) return asCompacted(input, indices.buffer);
  // Moved as bits, since a NaN that passes through a number may lose its payload.
  const bits = new Uint32Array(values.buffer, values.byteOffset, values.length);
  const wordAt = (_: number, word: number): number => bits[width * indices[Math.floor(word / width)] + (word % width)];
  return asCompacted(input, new Uint32Array(width * indices.length).map(wordAt).buffer);
}
