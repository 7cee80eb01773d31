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
 * A node's flags. Its low six bits are for the edges that pass through a thin wall: down and up each axis in turn.
 * It is `ON_WALL` within `LAYER` of a collider, and `BURIED` further in.
 */
export const [ON_WALL, BURIED] = [64, 128];
export const cutFlag = (axis: number, up: boolean): number => 1 << (2 * axis + Number(up));

export const WALL_NUMBERS = {
  /** Over half a voxel, so that no edge steps across the layer. */
  LAYER: 0.53,
  /** No wall further than this matters. */
  WALL_RANGE: 2,
  /** Cosines between two normals: of walls that count as one, and of a thin wall's two sides. */
  ALIKE: 0.9,
  OPPOSED: -0.5,
};
const { LAYER, WALL_RANGE, ALIKE, OPPOSED } = WALL_NUMBERS;

/** The nearest collider, in voxels, and the share of a node that all colliders leave open. */
export type Wall = Surface & { open: number };

/** What a node holds of a lattice of particles that ends `distance` away. */
function openShare(distance: number): number {
  const near = clamp(distance, -1, 1);
  return 0.5 + near - (near * Math.abs(near)) / 2;
}

const [inCells, surface] = [lift(), createSurface()];

export class Walls {
  readonly flags: Uint8Array;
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

  /** At a point close to a node. */
  at(node: number, point: Vec3): Wall {
    const { voxelsPerCell } = this.settings;
    const wall = { normal: lift(), distance: WALL_RANGE, open: 1 };
    for (let axis = 0; axis < 3; axis++) inCells[axis] = point[axis] / voxelsPerCell + GRID_CELLS / 2;
    for (const piece of this.nearTo(node)) {
      colliderSurface(piece, inCells, surface, CONTACT, WALL_RANGE / voxelsPerCell);
      const distance = surface.distance * voxelsPerCell;
      if (distance >= WALL_RANGE) continue;
      const open = openShare(distance);
      wall.open = vec3.dot(surface.normal, wall.normal) > ALIKE ? Math.min(wall.open, open) : wall.open * open;
      if (distance < wall.distance) [wall.distance, wall.normal] = [distance, lift(surface.normal)];
    }
    return wall;
  }

  private nearTo(node: number): NearPiece[] {
    return this.near[Math.floor(node / this.blocks.size)];
  }

  private mark(node: number): void {
    const point = this.blocks.positionOf(lift(), node);
    const { normal, distance, open } = this.at(node, point);
    let flags = distance < -LAYER ? BURIED : distance < LAYER ? ON_WALL : 0;
    for (let axis = 0; axis < this.settings.dim && Math.abs(distance) < 1; axis++) {
      if (Math.abs(normal[axis]) < 0.1) continue;
      const step = -Math.sign(normal[axis]);
      const other = this.at(
        node,
        mapAxes((each) => point[each] + (each === axis ? step : 0)),
      );
      const crosses = distance + other.distance < 1 && vec3.dot(normal, other.normal) < OPPOSED;
      if (crosses) flags |= cutFlag(axis, step > 0) | ON_WALL;
    }
    [this.flags[node], this.open[node]] = [flags, open];
  }
}
