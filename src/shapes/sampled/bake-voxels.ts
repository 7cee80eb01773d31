// Bakes a grid of distances and normals round a collider's triangles, and finds the voxels where it can be trusted.
import { vec3 } from 'gl-matrix';
import type { Dim, Vec3 } from '../../math/vectors.ts';
import { addBricks } from './bricks.ts';
import { pointAt } from './faces.ts';
import type { Baked, Sampled } from './need.ts';
import { inSteps, type Steps } from './steps.ts';
import { FACES, SHEET_WORDS, STRIDE } from './triangles.ts';
import { VoxelGrid } from './voxel-grid.ts';
import { COARSE, FOLDED, GRID_NODES, SMOOTH } from './voxels.ts';

/** A piece with fewer triangles has a short search, which is exact. */
const FEWEST_TRIANGLES = 64;
/** The budget of the grid's nodes, and likewise of the bricks': in all, and for each triangle. */
const [MOST_NODES, NODES_EACH] = [2 ** 20, 1024];
/** In cells: how wide voxels may grow to keep the budget, and how far off a smooth one may be where it is checked. */
const [WIDEST_VOXEL, TOLERANCE] = [2, 0.02];
/** In cells: a grid that is further off than this somewhere has sharp edges or small detail, and needs fine bricks. */
const SHARP_ERROR = 0.08;

/** Along each edge of a voxel, a smooth distance changes by the mean of its slopes at the ends. */
function hasCrease({ corners, dim, step, cellSize }: VoxelGrid, nodes: Float32Array, isSheet: boolean): boolean {
  return corners.some((offset, corner) => {
    const at = 4 * offset;
    for (let axis = 0; axis < dim; axis++) {
      const next = 4 * corners[corner | (1 << axis)];
      const along = nodes[at] * nodes[next] + nodes[at + 1] * nodes[next + 1] + nodes[at + 2] * nodes[next + 2];
      const turn = isSheet ? Math.sign(along) : 1;
      const misfit = turn * (nodes[next + 3] - nodes[next + axis] / 2) - nodes[at + 3] - nodes[at + axis] / 2;
      if (turn * along < 0.5 || (next !== at && step * Math.abs(misfit) > 2 * TOLERANCE * cellSize)) return true;
    }
    return false;
  });
}

/**
 * A small feature can hide between the nodes, so the triangles' edges must lie on the interpolated surface too. Gives how
 * far off the furthest is.
 */
function* checkEdges(grid: VoxelGrid, field: Float32Array, triangles: number): Steps<number> {
  const { piece, dim, step, cellSize, point, sample, corners } = grid;
  const { data } = piece;
  const [from, to] = [0, 1].map((): Vec3 => [0.5, 0.5, 0.5]);
  const missed = new Set<number>();
  let worst = 0;
  yield* inSteps(triangles, 256, (triangle) => {
    for (let edge = 0; edge < (dim === 2 ? 1 : 3); edge++) {
      pointAt(from, data, data[FACES] + data[STRIDE] * triangle + 3 * edge);
      pointAt(to, data, data[FACES] + data[STRIDE] * triangle + 3 * ((edge + 1) % 3));
      const parts = Math.ceil((2 * vec3.distance(from, to)) / step);
      for (let part = 0; part < parts; part++) {
        const kind = sample.take(field, vec3.lerp(point, from, to, part / parts) as Vec3, grid.freeSide);
        worst = Math.max(worst, Math.abs(sample.distance));
        if (kind !== COARSE && Math.abs(sample.distance) > TOLERANCE * cellSize) missed.add(sample.voxel);
      }
    }
  });
  for (const word of missed) for (const up of corners) for (const down of corners) field[word + up - down] = COARSE;
  return worst;
}

export function* bakeVoxels(piece: Sampled, dim: Dim, cellSize: number): Steps<Baked | void> {
  const { data } = piece;
  const triangles = (data.length - data[FACES]) / data[STRIDE];
  if (triangles < FEWEST_TRIANGLES) return;
  const budget = Math.min(MOST_NODES, NODES_EACH * triangles);
  let grid = new VoxelGrid(piece, dim, cellSize, Math.fround(cellSize));
  while (grid.count > budget) {
    grid = new VoxelGrid(piece, dim, cellSize, Math.fround(1.1 * grid.step));
    if (grid.step > WIDEST_VOXEL * cellSize) return;
  }
  const { count, step, freeSide, padding, diagonal, reach, surface, sample } = grid;
  const field = new Float32Array(grid.wordOf(4 * Math.ceil(count / 4)));
  field.set([...grid.min, step, ...grid.counts]);
  let side = 1;
  yield* inSteps(count, 64, (node) => {
    grid.place(node, 0);
    // A node that is far from the surface is on the side of the one before it.
    side = grid.measure(diagonal + (side === freeSide ? reach : diagonal / 2), side) < 0 ? -1 : 1;
    field.set(surface.normal, GRID_NODES + 4 * node);
    field[GRID_NODES + 4 * node + 3] = surface.distance / step;
  });

  const isSheet = data[STRIDE] === SHEET_WORDS;
  const inContact: number[] = [];
  let worst = 0;
  yield* inSteps(count - grid.corners.at(-1)!, 64, (voxel) => {
    const base = GRID_NODES + 4 * voxel;
    let least = Infinity;
    for (const offset of grid.corners) least = Math.min(least, freeSide * step * field[base + 4 * offset + 3]);
    if (least > reach || least < padding - diagonal || !grid.hasVoxel(voxel)) return;
    grid.place(voxel, 0.5);
    const center = grid.measure(reach + diagonal);
    if (!hasCrease(grid, field.subarray(base), isSheet)) field[grid.wordOf(voxel)] = isSheet ? FOLDED : SMOOTH;
    sample.take(field, grid.point, freeSide);
    const error = Math.abs(sample.distance - center);
    if (error > TOLERANCE * cellSize) field[sample.voxel] = COARSE;
    if (freeSide * center > reach || freeSide * center < padding - diagonal / 2) return;
    inContact.push(voxel);
    worst = Math.max(worst, error);
  });
  const sharp = Math.max(worst, yield* checkEdges(grid, field, triangles)) > SHARP_ERROR * cellSize;
  const voxels = inContact.filter((voxel) => field[grid.wordOf(voxel)] === COARSE);
  return yield* addBricks(grid, field, { voxels, budget, sharp });
}
