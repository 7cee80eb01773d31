// three's PLYLoader drops faces of more than four corners and accepts a text file that is cut short, both silently.
import { RGB } from '../../scene/attributes.ts';
import { badFile, checkLimit, INPUT_LIMITS, type InputFile } from './input.ts';
import { parseHeader, type Element } from './ply-header.ts';
import { CUT_SHORT, rowsOf, type Rows } from './ply-rows.ts';
import { CHUNK_BOUNDS, COLOR_BOUNDS, PACKED_COLOR, PACKED_POSITION, unpackSplats } from './splats.ts';
import { checkMeshSize } from './triangles.ts';

/** MeshLab's list of texture coordinates on a face. */
export const TEXCOORDS = 'texcoord';

const WHITES: Record<string, number> = { Uint8: 255, Uint16: 65_535 };

type Columns = Map<string, Float64Array>;

export interface Ply {
  /** Those of the wanted properties that the vertices have. */
  columns: Columns;
  /** The greatest value of each property whose type is 8 or 16 unsigned bits. */
  whites: Map<string, number>;
  /** Three vertex numbers to a triangle. Polygons are split into fans. */
  triangles: number[];
  /** If they are wanted and the faces have them: u and v for each of those. */
  texcoords: number[];
}

type AddFace = (corners: number[], texcoords?: number[]) => void;

/** Reads all rows of an element. Gives its scalars of these `names`, and hands the corners of faces to `addFace`. */
function readElement(file: InputFile, rows: Rows, element: Element, names: string[], addFace?: AddFace): Columns {
  const columns: Columns = new Map();
  const properties = element.properties.map((property) => {
    if (property.lengthType || !names.includes(property.name)) return { ...property, column: undefined };
    if (columns.has(property.name)) throw badFile(file, `the header has two properties "${property.name}".`);
    columns.set(property.name, new Float64Array(element.count));
    return { ...property, column: columns.get(property.name) };
  });
  for (let row = 0; row < element.count; row++) {
    rows.begin(element, row);
    const faces: number[][] = [];
    let texcoords: number[] | undefined;
    for (const { name, type, lengthType, column } of properties) {
      const value = rows.next(lengthType ?? type);
      if (column) {
        if (!Number.isFinite(value)) throw rows.fault(`${name} is not a finite number.`);
        column[row] = value;
      }
      if (!lengthType) continue;
      if (!Number.isInteger(value) || value < 0) throw rows.fault(`a list cannot have ${value} items.`);
      const isFace = name.startsWith('vertex_ind');
      const list: number[] | undefined = addFace && (isFace || names.includes(name)) ? [] : undefined;
      if (list) checkMeshSize(file, Math.min(value, file.bytes.length) - 2, 0);
      for (let left = value; left > 0; left--) {
        const item = rows.next(type);
        list?.push(item);
      }
      if (list && isFace) faces.push(list);
      else if (list) texcoords = list;
    }
    for (const corners of faces) addFace!(corners, texcoords);
    rows.end();
  }
  return columns;
}

/** The properties of the vertices that have these `names`, in lower case, and the faces if they are wanted. */
export function parsePly(file: InputFile, { names, faces }: { names: string[]; faces: boolean }): Ply {
  const header = parseHeader(file);
  const elements = header.elements.filter(({ properties }) => properties.length > 0);
  for (const { name, count, properties } of elements) {
    if (name === 'vertex') checkLimit(file, count, INPUT_LIMITS.points, 'vertices');
    if (name === 'face') checkLimit(file, count, INPUT_LIMITS.triangles, 'faces');
    if (count * properties.length > file.bytes.length) throw badFile(file, CUT_SHORT);
  }
  const [vertices, again] = elements.filter(({ name }) => name === 'vertex');
  if (again) throw badFile(file, 'the header has two elements "vertex".');
  const isPacked = vertices?.properties.some(({ name }) => name === PACKED_POSITION);
  const colored = names.includes(RGB[0]);
  const vertexNames = [...names, PACKED_POSITION, ...(colored ? [PACKED_COLOR] : [])];
  const chunkNames = [...CHUNK_BOUNDS, ...(colored ? COLOR_BOUNDS : [])];
  const listNames = names.filter((wanted) => wanted === TEXCOORDS);
  const whites = new Map(
    vertices?.properties.flatMap(({ name, type: [type] }) => (type in WHITES ? [[name, WHITES[type]]] : [])),
  );

  const rows = rowsOf(file, header);
  const [triangles, texcoords]: number[][] = [[], []];
  const addFace: AddFace = (corners, pairs) => {
    if (corners.length < 3) return;
    const count = vertices?.count ?? 0;
    const missing = corners.find((index) => !(Number.isInteger(index) && index >= 0 && index < count));
    if (missing !== undefined) throw rows.fault(`a face uses vertex ${missing}, but there are only ${count}.`);
    checkMeshSize(file, triangles.length / 3 + corners.length - 2, 0);
    for (let at = 2; at < corners.length; at++) triangles.push(corners[0], corners[at - 1], corners[at]);
    for (let at = 2; pairs && at < corners.length; at++) {
      texcoords.push(...[0, at - 1, at].flatMap((corner) => [pairs[2 * corner] || 0, pairs[2 * corner + 1] || 0]));
    }
  };
  let [columns, chunks]: Columns[] = [new Map(), new Map()];
  for (const element of elements) {
    const { name } = element;
    if (name === 'vertex') columns = readElement(file, rows, element, vertexNames);
    else if (name === 'chunk' && isPacked) chunks = readElement(file, rows, element, chunkNames);
    else readElement(file, rows, element, listNames, name === 'face' && faces ? addFace : undefined);
  }
  rows.finish();
  if (columns.has(PACKED_POSITION) && !columns.has('x')) columns = unpackSplats(file, columns, chunks);
  return { columns, whites, triangles, texcoords };
}
