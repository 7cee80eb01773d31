// Makes a mesh, as a file or a scene has it, into what renderers take: one position, normal and UV to a vertex.
import { vec3 } from 'gl-matrix';
import { lift } from '../../math/vectors.ts';
import { firstEqual, pointAt } from '../../shapes/sampled/faces.ts';
import { normalsOf } from '../../surface/skin/options.ts';
import type { TriangleMesh } from './triangles.ts';

/** Vertices at one place share a normal if theirs differ by less than 40°. That hides seams, and keeps sharp edges. */
const SMOOTH = Math.cos((40 * Math.PI) / 180);
/** More vertices than this at one place are a pole, or rubbish, and all pairs of them would take too long. */
const MOST_TWINS = 512;

export interface SkinMesh {
  vertices: Float64Array;
  /** Of any length. */
  normals: Float64Array;
  uvs?: Float32Array;
  indices: Uint32Array;
}

/** For each vertex, the first at the same place. */
function firstAtPlace(vertices: Float64Array): Int32Array {
  // From the first vertex, so that float32 tells apart those of a far mesh. Adding 0 turns -0 into 0.
  return firstEqual(new Int32Array(Float32Array.from(vertices, (value, at) => value - vertices[at % 3] + 0).buffer));
}

/** For each corner, the first that has the same vertex and the same `details`. */
function firstAlike(firsts: ArrayLike<number>, details: Int32Array, width: number): Int32Array {
  const key = (corner: number, part: number): number =>
    part === 0 ? firsts[corner] : details[width * corner + ((part - 1) % width)];
  return firstEqual(new Int32Array(3 * firsts.length).map((_, at) => key(Math.floor(at / 3), at % 3)));
}

function smoothNormals(vertices: Float64Array, indices: Uint32Array): Float64Array {
  const own = normalsOf(vertices, indices, 3);
  const places = new Map<number, number[]>();
  firstAtPlace(vertices).forEach((first, vertex) => {
    if (first !== vertex) (places.get(first) ?? places.set(first, [first]).get(first)!).push(vertex);
  });
  const normals = own.slice();
  const one = lift();
  const other = lift();
  for (const twins of [...places.values()].filter(({ length }) => length <= MOST_TWINS)) {
    for (const vertex of twins) {
      const sum = lift();
      pointAt(one, own, 3 * vertex);
      for (const twin of twins) {
        const least = SMOOTH * vec3.length(one) * vec3.length(pointAt(other, own, 3 * twin));
        if (vec3.dot(one, other) >= least) vec3.add(sum, sum, other);
      }
      normals.set(sum, 3 * vertex);
    }
  }
  return normals;
}

/** The vertices keep their order. One is repeated for each side of a seam or a sharp edge, and left out if no face has it. */
export function skinMeshOf({ vertices, indices, uvs, creases }: TriangleMesh): SkinMesh {
  const isSoup = 3 * indices.length === vertices.length && !uvs && !creases;
  const welded = isSoup ? firstAtPlace(vertices) : undefined;
  const sources = indices.map((vertex) => welded?.[vertex] ?? vertex);
  let firsts = firstAlike(sources, creases ?? new Int32Array(indices.length), 1);
  if (uvs) firsts = firstAlike(firsts, new Int32Array(uvs.buffer, uvs.byteOffset, uvs.length), 2);
  const kept = firsts.filter((first, corner) => first === corner).sort((a, b) => sources[a] - sources[b] || a - b);
  const numbers = new Uint32Array(indices.length);
  kept.forEach((corner, vertex) => (numbers[corner] = vertex));
  const mesh = {
    vertices: new Float64Array(3 * kept.length).map(
      (_, at) => vertices[3 * sources[kept[Math.floor(at / 3)]] + (at % 3)],
    ),
    uvs: uvs && new Float32Array(2 * kept.length).map((_, at) => uvs[2 * kept[at >> 1] + (at % 2)]),
    indices: Uint32Array.from(firsts, (first) => numbers[first]),
  };
  return { ...mesh, normals: smoothNormals(mesh.vertices, mesh.indices) };
}
