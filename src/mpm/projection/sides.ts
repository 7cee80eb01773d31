// Which of a particle's nodes lie beyond a thin wall, as in CPIC (Hu et al. 2018). It gives them nothing, and takes nothing
// from them, so every node belongs to the liquid on its own side.
import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../math/vectors.ts';
import { pointAt } from '../../shapes/sampled/faces.ts';
import { createSurface } from '../../shapes/surface.ts';
import { COLLIDER_RANGE } from '../colliders/constants.ts';
import type { NearPiece } from '../colliders/geometry.ts';
import type { Tile } from '../grid/nodes.ts';
import { POSITION, ROW } from '../particles.ts';
import { forEachNode, type Stencil } from '../stencil.ts';
import type { Twin } from '../twin.ts';
import { LEAST_OWN_WEIGHT, WALL_REACH } from './constants.ts';
import { Joints } from './joints.ts';
import { isBeyond, surfaceAt } from './thin-walls.ts';

export interface Side {
  /** A bit for each node of the stencil, with x running fastest. */
  beyond: number;
  /** The wall, if liquid sticks to it. */
  sticky?: NearPiece;
}

/** By the index of each particle near a thin wall. */
export type Sides = Map<number, Side>;

const [here, joints] = [createSurface(), new Joints()];
const [position, end] = [0, 1].map((): Vec3 => [0.5, 0.5, 0.5]);

function sideOf(stencil: Stencil, { near, origin }: Tile): Side | undefined {
  let side: Side | undefined;
  for (const wall of near) {
    if (!wall.collider.source.thin || surfaceAt(wall, position, here).distance >= WALL_REACH) continue;
    const own = (side ??= { beyond: 0 });
    const before = own.beyond;
    stencil.place(position, origin);
    joints.find(wall, near, position, COLLIDER_RANGE);
    forEachNode(stencil, (bit, _at, _weight, lever) => {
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
