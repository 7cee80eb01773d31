// Sums each channel on the nodes: Σ w for a volume, and Σ w a for a number a that diffuses.
import type { Vec3 } from '../../math/vectors.ts';
import { pointAt } from '../../shapes/sampled/faces.ts';
import type { Tile } from '../grid/nodes.ts';
import { addToNodes, NO_SLOPES } from '../p2g.ts';
import { CARRIED, MATERIAL, POSITION, ROW } from '../particles.ts';
import type { Twin } from '../twin.ts';
import type { Channels } from './channels.ts';

const [position, values] = [0, 1].map((): Vec3 => [0.5, 0.5, 0.5]);

/** All velocity fields of a block share the first one's nodes. */
export function allTiles({ tiles, sleepers, grid, fields }: Twin): Tile[] {
  const first = (entry: number): number => {
    const own = Math.floor(entry / grid.fields);
    const [block] = fields?.byPlace.get(fields.places[own])!.values() ?? [own];
    return grid.fields * block;
  };
  return [...tiles, ...sleepers].map((tile) => ({ ...tile, blocks: tile.blocks.map(first) }));
}

/** Gives a layer of nodes for each three channels. A node's last number is Σ w. */
export function channelsToGrid(twin: Twin, tiles: readonly Tile[], { diffusing, touched }: Channels): Float64Array[] {
  const { grid, stencil } = twin;
  const { rows } = twin.particles;
  const channels = [
    ...diffusing.map(
      ({ number }) =>
        (row: number) =>
          rows[row + CARRIED + number],
    ),
    ...touched.map((material) => (row: number) => Number(rows[row + MATERIAL] === material)),
  ];
  return Array.from({ length: Math.ceil(channels.length / 3) }, (_, layer) => {
    const sums = new Float64Array(grid.length);
    const own = channels.slice(3 * layer, 3 * layer + 3);
    for (const tile of tiles) {
      for (const index of tile.particles) {
        if (twin.particles.isRetired(index)) continue;
        own.forEach((valueOf, at) => (values[at] = valueOf(ROW * index)));
        stencil.place(pointAt(position, rows, ROW * index + POSITION), tile.origin);
        addToNodes(stencil, grid.tileSums, 1, values, NO_SLOPES);
      }
      grid.flushTile(tile, sums);
    }
    return sums;
  });
}
