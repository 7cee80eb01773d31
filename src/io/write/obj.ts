// Wavefront OBJ. It has no place for velocities or other fields, but most tools take three more numbers on a vertex for
// its colour.
import { linearPalette, paletteOf } from '../../appearance/colors.ts';
import { saturate } from '../../math/scalars.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { utf8 } from '../bytes.ts';
import { inThreeDimensions, type Frame, type Values } from './frame.ts';
import { materialNames, worldPositions, type Mesh } from './mesh.ts';
import { printable, textRows } from './table.ts';

export const MATERIAL_LIBRARY = 'surface.mtl';

/** The specular exponent, and for a liquid its opacity and its index of refraction. */
const FINISHES = { liquid: 'Ns 1000\nd 0.3\nNi 1.33', solid: 'Ns 400', grainy: 'Ns 0' };
/** Normals need no more. */
const NORMAL_STEPS = 1e5;

const rounded = (normals: Float32Array): Float64Array =>
  new Float64Array(normals).map((value) => Math.round(value * NORMAL_STEPS) / NORMAL_STEPS);

function vectors(keyword: string, values: Values, width: number, colors?: Values): Iterable<Uint8Array> {
  return textRows(values.length / width, (row) => {
    let line = keyword;
    for (let at = width * row; at < width * (row + 1); at++) line += ` ${printable(values, at)}`;
    for (let at = 3 * row; colors && at < 3 * row + 3; at++) line += ` ${Number(saturate(colors[at]).toFixed(4))}`;
    return line;
  });
}

/** A vertex for each particle, and no faces. */
export function encodeObj(frame: Frame): Iterable<Uint8Array> {
  return vectors('v', inThreeDimensions(frame).particles.positions, 3, frame.carried?.color?.values);
}

/** An object for each mesh. The meshes all have the same kinds of data. */
export function* encodeObjMeshes(meshes: Mesh[]): Iterable<Uint8Array> {
  if (meshes[0].material) yield utf8(`mtllib ${MATERIAL_LIBRARY}\n`);
  let first = 1;
  for (const mesh of meshes) {
    const { name, material, corners, indices, normals, uvs, carried } = mesh;
    const positions = worldPositions(mesh);
    yield utf8(`o ${name}\n`);
    yield* vectors('v', positions, 3, carried?.color?.values);
    if (uvs) yield* vectors('vt', uvs, 2);
    // A line's corners cannot have one.
    const hasNormals = normals && corners === 3;
    if (hasNormals) yield* vectors('vn', rounded(normals), 3);
    if (material) yield utf8(`usemtl ${material}\n`);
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

/** The scene's materials, with linear colours, as Blender takes them. */
export function encodeMtl(scene: ResolvedScene): Uint8Array {
  const colors = linearPalette(scene.materials);
  const palette = paletteOf(scene.materials);
  const entries = materialNames(scene).map((name, at) => {
    const color = colors[at].slice(0, 3).map((level) => level.toFixed(4));
    return `newmtl ${name}\nKd ${color.join(' ')}\nKs 0.5 0.5 0.5\n${FINISHES[palette[at].finish]}\nillum 2\n`;
  });
  return utf8(entries.join('\n'));
}
