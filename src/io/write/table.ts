// Attributes as the columns of a table, and its rows as binary or as text.
import { utf8 } from '../bytes.ts';
import type { Attribute, Values } from './frame.ts';

/** One number of every particle: that of particle `i` is `values[i * stride + offset]`. */
export interface Column {
  name: string;
  values: Values | Uint8Array;
  stride: number;
  offset: number;
}

export function columnsOf(attributes: Attribute[]): Column[] {
  return attributes.flatMap(({ parts, values, components }) =>
    parts.map((name, offset) => ({ name, values, stride: components, offset })),
  );
}

export function scalarOf(values: Column['values']): 'u8' | 'u32' | 'f32' | 'f64' {
  if (values instanceof Uint8Array) return 'u8';
  if (values instanceof Uint32Array) return 'u32';
  return values instanceof Float32Array ? 'f32' : 'f64';
}

/** Tables are encoded this many rows at a time, so that a file is never in memory as a whole. */
export const ROWS_PER_CHUNK = 1 << 15;

type Words = Int32Array | Uint8Array;

/** As words, which is the fastest way to copy numbers of every type. Every machine with WebGPU is little-endian. */
function copyWord(rows: Words, start: number, width: number, words: Words, from: number, step: number): void {
  for (let at = start; at < rows.length; at += width, from += step) rows[at] = words[from];
}

/** Rows of little-endian numbers with no padding: the body of a PLY or .npy file. */
export function* packRows(columns: Column[], count: number): Iterable<Uint8Array> {
  const Word: { BYTES_PER_ELEMENT: number; new (buffer: ArrayBufferLike, offset?: number, length?: number): Words } =
    columns.some(({ values }) => values instanceof Uint8Array) ? Uint8Array : Int32Array;
  const size = Word.BYTES_PER_ELEMENT;
  const width = columns.reduce((sum, { values }) => sum + values.BYTES_PER_ELEMENT / size, 0);
  for (let first = 0; first < count; first += ROWS_PER_CHUNK) {
    const rows = new Word(new ArrayBuffer(Math.min(ROWS_PER_CHUNK, count - first) * width * size));
    let start = 0;
    for (const { values, stride, offset } of columns) {
      const words = new Word(values.buffer, values.byteOffset, values.byteLength / size);
      const each = values.BYTES_PER_ELEMENT / size;
      for (let word = 0; word < each; word++) {
        copyWord(rows, start++, width, words, (first * stride + offset) * each + word, stride * each);
      }
    }
    yield new Uint8Array(rows.buffer);
  }
}

/** Lines of text. */
export function* textRows(count: number, lineOf: (row: number) => string): Iterable<Uint8Array> {
  for (let first = 0; first < count; first += ROWS_PER_CHUNK) {
    let text = '';
    for (let row = first; row < Math.min(count, first + ROWS_PER_CHUNK); row++) text += lineOf(row) + '\n';
    yield utf8(text);
  }
}

/** Nine digits tell every float32 apart; the eight more that JavaScript would print are noise. */
export function printable(values: ArrayLike<number>, at: number): number {
  return values instanceof Float32Array ? Number(values[at].toPrecision(9)) : values[at];
}
