// three's PLYLoader drops faces of more than four corners and accepts a text file that is cut short, both silently.
import { badFile, checkLimit, INPUT_LIMITS, textOf, type InputFile } from './input.ts';

type Scalar = 'Int8' | 'Uint8' | 'Int16' | 'Uint16' | 'Int32' | 'Uint32' | 'Float32' | 'Float64';

const SCALARS: [Scalar, classicName: string, bytes: number][] = [
  ['Int8', 'char', 1],
  ['Uint8', 'uchar', 1],
  ['Int16', 'short', 2],
  ['Uint16', 'ushort', 2],
  ['Int32', 'int', 4],
  ['Uint32', 'uint', 4],
  ['Float32', 'float', 4],
  ['Float64', 'double', 8],
];
const LONGEST_HEADER = 1 << 20;
const CUT_SHORT = 'the file ends before all that its header promises. Is it cut short?';

type NumberType = (typeof SCALARS)[number];

interface Element {
  name: string;
  count: number;
  /** A property with a `lengthType` is a list. */
  properties: { name: string; type: NumberType; lengthType?: NumberType }[];
}

export interface Ply {
  /** The scalar properties of the vertices, by name in lower case. */
  columns: Map<string, Float64Array>;
  /** Three vertex numbers to a triangle. Polygons are split into fans. */
  triangles: number[];
}

function parseHeader(file: InputFile): { format: string; elements: Element[]; length: number } {
  // One character to a byte, so that the header's length is the offset of the data.
  const start = new TextDecoder('latin1').decode(file.bytes.subarray(0, LONGEST_HEADER));
  const header = /^(?:\xef\xbb\xbf)?ply[ \t]*(\r\n?|\n)[^]*?^[ \t]*end_header[ \t]*(?:\1|\n|$)/m.exec(start);
  if (header?.index !== 0) throw badFile(file, 'expected a header from "ply" to "end_header".');
  const typeOf = (name: string): NumberType => {
    const type = SCALARS.find(([sized, classic]) => name === classic || name === sized.toLowerCase());
    if (!type) throw badFile(file, `the header has the unknown type "${name}".`);
    return type;
  };

  let format = '';
  const elements: Element[] = [];
  for (const line of header[0].split(/[\r\n]+/)) {
    const [keyword, ...words] = line.trim().toLowerCase().split(/\s+/);
    // Some exporters write remarks with no "comment" before them, so only a garbled declaration is refused.
    if (/.(element|property)|(element|property)./.test(keyword)) {
      throw badFile(file, `the header line ${JSON.stringify(line)} has stray characters in it.`);
    }
    if (keyword === 'format') format = words[0];
    if (keyword === 'element') {
      if (!/^\d+$/.test(words[1])) throw badFile(file, `the header line "${line}" has no count.`);
      elements.push({ name: words[0], count: Number(words[1]), properties: [] });
    }
    if (keyword === 'property') {
      const lengthType = words[0] === 'list' ? typeOf(words[1]) : undefined;
      const [type, name] = words.slice(lengthType ? 2 : 0);
      elements.at(-1)?.properties.push({ name, type: typeOf(type), lengthType });
    }
  }
  return { format, elements, length: header[0].length };
}

function numberReader(file: InputFile, format: string, body: Uint8Array): (type: NumberType) => number {
  if (format === 'ascii') {
    const words = textOf({ ...file, bytes: body }).matchAll(/\S+/g);
    return () => {
      const word = words.next().value?.[0];
      if (word === undefined) throw badFile(file, CUT_SHORT);
      const value = Number(word);
      // Scanners write "nan" for a normal that they could not estimate.
      if (Number.isNaN(value) && !/^-?(nan|inf)$/i.test(word)) throw badFile(file, `"${word}" is not a number.`);
      return value;
    };
  }
  const littleEndian = format === 'binary_little_endian';
  if (!littleEndian && format !== 'binary_big_endian') throw badFile(file, `the format "${format}" is unknown.`);
  const view = new DataView(body.buffer, body.byteOffset, body.length);
  let at = 0;
  return ([scalar, , bytes]) => {
    at += bytes;
    if (at > body.length) throw badFile(file, CUT_SHORT);
    return view[`get${scalar}`](at - bytes, littleEndian);
  };
}

export function parsePly(file: InputFile): Ply {
  const { format, elements, length } = parseHeader(file);
  const next = numberReader(file, format, file.bytes.subarray(length));
  const ply: Ply = { columns: new Map(), triangles: [] };
  for (const element of elements) {
    if (element.name === 'vertex') checkLimit(file, element.count, INPUT_LIMITS.points, 'vertices');
    if (element.name === 'face') checkLimit(file, element.count, INPUT_LIMITS.triangles, 'faces');
    if (element.count * element.properties.length > file.bytes.length) throw badFile(file, CUT_SHORT);
  }
  for (const { name: element, count, properties } of elements.filter(({ properties }) => properties.length > 0)) {
    const columns = properties.map(({ name, lengthType }) => {
      if (element !== 'vertex' || lengthType) return undefined;
      ply.columns.set(name, new Float64Array(count));
      return ply.columns.get(name);
    });
    for (let row = 0; row < count; row++) {
      properties.forEach(({ name, type, lengthType }, index) => {
        if (!lengthType) {
          const value = next(type);
          if (columns[index]) columns[index][row] = value;
          return;
        }
        const list: number[] = [];
        for (let left = next(lengthType); left > 0; left--) list.push(next(type));
        if (element !== 'face' || !name.startsWith('vertex_ind')) return;
        for (let corner = 2; corner < list.length; corner++)
          ply.triangles.push(list[0], list[corner - 1], list[corner]);
      });
    }
  }
  return ply;
}
