// Packs triangles into the data of a piece: a coarse field of distances, a tree of boxes, and the triangles.
import { SiltError } from '../../errors.ts';
import { mapAxes, type Dim, type Vec3 } from '../../math/vectors.ts';
import { EXACT_RANGE, piece, type Piece } from '../primitives.ts';
import { pointAt, type Faces } from './faces.ts';
import { writeNormals } from './normals.ts';
import type { Solid } from './solids.ts';
import { inSteps, type Steps } from './steps.ts';
import { growTree, type Tree } from './tree.ts';
import { FIELD, roughDistance, SHEET_WORDS, SOLID_WORDS, STRIDE, FACES } from './triangles.ts';

/** The far field has about this many nodes at most, and they are never closer than a cell. */
const FIELD_NODES = 20_000;

/** Places in the data are float32, which counts exactly to 2^24, and the tree takes up to 16 words a triangle. */
export const MAX_BAKED = 1_000_000;
export const TOO_MANY_TO_BAKE = 'only a mesh that is filled may have over 1,000,000 triangles; simplify it';

export interface Baking {
  dim: Dim;
  cellSize: number;
  /** How far the solid reaches out past the triangles. */
  padding: number;
  /** Absent for a sheet, which has no inside. */
  solid?: Solid;
}

function planField({ nodes }: Tree, { dim, cellSize, padding }: Baking): { min: Vec3; step: number; counts: Vec3 } {
  const low = pointAt([0, 0, 0], nodes, 0);
  const spans = mapAxes((axis) => (axis < dim ? nodes[3 + axis] - low[axis] : 0));
  // The outermost nodes are so far out that no point beyond them needs a search.
  const countsAt = (step: number): Vec3 =>
    mapAxes((axis) => (axis < dim ? Math.ceil((spans[axis] + 2 * (padding + EXACT_RANGE * cellSize)) / step) + 4 : 1));
  let step = cellSize;
  while (countsAt(step).reduce((product, count) => product * count) > FIELD_NODES) step *= 1.1;
  const counts = countsAt(step);
  const min = mapAxes((axis) => (axis < dim ? low[axis] + (spans[axis] - (counts[axis] - 1) * step) / 2 : 0));
  return { min, step, counts };
}

export function* bakeTriangles(faces: Faces, baking: Baking): Steps<Piece> {
  const { dim, cellSize, padding, solid } = baking;
  if (faces.corners.length > 3 * MAX_BAKED) throw new SiltError('limit-exceeded', `shape: ${TOO_MANY_TO_BAKE}`);
  const tree = solid?.tree ?? (yield* growTree(faces));
  const { min, step, counts } = planField(tree, baking);
  const stride = solid ? SOLID_WORDS : SHEET_WORDS;
  const nodesAt = FIELD + counts[0] * counts[1] * counts[2];
  const trianglesAt = nodesAt + tree.nodes.length;
  const data = new Float32Array(trianglesAt + stride * tree.order.length);
  data.set([...min, step, ...counts, nodesAt, trianglesAt, stride]);
  data.set(tree.nodes, nodesAt);
  tree.triangles.forEach((value, word) => (data[trianglesAt + stride * Math.floor(word / 9) + (word % 9)] = value));
  yield;
  if (solid) yield* writeNormals(solid, dim, data.subarray(trianglesAt));

  const point: Vec3 = [0.5, 0.5, 0.5];
  yield* inSteps(nodesAt - FIELD, 256, (node) => {
    for (let axis = 0, rest = node; axis < 3; rest = Math.floor(rest / counts[axis++])) {
      point[axis] = min[axis] + (rest % counts[axis]) * step;
    }
    data[FIELD + node] = (solid?.contains(point) ? -1 : 1) * roughDistance(data, point, 0);
  });
  return { ...piece('triangles', [1, padding, EXACT_RANGE * cellSize]), data };
}

/** The triangles that were baked, nine coordinates each. In 2D each stands on an edge, its first. */
export function trianglesIn(data: Float32Array): Float32Array {
  return data.subarray(data[FACES]).filter((_, word) => word % data[STRIDE] < 9);
}
