// The cases of marching cubes (Lorensen and Cline 1987) and of marching squares, worked out from one rule: on a face,
// inside corners are joined. Neighbouring voxels then agree, so the mesh is closed, and a sheet one voxel thick has no holes.
import { memoized } from '../math/records.ts';
import type { Dim } from '../math/vectors.ts';

/** A voxel's corners have a bit for each axis. An edge is its axis in the low two bits, and its lower corner above them. */
const edgeBetween = (from: number, to: number): number => ((from & to) << 2) | ((from ^ to) >> 1);

/** Anticlockwise from outside. */
const FACES = [
  [0, 2, 3, 1],
  [4, 5, 7, 6],
  [0, 1, 5, 4],
  [2, 6, 7, 3],
  [0, 4, 6, 2],
  [1, 3, 7, 5],
];
const SQUARE = [0, 1, 3, 2];

const edgesOf = (face: number[]): number[] => face.map((corner, at) => edgeBetween(corner, face[(at + 1) % 4]));

/** Pairs of edges. Each segment cuts off a run of outside corners, and has the inside on its left. */
function segmentsOn(face: number[], inside: number): number[][] {
  const isInside = (at: number): boolean => ((inside >> face[at % 4]) & 1) === 1;
  return edgesOf(face).flatMap((edge, at, edges) => {
    if (!isInside(at) || isInside(at + 1)) return [];
    let last = at + 1;
    while (!isInside(last + 1)) last++;
    return [[edge, edges[last % 4]]];
  });
}

/** No diagonal may lie in a face, where the next voxel could have the same one. */
function triangulate(loop: number[]): number[] | undefined {
  if (loop.length < 3) return [];
  const last = loop.length - 1;
  const mayJoin = (from: number, to: number): boolean =>
    to - from === 1 || !FACES.map(edgesOf).some((edges) => edges.includes(loop[from]) && edges.includes(loop[to]));
  for (let apex = 1; apex < last; apex++) {
    if (!mayJoin(0, apex) || !mayJoin(apex, last)) continue;
    const before = triangulate(loop.slice(0, apex + 1));
    const after = triangulate(loop.slice(apex));
    if (before && after) return [...before, loop[0], loop[apex], loop[last], ...after];
  }
  return undefined;
}

function trianglesOf(inside: number): number[] {
  const next = new Map(FACES.flatMap((face) => segmentsOn(face, inside)).map(([from, to]) => [to, from]));
  const triangles: number[] = [];
  for (const start of next.keys()) {
    const loop = [start];
    while (next.get(loop.at(-1)!) !== start) loop.push(next.get(loop.at(-1)!)!);
    for (const edge of loop) next.delete(edge);
    triangles.push(...triangulate(loop)!);
  }
  return triangles;
}

/** For each set of inside corners, the edges that its triangles or segments join. */
export const casesFor = memoized((dim: Dim): number[][] =>
  Array.from({ length: 2 ** (2 ** dim) }, (_, inside) =>
    dim === 3 ? trianglesOf(inside) : segmentsOn(SQUARE, inside).flat(),
  ),
);
