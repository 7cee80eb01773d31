// The numbers that follow a PLY header, as text or as binary.
import type { SiltError } from '../../errors.ts';
import { badFile, refuseSurplus, textOf, viewOf, type InputFile } from './input.ts';
import type { Element, Header, NumberType } from './ply-header.ts';
import { badLine, linesOf, numberOrNaNOn, wordsOf } from './text.ts';

export const CUT_SHORT = 'the file ends before all that its header promises. Is it cut short?';

export interface Rows {
  begin(element: Element, row: number): void;
  next(type: NumberType): number;
  end(): void;
  /** An error that names the present row. */
  fault(problem: string): SiltError;
  /** Refuses data that the header does not count. */
  finish(): void;
}

function textRows(file: InputFile, header: Header): Rows {
  const lines = linesOf(textOf({ ...file, bytes: file.bytes.subarray(header.bytes) }), header.lines + 1);
  let line = header.lines;
  let taken = 0;
  let name = '';
  let words: string[] = [];
  const fault = (problem: string): SiltError => badLine(file, line, problem);
  return {
    fault,
    begin(element) {
      const { value } = lines.next();
      if (!value) throw fault(CUT_SHORT);
      [line, words, taken, name] = [value.number, wordsOf(value.text), 0, element.name];
    },
    next() {
      if (taken === words.length) throw fault(`${words.length} values are too few for this ${name}. Is it cut short?`);
      return numberOrNaNOn(file, line, words[taken++]);
    },
    end() {
      if (taken < words.length) throw fault(`there are ${words.length} values, but this ${name} takes ${taken}.`);
    },
    finish() {
      for (const { number, text } of lines) {
        // Padding, and the end-of-file mark of DOS, are not rows.
        if (/[^\p{Cc}\s]/u.test(text)) throw badLine(file, number, 'this row is past all that the header counts.');
      }
    },
  };
}

function binaryRows(file: InputFile, header: Header): Rows {
  const view = viewOf(file);
  const littleEndian = header.format === 'binary_little_endian';
  let at = header.bytes;
  let name = '';
  let index = 0;
  const fault = (problem: string): SiltError => badFile(file, `${name} ${index + 1}: ${problem}`);
  return {
    fault,
    begin(element, row) {
      [name, index] = [element.name, row];
    },
    next([scalar, , bytes]) {
      at += bytes;
      if (at > view.byteLength) throw fault(CUT_SHORT);
      return view[`get${scalar}`](at - bytes, littleEndian);
    },
    end() {},
    finish: () => refuseSurplus(file, at),
  };
}

export function rowsOf(file: InputFile, header: Header): Rows {
  return header.format === 'ascii' ? textRows(file, header) : binaryRows(file, header);
}
