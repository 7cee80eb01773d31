// The distance to triangles that go in straight lines from one frame to the next, and their velocity. `bake.ts` writes the data.
import { vec3 } from 'gl-matrix';
import { cross } from '../../math/turns.ts';
import { lift, type Vec3 } from '../../math/vectors.ts';
import { pointAt } from '../sampled/faces.ts';
import { FACE, Nearest } from '../sampled/nearest.ts';
import { MAX_DEPTH } from '../sampled/triangles.ts';
import type { Surface } from '../surface.ts';
import {
  BOXES_AT,
  FACES_AT,
  FRAME_COUNT,
  FRAME_WORDS,
  FRAMES_AT,
  LINKS,
  NORMALS_AT,
  type Phase,
  type Playback,
} from './playback.ts';

export interface Deforming {
  size: Vec3;
  data: Float32Array;
  playback: Playback;
}

const [nearest, stack] = [new Nearest(), new Int32Array(MAX_DEPTH + 2)];
const [box, triangle] = [new Float64Array(6), new Float64Array(9)];

/** Writes three words of the frames, as they are at a phase. */
function blend(out: Float64Array | Vec3, to: number, data: Float32Array, [frame, share]: Phase, word: number): void {
  const from = data[FRAMES_AT] + frame * data[FRAME_WORDS] + word;
  const next = data[FRAMES_AT] + ((frame + 1) % data[FRAME_COUNT]) * data[FRAME_WORDS] + word;
  for (let axis = 0; axis < 3; axis++) {
    out[to + axis] = data[from + axis] + share * (data[next + axis] - data[from + axis]);
  }
}

function vectorAt(data: Float32Array, phase: Phase, word: number): Vec3 {
  const vector = lift();
  blend(vector, 0, data, phase, word);
  return vector;
}

/** A blend of two frames' boxes holds the same blend of their vertices. */
function nodeDistance(data: Float32Array, phase: Phase, node: number): number {
  blend(box, 0, data, phase, data[BOXES_AT] + 6 * node);
  blend(box, 3, data, phase, data[BOXES_AT] + 6 * node + 3);
  return nearest.boxDistance(box, 0);
}

/** Where the nearest face lies in the data. */
function search(data: Float32Array, phase: Phase): number {
  let found = data[FACES_AT];
  stack[0] = 0;
  for (let top = 1; top > 0;) {
    const node = stack[--top];
    if (nodeDistance(data, phase, node) >= nearest.squared) continue;
    const first = data[LINKS + 2 * node];
    const count = data[LINKS + 2 * node + 1];
    if (count === 0) {
      const nearer = Number(nodeDistance(data, phase, first + 1) < nodeDistance(data, phase, first));
      stack[top++] = first + 1 - nearer;
      stack[top++] = first + nearer;
    }
    for (let face = data[FACES_AT] + 6 * first, left = count; left > 0; face += 6, left--) {
      for (let corner = 0; corner < 3; corner++) blend(triangle, 3 * corner, data, phase, 3 * data[face + corner]);
      if (nearest.tryTriangle(triangle, 0)) found = face;
    }
  }
  return found;
}

const between = (from: Vec3, to: Vec3): Vec3 => vec3.subtract(lift(), to, from) as Vec3;

/** The normal of the nearest feature (Bærentzen and Aanæs 2005). */
function outwardAt(data: Float32Array, phase: Phase, face: number): Vec3 {
  const { feature, faceNormal } = nearest;
  if (feature < 3) return vectorAt(data, phase, data[NORMALS_AT] + 3 * data[face + feature]);
  if (feature === FACE || data[face + feature] < 0) return faceNormal;
  const [start, end, far] = [feature - 3, (feature - 2) % 3, feature].map((at) =>
    vectorAt(data, phase, 3 * data[face + at]),
  );
  const other = cross(between(start, far), between(start, end));
  return vec3.add(other, vec3.normalize(other, other), vec3.normalize(lift(), faceNormal)) as Vec3;
}

/** Further than `range` and than the piece's own exact range, the distance may be too short. */
export function deformingSurface(out: Surface, { data, size, playback }: Deforming, point: Vec3, range: number): void {
  const [scale, padding, exactRange] = size;
  const { now } = playback;
  nearest.start(point[0] / scale, point[1] / scale, point[2] / scale);
  if (scale * Math.sqrt(nodeDistance(data, now, 0)) > Math.max(range, Math.abs(exactRange)) + padding) {
    nearest.acceptBox(box, 0);
    nearest.toSurface(out, 1);
  } else {
    const face = search(data, now);
    nearest.toSurface(out, data[NORMALS_AT] > 0 && vec3.dot(nearest.away, outwardAt(data, now, face)) < 0 ? -1 : 1);
  }
  out.distance = scale * out.distance - padding;
}

/** Of the nearest point of the surface, in m/s. */
export function deformingVelocity(out: Vec3, { data, size: [scale], playback }: Deforming, point: Vec3): Vec3 {
  const { now, before, after, stepRate } = playback;
  vec3.zero(out);
  if (stepRate === 0) return out;
  nearest.start(point[0] / scale, point[1] / scale, point[2] / scale);
  const face = search(data, now);
  const foot = between(nearest.away, nearest.point);
  for (let corner = 0; corner < 3; corner++) blend(triangle, 3 * corner, data, now, 3 * data[face + corner]);
  const toCorner = (corner: number): Vec3 => between(foot, pointAt(lift(), triangle, 3 * (corner % 3)));
  const areas = [0, 1, 2].map((at) => vec3.length(cross(toCorner(at + 1), toCorner(at + 2))));
  areas.forEach((area, corner) => {
    const [from, to] = [before, after].map((phase) => vectorAt(data, phase, 3 * data[face + corner]));
    vec3.scaleAndAdd(out, out, between(from, to), (stepRate * area) / (areas[0] + areas[1] + areas[2] || 1));
  });
  return out;
}
