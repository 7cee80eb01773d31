// Sums over the particles near a point, through a spatial hash of cubes of one smoothing radius.
import { lift, mapAxes, type Bounds, type Vec3 } from '../../math/vectors.ts';
import { CELL_STEPS, GRID_CELLS } from '../../scene/lattice.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import type { Columns } from '../attributes.ts';
import { RADIUS_SPACINGS, weightIntegral } from './weights.ts';

/** Cubes along an axis that a key tells apart. */
const KEY_RANGE = 2 ** 14;

const keyOf = (x: number, y: number, z: number): number => x + KEY_RANGE * (y + KEY_RANGE * z);

export interface Gathered {
  weight: number;
  /** The weighted sum of the particles' offsets. */
  offset: Vec3;
  /** Of the nearest particle: the square of its distance, and its material. */
  squared: number;
  material: number;
}

/** Lengths are in smoothing radii, from the grid's middle. */
export class Neighbors {
  /** In cells. */
  readonly radius: number;
  /** The fill that a weight of 1 stands for. */
  readonly unitFill: number;
  /** Other materials are passed over, unless it is negative. */
  onlyMaterial = -1;
  private readonly positions: Vec3[];
  private readonly materials: ArrayLike<number>;
  private readonly cubes = new Map<number, number[]>();
  private readonly bounds: Bounds = { min: mapAxes(() => Infinity), max: mapAxes(() => -Infinity) };

  constructor(
    readonly scene: ResolvedScene,
    { positions, materials: [materials] }: Columns<'positions' | 'materials'>,
  ) {
    const { dim, particlesPerCell } = scene;
    this.radius = Math.max(1, RADIUS_SPACINGS / particlesPerCell ** (1 / dim));
    this.unitFill = 1 / (particlesPerCell * weightIntegral(dim) * this.radius ** dim);
    this.materials = materials;
    this.positions = Array.from(materials, (_, row) =>
      lift(positions.map((column) => (column[row] / CELL_STEPS - GRID_CELLS / 2) / this.radius)),
    );
    const { min, max } = this.bounds;
    this.positions.forEach((position, row) => {
      const key = keyOf(...mapAxes((axis) => Math.floor(position[axis])));
      if (!this.cubes.get(key)?.push(row)) this.cubes.set(key, [row]);
      position.forEach((value, axis) => {
        min[axis] = Math.min(min[axis], value - 1);
        max[axis] = Math.max(max[axis], value + 1);
      });
    });
  }

  /** Where a line enters and leaves the box in which particles have weight. If it misses, the first is the greater. */
  clip(point: Vec3, direction: Vec3): [enter: number, leave: number] {
    if (this.positions.length === 0) return [1, -1];
    const [low, high] = [this.bounds.min, this.bounds.max].map((side) =>
      mapAxes((axis) => (side[axis] - point[axis]) / (direction[axis] || 1e-20)),
    );
    const ends = (pick: typeof Math.min): Vec3 => mapAxes((axis) => pick(low[axis], high[axis]));
    return [Math.max(...ends(Math.min)), Math.min(...ends(Math.max))];
  }

  /** Visits the particles in the cubes that come within `reach` of a point along every axis. */
  near(point: Vec3, reach: number, visit: (position: Vec3, row: number) => void): void {
    const [low, high] = [-reach, reach].map((side) => mapAxes((axis) => Math.floor(point[axis] + side)));
    for (let z = low[2]; z <= high[2]; z++) {
      for (let y = low[1]; y <= high[1]; y++) {
        for (let x = low[0]; x <= high[0]; x++) {
          for (const row of this.cubes.get(keyOf(x, y, z)) ?? []) {
            if (this.onlyMaterial < 0 || this.materials[row] === this.onlyMaterial) visit(this.positions[row], row);
          }
        }
      }
    }
  }

  weigh(point: Vec3, reach = 1, each?: (weight: number, row: number) => void): Gathered {
    const found: Gathered = { weight: 0, offset: lift(), squared: 1, material: -1 };
    this.near(point, reach, (position, row) => {
      const x = (position[0] - point[0]) / reach;
      const y = (position[1] - point[1]) / reach;
      const z = (position[2] - point[2]) / reach;
      const squared = x * x + y * y + z * z;
      if (squared >= 1) return;
      const weight = (1 - squared) * (1 - squared) * (1 - squared);
      found.weight += weight;
      found.offset[0] += weight * x;
      found.offset[1] += weight * y;
      found.offset[2] += weight * z;
      if (squared < found.squared) [found.squared, found.material] = [squared, this.materials[row]];
      each?.(weight, row);
    });
    return found;
  }
}
