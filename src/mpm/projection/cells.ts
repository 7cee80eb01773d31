// What the stages of one incompressible step leave for each other. Velocity lives at nodes, and pressure at the centres
// of cells. The pressure is kept as an impulse, p Δt / Δx, whose difference over density is a change of velocity.
import type { Vec3 } from '../../math/vectors.ts';
import type { GridCollider } from '../colliders/collider.ts';
import type { NearPiece } from '../colliders/geometry.ts';
import { BLUR } from './constants.ts';
import { HERE, offsetAlong, type Level } from './levels.ts';

/** How a free body closes a cell's faces. */
export interface BodyShare {
  cell: number;
  collider: GridCollider;
  /** Its part of the change of the faces' weights across the cell. */
  gradient: Vec3;
}

/** Vectors have three numbers, and those of faces one for the low face along each axis. */
export class Cells {
  readonly grid: Level;
  /** At nodes: the velocity, and the share of their space that particles fill. */
  readonly nodes: Float64Array;
  readonly nodeDensities: Float64Array;
  readonly viscosities: Float64Array;
  /** Only in a viscoplastic scene. */
  yieldStresses?: Float64Array;
  /** Only with surface tension: σ κ times a weight, and that weight, in the first two of four numbers. */
  capillary?: Float64Array;
  /** In pascals, as the particles remember it. */
  readonly nodePressures: Float64Array;
  /** The share of a node's space that colliders leave open. */
  readonly nodeOpen: Float64Array;
  /** To the nearest stick collider, with its velocity, the momentum that viscosity gives it, and its coupling. */
  readonly wallDistances: Float64Array;
  readonly wallVelocities: Float64Array;
  readonly wallImpulses: Float64Array;
  readonly wallCouplings: Float64Array;
  /** The nodes in pins. */
  readonly pinned = new Set<number>();
  /** The pieces near each block. */
  readonly near: NearPiece[][] = [];
  /** The open share w of each face, and for each axis the product over pieces of their `Faces.mean`. */
  readonly weights: Float64Array;
  readonly meanWeights: Float64Array;
  /** A bit for each of a cell's corners that lies beyond a thin part of any collider, and beyond a wall that divides the grid. */
  readonly hidden: Float64Array;
  readonly divided: Float64Array;
  isDivided = false;
  /** What moving colliders push into a cell. */
  readonly sources: Float64Array;
  readonly bodies: BodyShare[] = [];
  /** How far a free body faces down in each cell. */
  readonly overhangs: Float64Array;
  /** At centres: the open share O, the share φ of that which is liquid, the density, and the pressure's impulse. */
  readonly open: Float64Array;
  readonly fractions: Float64Array;
  readonly densities: Float64Array;
  readonly impulses: Float64Array;
  readonly kinds: Float64Array;
  /** w / (ρ θ) of each face that touches liquid. */
  readonly conductances: Float64Array;
  /** The right-hand sides of the pressure and of the volume correction, and then their solutions. */
  vectors: Float64Array[] = [];
  /** At nodes, from those: the change of velocity, the shift in cells, and the axes along which they are known. */
  readonly changes: Float64Array;
  readonly shifts: Float64Array;
  readonly known: Float64Array;
  /** What G2P takes beside the velocity: the shift, and the pressure in pascals. */
  readonly moves: Float64Array;

  constructor(readonly levels: readonly Level[]) {
    const grid = (this.grid = levels[0]);
    const zeros = (width: number, count: number): Float64Array[] =>
      Array.from({ length: count }, () => grid.array(width));
    [this.nodeDensities, this.viscosities, this.nodePressures, this.nodeOpen] = zeros(1, 4);
    [this.wallDistances, this.wallCouplings, this.hidden, this.divided, this.overhangs] = zeros(1, 5);
    [this.sources, this.open, this.fractions, this.densities, this.impulses, this.kinds, this.known] = zeros(1, 7);
    [this.wallVelocities, this.wallImpulses, this.weights, this.meanWeights] = zeros(3, 4);
    [this.conductances, this.changes, this.shifts] = zeros(3, 3);
    [this.nodes, this.moves] = zeros(4, 2);
  }

  /** The entry of a face in the arrays of faces. */
  face(cell: number, face: number): number {
    return 3 * (face & 1 ? this.grid.beyond(cell, face) : cell) + (face >> 1);
  }

  /** Whether a wall divides a cell from its corner, which lies at `offset` from its first. */
  divides(cell: number, offset: number): boolean {
    const bits = this.divided[cell];
    return (
      bits !== 0 &&
      (bits & (1 << (offsetAlong(offset, 0) + 2 * offsetAlong(offset, 1) + 4 * offsetAlong(offset, 2)))) !== 0
    );
  }

  /** A bit for the offset of each neighbour that is on a node's own side of the walls. Some cell then has both. */
  joined(node: number): number {
    if (!this.isDivided) return -1;
    const { adjoining, corners } = this.grid.layout;
    let bits = 0;
    for (const offset of adjoining) {
      const cell = this.grid.at(node, offset);
      if (this.divides(cell, 2 * HERE - offset)) continue;
      for (const corner of corners) if (!this.divides(cell, corner)) bits |= 1 << (offset + corner - HERE);
    }
    return bits;
  }

  /** Whether a stick collider reaches one of a cell's corners. */
  sticks(cell: number): boolean {
    return this.grid.layout.corners.some((corner) => this.wallDistances[this.grid.at(cell, corner)] < BLUR);
  }

  /** The sum of the weights of a cell's faces. */
  openFaces(cell: number): number {
    let sum = 0;
    for (let face = 0; face < 2 * this.grid.dim; face++) sum += this.weights[this.face(cell, face)];
    return sum;
  }
}
