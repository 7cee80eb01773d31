// Where glTF's nodes and instances are. Matrices are doubles, so that survey coordinates keep their millimetres.
import type { Accessor, Document, Node } from '@gltf-transform/core';
import type { InstancedMesh } from '@gltf-transform/extensions';
import { mat4, type quat, type vec3 } from 'gl-matrix';
import { INSTANCING } from './schema.ts';

export const createMatrix = (): mat4 => mat4.identity(new Float64Array(16));

/** Every node's world matrix, given what to make of a node's own `matrix`. */
export function worldMatrices(document: Document, ofMatrix: (matrix: mat4) => mat4): Map<Node, mat4> {
  const world = new Map<Node, mat4>();
  const place = (node: Node, parent: mat4): void => {
    const matrix = node.getExtras().matrix as mat4 | undefined;
    world.set(node, mat4.multiply(createMatrix(), parent, matrix ? ofMatrix(matrix) : node.getMatrix()));
  };
  for (const node of document.getRoot().listNodes()) if (!node.getParentNode()) place(node, createMatrix());
  // The loop also reaches what it adds.
  for (const [node, matrix] of world) for (const child of node.listChildren()) place(child, matrix);
  return world;
}

/** The rotation whose matrix has these columns, by Shepperd's method. */
function rotationOf(m: number[][]): quat {
  const trace = m[0][0] + m[1][1] + m[2][2];
  const skew = [m[1][2] - m[2][1], m[2][0] - m[0][2], m[0][1] - m[1][0]];
  if (trace > 0) {
    const factor = 0.5 / Math.sqrt(trace + 1);
    return [skew[0] * factor, skew[1] * factor, skew[2] * factor, 0.25 / factor];
  }
  const main = m[0][0] > m[1][1] && m[0][0] > m[2][2] ? 0 : m[1][1] > m[2][2] ? 1 : 2;
  const [first, second] = [0, 1, 2].filter((axis) => axis !== main);
  const divisor = 2 * Math.sqrt(1 + m[main][main] - m[first][first] - m[second][second]);
  const part = (axis: number): number => (axis === main ? 0.25 * divisor : (m[main][axis] + m[axis][main]) / divisor);
  return [part(0), part(1), part(2), skew[main] / divisor];
}

/**
 * The matrix after a round trip through translation, rotation and scale. Checkpoints depend on every rounding here (see
 * ../precision.ts), and gl-matrix rounds otherwise.
 */
export function recomposed(matrix: mat4): mat4 {
  const columns = [0, 4, 8].map((at) => [matrix[at], matrix[at + 1], matrix[at + 2]]);
  const scale = columns.map(([x, y, z]) => Math.sqrt(x * x + y * y + z * z));
  if (mat4.determinant(matrix) < 0) scale[0] = -scale[0];
  const rotation = rotationOf(columns.map((column, axis) => column.map((value) => value * (1 / scale[axis]))));
  return mat4.fromRotationTranslationScale(
    createMatrix(),
    rotation,
    [matrix[12], matrix[13], matrix[14]],
    scale as vec3,
  );
}

export interface Instances {
  /** Of each attribute that the node has. They should agree. */
  counts: number[];
  /** Writes the matrix of one, within its node, to `out`. */
  matrix(out: mat4, instance: number): mat4;
}

export function instancesOf(node: Node): Instances {
  const extension = node.getExtension<InstancedMesh>(INSTANCING);
  const [translations, rotations, scales] = ['TRANSLATION', 'ROTATION', 'SCALE'].map((name) =>
    extension?.getAttribute(name),
  );
  const read = (accessor: Accessor | null | undefined, at: number, plain: number[]): number[] =>
    accessor?.getElement(at, plain) ?? plain;
  return {
    counts: extension?.listAttributes().map((accessor) => accessor.getCount()) ?? [],
    matrix: (out, at) =>
      mat4.fromRotationTranslationScale(
        out,
        read(rotations, at, [0, 0, 0, 1]) as quat,
        read(translations, at, [0, 0, 0]) as vec3,
        read(scales, at, [1, 1, 1]) as vec3,
      ),
  };
}
