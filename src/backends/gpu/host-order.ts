// Puts rows in ascending id on the host.
import { sortCpu } from '../../primitives/sort-cpu.ts';
import { RETIRED } from './columns.ts';

export function liveRowsById(firstWords: Uint32Array, ids: Uint32Array, rows: number): Uint32Array {
  const [keys, values] = [new Uint32Array(rows), new Uint32Array(rows)];
  let count = 0;
  for (let row = 0; row < rows; row++) {
    if (firstWords[row] === RETIRED) continue;
    keys[count] = ids[row];
    values[count++] = row;
  }
  return sortCpu({ keys: keys.subarray(0, count), values: values.subarray(0, count) }).values;
}
