// Wavefront OBJ. It has no place for velocities or other fields.
import { inThreeDimensions, printable, textRows, utf8, type Frame, type Values } from './frame.ts';
import type { Mesh } from './mesh.ts';

/** Normals need no more. */
const NORMAL_STEPS = 1e5;

function vectors(keyword: string, values: Values, width: number): Iterable<Uint8Array> {
  return textRows(values.length / width, (row) => {
    let line = keyword;
    for (let at = width * row; at < width * (row + 1); at++) line += ` ${printable(values, at)}`;
    return line;
  });
}

/** A vertex for each particle, and no faces. */
export function encodeObj(frame: Frame): Iterable<Uint8Array> {
  return vectors('v', inThreeDimensions(frame).particles.positions, 3);
}

/** An object for each mesh, with a material of the same name. The meshes all have the same kinds of data. */
export function* encodeObjMeshes(meshes: Mesh[]): Iterable<Uint8Array> {
  let first = 1;
  for (const { name, corners, indices, positions, normals, uvs } of meshes) {
    yield utf8(`o ${name}\n`);
    yield* vectors('v', positions, 3);
    if (uvs) yield* vectors('vt', uvs, 2);
    // A line's corners cannot have one.
    const hasNormals = normals && corners === 3;
    if (hasNormals)
      yield* vectors(
        'vn',
        Float64Array.from(normals, (value) => Math.round(value * NORMAL_STEPS) / NORMAL_STEPS),
        3,
      );
    yield utf8(`usemtl ${name}\n`);
    yield* textRows(indices.length / corners, (face) => {
      let line = corners === 3 ? 'f' : 'l';
      for (let at = corners * face; at < corners * (face + 1); at++) {
        const vertex = first + indices[at];
        line += hasNormals ? ` ${vertex}/${uvs ? vertex : ''}/${vertex}` : ` ${vertex}`;
      }
      return line;
    });
    first += positions.length / 3;
  }
}
