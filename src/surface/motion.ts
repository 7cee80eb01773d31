// Each vertex's velocity, material and attributes. Particles give theirs to a coarse lattice, as in APIC, and vertices read that.
import { lift, type Vec3 } from '../math/vectors.ts';
import { NO_NODE, type Blocks } from './blocks.ts';
import type { Settings } from './settings.ts';

/** A node with this share of a particle counts in full. Counting by mass would pull velocities toward those further in. */
export const TRUSTED_WEIGHT = 0.02;

/** The particles that are meshed. Each vector has three numbers, and lengths are in voxels. */
export interface Cloud {
  positions: Float64Array;
  /** In m/s. */
  velocities: Float64Array;
  /** The APIC matrix `C`, by columns. */
  affine: Float64Array;
  /** Indices into the settings' materials. */
  materials: Uint32Array;
  /** A column for each number of the attributes. */
  numbers: Float64Array[];
}

/** Visits the coarse nodes around a point, each with its weight and its offset from the point. */
function eachCorner(
  blocks: Blocks,
  stride: number,
  block: number,
  point: Vec3,
  visit: (node: number, weight: number, arm: Vec3) => void,
): void {
  const origin = blocks.origins[block];
  const local = lift();
  const arm = lift();
  for (let corner = 0; corner < 2 ** blocks.dim; corner++) {
    let weight = 1;
    for (let axis = 0; axis < blocks.dim; axis++) {
      local[axis] = stride * (Math.floor(point[axis] / stride) + ((corner >> axis) & 1)) - origin[axis];
      arm[axis] = local[axis] + origin[axis] - point[axis];
      weight *= 1 - Math.abs(arm[axis]) / stride;
    }
    const node = blocks.nodeAt(block, ...local);
    if (node !== NO_NODE) visit(node, weight, arm);
  }
}

export class Motion {
  /** For each coarse node: weighted velocity, the weight of each material, and the weighted numbers. */
  private readonly sums: Float64Array[] = [];

  constructor(
    private readonly settings: Settings,
    private readonly blocks: Blocks,
    { positions, velocities, affine, materials, numbers }: Cloud,
  ) {
    this.sums.length = blocks.nodes;
    const first = 3 + settings.materials.length;
    materials.forEach((material, at) => {
      const point: Vec3 = [positions[3 * at], positions[3 * at + 1], positions[3 * at + 2]];
      eachCorner(blocks, settings.stride, blocks.blockAt(...point), point, (node, weight, arm) => {
        const sums = (this.sums[node] ??= new Float64Array(first + numbers.length));
        for (let axis = 0, entry = 9 * at; axis < 3; axis++, entry++) {
          const change = affine[entry] * arm[0] + affine[entry + 3] * arm[1] + affine[entry + 6] * arm[2];
          sums[axis] += weight * (velocities[3 * at + axis] + change);
        }
        sums[3 + material] += weight;
        for (let each = 0; each < numbers.length; each++) sums[first + each] += weight * numbers[each][at];
      });
    });
  }

  /** At a point close to a node. */
  at(node: number, point: Vec3): { velocity: number[]; material: number; numbers: number[] } {
    const { settings, blocks } = this;
    const velocity = lift();
    const weights = settings.materials.map(() => 0);
    const first = 3 + weights.length;
    const numbers = Array<number>(settings.numbers).fill(0);
    let total = 0;
    eachCorner(blocks, settings.stride, Math.floor(node / blocks.size), point, (corner, weight) => {
      const sums = this.sums[corner];
      if (!sums) return;
      const own = sums.subarray(3, first).reduce((sum, each) => sum + each);
      const share = weight / Math.max(own, TRUSTED_WEIGHT);
      for (let axis = 0; axis < 3; axis++) velocity[axis] += share * sums[axis];
      weights.forEach((sum, at) => (weights[at] = sum + weight * sums[3 + at]));
      for (let at = 0; at < numbers.length; at++) numbers[at] += share * sums[first + at];
      total += share * own;
    });
    const material = settings.materials[weights.indexOf(Math.max(...weights))];
    const mean = (sum: number): number => total && sum / total;
    return { velocity: velocity.map(mean), material, numbers: numbers.map(mean) };
  }
}
