// How many times a surface wraps round a point: 1 inside a solid, 0 outside.
import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../math/vectors.ts';
import { eachFace, pointAt, type Faces } from './faces.ts';
import { sizeOf, walk, type Tree } from './tree.ts';
import { COUNT, FIRST, NODE_WORDS } from './triangles.ts';

export type Winding = (point: Vec3) => number;

/** Of the surface's size. Rays start this far aside, so that none runs through an edge of a regular mesh. */
const [ASIDE_Y, ASIDE_Z] = [Math.SQRT2 * 1e-9, Math.PI * 1e-13];
/** In diagonals of its box. From further off, a node's triangles count as one. */
const FAR = 1.5;

/** Where a line along x crosses the surface, and whether it leaves (1) or enters (-1) there. */
function crossingsOf(tree: Tree, y: number, z: number): [x: number, leaves: number][] {
  const { nodes, triangles } = tree;
  const crossings: [number, number][] = [];
  const turn = (from: number, to: number): number =>
    (triangles[from + 1] - y) * (triangles[to + 2] - z) - (triangles[from + 2] - z) * (triangles[to + 1] - y);
  walk(
    tree,
    (at) => nodes[at + 1] <= y && y <= nodes[at + 4] && nodes[at + 2] <= z && z <= nodes[at + 5],
    (at) => {
      const a = turn(at + 3, at + 6);
      const b = turn(at + 6, at);
      const c = turn(at, at + 3);
      if (!((a > 0 && b > 0 && c > 0) || (a < 0 && b < 0 && c < 0))) return;
      crossings.push([(a * triangles[at] + b * triangles[at + 3] + c * triangles[at + 6]) / (a + b + c), Math.sign(a)]);
    },
  );
  return crossings;
}

/** Exact for a closed surface. Points that follow each other along x share one ray. */
export function rayWinding(tree: Tree): Winding {
  const size = sizeOf(tree);
  let [rowY, rowZ] = [NaN, NaN];
  let crossings: [number, number][] = [];
  return (point) => {
    if (point[1] !== rowY || point[2] !== rowZ) {
      [, rowY, rowZ] = point;
      crossings = crossingsOf(tree, rowY + ASIDE_Y * size, rowZ + ASIDE_Z * size);
    }
    let winding = 0;
    for (const crossing of crossings) if (crossing[0] > point[0]) winding += crossing[1];
    return winding;
  };
}

const [a, b, c, across] = Array.from({ length: 4 }, (): Vec3 => [0.5, 0.5, 0.5]);

/** From a point to a corner, and how far that is. */
function toward(out: Vec3, triangles: Float32Array, corner: number, point: Vec3): number {
  return vec3.length(vec3.subtract(out, pointAt(out, triangles, corner), point));
}

/** Van Oosterom and Strackee 1983. */
function solidAngle(triangles: Float32Array, at: number, point: Vec3): number {
  const la = toward(a, triangles, at, point);
  const lb = toward(b, triangles, at + 3, point);
  const lc = toward(c, triangles, at + 6, point);
  const below = la * lb * lc + vec3.dot(a, b) * lc + vec3.dot(b, c) * la + vec3.dot(c, a) * lb;
  return 2 * Math.atan2(vec3.dot(a, vec3.cross(across, b, c)), below);
}

/** By solid angle, which a crack hardly changes (Jacobson et al. 2013), with far nodes as dipoles (Barill et al. 2018). */
export function angleWinding(tree: Tree, faces: Faces): Winding {
  const { nodes, triangles, order } = tree;
  const faceAreas = new Float32Array(faces.corners.length);
  eachFace(faces, (_, area, at) => faceAreas.set(area, at));
  const areas = new Float32Array(nodes.length);
  for (let at = nodes.length - NODE_WORDS; at >= 0; at -= NODE_WORDS) {
    const first = nodes[at + FIRST];
    const count = nodes[at + COUNT];
    for (let axis = 0; axis < 3; axis++) {
      if (count === 0) areas[at + axis] = areas[NODE_WORDS * first + axis] + areas[NODE_WORDS * (first + 1) + axis];
      for (let face = first; face < first + count; face++) areas[at + axis] += faceAreas[3 * order[face] + axis];
    }
  }
  return (point) => {
    let angle = 0;
    const isNear = (at: number): boolean => {
      let [squared, diagonal, flux] = [0, 0, 0];
      for (let axis = 0; axis < 3; axis++) {
        const along = (nodes[at + axis] + nodes[at + 3 + axis]) / 2 - point[axis];
        squared += along * along;
        diagonal += (nodes[at + 3 + axis] - nodes[at + axis]) ** 2;
        flux += along * areas[at + axis];
      }
      if (squared < FAR * FAR * diagonal) return true;
      angle += flux / (squared * Math.sqrt(squared));
      return false;
    };
    walk(tree, isNear, (at) => (angle += solidAngle(triangles, at, point)));
    return angle / (4 * Math.PI);
  };
}
