import { evalCpu } from './scan-cpu.ts';
import { asSorted, keyOrder, keyTypeOf, type KeyArray, type SortArrays, type Sorted } from './sort-keys.ts';

function sortByByte([keys, order]: Uint32Array[], [nextKeys, nextOrder]: Uint32Array[], shift: number): void {
  const places = new Uint32Array(256);
  for (let index = 0; index < keys.length; index++) places[(keys[index] >>> shift) & 0xff]++;
  evalCpu(places);
  for (let index = 0; index < keys.length; index++) {
    const place = places[(keys[index] >>> shift) & 0xff]++;
    nextKeys[place] = keys[index];
    nextOrder[place] = order[index];
  }
}

function gather(source: Uint32Array, order: Uint32Array): ArrayBuffer {
  const words = new Uint32Array(order.length);
  for (let index = 0; index < order.length; index++) words[index] = source[order[index]];
  return words.buffer;
}

/** The CPU twin of `RadixSort.run`. It gives new arrays. */
export function sortCpu<Input extends SortArrays<KeyArray>>(input: Input): Sorted<Input> {
  const keyType = keyTypeOf(input);
  const { keys, values, keyBits = 32 } = input;
  const { keyMask, flipAlways, flipNegative } = keyOrder(keyType, keyBits, input.descending);
  // Moved as bits, since a NaN that passes through a number may lose its payload.
  const bits = new Uint32Array(keys.buffer, keys.byteOffset, keys.length);
  const count = bits.length;
  const pair = (): Uint32Array<ArrayBuffer>[] => [new Uint32Array(count), new Uint32Array(count)];
  let [from, to] = [pair(), pair()];
  for (let index = 0, [ordered, order] = from; index < count; index++) {
    ordered[index] = (bits[index] ^ flipAlways ^ ((bits[index] >> 31) & flipNegative)) & keyMask;
    order[index] = index;
  }
  for (let shift = 0; shift < keyBits; shift += 8, [from, to] = [to, from]) sortByByte(from, to, shift);
  return asSorted(keyType, gather(bits, from[1]), values && gather(values, from[1]));
}
