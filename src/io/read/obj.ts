// The vertices and faces of Wavefront OBJ. three's loader rounds to float32, reads "1.2.3" as 1.2 and names no lines.
import { scaledColors } from './attributes.ts';
import { badFile, textOf, type InputFile } from './input.ts';
import { roughOrExact } from './precision.ts';
import { badLine, linesOf, numberOn, numberOrNaNOn, quoted, wordsOf, type Line } from './text.ts';
import { checkMeshSize, unshared, type MeshContext, type TriangleMesh } from './triangles.ts';

/** Numbers whose keyword is lost, or stuck to them. To skip such a line would renumber the vertices after it. */
const STRAY_NUMBERS = /^[vf]?[-+.\d][-+.\deE/\s]*$/;

/** Lines without their comments, and joined where one ends in a backslash. */
function* statementsOf(file: InputFile): Generator<Line> {
  let begun: Line | undefined;
  let last = 0;
  for (const { number, text } of linesOf(textOf(file))) {
    // A blank line ends a statement.
    if (begun && number > last + 1) {
      yield begun;
      begun = undefined;
    }
    last = number;
    const content = text.split('#', 1)[0];
    // The path of a material library may end in one too.
    const continues = content.endsWith('\\') && (begun !== undefined || !/^(mtllib|usemtl|[og])\s/.test(content));
    begun ??= { number, text: '' };
    begun.text += continues ? `${content.slice(0, -1)} ` : content;
    if (continues) continue;
    yield begun;
    begun = undefined;
  }
  if (begun) yield begun;
}

/** The vertex, from 0, of a corner such as "7", "7/2/5" or "-1". */
function vertexOf(file: InputFile, line: number, corner: string, count: number): number {
  const match = /^([+-]?\d+(?:\.0*)?)(?:\/[-+.\d]*)*$/.exec(corner);
  if (!match) throw badLine(file, line, `${quoted(corner)} is not a corner such as 7 or 7/2/5.`);
  const given = Number(match[1]);
  const vertex = given < 0 ? count + given : given - 1;
  if (vertex >= 0 && vertex < count) return vertex;
  throw badLine(file, line, `a face uses vertex ${given}, but those before it count from 1 to ${count}.`);
}

/** The texture coordinate and the normal that a corner names, from 0. One that it leaves out is -1. */
function detailsOf(corner: string, counts: [uvs: number, normals: number]): number[] {
  const [, ...given] = corner.split('/').map(Number);
  return counts.map((count, at) => (given[at] < 0 ? count + given[at] : (given[at] || 0) - 1));
}

function withDetails(points: number[], corners: number[], uvs: number[], details: number[]): TriangleMesh {
  const uvAt = (_: number, at: number): number => uvs[2 * details[at - (at % 2)] + (at % 2)] || 0;
  return {
    vertices: Float64Array.from(points),
    indices: Uint32Array.from(corners),
    ...(uvs.length > 0 && { uvs: new Float32Array(details.length).map(uvAt) }),
    creases: Int32Array.from(corners, (_, at) => details[2 * at + 1]),
  };
}

export function readObj(file: InputFile, { scale, warn, forSkin, widths }: MeshContext): TriangleMesh {
  const points: number[] = [];
  const corners: number[] = [];
  const [uvs, details]: number[][] = [[], []];
  const colors: number[] = [];
  let [freeForms, normals] = [0, 0];
  for (const { number: line, text } of statementsOf(file)) {
    const [keyword, ...words] = wordsOf(text);
    if (keyword === 'surf') freeForms++;
    if (keyword === 'vn') normals++;
    if (keyword === 'vt' && forSkin)
      uvs.push(...[words[0] ?? '', words[1] ?? '0'].map((word) => numberOrNaNOn(file, line, word)));
    if (keyword !== 'v' && keyword !== 'f') {
      if (STRAY_NUMBERS.test(text)) throw badLine(file, line, `expected "v" or "f" and a space in ${quoted(text)}.`);
      continue;
    }
    if (words.length < 3) throw badLine(file, line, `expected three or more numbers in ${quoted(text)}.`);
    if (keyword === 'v') {
      // A weight or a colour may follow.
      const [x, y, z, ...more] = words.map((word, at) => (at < 3 ? numberOn : numberOrNaNOn)(file, line, word));
      points.push(x, y, z);
      if (widths?.color && more.length >= 3) colors.push(...more.slice(0, 3));
    } else {
      checkMeshSize(file, corners.length / 3 + words.length - 2, 0);
      const face = words.map((word) => vertexOf(file, line, word, points.length / 3));
      for (let at = 2; at < face.length; at++) corners.push(face[0], face[at - 1], face[at]);
      for (let at = 2; forSkin && at < face.length; at++) {
        details.push(...[0, at - 1, at].flatMap((corner) => detailsOf(words[corner], [uvs.length / 2, normals])));
      }
    }
    checkMeshSize(file, 0, points.length / 3);
  }
  if (points.length === 0) throw badFile(file, 'found no line such as "v 0 0 0". The file must be UTF-8.');
  if (freeForms > 0) warn('its free-form surfaces are left out. Export them as polygons.');
  if (forSkin) return withDetails(points, corners, uvs, details);

  const byCorner = (vectors: number[]): Float64Array =>
    new Float64Array(3 * corners.length).map((_, at) => vectors[3 * corners[(at / 3) | 0] + (at % 3)]);
  const exact = unshared(byCorner(points));
  if (colors.length === points.length) exact.attributes = { color: scaledColors(file, byCorner(colors)) };
  else if (colors.length > 0) warn('its colours are left out, since only some vertices have one.');
  // Adding 0 turns -0 into 0, which a digest tells apart.
  return roughOrExact({ ...exact, vertices: exact.vertices.map((value) => Math.fround(value) + 0) }, exact, scale);
}
