// A checkpoint opens only with the very vertices that it was made with, and checkpoints exist that were made with
// rough ones: text rounded to float32, and glTF without its skins and morphs. So a mesh keeps its rough vertices unless
// they are wrong by enough to matter.
import type { TriangleMesh } from './triangles.ts';

/** In metres. Below this, a coordinate keeps its millimetres. */
const MOST_ERROR = 0.0005;
/** Of the mesh's longest side. */
const MOST_RELATIVE_ERROR = 0.001;

/** `rough`, if each of its coordinates is near that of `exact`. `scale` turns their units into metres. */
export function roughOrExact(rough: TriangleMesh, exact: TriangleMesh, scale: number): TriangleMesh {
  let [error, size] = [0, 0];
  for (let axis = 0; axis < 3; axis++) {
    let [low, high] = [Infinity, -Infinity];
    for (let at = axis; at < exact.vertices.length; at += 3) {
      low = Math.min(low, exact.vertices[at]);
      high = Math.max(high, exact.vertices[at]);
      error = Math.max(error, Math.abs(rough.vertices[at] - exact.vertices[at]));
    }
    size = Math.max(size, high - low);
  }
  return error * scale <= MOST_ERROR && error <= MOST_RELATIVE_ERROR * size ? rough : exact;
}
