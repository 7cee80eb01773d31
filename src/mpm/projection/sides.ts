// Which of a particle's nodes lie beyond a thin wall, as in CPIC (Hu et al. 2018). It gives them nothing, and takes nothing
// from them, so every node belongs to the liquid on its own side.
import { vec3 } from 'gl-matrix';
import { pointAt } from '../../shapes/sampled/faces.ts';
import type { Vec3 } from '../../math/vectors.ts';
import { createSurface } from '../../shapes/surface.ts';
import { COLLIDER_RANGE } from '../colliders/constants.ts';
import type { NearPiece } from '../colliders/geometry.ts';
import type { Tile } from '../grid/nodes.ts';
import { POSITION, ROW } from '../particles.ts';
import { NODE, type Stencil } from '../stencil.ts';
import type { Twin } from '../twin.ts';
import { Joints } from './joints.ts';
import { isBeyond, surfaceAt, WALL_REACH } from './thin-walls.ts';

/** A particle whose own nodes weigh less than this is in a gap that the grid cannot see, and uses them all. */
export const LEAST_OWN_WEIGHT = 0.01;

export interface Side {
  /** A bit for each node of the stencil, with x running fastest. */
  beyond: number;
  /** The wall, if liquid sticks to it. */
  sticky?: NearPiece;
}

/** By the index of each particle near a thin wall. */
export type Sides = Map<number, Side>;

const [here, joints] = [createSurface(), new Joints()];
const [position, lever, end] = [0, 1, 2].map((): Vec3 => [0.5, 0.5, 0.5]);

/** Gives each node's bit, its place in the tile, its weight, and the way to it from the particle. */
export function forEachNode(
  stencil: Stencil,
  visit: (bit: number, at: number, weight: number, lever: Vec3) => void,
): void {
  const { weights, offset, first, depth, rowStride, layerStride } = stencil;
  for (let k = 0, bit = 1; k < depth; k++) {
    for (let j = 0; j < 3; j++) {
      for (let i = 0; i < 3; i++, bit <<= 1) {
        vec3.set(lever, i - offset[0], j - offset[1], k - offset[2]);
        visit(
          bit,
          first + k * layerStride + j * rowStride + i * NODE,
          weights[i] * weights[3 + j] * weights[6 + k],
          lever,
        );
      }
    }
  }
}

function sideOf(stencil: Stencil, { near, origin }: Tile): Side | undefined {
  let side: Side | undefined;
  for (const wall of near) {
    if (!wall.collider.source.thin || surfaceAt(wall, position, here).distance >= WALL_REACH) continue;
    const own = (side ??= { beyond: 0 });
    const before = own.beyond;
    stencil.place(position, origin);
    joints.find(wall, near, position, COLLIDER_RANGE);
    forEachNode(stencil, (bit) => {
      vec3.add(end, position, lever);
      if (isBeyond(wall, position, here, end) || (joints.lift(end) && isBeyond(wall, position, here, end)))
        own.beyond |= bit;
    });
    if (own.beyond !== before && wall.collider.boundary === 'stick') own.sticky = wall;
  }
  if (!side?.beyond) return side;
  const { beyond } = side;
  let own = 0;
  forEachNode(stencil, (bit, _, weight) => (own += beyond & bit ? 0 : weight));
  return own < LEAST_OWN_WEIGHT ? { beyond: 0 } : side;
}

export function findSides({ tiles, particles, stencil }: Twin): Sides {
  const sides: Sides = new Map();
  for (const tile of tiles.filter(({ near }) => near.some(({ collider }) => collider.source.thin))) {
    for (const index of tile.particles) {
      pointAt(position, particles.rows, ROW * index + POSITION);
      const side = sideOf(stencil, tile);
      if (side) sides.set(index, side);
    }
  }
  return sides;
}
