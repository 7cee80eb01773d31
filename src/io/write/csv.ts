import { columnsOf, ROWS_PER_CHUNK, utf8, type Column, type Frame } from './frame.ts';

function cell({ values, stride, offset }: Column, row: number): number {
  const value = values[row * stride + offset];
  // Nine digits tell every float32 apart; the eight more that JavaScript would print are noise.
  return values instanceof Float32Array ? Number(value.toPrecision(9)) : value;
}

export function* encodeCsv(frame: Frame): Iterable<Uint8Array> {
  const columns = columnsOf(frame);
  const { count } = frame.particles;
  yield utf8(columns.map(({ name }) => name).join() + '\n');
  for (let first = 0; first < count; first += ROWS_PER_CHUNK) {
    let text = '';
    for (let row = first; row < Math.min(count, first + ROWS_PER_CHUNK); row++) {
      text += columns.map((column) => cell(column, row)).join() + '\n';
    }
    yield utf8(text);
  }
}
