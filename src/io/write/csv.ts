import { attributesOf, columnsOf, printable, textRows, utf8, type Frame } from './frame.ts';

export function* encodeCsv(frame: Frame): Iterable<Uint8Array> {
  const columns = columnsOf(attributesOf(frame));
  yield utf8(columns.map(({ name }) => name).join() + '\n');
  yield* textRows(frame.particles.count, (row) =>
    columns.map(({ values, stride, offset }) => printable(values, row * stride + offset)).join(),
  );
}
