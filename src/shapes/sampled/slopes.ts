// Bakes what lets a collider's heightfield do without a search wherever it is gentle.
import type { Baked } from './need.ts';
import { inSteps, type Steps } from './steps.ts';
import { COSINE, SLOPE_VERTICES, TO_BENT, TO_STEEP, type Terrain } from './terrain.ts';

const MOST_VERTICES = 1025 ** 2;
const STEEPEST = 1.5;
/** The most curvature, for a cell, and the most that the slope may change from one quad to the next. */
const [MOST_CURVATURE, MOST_KINK] = [2, 0.5];
/** The most by which a vertex's cosine may be off from that of a triangle at it, as a share. A distance is off as much. */
const MOST_MISFIT = 0.12;
/** Quads wider than this many cells are meant as flat faces, so between them only rounding passes. */
const [WIDEST_QUAD, FLAT_KINK] = [4, 1e-4];

export function* bakeSlopes({ heights, columns, width, depth }: Terrain, cellSize: number): Steps<Baked | void> {
  const count = heights.length;
  if (count > MOST_VERTICES) return;
  const rows = count / columns;
  const stepX = width / (columns - 1);
  const stepZ = depth / (rows - 1);
  const widest = Math.max(stepX, stepZ);
  const mostKink = (step: number): number =>
    Math.min((MOST_CURVATURE * step) / cellSize, widest > WIDEST_QUAD * cellSize ? FLAT_KINK : MOST_KINK);
  const kinkX = mostKink(stepX);
  const kinkZ = mostKink(stepZ);
  const field = new Float32Array(SLOPE_VERTICES + 4 * count);
  const vertices = field.subarray(SLOPE_VERTICES);
  let [steepest, complete] = [0, true];
  yield* inSteps(count, 1024, (at) => {
    const i = at % columns;
    const j = Math.floor(at / columns);
    const left = i > 0 ? -1 : 1;
    const right = i < columns - 1 ? 1 : -1;
    const back = j > 0 ? -columns : columns;
    const front = j < rows - 1 ? columns : -columns;
    const slopeTo = (offset: number, step: number): number =>
      (Math.sign(offset) * (heights[at + offset] - heights[at])) / step;
    const x0 = slopeTo(left, stepX);
    const x1 = slopeTo(right, stepX);
    const z0 = slopeTo(back, stepZ);
    const z1 = slopeTo(front, stepZ);
    // Every triangle has its right angle at some vertex, between these edges.
    const slope = Math.sqrt(Math.max(x0 * x0 + z0 * z0, x1 * x1 + z1 * z1));
    const twist = heights[at + right + front] - heights[at + right] - heights[at + front] + heights[at];
    const bent =
      Math.abs(x1 - x0) > kinkX ||
      Math.abs(z1 - z0) > kinkZ ||
      Math.abs(twist) > Math.min(kinkX * stepZ, kinkZ * stepX);
    const cosine = 1 / Math.sqrt(1 + ((x0 + x1) ** 2 + (z0 + z1) ** 2) / 4);
    const misfit = (x: number, z: number): number => Math.abs(cosine * Math.sqrt(1 + x * x + z * z) - 1);
    const gentle = slope <= STEEPEST && !bent && Math.max(misfit(x0, z0), misfit(x1, z1)) <= MOST_MISFIT;
    complete &&= gentle;
    if (slope <= STEEPEST) steepest = Math.max(steepest, slope);
    vertices[4 * at] = heights[at];
    vertices[4 * at + COSINE] = cosine;
    vertices[4 * at + TO_STEEP] = slope > STEEPEST ? -widest : 1e9;
    vertices[4 * at + TO_BENT] = gentle ? 1e9 : -widest;
  });
  field[0] = 1 / Math.sqrt(1 + steepest ** 2);
  // A sweep each way finds the distance along the axes, which is at most √2 times the straight one.
  for (const way of [1, -1]) {
    yield* inSteps(count, 4096, (done) => {
      const at = 4 * (way > 0 ? done : count - 1 - done);
      for (let word = at + TO_STEEP; word <= at + TO_BENT; word++) {
        const inRow = done % columns > 0 ? vertices[word - 4 * way] + Math.SQRT1_2 * stepX : Infinity;
        const inColumn = done >= columns ? vertices[word - 4 * way * columns] + Math.SQRT1_2 * stepZ : Infinity;
        vertices[word] = Math.min(vertices[word], inRow, inColumn);
      }
    });
  }
  return { field, complete };
}
