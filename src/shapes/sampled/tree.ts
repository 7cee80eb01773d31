import type { Vec3 } from '../../math/vectors.ts';
import type { Faces } from './faces.ts';
import { Nearest } from './nearest.ts';
import { finish, type Steps } from './steps.ts';
import { COUNT, FIRST, MAX_DEPTH, NODE_WORDS } from './triangles.ts';

const [LEAF_FACES, PAUSE_FACES] = [4, 1024];

/** Boxes within boxes round triangles. The root is first, and a node comes before its children. */
export interface Tree {
  nodes: Float32Array;
  /** Nine coordinates each, in the order of the leaves. */
  triangles: Float32Array;
  /** The face that each triangle is. */
  order: Int32Array;
}

/** Moves the faces whose centres lie in the lower half of their widest spread to the front, and says where they end. */
function partition(centers: Float32Array, order: Int32Array, start: number, end: number): number {
  let [widest, along, middle] = [-1, 0, 0];
  for (let axis = 0; axis < 3; axis++) {
    let low = Infinity;
    let high = -Infinity;
    for (let at = start; at < end; at++) {
      const center = centers[3 * order[at] + axis];
      if (center < low) low = center;
      if (center > high) high = center;
    }
    if (high - low > widest) [widest, along, middle] = [high - low, axis, (low + high) / 2];
  }
  let split = start;
  for (let at = start; at < end; at++) {
    const face = order[at];
    if (centers[3 * face + along] >= middle) continue;
    order[at] = order[split];
    order[split++] = face;
  }
  return split;
}

export function fitBoxes({ nodes, triangles }: Tree): void {
  for (let node = nodes.length - NODE_WORDS; node >= 0; node -= NODE_WORDS) {
    const count = nodes[node + COUNT];
    const from = (count > 0 ? 9 : NODE_WORDS) * nodes[node + FIRST];
    for (let axis = 0; axis < 3; axis++) {
      let low = count > 0 ? Infinity : Math.min(nodes[from + axis], nodes[from + NODE_WORDS + axis]);
      let high = count > 0 ? -Infinity : Math.max(nodes[from + 3 + axis], nodes[from + NODE_WORDS + 3 + axis]);
      for (let at = from + axis; at < from + 9 * count; at += 3) {
        low = Math.min(low, triangles[at]);
        high = Math.max(high, triangles[at]);
      }
      nodes[node + axis] = low;
      nodes[node + 3 + axis] = high;
    }
  }
}

export function buildTree(faces: Faces): Tree {
  return finish(growTree(faces));
}

export function* growTree({ vertices, corners }: Faces): Steps<Tree> {
  const order = new Int32Array(corners.length / 3).map((_, face) => face);
  const centers = new Float32Array(corners.length);
  for (let corner = 0; corner < corners.length; corner++) {
    for (let axis = 0; axis < 3; axis++) centers[corner - (corner % 3) + axis] += vertices[3 * corners[corner] + axis];
  }
  const nodes = new Float32Array(2 * order.length * NODE_WORDS);
  let used = 1;
  for (const pending = [[0, 0, order.length, 0]]; pending.length > 0;) {
    const [node, start, end, depth] = pending.pop()!;
    if (end - start > PAUSE_FACES) yield;
    const leaf = end - start <= LEAF_FACES;
    const first = leaf ? start : used;
    nodes[NODE_WORDS * node + FIRST] = first;
    nodes[NODE_WORDS * node + COUNT] = leaf ? end - start : 0;
    if (leaf) continue;
    used += 2;
    let split = partition(centers, order, start, end);
    // Halving by count keeps the tree within the stack of a search.
    if (split === start || depth + Math.log2(end - start) >= MAX_DEPTH) split = (start + end) >> 1;
    pending.push([first + 1, split, end, depth + 1], [first, start, split, depth + 1]);
  }

  const triangles = new Float32Array(9 * order.length);
  for (let corner = 0; corner < corners.length; corner++) {
    const vertex = corners[3 * order[Math.floor(corner / 3)] + (corner % 3)];
    for (let axis = 0; axis < 3; axis++) triangles[3 * corner + axis] = vertices[3 * vertex + axis];
  }
  const tree = { nodes: nodes.slice(0, used * NODE_WORDS), triangles, order };
  yield;
  fitBoxes(tree);
  return tree;
}

/** Visits the triangles under every node that `enter` accepts. */
export function walk({ nodes }: Tree, enter: (node: number) => boolean, visit: (at: number) => void): void {
  const pending = [0];
  while (pending.length > 0) {
    const at = NODE_WORDS * pending.pop()!;
    if (!enter(at)) continue;
    const first = nodes[at + FIRST];
    if (nodes[at + COUNT] === 0) pending.push(first, first + 1);
    for (let face = first; face < first + nodes[at + COUNT]; face++) visit(9 * face);
  }
}

const nearest = new Nearest();

/** Visits the triangles in every leaf that comes within `reach` of a point. */
export function walkNear(tree: Tree, point: Vec3, reach: number, visit: (at: number) => void): void {
  nearest.start(...point);
  walk(tree, (node) => nearest.boxDistance(tree.nodes, node) <= reach * reach, visit);
}

/** The distance to the nearest triangle, or `most` if that is less. */
export function distanceTo(tree: Tree, point: Vec3, most: number): number {
  nearest.start(...point);
  nearest.squared = most * most;
  walk(
    tree,
    (node) => nearest.boxDistance(tree.nodes, node) < nearest.squared,
    (at) => nearest.tryTriangle(tree.triangles, at),
  );
  return nearest.squared < most * most ? Math.sqrt(nearest.squared) : most;
}

/** The furthest that the triangles reach from the origin along an axis. */
export function sizeOf({ nodes }: Tree): number {
  return Math.max(...nodes.subarray(0, 6).map(Math.abs));
}
