// Arrays of numbers as text, for the JSON of a checkpoint.
import { deflateSync, inflateSync } from 'node:zlib';

export function deflated(values: NodeJS.ArrayBufferView): string {
  return deflateSync(values).toString('base64');
}

/** A copy, since a `Buffer` may share its memory with others. */
export function inflated(text: string): ArrayBuffer {
  return new Uint8Array(inflateSync(Buffer.from(text, 'base64'))).buffer;
}
