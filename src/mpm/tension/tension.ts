// Surface tension. The explicit solver gives the nodes near a surface the acceleration 2 σ κ ∇c / ρ (Brackbill et al. 1992). The
// incompressible one takes σ κ for the pressure of the air beside them (Kang et al. 2000).
import { vec3 } from 'gl-matrix';
import { lift, mapAxes, type Vec3 } from '../../math/vectors.ts';
import { GRID_CELLS } from '../../scene/lattice.ts';
import { BLURRED } from '../../shapes/sampled/need.ts';
import { createSurface, type Surface } from '../../shapes/surface.ts';
import { colliderSurface, nearPieces } from '../colliders/geometry.ts';
import { BLOCK_NODES, blockKey, blockSide, keyAxis } from '../grid/blocks.ts';
import { wrapKey, wrapPoint } from '../grid/periodic.ts';
import { addToOwnNodes, NO_SLOPES } from '../p2g.ts';
import type { Cells } from '../projection/cells.ts';
import type { Sides } from '../projection/sides.ts';
import { NODE } from '../stencil.ts';
import type { Twin } from '../twin.ts';
import { DEEP_FILL, FILTER_REACH, MOST_WALLS, WALL_RANGE } from './constants.ts';
import { curvatureAt } from './curvature.ts';

/** For each place of a block: at each node, the sums of σ, ρ and 1 over the particles, and the fill. */
function weigh(twin: Twin, cells?: Cells, sides?: Sides): Map<number, Float64Array> {
  const { scene, grid, particles, particle, stencil, materials } = twin;
  const sums = new Float64Array(grid.length);
  const carried = lift();
  const places = new Map<number, Float64Array>();
  for (const tile of twin.tiles) {
    for (const index of tile.particles) {
      if (!particles.load(index, particle, materials)) continue;
      stencil.place(particle.position, tile.origin);
      vec3.set(carried, particle.material.surfaceTension ?? 0, particle.material.density, 1);
      addToOwnNodes(stencil, sides?.get(index)?.beyond, grid.tileSums, 1 / scene.particlesPerCell, carried, NO_SLOPES);
    }
    grid.flushTile(tile, sums);
  }
  // The incompressible solver's own fill is used, since it leaves out what lies beyond a thin wall.
  if (cells) for (let at = 3; at < NODE * cells.grid.cells; at += NODE) sums[at] = cells.nodes[at];
  const size = NODE * BLOCK_NODES;
  grid.keys.forEach((key, block) => {
    const total = places.get(key) ?? places.set(key, new Float64Array(size)).get(key)!;
    for (let at = 0; at < size * grid.fields; at++) total[at % size] += sums[size * grid.fields * block + at];
  });
  return places;
}

/** A block's fills with those around it, by their coordinates from its first node. */
function haloOf(
  { scene }: Twin,
  places: Map<number, Float64Array>,
  key: number,
): (x: number, y: number, z: number) => number {
  const side = blockSide(scene.dim);
  const around = Array.from({ length: 3 ** scene.dim }, (_, at) => {
    const [x, y, z] = mapAxes(
      (axis) => keyAxis(key, axis) + (axis < scene.dim ? (Math.floor(at / 3 ** axis) % 3) - 1 : 0),
    );
    return places.get(wrapKey(scene, blockKey(x, y, z)));
  });
  const blockOf = (cell: number): number => Math.floor(cell / side) + 1;
  const within = (cell: number): number => (cell + side) % side;
  return (x, y, z) => {
    const sums = around[blockOf(x) + 3 * blockOf(y) + (scene.dim === 3 ? 9 * blockOf(z) : 0)];
    return sums ? sums[NODE * (within(x) + side * (within(y) + side * within(z))) + 3] : 0;
  };
}

function wallsAt({ colliders }: Twin, point: Vec3): Surface[] {
  const walls = nearPieces(colliders, point, WALL_RANGE, 0).map((piece) => {
    const surface = createSurface();
    colliderSurface(piece, point, surface, BLURRED);
    return surface;
  });
  return walls.filter(({ distance }) => distance < WALL_RANGE).slice(0, MOST_WALLS);
}

/** For each place, and each of its nodes: the acceleration; or for `cells`, σ κ times a weight, and that weight. */
function pulls(twin: Twin, cells?: Cells, sides?: Sides): Map<number, Float64Array> {
  const { scene } = twin;
  const places = weigh(twin, cells, sides);
  const { dim, cellSize } = scene;
  const side = blockSide(dim);
  const pullsOf = (key: number, sums: Float64Array): Float64Array => {
    const halo = haloOf(twin, places, key);
    const found = new Float64Array(NODE * BLOCK_NODES);
    for (let node = 0, at = 0; node < BLOCK_NODES; node++, at += NODE) {
      if (!(sums[at] > 0 && sums[at + 3] > 0)) continue;
      const own = mapAxes((axis) => (axis < dim ? Math.floor(node / side ** axis) % side : 0));
      const fillAt = (x: number, y: number, z: number): number => halo(own[0] + x, own[1] + y, own[2] + z);
      const along = (step: number): number =>
        Math.min(fillAt(step, 0, 0), fillAt(0, step, 0), fillAt(0, 0, step * (dim - 2)));
      if ([-FILTER_REACH, -1, 1, FILTER_REACH].every((step) => along(step) > DEEP_FILL)) continue;
      const point = mapAxes((axis) => (axis < dim ? side * keyAxis(key, axis) + own[axis] : GRID_CELLS / 2));
      wrapPoint(scene, point);
      const { curvature, slope } = curvatureAt(dim, fillAt, wallsAt(twin, point));
      const pressure = ((sums[at] / sums[at + 2]) * curvature) / cellSize;
      const weight = vec3.length(slope);
      if (cells) found.set([weight * pressure, weight], at);
      else found.set(vec3.scale(slope, slope, (2 * pressure * sums[at + 2]) / (sums[at + 1] * cellSize)), at);
    }
    return found;
  };
  return new Map([...places].map(([key, sums]) => [key, pullsOf(key, sums)]));
}

export function applyTension(twin: Twin, cells?: Cells, sides?: Sides): void {
  const { grid, timing } = twin;
  const size = NODE * BLOCK_NODES;
  if (cells?.grid.cells === 0) return;
  const found = pulls(twin, cells, sides);
  if (cells) cells.capillary = cells.grid.array(NODE);
  grid.keys.forEach((key, block) => {
    const own = found.get(key)!;
    if (cells) return cells.capillary!.set(own, size * block);
    for (let at = 0; at < size * grid.fields; at++)
      grid.nodes[size * grid.fields * block + at] += timing.dt * own[at % size];
  });
}
