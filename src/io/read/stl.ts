// STL, text and binary. three's loader rounds text to float32, reads past a facet of two vertices and names no lines.
import { badFile, refuseSurplus, textOf, viewOf, type InputFile } from './input.ts';
import { roughOrExact } from './precision.ts';
import { badLine, isPlainNumber, linesOf, numberOn, quoted, wordsOf } from './text.ts';
import { checkMeshSize, unshared, type MeshContext, type TriangleMesh } from './triangles.ts';

const HEADER_BYTES = 84;
/** A normal, three vertices, and two spare bytes. */
const TRIANGLE_BYTES = 50;
const NORMAL_BYTES = 12;
const FACET_BOUNDS = new Set(['facet', 'endloop', 'endfacet', 'endsolid']);

function readBinary(file: InputFile): TriangleMesh {
  const view = viewOf(file);
  const triangles = view.byteLength < HEADER_BYTES ? 0 : view.getUint32(HEADER_BYTES - 4, true);
  const size = HEADER_BYTES + triangles * TRIANGLE_BYTES;
  if (view.byteLength < size) {
    throw badFile(file, `its header promises ${size} bytes, not ${view.byteLength}. Is it cut short?`);
  }
  // Some exporters sign off with a few words, which are too short to be a triangle.
  if (view.byteLength - size >= TRIANGLE_BYTES - 2) refuseSurplus(file, size);
  checkMeshSize(file, triangles, 0);

  const vertices = new Float64Array(9 * triangles).map((_, at) => {
    const triangle = Math.floor(at / 9);
    const value = view.getFloat32(HEADER_BYTES + triangle * TRIANGLE_BYTES + NORMAL_BYTES + 4 * (at % 9), true);
    if (!Number.isFinite(value)) throw badFile(file, `a coordinate of triangle ${triangle + 1} is ${value}.`);
    return value;
  });
  return unshared(vertices);
}

/** A solid's name is free text, and ends with its line unless the facets follow on the same one. */
function withoutName(words: string[]): string[] {
  if (words[0] !== 'solid' && words[0] !== 'endsolid') return words;
  const facets = words.findIndex((word, at) => word === 'facet' && words[at + 1] === 'normal');
  return facets < 0 ? [words[0]] : [words[0], ...words.slice(facets)];
}

function readText(file: InputFile): TriangleMesh {
  const content = textOf(file).toLowerCase();
  if (!content.trimStart().startsWith('solid')) {
    throw badFile(file, 'expected binary STL, or text that begins with "solid".');
  }
  const coordinates: number[] = [];
  let [corners, lastLine, inSolid] = [0, 0, false];
  for (const { number: line, text } of linesOf(content)) {
    lastLine = line;
    const words = withoutName(wordsOf(text.replace(/^(end)?solid/, '$& ')));
    for (const [at, word] of words.entries()) {
      if (FACET_BOUNDS.has(word)) {
        if (corners !== 0 && corners !== 3) throw badLine(file, line, `a facet has ${corners} vertices, not 3.`);
        corners = 0;
      }
      if (word === 'solid' || word === 'endsolid') inSolid = word === 'solid';
      if (word !== 'vertex') continue;
      if (!inSolid) throw badLine(file, line, 'this vertex comes after "endsolid".');
      if (at + 3 >= words.length || isPlainNumber(words[at + 4] ?? '')) {
        throw badLine(file, line, `expected three numbers in ${quoted(text)}.`);
      }
      for (let axis = 1; axis <= 3; axis++) coordinates.push(numberOn(file, line, words[at + axis]));
      corners++;
    }
    checkMeshSize(file, Math.ceil(coordinates.length / 9), 0);
  }
  if (inSolid) throw badLine(file, lastLine, 'the file ends without "endsolid". Is it cut short?');
  return unshared(Float64Array.from(coordinates));
}

export function readStl(file: InputFile, { scale }: MeshContext): TriangleMesh {
  // Many binary files also begin with "solid", but no text has a zero byte, and the count of triangles always has.
  if (file.bytes.subarray(0, HEADER_BYTES).includes(0)) return readBinary(file);
  const exact = readText(file);
  return roughOrExact({ ...exact, vertices: exact.vertices.map(Math.fround) }, exact, scale);
}
