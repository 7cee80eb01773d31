// Packs the frames of a deforming shape into pieces. `playback.ts` describes the data.
import { SiltError } from '../../errors.ts';
import { type Vec3, lift, type Dim } from '../../math/vectors.ts';
import { EXACT_RANGE, inverse, piece, type Piece } from '../primitives.ts';
import { edgesOf, nextCorner, sumNormals, twinsOf } from '../sampled/faces.ts';
import { buildTree, fitBoxes, type Tree } from '../sampled/tree.ts';
import { COUNT, FIRST, NODE_WORDS } from '../sampled/triangles.ts';
import { FRAME_COUNT, FRAME_WORDS, LINKS, MOST_SHIFT, startPlayback } from './playback.ts';
import { deformingSurface } from './surface.ts';

/** With a little to spare, what a device with default limits can bind. */
const MOST_WORDS = 30_000_000;

/** Faces that make up one piece. */
export interface Part {
  corners: ArrayLike<number>;
  solid: boolean;
  padding: number;
}

/** All of a part that no frame changes. */
interface Skeleton {
  /** The shape's vertex for each of its own. */
  sources: number[];
  /** In the order of the tree's leaves. */
  corners: Int32Array;
  tree: Tree;
  head: Float32Array;
}

const skeletons = new WeakMap<Part, Skeleton>();

/** The tree is that of the shape at rest, so a run that resumes has the same one. */
function skeletonOf(part: Part, rest: Float64Array): Skeleton {
  if (skeletons.has(part)) return skeletons.get(part)!;
  const tree = buildTree({ vertices: rest, corners: part.corners });
  const numbers = new Int32Array(rest.length / 3).fill(-1);
  const sources = [] as number[];
  const corners = new Int32Array(part.corners.length).map((_, at) => {
    const vertex = part.corners[3 * tree.order[Math.floor(at / 3)] + (at % 3)];
    return numbers[vertex] < 0 ? (numbers[vertex] = sources.push(vertex) - 1) : numbers[vertex];
  });
  const nodes = tree.nodes.length / NODE_WORDS;
  const facesAt = LINKS + 2 * nodes;
  // The header holds its length, which float32 must count exactly.
  const head = new Float32Array(4 * Math.ceil((facesAt + 2 * corners.length) / 4));
  for (let node = 0; node < nodes; node++) {
    head.set([tree.nodes[NODE_WORDS * node + FIRST], tree.nodes[NODE_WORDS * node + COUNT]], LINKS + 2 * node);
  }
  twinsOf(edgesOf(corners)).forEach((twin, corner) => {
    const at = facesAt + 2 * corner - (corner % 3);
    head[at] = corners[corner];
    head[at + 3] = twin < 0 ? -1 : corners[nextCorner(nextCorner(twin))];
  });
  const boxesAt = 3 * sources.length;
  const normalsAt = 3 * sources.length + 6 * nodes;
  head.set([facesAt, head.length, normalsAt + (part.solid ? boxesAt : 0), 0, boxesAt, part.solid ? normalsAt : 0]);
  return skeletons.set(part, { sources, corners, tree, head }).get(part)!;
}

function writeFrame(out: Float32Array, { sources, corners, tree }: Skeleton, points: Float64Array, dim: Dim): void {
  for (let at = 0; at < 3 * sources.length; at++) out[at] = points[3 * sources[Math.floor(at / 3)] + (at % 3)];
  for (let at = 0; at < 3 * corners.length; at++) tree.triangles[at] = out[3 * corners[Math.floor(at / 3)] + (at % 3)];
  fitBoxes(tree);
  let to = 3 * sources.length;
  for (let at = 0; at < tree.nodes.length; at++) if (at % NODE_WORDS < FIRST) out[to++] = tree.nodes[at];
  if (to < out.length) sumNormals({ vertices: out, corners }, dim, out.subarray(to));
}

/** How far any vertex goes from one frame to the next. */
function mostShift(frames: Float64Array[], loops: boolean): number {
  let most = 0;
  frames.slice(0, loops ? undefined : -1).forEach((from, frame) => {
    const to = frames[(frame + 1) % frames.length];
    for (let at = 0; at < from.length; at += 3) {
      most = Math.max(
        most,
        (to[at] - from[at]) ** 2 + (to[at + 1] - from[at + 1]) ** 2 + (to[at + 2] - from[at + 2]) ** 2,
      );
    }
  });
  return Math.sqrt(most);
}

export interface Baking {
  dim: Dim;
  cellSize: number;
  container: boolean;
  loops: boolean;
  /** For errors. */
  path: string;
}

export interface BakedFrames {
  pieces: Piece[];
  /** Metres: the most that a vertex goes from one frame to the next. */
  shift: number;
}

export function bakeFrames(parts: Part[], rest: Float64Array, frames: Float64Array[], baking: Baking): BakedFrames {
  const { dim, cellSize, container, loops, path } = baking;
  const all = parts.map((part) => skeletonOf(part, rest));
  const words = all.reduce((sum, { head }) => sum + head.length + frames.length * head[FRAME_WORDS], 0);
  if (words > MOST_WORDS) {
    const fault = `its ${frames.length} frames need ${Math.ceil(words / 250_000)} MB, and the limit is ${MOST_WORDS / 250_000}`;
    throw new SiltError('limit-exceeded', `${path}: ${fault}; simplify the mesh, or lower "fps"`);
  }
  const shift = mostShift(frames, loops);
  const pieces = all.map((skeleton, at) => {
    const { head } = skeleton;
    const frameWords = skeleton.head[FRAME_WORDS];
    const data = new Float32Array(head.length + frames.length * frameWords);
    data.set(head);
    [data[FRAME_COUNT], data[MOST_SHIFT]] = [frames.length, shift];
    frames.forEach((points, frame) => {
      const start = head.length + frame * frameWords;
      writeFrame(data.subarray(start, start + frameWords), skeleton, points, dim);
    });
    const size = [1, container ? 0 : parts[at].padding, EXACT_RANGE * cellSize];
    const made = { ...piece('triangles', lift(size)), data, playback: startPlayback(), deformingSurface };
    return container ? inverse(made) : made;
  });
  return { pieces, shift };
}

export interface Deformation extends BakedFrames {
  /** Half the size of a box round the shape's centre that holds every frame. */
  halfExtents: Vec3;
}

export interface Animation extends Deformation {
  count: number;
  fps: number;
  loops: boolean;
}
