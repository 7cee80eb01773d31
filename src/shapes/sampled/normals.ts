// The normals of a solid's corners and edges, whose signs tell inside from outside (Bærentzen and Aanæs 2005).
import { vec3 } from 'gl-matrix';
import { cross } from '../../math/turns.ts';
import { lift, type Dim, type Vec3 } from '../../math/vectors.ts';
import {
  edgesOf,
  faceAt,
  meanOf,
  moved,
  nextCorner,
  pointAt,
  spreadOver,
  sumNormals,
  usesOf,
  type Face,
} from './faces.ts';
import { Nearest } from './nearest.ts';
import { TOUCHING } from './outer-surface.ts';
import type { Solid } from './solids.ts';
import type { Steps } from './steps.ts';
import { sizeOf, walkNear } from './tree.ts';
import { SOLID_WORDS } from './triangles.ts';

/** In widths of a seam: the radius over which normals are summed across it. */
const SEAM_REACH = 10;
/** Of the mesh's size. A wider gap is a hole, and has no other side. */
const WIDEST_CRACK = 0.005;
const CRACK_PROBES = 200;

/** The area of a face within a ball, summed over the wedges from the ball's middle to each edge. */
function areaWithin({ points, center, normal }: Face, middle: Vec3, radius: number): number {
  const height = vec3.dot(normal, middle) - vec3.dot(normal, center);
  const squared = radius * radius - height * height;
  if (squared <= 0) return 0;
  const foot = moved(middle, normal, -height);
  const turn = (a: Vec3, b: Vec3): number => vec3.dot(normal, cross(a, b));
  const sector = (a: Vec3, b: Vec3): number => (a === b ? 0 : squared * Math.atan2(turn(a, b), vec3.dot(a, b)));
  return points.reduce((area, point, corner) => {
    const from = moved(point, foot, -1);
    const to = moved(points[(corner + 1) % 3], foot, -1);
    const along = moved(to, from, -1);
    const length = vec3.squaredLength(along);
    const nearest = -vec3.dot(from, along) / length;
    const half = Math.sqrt(Math.max(nearest * nearest + (squared - vec3.squaredLength(from)) / length, 0));
    const at = (share: number): Vec3 => (share <= 0 ? from : share >= 1 ? to : moved(from, along, share));
    const enters = at(nearest - half);
    const leaves = at(nearest + half);
    return area + (sector(from, enters) + turn(enters, leaves) + sector(leaves, to)) / 2;
  }, 0);
}

/** How wide most of the cracks are, from the middles of some edges on them to the nearest other face. */
function crackWidth({ faces, tree }: Solid, seams: number[], middleOf: (corner: number) => Vec3): number {
  const nearest = new Nearest();
  const widths = spreadOver(seams.length, CRACK_PROBES).flatMap((probe) => {
    const middle = middleOf(seams[probe]);
    const own = faceAt(faces, Math.floor(seams[probe] / 3)).points;
    nearest.start(...middle);
    walkNear(tree, middle, WIDEST_CRACK * sizeOf(tree), (at) => {
      const { points } = faceAt(faces, tree.order[at / 9]);
      if (!points.some((point) => own.some((other) => vec3.exactEquals(point, other))))
        nearest.tryTriangle(tree.triangles, at);
    });
    return nearest.squared < (WIDEST_CRACK * sizeOf(tree)) ** 2 ? [Math.sqrt(nearest.squared)] : [];
  });
  return widths.sort((a, b) => a - b)[Math.floor(0.9 * widths.length)] ?? 0;
}

/** Faces that were cut or cracked apart share no vertices, so along such seams the normals are summed by place. */
function mendSeams(solid: Solid, edges: Int32Array, atVertices: Float32Array, atEdges: Float32Array): void {
  const { faces, tree } = solid;
  const { vertices, corners } = faces;
  const uses = usesOf(edges);
  const seams: number[] = [];
  uses.forEach((count, edge) => count % 2 === 1 && seams.push(edge));
  const endsOf = (edge: number): number[] => [corners[edge], corners[nextCorner(edge)]];
  const placeOf = (vertex: number): Vec3 => pointAt([0.5, 0.5, 0.5], vertices, 3 * vertex);
  const middleOf = (edge: number): Vec3 => meanOf(endsOf(edge).map(placeOf));
  const meanLength =
    seams.reduce((sum, edge) => sum + vec3.distance(...(endsOf(edge).map(placeOf) as [Vec3, Vec3])), 0) / seams.length;
  // A ball that is much wider than the faces would blur them, and hold too many.
  const acrossCracks = solid.cracked ? Math.min(SEAM_REACH * crackWidth(solid, seams, middleOf), meanLength / 2) : 0;
  const radius = Math.max(SEAM_REACH * TOUCHING * sizeOf(tree), acrossCracks);
  const normalAt = (point: Vec3): Vec3 => {
    const sum = lift();
    walkNear(tree, point, radius, (at) => {
      const face = faceAt(faces, tree.order[at / 9]);
      if (vec3.squaredLength(face.normal) > 0) vec3.scaleAndAdd(sum, sum, face.normal, areaWithin(face, point, radius));
    });
    return vec3.normalize(sum, sum) as Vec3;
  };
  for (const edge of seams) atEdges.set(normalAt(middleOf(edge)), 3 * edge);
  for (const vertex of new Set(seams.flatMap(endsOf))) atVertices.set(normalAt(placeOf(vertex)), 3 * vertex);
}

export function* writeNormals(solid: Solid, dim: Dim, out: Float32Array): Steps {
  const { faces, tree } = solid;
  const { corners } = faces;
  const edges = edgesOf(corners);
  yield;
  const atVertices = new Float32Array(faces.vertices.length);
  const atEdges = new Float32Array(3 * corners.length);
  sumNormals(faces, dim, atVertices, { edges, sums: atEdges });
  yield;
  if (dim === 3) mendSeams(solid, edges, atVertices, atEdges);
  yield;
  tree.order.forEach((face, place) => {
    for (let word = 0; word < 9; word++) {
      const corner = 3 * face + Math.floor(word / 3);
      out[SOLID_WORDS * place + 9 + word] = atVertices[3 * corners[corner] + (word % 3)];
      out[SOLID_WORDS * place + 18 + word] = atEdges[3 * edges[corner] + (word % 3)];
    }
  });
}
