import { BlockLayout, ListHeadLayout, SlotLayout, TileLayout } from '../../generated/mpm.ts';
import type { Dim } from '../../math/vectors.ts';
import { hasSlip } from '../../mpm/cures.ts';
import { channelCount, channelsOf } from '../../mpm/exchange/channels.ts';
import { BLOCK_NODES, blockSide } from '../../mpm/grid/blocks.ts';
import { MARKS } from '../../mpm/multifield/constants.ts';
import { gridEmitters, particleRoom } from '../../scene/emitters.ts';
import { hasTension, usedMaterials, type ResolvedScene } from '../../scene/resolved.ts';
import { columnLayout } from './columns.ts';
import { projectionBytes } from './projection-layout.ts';

/** The most particles that one workgroup takes. A block with more is shared out. */
export const TILE_PARTICLES = 1024;

/** Room for a splash, as a multiple of the tiles that the particles would fill if packed. */
const SPLASH_ROOM = 6;
/** What a small scene gets whatever its size, in tiles of nodes: 32 MiB. */
const LEAST_ROOM_NODES = 2 ** 21;
/** The velocity fields that a full container has room for, on average over its blocks. */
const FIELD_ROOM = 6;
const NODE_BYTES = 16;
/** Vectors of metadata after a tile's sums, padded to a cache line. */
export const TILE_METADATA = 8;

export interface Capacity {
  /** Rows in a column. */
  particles: number;
  /** The most particles at one time. */
  room: number;
  tiles: number;
  blocks: number;
  /** Slots in the hash table: a power of two, and at least twice the blocks. */
  table: number;
}

/** The length of an array with an entry for each material. WGSL has no empty arrays. */
export const materialSlots = ({ materials }: ResolvedScene): number => Math.max(materials.length, 1);

export function tileBytes(dim: Dim): number {
  return NODE_BYTES * (BLOCK_NODES * 2 ** dim + TILE_METADATA);
}

/**
 * One velocity field; two and the boundary between them; or one and the incompressible solver's shifts. Two more couple a
 * block to its siblings.
 */
export function nodeLayers(scene: ResolvedScene): number {
  return scene.solver === 'incompressible' ? 2 : (hasSlip(scene) ? 3 : 1) + (scene.multifield ? 2 : 0);
}

export function packedTiles({ particlesPerCell }: ResolvedScene, particles: number): number {
  return Math.ceil(particles / Math.min(BLOCK_NODES * particlesPerCell, TILE_PARTICLES));
}

/** Columns start on cache lines. */
export function rowsFor(room: number): number {
  return 32 * Math.ceil(Math.max(room, 1) / 32);
}

export function withRoom(room: number, tiles: number, blocks: number): Capacity {
  return { particles: rowsFor(room), room, tiles, blocks, table: 2 ** Math.ceil(Math.log2(2 * blocks)) };
}

/** The most blocks that particles inside the scene's smallest container can touch. */
function containedBlocks({ colliders, cellSize, dim }: ResolvedScene): number {
  const counts = colliders
    .filter(({ container }) => container)
    .map(({ shape: { bounds } }) => bounds.max.slice(0, dim).map((high, axis) => (high - bounds.min[axis]) / cellSize))
    .map((cells) => cells.reduce((blocks, length) => blocks * (Math.ceil(length / blockSide(dim)) + 2), 1));
  return Math.min(...counts);
}

/** Room that a game loop, which cannot grow the table in mid-frame, is unlikely to use up. */
export function initialCapacity(
  scene: ResolvedScene,
  particles: number,
  maxTiles = Infinity,
  maxBlocks = Infinity,
): Capacity {
  const corners = 2 ** scene.dim;
  const least = LEAST_ROOM_NODES / (BLOCK_NODES * corners);
  const packed = packedTiles(scene, particles);
  const contained = containedBlocks(scene) * (scene.multifield ? FIELD_ROOM : 1);
  const possible = Math.min(
    particles,
    contained * Math.max(usedMaterials(scene).length, 1) + particles / TILE_PARTICLES,
  );
  const tiles = Math.ceil(Math.max(1, Math.min(possible, Math.max(least, SPLASH_ROOM * packed), maxTiles)));
  // A block of the incompressible solver takes over twenty times the memory.
  const wanted =
    scene.solver === 'explicit' ? Math.max(2 * tiles, 3 * least) : Math.max(1.5 * SPLASH_ROOM * packed, least / 2);
  const blocks = Math.min(contained, corners * tiles, wanted);
  // However small a sliding body is, it has tiles and blocks of its own, and may lie across a corner.
  const sliding = scene.bodies.filter(({ fragment }) => fragment).length;
  const moreTiles = Math.min(tiles + corners * sliding, maxTiles);
  return withRoom(particles, moreTiles, Math.min(blocks + 3 ** scene.dim * sliding, maxBlocks));
}

/** The size of each buffer that grows with the table, by its name in the shaders. */
export function gridBytes(scene: ResolvedScene, { tiles, blocks, table }: Capacity): Record<string, number> {
  const { dim } = scene;
  const channels = channelCount(channelsOf(scene));
  const buckets = table * materialSlots(scene) + 1;
  return {
    slots: SlotLayout.size * table,
    counts: 4 * buckets,
    offsets: 4 * buckets,
    tiles: ListHeadLayout.size + TileLayout.size * tiles,
    blocks: ListHeadLayout.size + BlockLayout.size * blocks,
    sums: tileBytes(dim) * tiles,
    nodes: NODE_BYTES * BLOCK_NODES * nodeLayers(scene) * blocks,
    ...(hasTension(scene) && { neighbours: 4 * 3 ** dim * blocks }),
    ...(scene.multifield && { marks: MARKS }),
    ...(scene.multifield && scene.keepsFragments && { links: NODE_BYTES * BLOCK_NODES * blocks }),
    ...(channels > 0 && { channels: 4 * channels * (4 + BLOCK_NODES * blocks) }),
    ...(scene.solver === 'incompressible' && projectionBytes(scene, blocks)),
  };
}

/** The GPU memory that a scene starts with, for particles and grid. */
export function gpuBytes(scene: ResolvedScene, particles: number): number {
  const capacity = initialCapacity(scene, particleRoom(scene, particles, gridEmitters(scene)));
  const { counts } = columnLayout(scene);
  const columns = 4 * (counts.particles + counts.binned) * capacity.particles;
  return Object.values(gridBytes(scene, capacity)).reduce((total, bytes) => total + bytes, columns);
}
