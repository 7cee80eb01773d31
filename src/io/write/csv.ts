import { utf8 } from '../bytes.ts';
import { attributesOf, type Frame } from './frame.ts';
import { columnsOf, printable, textRows } from './table.ts';

export function* encodeCsv(frame: Frame): Iterable<Uint8Array> {
  const columns = columnsOf(attributesOf(frame));
  yield utf8(columns.map(({ name }) => name).join() + '\n');
  yield* textRows(frame.particles.count, (row) =>
    columns.map(({ values, stride, offset }) => printable(values, row * stride + offset)).join(),
  );
}
