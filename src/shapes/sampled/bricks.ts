// Gives finer nodes to the voxels that have an edge, a crease or small detail.
import { vec3 } from 'gl-matrix';
import { mapAxes, type Vec3 } from '../../math/vectors.ts';
import type { Baked } from './need.ts';
import { inSteps, type Steps } from './steps.ts';
import { NodeBox, type VoxelGrid } from './voxel-grid.ts';
import { BRICK_PARTS, FOLDED, SMOOTH, THIN } from './voxels.ts';

/** Of a brick's nodes to a cell: for a sharp piece if the budget allows, and at least. */
const [FINEST, COARSEST] = [4, 2];
/** The cosine between the normals on the two sides of a thin part. */
const OPPOSED = -0.7;

/** Whether a part of the solid fits between two nodes of a fine voxel. No interpolation would show its inside. */
function hidesSolid({ freeSide, padding }: VoxelGrid, box: NodeBox, nodes: Float32Array, step: number): boolean {
  const { corners } = box;
  const isFree = (at: number): boolean => freeSide * step * nodes[at + 3] > padding;
  for (let voxel = 0; voxel < box.count; voxel++) {
    if (!box.hasVoxel(voxel)) continue;
    for (let one = 0; one < corners.length; one++) {
      const a = 4 * (voxel + corners[one]);
      for (let other = 0; other < one && isFree(a); other++) {
        const b = 4 * (voxel + corners[other]);
        if (!isFree(b) || freeSide * (nodes[a + 3] + nodes[b + 3]) > 2) continue;
        let cosine = 0;
        let parting = 0;
        for (let axis = 0; axis < 3; axis++) {
          cosine += nodes[a + axis] * nodes[b + axis];
          parting += (nodes[a + axis] - nodes[b + axis]) * (((one >> axis) & 1) - ((other >> axis) & 1));
        }
        if (cosine < OPPOSED && freeSide * parting > 0) return true;
      }
    }
  }
  return false;
}

interface Wanted {
  voxels: number[];
  /** Of nodes, in all bricks. */
  budget: number;
  sharp: boolean;
}

/** A voxel that gets no brick is left to a search. */
export function* addBricks(grid: VoxelGrid, coarse: Float32Array, { voxels, budget, sharp }: Wanted): Steps<Baked> {
  const { dim, step, cellSize, freeSide, point, surface, sample } = grid;
  const partsFor = (perCell: number): number => Math.ceil((0.999 * perCell * step) / cellSize);
  let parts = partsFor(sharp ? FINEST : COARSEST);
  while (parts > partsFor(COARSEST) && voxels.length * (parts + 1) ** dim > budget) parts--;
  const box = new NodeBox(mapAxes((axis) => (axis < dim ? parts + 1 : 1)));
  const field = new Float32Array(coarse.length + 4 * Math.min(budget, voxels.length * box.count));
  field.set(coarse);
  field[BRICK_PARTS] = parts;

  const nudged: Vec3 = [0.5, 0.5, 0.5];
  /** A node on a smooth voxel's side takes its values from there. A step in the distance would kick what slides over it. */
  const samplesSmooth = (): boolean =>
    box.corners.some((_, corner) => {
      for (let axis = 0; axis < 3; axis++) nudged[axis] = point[axis] + 1e-6 * step * (((corner >> axis) & 1) - 0.5);
      const kind = sample.locate(coarse, nudged);
      return (kind === SMOOTH || kind === FOLDED) && sample.take(coarse, nudged, freeSide) === kind;
    });
  const samplesFar = (): boolean => {
    sample.take(coarse, point, freeSide);
    return sample.bound > grid.contact + step / parts;
  };
  let used = coarse.length;
  let complete = true;
  yield* inSteps(voxels.length, 2, (at) => {
    const nodes = field.subarray(used, used + 4 * box.count);
    const fits = nodes.length === 4 * box.count;
    for (let node = 0; fits && node < box.count; node++) {
      grid.place(voxels[at], 0);
      for (let axis = 0; axis < dim; axis++) point[axis] += (box.indexAlong(node, axis) * step) / parts;
      const sampled = samplesSmooth() || samplesFar();
      nodes[4 * node + 3] = ((sampled ? sample.distance : grid.measure(Infinity)) * parts) / step;
      nodes.set(sampled ? vec3.normalize(sample.gradient, sample.gradient) : surface.normal, 4 * node);
    }
    const thin = !fits || hidesSolid(grid, box, nodes, step / parts);
    field[grid.wordOf(voxels[at])] = thin ? THIN : used / 4;
    if (thin) complete = false;
    else used += nodes.length;
  });
  return { field: field.slice(0, used), complete };
}
