import { checkOptions } from '../arguments.ts';
import { checkArray } from './arguments.ts';

/** Of a scan over an array. */
export interface ScanArrayOptions {
  inclusive?: boolean;
}

/** The CPU twin of `PrefixSum`: scans `values` in place, and returns them. */
export function evalCpu(values: Uint32Array, options: ScanArrayOptions = {}): Uint32Array {
  checkOptions('options', options, { inclusive: 'boolean' });
  const { inclusive } = options;
  checkArray('values', values, Uint32Array);
  let sum = 0;
  for (let i = 0; i < values.length; i++) {
    const next = (sum + values[i]) >>> 0;
    values[i] = inclusive ? next : sum;
    sum = next;
  }
  return values;
}
