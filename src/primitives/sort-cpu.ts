import { evalCpu } from './scan-cpu.ts';
import { asSorted, keyOrder, keyTypeOf, type KeyArray, type SortArrays, type Sorted } from './sort-keys.ts';

/** The CPU twin of `RadixSort.run`. It gives new arrays. */
export function sortCpu<Input extends SortArrays<KeyArray>>(input: Input): Sorted<Input> {
  const keyType = keyTypeOf(input);
  const { keys, values, keyBits = 32 } = input;
  const { keyMask, flipAlways, flipNegative } = keyOrder(keyType, keyBits);
  // Moved as bits, since a NaN that passes through a number may lose its payload.
  const bits = new Uint32Array(keys.buffer, keys.byteOffset, keys.length);
  const ordered = bits.map((key) => (key ^ (flipAlways | ((key >> 31) & flipNegative))) & keyMask);

  let order = bits.map((_, index) => index);
  for (let shift = 0; shift < keyBits; shift += 8) {
    const places = new Uint32Array(256);
    for (const key of ordered) places[(key >>> shift) & 0xff]++;
    evalCpu(places);
    const next = new Uint32Array(order.length);
    for (const index of order) next[places[(ordered[index] >>> shift) & 0xff]++] = index;
    order = next;
  }
  const gather = (source: Uint32Array): ArrayBuffer => order.map((index) => source[index]).buffer;
  return asSorted(keyType, gather(bits), values && gather(values));
}
