// Where the colliders are among the nodes. The blur looks only at open space, so the surface runs level into a wall, and
// the vertices there are then laid on it.
import { vec3 } from 'gl-matrix';
import { clamp } from '../math/scalars.ts';
import { lift, mapAxes, type Vec3 } from '../math/vectors.ts';
import type { GridCollider } from '../mpm/colliders/collider.ts';
import { colliderSurface, nearPieces, type NearPiece } from '../mpm/colliders/geometry.ts';
import { GRID_CELLS } from '../scene/lattice.ts';
import { CONTACT } from '../shapes/sampled/need.ts';
import { createSurface, type Surface } from '../shapes/surface.ts';
import type { Blocks } from './blocks.ts';
import type { Settings } from './settings.ts';

/**
 * A node's flags. `CUTS` has a bit for each edge that passes through a thin wall: down and up each axis in turn.
 * A node is `NEAR_WALL` within `LAYER` of a collider's surface, and `BURIED` further in.
 */
export const WALL_FLAGS = { CUTS: 63, NEAR_WALL: 64, BURIED: 128 };
export const { CUTS, BURIED } = WALL_FLAGS;
export const cutFlag = (axis: number, up: boolean): number => 1 << (2 * axis + Number(up));

export const WALL_NUMBERS = {
  /** The mesh is made up to this far into a wall, so that it has an edge to lay on it. */
  LAYER: 0.95,
  /** No wall further than this matters. */
  WALL_RANGE: 2,
  /** Cosines between two normals: of walls that count as one, and of a thin wall's two sides. */
  ALIKE: 0.9,
  OPPOSED: -0.5,
  /** An edge that is more nearly along a wall than this cannot pass through it. */
  LEAST_SLANT: 0.001,
};
const { LAYER, WALL_RANGE, ALIKE, OPPOSED, LEAST_SLANT } = WALL_NUMBERS;

/** What a node holds of a lattice of particles that ends `distance` away. */
function openShare(distance: number): number {
  const near = clamp(distance, -1, 1);
  return 0.5 + near - (near * Math.abs(near)) / 2;
}

const inCells = lift();

export class Walls {
  readonly flags: Uint8Array;
  /** The share of each node that colliders leave open. */
  readonly open: Float64Array;
  private readonly near: NearPiece[][];

  constructor(
    private readonly settings: Settings,
    private readonly blocks: Blocks,
    colliders: readonly GridCollider[],
  ) {
    const { dim, voxelsPerCell } = settings;
    const half = blocks.side / 2;
    this.near = blocks.origins.map((origin) => {
      const center = mapAxes((axis) => (axis < dim ? origin[axis] + half : 0) / voxelsPerCell + GRID_CELLS / 2);
      return nearPieces(colliders, center, (half * Math.sqrt(dim) + 2 * WALL_RANGE) / voxelsPerCell, 0);
    });
    [this.flags, this.open] = [new Uint8Array(blocks.nodes), new Float64Array(blocks.nodes).fill(1)];
    for (let node = 0; node < blocks.nodes; node++) if (this.nearTo(node).length > 0) this.mark(node);
  }

  /** The nearest collider to a point that is close to a node. */
  at(node: number, point: Vec3): Surface {
    let nearest = { normal: lift(), distance: WALL_RANGE };
    for (const piece of this.nearTo(node)) {
      const wall = this.surfaceOf(piece, point);
      if (wall.distance < nearest.distance) nearest = wall;
    }
    return nearest;
  }

  private nearTo(node: number): NearPiece[] {
    return this.near[Math.floor(node / this.blocks.size)];
  }

  private surfaceOf(piece: NearPiece, point: Vec3): Surface {
    const { voxelsPerCell } = this.settings;
    const surface = createSurface();
    for (let axis = 0; axis < 3; axis++) inCells[axis] = point[axis] / voxelsPerCell + GRID_CELLS / 2;
    colliderSurface(piece, inCells, surface, CONTACT, WALL_RANGE / voxelsPerCell);
    surface.distance *= voxelsPerCell;
    return surface;
  }

  /** An edge passes through a piece if its ends are nearest to opposite sides of it. */
  private cutsBy(piece: NearPiece, point: Vec3, { normal, distance }: Surface): number {
    let cuts = 0;
    for (let axis = 0; axis < this.settings.dim; axis++) {
      if (Math.abs(normal[axis]) < LEAST_SLANT) continue;
      const end = lift(point);
      end[axis] -= Math.sign(normal[axis]);
      const other = this.surfaceOf(piece, end);
      const crosses = distance + other.distance < 1 && vec3.dot(normal, other.normal) < OPPOSED;
      if (crosses) cuts |= cutFlag(axis, normal[axis] < 0);
    }
    return cuts;
  }

  private mark(node: number): void {
    const point = this.blocks.positionOf(lift(), node);
    let nearest = { normal: lift(), distance: WALL_RANGE };
    let open = 1;
    let cuts = 0;
    for (const piece of this.nearTo(node)) {
      const wall = this.surfaceOf(piece, point);
      if (wall.distance >= 1) continue;
      const share = openShare(wall.distance);
      open = vec3.dot(wall.normal, nearest.normal) > ALIKE ? Math.min(open, share) : open * share;
      if (wall.distance > -WALL_RANGE) cuts |= this.cutsBy(piece, point, wall);
      if (wall.distance < nearest.distance) nearest = wall;
    }
    this.flags[node] =
      cuts | (nearest.distance < -LAYER ? BURIED : nearest.distance < LAYER ? WALL_FLAGS.NEAR_WALL : 0);
    this.open[node] = open;
  }
}
