import { checkOptions } from '../arguments.ts';
import type { SortParamsLayout } from '../generated/primitives.ts';
import type { StructFields } from '../gpu/struct.ts';
import { checkArray, checkInteger, invalid } from './arguments.ts';

/** How the keys in a buffer compare. */
export type KeyType = 'u32' | 'i32' | 'f32';
/** Keys to sort. The array's type says how they compare. */
export type KeyArray = Uint32Array | Int32Array | Float32Array;

/** The input of `RadixSort.run` and `sortCpu`. */
export interface SortArrays<Keys extends KeyArray = Uint32Array> {
  /** The kind of array gives the key type. */
  keys: Keys;
  values?: Uint32Array;
  /** Sort by this many of the lowest bits only. For u32 keys. */
  keyBits?: number;
  /** Puts the greatest first. Equal keys still keep their order. */
  descending?: boolean;
}

/** Has `values` if the input had. */
export interface Sorted<Input extends SortArrays<KeyArray>> {
  keys: Input['keys'] extends Float32Array ? Float32Array : Input['keys'] extends Int32Array ? Int32Array : Uint32Array;
  values: Input extends { values: Uint32Array } ? Uint32Array : Uint32Array | undefined;
}

/** What maps a key to a u32 of the same order: see `SortParams` in the shaders. */
type KeyOrder = Pick<StructFields<typeof SortParamsLayout>, 'keyMask' | 'flipAlways' | 'flipNegative'>;

const SIGN_BIT = 0x80000000;
const ARRAYS = { u32: Uint32Array, i32: Int32Array, f32: Float32Array };

export function keyOrder(keyType: KeyType, keyBits: number, descending = false): KeyOrder {
  if (!Object.hasOwn(ARRAYS, keyType)) throw invalid(`"keyType" must be "u32", "i32" or "f32", not "${keyType}".`);
  checkInteger('keyBits', keyBits, 1, 32);
  if (keyBits < 32 && keyType !== 'u32') throw invalid(`"keyBits" below 32 needs u32 keys, not ${keyType}.`);
  return {
    keyMask: 2 ** keyBits - 1,
    flipAlways: (keyType === 'u32' ? 0 : SIGN_BIT) ^ (descending ? ~0 : 0),
    flipNegative: keyType === 'f32' ? ~SIGN_BIT : 0,
  };
}

/** Checks the arrays, and gives the type of their keys. */
export function keyTypeOf(input: SortArrays<KeyArray>): KeyType {
  checkOptions('input', input, { keys: 'any', values: 'any', keyBits: 'any', descending: 'boolean' });
  const { keys, values } = input;
  checkArray('keys', keys, ...Object.values(ARRAYS));
  if (values !== undefined) checkArray('values', values, Uint32Array);
  if (values && values.length !== keys.length) {
    throw invalid(`"values" has ${values.length} entries, but "keys" has ${keys.length}.`);
  }
  return ({ Uint32Array: 'u32', Int32Array: 'i32', Float32Array: 'f32' } as const)[keys[Symbol.toStringTag]];
}

export function asSorted<Input extends SortArrays<KeyArray>>(
  keyType: KeyType,
  keys: ArrayBuffer,
  values?: ArrayBuffer,
): Sorted<Input> {
  return { keys: new ARRAYS[keyType](keys), values: values && new Uint32Array(values) } as Sorted<Input>;
}
