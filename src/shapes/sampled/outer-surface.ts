// Trims a solid's faces to those between its inside and its outside. Where parts touch or overlap, a buried face would
// give distances the wrong sign, divide a container, and count mass twice.
import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../math/vectors.ts';
import { clearOf, lengthWithin, liesOn, meetings, split, type Fragment } from './cuts.ts';
import { edgesOf, faceAt, meanOf, moved, spreadOver, twinsOf, type Face } from './faces.ts';
import type { Solid } from './solids.ts';
import type { Steps } from './steps.ts';
import { growTree, sizeOf, walk } from './tree.ts';

/** Of a mesh's size: faces this close touch. It is well over the rounding of float32. */
export const TOUCHING = 4e-6;
/** Comparisons, in all and for each face. A tangle that needs more is left as it is, so that no mesh takes minutes. */
const [WORK, WORK_PER_FACE] = [200_000_000, 500];
/** The quick comparisons that cost as much as finding where two faces meet. */
const CLOSE_LOOK = 20;

/** A cracked surface tells inside from outside by solid angles, which are slow, and so may ask only this often. */
const MOST_CRACKED_PROBES = 50_000;
const PATCH_PROBES = 9;

/** A face that others meet anywhere but at its own edges' twins. */
interface Met {
  fragments: Fragment[];
  /** Earlier faces in its plane. Where they cover it, they stand for it. */
  earlier: number[];
}

function* cutFaces({ faces, tree }: Solid, twins: Int32Array, tolerance: number): Steps<Map<number, Met> | undefined> {
  const { nodes, triangles, order } = tree;
  const met = new Map<number, Met>();
  const box = new Float64Array(6);
  const reachesBox = (at: number): boolean =>
    nodes[at] <= box[3] &&
    nodes[at + 1] <= box[4] &&
    nodes[at + 2] <= box[5] &&
    nodes[at + 3] >= box[0] &&
    nodes[at + 4] >= box[1] &&
    nodes[at + 5] >= box[2];
  let work = WORK + WORK_PER_FACE * order.length;
  for (const index of order) {
    if (index % 64 === 0) yield;
    const face = faceAt(faces, index);
    const { points, normal } = face;
    if (vec3.squaredLength(normal) === 0) continue;
    for (let axis = 0; axis < 3; axis++) {
      box[axis] = Math.min(points[0][axis], points[1][axis], points[2][axis]) - tolerance;
      box[3 + axis] = Math.max(points[0][axis], points[1][axis], points[2][axis]) + tolerance;
    }
    const [first, second, third] = [0, 1, 2].map((corner) => Math.floor(twins[3 * index + corner] / 3));
    const found: Met = { fragments: [points], earlier: [] };
    const isClear = clearOf(face, triangles, tolerance);
    walk(tree, reachesBox, (at) => {
      const other = order[at / 9];
      if (other === index || work-- < 0 || isClear(at)) return;
      work -= CLOSE_LOOK;
      const segments = meetings(face, triangles, at, tolerance);
      const isTwin = other === first || other === second || other === third;
      if (segments.length === 3 && other < index) found.earlier.push(other);
      if (segments.length === 3 && !isTwin && liesOn(faceAt(faces, other), face.center, tolerance))
        met.set(index, found);
      for (const segment of segments) {
        if (lengthWithin(points, normal, segment, isTwin ? tolerance : -tolerance) <= 10 * tolerance) continue;
        met.set(index, found);
        work -= CLOSE_LOOK * found.fragments.length;
        found.fragments = found.fragments.flatMap((fragment) => split(fragment, normal, segment, tolerance));
      }
    });
    if (work < 0) return undefined;
  }
  return met;
}

/** Whether a triangle is wide enough to keep its normal in float32. */
function hasWidth(a: Vec3, b: Vec3, c: Vec3, least: number): boolean {
  const [ab, ac] = [moved(b, a, -1), moved(c, a, -1)];
  const longest = Math.max(vec3.length(ab), vec3.length(ac), vec3.distance(b, c));
  return vec3.length(vec3.cross(ab, ab, ac)) > least * longest;
}

/** The same solid with only its outer faces, all facing out. One that has no others is given back as it is. */
export function* outerSurface(solid: Solid): Steps<Solid> {
  const { faces, tree, contains } = solid;
  const tolerance = TOUCHING * sizeOf(tree);
  const twins = twinsOf(edgesOf(faces.corners));
  yield;
  const met = yield* cutFaces(solid, twins, tolerance);
  if (!met) return { ...solid, tangled: true };

  let probesLeft = solid.cracked ? MOST_CRACKED_PROBES : Infinity;
  /** 1 if only the back of a face is inside, -1 if only the front is, and 0 if it is buried or loose. */
  const facing = ({ center, normal }: Omit<Face, 'points'>): number => {
    probesLeft -= 2;
    return Number(contains(moved(center, normal, -tolerance))) - Number(contains(moved(center, normal, tolerance)));
  };
  const reached = new Uint8Array(tree.order.length);
  const turns = new Int8Array(reached.length);
  const cut: Fragment[] = [];
  for (let index = 0; index < reached.length; index++) {
    if (probesLeft < 0) return { ...solid, tangled: true };
    if (reached[index]) continue;
    yield;
    const face = faceAt(faces, index);
    const { normal } = face;
    if (met.has(index)) {
      const { fragments, earlier } = met.get(index)!;
      const covers = earlier.map((other) => faceAt(faces, other));
      const sides = fragments
        .map(meanOf)
        .map((center) => (covers.some((cover) => liesOn(cover, center, tolerance)) ? 0 : facing({ center, normal })));
      if (sides.every((side) => side === sides[0])) turns[index] = sides[0];
      else sides.forEach((side, at) => side !== 0 && cut.push(side > 0 ? fragments[at] : fragments[at].toReversed()));
      continue;
    }
    // Faces that nothing meets are buried or not together, as far as they are joined.
    const patch = [index];
    reached[index] = 1;
    for (const member of patch) {
      for (let corner = 3 * member; corner < 3 * member + 3; corner++) {
        const next = Math.floor(twins[corner] / 3);
        if (next < 0 || reached[next] || met.has(next)) continue;
        reached[next] = 1;
        patch.push(next);
      }
    }
    const votes = spreadOver(patch.length, PATCH_PROBES).map((at) => facing(faceAt(faces, patch[at])));
    const turn = Math.round(votes.reduce((sum, vote) => sum + vote) / votes.length);
    for (const member of patch) turns[member] = turn;
  }
  if (turns.every((turn) => turn === 1)) return solid;

  const vertices = Array.from(faces.vertices);
  const corners: number[] = [];
  turns.forEach((turn, index) => {
    const middle = 3 * index + 1;
    if (turn !== 0) corners.push(faces.corners[middle - turn], faces.corners[middle], faces.corners[middle + turn]);
  });
  for (const [hub, ...others] of cut) {
    for (let at = 1; at < others.length; at++) {
      if (!hasWidth(hub, others[at - 1], others[at], tolerance / 4)) continue;
      for (const point of [hub, others[at - 1], others[at]]) corners.push(vertices.push(...point) / 3 - 1);
    }
  }
  // A solid that is thinner than the tolerance seems to have no inside.
  if (corners.length === 0) return solid;
  const outer = { vertices, corners };
  return { ...solid, faces: outer, tree: yield* growTree(outer) };
}
