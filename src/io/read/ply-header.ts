// What the header of a PLY file declares.
import { badFile, type InputFile } from './input.ts';
import { badLine, linesOf, quoted, wordsOf } from './text.ts';

type Scalar = 'Int8' | 'Uint8' | 'Int16' | 'Uint16' | 'Int32' | 'Uint32' | 'Float32' | 'Float64';
export type NumberType = [Scalar, classicName: string, bytes: number];

const SCALARS: NumberType[] = [
  ['Int8', 'char', 1],
  ['Uint8', 'uchar', 1],
  ['Int16', 'short', 2],
  ['Uint16', 'ushort', 2],
  ['Int32', 'int', 4],
  ['Uint32', 'uint', 4],
  ['Float32', 'float', 4],
  ['Float64', 'double', 8],
];
const FORMATS = ['ascii', 'binary_little_endian', 'binary_big_endian'] as const;
const LONGEST_HEADER = 1 << 20;

export interface Element {
  name: string;
  count: number;
  /** A property with a `lengthType` is a list. */
  properties: { name: string; type: NumberType; lengthType?: NumberType }[];
}

export interface Header {
  format: (typeof FORMATS)[number];
  /** Names are in lower case. */
  elements: Element[];
  bytes: number;
  lines: number;
}

export function parseHeader(file: InputFile): Header {
  // One character to a byte, so that the header's length is the offset of the data.
  const start = new TextDecoder('latin1').decode(file.bytes.subarray(0, LONGEST_HEADER));
  const header = /(?:\xef\xbb\xbf)?ply[ \t]*(\r\n?|\n)[^]*?^[ \t]*end_header[ \t]*(?:\1|\r\n?|\n|$)/my.exec(start)?.[0];
  if (!header) throw badFile(file, 'expected a header from "ply" to "end_header".');

  let format: Header['format'] | undefined;
  let lines = 0;
  const elements: Element[] = [];
  for (const { number: line, text } of linesOf(header)) {
    const typeOf = (name = ''): NumberType => {
      const type = SCALARS.find(([sized, classic]) => name === classic || name === sized.toLowerCase());
      if (!type) throw badLine(file, line, `the type ${quoted(name)} is unknown.`);
      return type;
    };
    lines = line;
    const [keyword, ...words] = wordsOf(text.toLowerCase());
    // Some exporters write remarks with no "comment" before them, so only a garbled declaration is refused.
    const hasControls = keyword === 'property' && words.some((word) => [...word].some((letter) => letter < ' '));
    if (hasControls || /.(element|property)|(element|property)./.test(keyword)) {
      throw badLine(file, line, `${quoted(text)} has stray characters in it.`);
    }
    if (keyword === 'format') {
      format = FORMATS.find((known) => known === words[0]);
      if (!format) throw badLine(file, line, `the format ${quoted(words[0] ?? '')} is unknown.`);
    }
    if (keyword === 'element') {
      if (!/^\d+$/.test(words[1])) throw badLine(file, line, `${quoted(text)} has no count.`);
      elements.push({ name: words[0], count: Number(words[1]), properties: [] });
    }
    if (keyword === 'property') {
      const lengthType = words[0] === 'list' ? typeOf(words[1]) : undefined;
      const [type, name = ''] = words.slice(lengthType ? 2 : 0);
      elements.at(-1)?.properties.push({ name, type: typeOf(type), lengthType });
    }
  }
  if (!format) throw badFile(file, 'the header has no "format" line.');
  return { format, elements, bytes: header.length, lines };
}
