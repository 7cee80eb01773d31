// Bakes a grid of distances and normals round a collider's triangles, and finds the voxels where it can be trusted.
import { vec3 } from 'gl-matrix';
import { mapAxes, type Dim, type Vec3 } from '../../math/vectors.ts';
import { createSurface } from '../surface.ts';
import { pointAt } from './faces.ts';
import { inSteps, type Steps } from './steps.ts';
import { FACES, NODES, SHEET_WORDS, STRIDE, surfaceWithin, trianglesNear } from './triangles.ts';
import { GRID_NODES, SMOOTH, VoxelSample } from './voxels.ts';

/** The tree of a piece with fewer triangles is as quick. */
const FEWEST_TRIANGLES = 64;
/** The budget of nodes: in all, and for each triangle by dimension. To keep it, voxels grow to WIDEST_VOXEL cells. */
const [MOST_NODES, NODES_EACH, WIDEST_VOXEL] = [2 ** 19, { 2: 512, 3: 64 }, 2];
/** Triangles in a voxel's list, and words in all lists. */
const [LONGEST_LIST, MOST_LIST_WORDS] = [16, 2 ** 20];
/** In cells: how far a smooth voxel may be off at the points that are checked. */
const TOLERANCE = 0.01;
/** In cells: voxels with a corner this near to the solid are checked. Contact reaches no further. */
const CHECKED_RANGE = 1.25;

export function* bakeVoxels(data: Float32Array, size: Vec3, dim: Dim, cellSize: number): Steps<Float32Array | void> {
  const [stride, freeSide] = [data[STRIDE], Math.sign(size[2])];
  const triangles = (data.length - data[FACES]) / stride;
  if (triangles < FEWEST_TRIANGLES) return;
  const root = data.subarray(data[NODES]);
  const reach = size[1] + CHECKED_RANGE * cellSize;
  let step = Math.fround(cellSize);
  // The outermost voxels are past all that is checked, and an odd share of a step keeps nodes off flat faces.
  const margin = (): number => reach + 2.37 * step;
  const countsNow = (): Vec3 =>
    mapAxes((axis) => (axis < dim ? Math.ceil((root[3 + axis] - root[axis] + 2 * margin()) / step) + 1 : 1));
  while (countsNow().reduce((all, count) => all * count) > Math.min(MOST_NODES, NODES_EACH[dim] * triangles)) {
    step = Math.fround(1.1 * step);
    if (step > WIDEST_VOXEL * cellSize) return;
  }
  const counts = countsNow();
  const strides = [1, counts[0], counts[0] * counts[1]];
  const nodes = strides[2] * counts[2];
  const voxelsAt = GRID_NODES + 4 * nodes;
  const field = new Float32Array(voxelsAt + nodes);
  field.set([...mapAxes((axis) => (axis < dim ? root[axis] - margin() : 0)), step, ...counts]);

  const [surface, sample, isSheet] = [createSurface(), new VoxelSample(), stride === SHEET_WORDS];
  const [point, from, to] = [0, 1, 2].map((): Vec3 => [0.5, 0.5, 0.5]);
  const place = (node: number, within: number): Vec3 => {
    for (let axis = 0; axis < 3; axis++) {
      point[axis] = axis < dim ? field[axis] + ((Math.floor(node / strides[axis]) % counts[axis]) + within) * step : 0;
    }
    return point;
  };
  const [diagonal, tolerance] = [Math.sqrt(dim) * step, TOLERANCE * cellSize];
  let side = 1;
  yield* inSteps(nodes, 64, (node) => {
    // Further off, a node keeps only a bound, and is on the side of the one before it.
    const range = diagonal + (side === freeSide ? reach : 0);
    if (surfaceWithin(surface, data, place(node, 0), range)) {
      side = surface.distance < 0 ? -1 : 1;
      field.set(surface.normal, GRID_NODES + 4 * node);
    }
    field[GRID_NODES + 4 * node + 3] = (side * Math.abs(surface.distance)) / step;
  });

  const offsetOf = (digit: (axis: number) => number): number =>
    strides.reduce((sum, along, axis) => sum + along * digit(axis), 0);
  const corners = Array.from({ length: 2 ** dim }, (_, corner) => 4 * offsetOf((axis) => (corner >> axis) & 1));
  /** Along each edge of a voxel, a smooth distance changes by the mean of its slopes at the ends. */
  const hasNoCrease = (base: number): boolean =>
    corners.every((offset, corner) => {
      const at = base + offset;
      for (let axis = 0; axis < dim; axis++) {
        const next = base + corners[corner | (1 << axis)];
        const along = field[at] * field[next] + field[at + 1] * field[next + 1] + field[at + 2] * field[next + 2];
        const turn = isSheet ? Math.sign(along) : 1;
        const misfit = turn * (field[next + 3] - field[next + axis] / 2) - field[at + 3] - field[at + axis] / 2;
        if (turn * along < 0.5 || (next !== at && step * Math.abs(misfit) > 2 * tolerance)) return false;
      }
      return true;
    });
  const fits = (exact: number): boolean => Math.abs(sample.distance - exact) <= tolerance;
  const checked: number[] = [];
  yield* inSteps(nodes - corners.at(-1)! / 4, 64, (node) => {
    const base = GRID_NODES + 4 * node;
    let [least, most] = [Infinity, -Infinity];
    for (const offset of corners) {
      least = Math.min(least, freeSide * step * field[base + offset + 3]);
      most = Math.max(most, freeSide * step * field[base + offset + 3]);
    }
    const wraps = strides.some((along, axis) => axis < dim && Math.floor(node / along + 1) % counts[axis] === 0);
    if (least > reach || most < -step / 2 || wraps) return;
    checked.push(node);
    if (!hasNoCrease(base)) return;
    field[voxelsAt + node] = SMOOTH;
    sample.take(field, place(node, 0.5), freeSide, isSheet);
    if (!surfaceWithin(surface, data, point, reach + diagonal) || !fits(surface.distance)) field[voxelsAt + node] = 0;
  });

  // A small feature can hide between the nodes, so the triangles' edges must lie on the interpolated surface too.
  const missed = new Set<number>();
  yield* inSteps(triangles, 256, (triangle) => {
    for (let edge = 0; edge < (dim === 2 ? 1 : 3); edge++) {
      pointAt(from, data, data[FACES] + stride * triangle + 3 * edge);
      pointAt(to, data, data[FACES] + stride * triangle + 3 * ((edge + 1) % 3));
      const parts = Math.ceil((2 * Math.sqrt(vec3.squaredDistance(from, to))) / step);
      for (let part = 0; part < parts; part++) {
        sample.take(field, vec3.lerp(point, from, to, part / parts) as Vec3, freeSide, isSheet);
        if (field[sample.voxel] === SMOOTH && !fits(0)) missed.add(sample.voxel);
      }
    }
  });
  for (let near = 0; near < 3 ** dim; near++) {
    const offset = offsetOf((axis) => (axis < dim ? (Math.floor(near / 3 ** axis) % 3) - 1 : 0));
    for (const voxel of missed) field[voxel + offset] = 0;
  }

  const lists: number[] = [];
  yield* inSteps(checked.length, 16, (at) => {
    const voxel = voxelsAt + checked[at];
    if (field[voxel] === SMOOTH || lists.length > MOST_LIST_WORDS) return;
    const radius = reach + diagonal / 2;
    const near = trianglesNear(data, place(checked[at], 0.5), radius, 4 * LONGEST_LIST);
    if (!near) return;
    field[voxel] = field.length + lists.length;
    lists.push(...near.slice(0, LONGEST_LIST).flat(), near[LONGEST_LIST]?.[0] ?? radius, -1);
  });
  const whole = new Float32Array(field.length + lists.length);
  whole.set(field);
  whole.set(lists, field.length);
  return whole;
}
