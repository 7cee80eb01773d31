// Splits triangles, as untidy as modelling tools leave them, into connected components that each face one way.
import { firstEqual, nextCorner, twinsOf, type Faces } from './faces.ts';

export interface Component {
  corners: number[];
  /** Which of the welded faces it has. */
  faces: number[];
  /** The edges round its holes, as from and to. */
  rim: [number, number][];
  /** No choice of sides suits all its faces, as on a Möbius strip. */
  oneSided: boolean;
}

export interface Welded {
  corners: Int32Array;
  /** For each face, how many more times it was given this way round than the other. */
  copies: Int32Array;
}

/** Joins vertices that are about `tolerance` apart, and drops the faces that collapse or come twice. */
export function weld({ vertices, corners }: Faces, tolerance: number): Welded {
  const keys = new Int32Array(vertices.length);
  for (let at = 0; at < keys.length; at++) keys[at] = Math.round(vertices[at] / tolerance);
  const welded = firstEqual(keys);
  const joined = Int32Array.from(corners).map((vertex) => welded[vertex]);
  const sorted = new Int32Array(joined.length);
  for (let at = 0; at < joined.length; at += 3) {
    sorted[at] = Math.min(joined[at], joined[at + 1], joined[at + 2]);
    sorted[at + 2] = Math.max(joined[at], joined[at + 1], joined[at + 2]);
    sorted[at + 1] = joined[at] + joined[at + 1] + joined[at + 2] - sorted[at] - sorted[at + 2];
  }
  const turnAt = (at: number): number =>
    Math.sign((joined[at + 1] - joined[at]) * (joined[at + 2] - joined[at + 1]) * (joined[at + 2] - joined[at]));
  const firsts = firstEqual(sorted);
  const copies = new Int32Array(firsts.length);
  firsts.forEach((first, face) => (copies[first] += turnAt(3 * first) * turnAt(3 * face)));
  let kept = 0;
  firsts.forEach((first, face) => {
    const at = 3 * face;
    if (first !== face || sorted[at] === sorted[at + 1] || sorted[at + 1] === sorted[at + 2]) return;
    copies[kept / 3] = copies[face];
    for (let corner = 0; corner < 3; corner++) joined[kept++] = joined[at + corner];
  });
  return { corners: joined.subarray(0, kept), copies };
}

/** From how many more faces run along each edge with the corner that names it than against. */
export function rimOf(unmatched: ReadonlyMap<number, number>, corners: Int32Array): Component['rim'] {
  const rim: Component['rim'] = [];
  for (const [edge, excess] of unmatched) {
    const from = corners[edge];
    const to = corners[nextCorner(edge)];
    for (let left = Math.abs(excess); left > 0; left--) rim.push(excess > 0 ? [from, to] : [to, from]);
  }
  return rim;
}

export function splitComponents(corners: Int32Array, edges: Int32Array): Component[] {
  const twins = twinsOf(edges);
  /** 1 as given, -1 flipped, 0 not reached yet. */
  const turns = new Int8Array(corners.length / 3);

  const grow = (seed: number): Component => {
    const faces = [seed];
    const component: Component = { corners: [], faces, rim: [], oneSided: false };
    turns[seed] = 1;
    let majority = 0;
    for (const face of faces) {
      majority += turns[face];
      for (let corner = 3 * face; corner < 3 * face + 3; corner++) {
        if (twins[corner] < 0) continue;
        const neighbour = Math.floor(twins[corner] / 3);
        // Faces that agree run along their edge in opposite directions.
        const turn = corners[twins[corner]] === corners[corner] ? -turns[face] : turns[face];
        if (turns[neighbour] === 0) faces.push(neighbour);
        turns[neighbour] ||= turn;
        component.oneSided ||= turns[neighbour] !== turn;
      }
    }
    // Along each edge with no twin: how many more faces run with its first corner than against it.
    const unmatched = new Map<number, number>();
    for (const face of faces) {
      const turn = majority < 0 ? -turns[face] : turns[face];
      component.corners.push(corners[3 * face + 1 - turn], corners[3 * face + 1], corners[3 * face + 1 + turn]);
      for (let corner = 3 * face; corner < 3 * face + 3; corner++) {
        if (twins[corner] >= 0) continue;
        const edge = edges[corner];
        unmatched.set(edge, (unmatched.get(edge) ?? 0) + (corners[edge] === corners[corner] ? turn : -turn));
      }
    }
    return { ...component, rim: rimOf(unmatched, corners) };
  };

  const components: Component[] = [];
  for (let face = 0; face < turns.length; face++) if (turns[face] === 0) components.push(grow(face));
  return components;
}

/** A component's corners with a fan over each hole. The fans' centres are added to `vertices`. */
export function capped({ corners, rim }: Component, vertices: number[]): number[] {
  const onward = new Map<number, number[]>();
  for (const [from, to] of rim) onward.set(from, [...(onward.get(from) ?? []), to]);
  const fans: number[] = [];
  for (const [start, ways] of onward) {
    while (ways.length > 0) {
      const loop = [start];
      for (let at = ways.pop()!; at !== start; at = onward.get(at)!.pop()!) loop.push(at);
      const hub = vertices.length / 3;
      for (let axis = 0; axis < 3; axis++) {
        vertices.push(loop.reduce((sum, vertex) => sum + vertices[3 * vertex + axis], 0) / loop.length);
      }
      loop.forEach((vertex, at) => fans.push(loop[(at + 1) % loop.length], vertex, hub));
    }
  }
  return corners.concat(fans);
}
