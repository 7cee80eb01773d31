import { vec3 } from 'gl-matrix';
import { hash } from '../../math/hash.ts';
import { mapAxes, type Bounds, type Dim, type Vec3 } from '../../math/vectors.ts';

/** Triangles that share their vertices, three numbers to each. Seen from outside, corners run anticlockwise. */
export interface Faces {
  vertices: ArrayLike<number>;
  corners: ArrayLike<number>;
}

export function pointAt(out: Vec3, coordinates: ArrayLike<number>, at: number): Vec3 {
  return vec3.set(out, coordinates[at], coordinates[at + 1], coordinates[at + 2]) as Vec3;
}

export function boundsOf(coordinates: ArrayLike<number>): Bounds {
  const min: Vec3 = [Infinity, Infinity, Infinity];
  const max: Vec3 = [-Infinity, -Infinity, -Infinity];
  for (let at = 0; at < coordinates.length; at++) {
    min[at % 3] = Math.min(min[at % 3], coordinates[at]);
    max[at % 3] = Math.max(max[at % 3], coordinates[at]);
  }
  return { min, max };
}

/** The next corner of the same triangle. */
export function nextCorner(corner: number): number {
  return corner % 3 === 2 ? corner - 2 : corner + 1;
}

/** Visits each triangle with its corners and its normal times its area. The vectors are used again. */
export function eachFace({ vertices, corners }: Faces, visit: (points: Vec3[], area: Vec3, at: number) => void): void {
  const [a, b, c, ab, ac, area] = Array.from({ length: 6 }, (): Vec3 => [0.5, 0.5, 0.5]);
  const points = [a, b, c];
  for (let at = 0; at < corners.length; at += 3) {
    for (let corner = 0; corner < 3; corner++) pointAt(points[corner], vertices, 3 * corners[at + corner]);
    vec3.scale(area, vec3.cross(area, vec3.subtract(ab, b, a), vec3.subtract(ac, c, a)), 0.5);
    visit(points, area, at);
  }
}

/** Adds each face's unit normal to the sums at its vertices, weighted in 3D by its angle there, and to any at its edges. */
export function sumNormals(
  faces: Faces,
  dim: Dim,
  atVertices: Float32Array,
  atEdges?: { edges: Int32Array; sums: Float32Array },
): void {
  const { corners } = faces;
  const [forward, back] = Array.from({ length: 2 }, (): Vec3 => [0.5, 0.5, 0.5]);
  eachFace(faces, (points, area, at) => {
    const size = vec3.length(area);
    for (let corner = 0; corner < 3 && size > 0; corner++) {
      vec3.subtract(forward, points[(corner + 1) % 3], points[corner]);
      vec3.subtract(back, points[(corner + 2) % 3], points[corner]);
      const angle = dim === 3 ? Math.atan2(2 * size, vec3.dot(forward, back)) : 1;
      for (let axis = 0; axis < 3; axis++) {
        atVertices[3 * corners[at + corner] + axis] += (angle * area[axis]) / size;
        if (atEdges) atEdges.sums[3 * atEdges.edges[at + corner] + axis] += area[axis] / size;
      }
    }
  });
}

/** The volume is the signed one between the faces and the origin. */
export function measure(faces: Faces): { area: number; volume: number } {
  const total = { area: 0, volume: 0 };
  eachFace(faces, ([a], area) => {
    total.area += vec3.length(area);
    total.volume += vec3.dot(a, area) / 3;
  });
  return total;
}

/** For each triple of `keys`, the first triple that equals it. A `Map` would need a string for each. */
export function firstEqual(keys: Int32Array): Int32Array {
  const firsts = new Int32Array(keys.length / 3);
  const table = new Int32Array(2 ** Math.ceil(Math.log2(2 * firsts.length + 1))).fill(-1);
  for (let item = 0; item < firsts.length; item++) {
    const x = keys[3 * item];
    const y = keys[3 * item + 1];
    const z = keys[3 * item + 2];
    let slot = hash(hash(hash(x) ^ y) ^ z) & (table.length - 1);
    for (let other = table[slot]; other >= 0; other = table[slot]) {
      if (keys[3 * other] === x && keys[3 * other + 1] === y && keys[3 * other + 2] === z) break;
      slot = (slot + 1) & (table.length - 1);
    }
    if (table[slot] < 0) table[slot] = item;
    firsts[item] = table[slot];
  }
  return firsts;
}

/** Names the edge from each corner to the next by the first corner that has that edge, in either direction. */
export function edgesOf(corners: ArrayLike<number>): Int32Array {
  const keys = new Int32Array(3 * corners.length);
  for (let corner = 0; corner < corners.length; corner++) {
    keys[3 * corner] = Math.min(corners[corner], corners[nextCorner(corner)]);
    keys[3 * corner + 1] = Math.max(corners[corner], corners[nextCorner(corner)]);
  }
  return firstEqual(keys);
}

/** How many faces have each edge, at the corner that names it. */
export function usesOf(edges: Int32Array): Int32Array {
  const uses = new Int32Array(edges.length);
  for (const edge of edges) uses[edge]++;
  return uses;
}

/** For each corner's edge, the corner that has it in the one other face; -1 where there is none, or several. */
export function twinsOf(edges: Int32Array): Int32Array {
  const uses = usesOf(edges);
  const twins = new Int32Array(edges.length).fill(-1);
  edges.forEach((edge, corner) => {
    if (uses[edge] !== 2 || edge === corner) return;
    twins[corner] = edge;
    twins[edge] = corner;
  });
  return twins;
}

export function cornersOf(parts: readonly { corners: number[] }[]): number[] {
  return parts.length === 1 ? parts[0].corners : parts.flatMap(({ corners }) => corners);
}

/** At most `most` of the whole numbers below `count`, evenly spread. */
export function spreadOver(count: number, most: number): number[] {
  const length = Math.min(count, most);
  return Array.from({ length }, (_, at) => Math.floor((at * count) / length));
}

export interface Face {
  points: Vec3[];
  center: Vec3;
  /** Of unit length, or zero if the face has no area. */
  normal: Vec3;
}

export function faceAt({ vertices, corners }: Faces, face: number): Face {
  const points = [0, 1, 2].map((corner) => pointAt([0.5, 0.5, 0.5], vertices, 3 * corners[3 * face + corner]));
  const [a, b, c] = points;
  const normal = mapAxes((axis) => b[axis] - a[axis]);
  vec3.normalize(normal, vec3.cross(normal, normal, vec3.subtract([0.5, 0.5, 0.5], c, a)));
  return { points, center: meanOf(points), normal };
}

export function meanOf(points: readonly Vec3[]): Vec3 {
  return mapAxes((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
}

export function moved(point: Vec3, direction: Vec3, distance: number): Vec3 {
  return mapAxes((axis) => point[axis] + distance * direction[axis]);
}
