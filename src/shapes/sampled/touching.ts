// Parts that touch share edges once they are welded, and fall apart there into open components. This joins them again.
import { rimOf, type Component, type Welded } from './components.ts';
import { measure, usesOf } from './faces.ts';
import { isFlat } from './solids.ts';

/** Groups the components that meet at edges with more than two faces. */
function clustersOf(components: Component[], edges: Int32Array, uses: Int32Array): Component[][] {
  const leaders = components.map((_, at) => at);
  const leaderOf = (at: number): number => {
    while (leaders[at] !== at) at = leaders[at] = leaders[leaders[at]];
    return at;
  };
  const firstAt = new Map<number, number>();
  components.forEach(({ faces }, at) => {
    for (const face of faces) {
      for (let corner = 3 * face; corner < 3 * face + 3; corner++) {
        const edge = edges[corner];
        if (uses[edge] <= 2) continue;
        if (firstAt.has(edge)) leaders[leaderOf(at)] = leaderOf(firstAt.get(edge)!);
        else firstAt.set(edge, at);
      }
    }
  });
  const clusters = new Map<number, Component[]>();
  components.forEach((component, at) => {
    if (!clusters.has(leaderOf(at))) clusters.set(leaderOf(at), []);
    clusters.get(leaderOf(at))!.push(component);
  });
  return [...clusters.values()];
}

/** Each cluster becomes one component, if its faces close every shared edge in the way that they were given. */
export function joinTouching(
  components: Component[],
  { corners, copies }: Welded,
  edges: Int32Array,
  vertices: number[],
): Component[] {
  const uses = usesOf(edges);
  if (uses.every((count) => count <= 2)) return components;
  return clustersOf(components, edges, uses).flatMap((cluster) => {
    if (cluster.every(({ rim, oneSided }) => rim.length === 0 && !oneSided)) return cluster;
    const faces = cluster.flatMap((component) => component.faces);
    const joined: number[] = [];
    const unmatched = new Map<number, number>();
    for (const face of faces) {
      const turn = Math.sign(copies[face]);
      for (let left = Math.abs(copies[face]); left > 0; left--) {
        joined.push(corners[3 * face + 1 - turn], corners[3 * face + 1], corners[3 * face + 1 + turn]);
      }
      for (let corner = 3 * face; corner < 3 * face + 3; corner++) {
        const edge = edges[corner];
        const excess = (unmatched.get(edge) ?? 0) + (corners[edge] === corners[corner] ? 1 : -1) * copies[face];
        if (excess === 0) unmatched.delete(edge);
        else unmatched.set(edge, excess);
      }
    }
    const closes = [...unmatched.keys()].every((edge) => uses[edge] === 1);
    if (!closes || isFlat(measure({ vertices, corners: joined }))) return cluster;
    // Faces that were given both ways round cancel. They are a partition between parts, or a two-sided sheet.
    const cancelled = cluster.filter((component) => component.faces.every((face) => copies[face] === 0));
    return [{ corners: joined, faces, rim: rimOf(unmatched, corners), oneSided: false }, ...cancelled];
  });
}
