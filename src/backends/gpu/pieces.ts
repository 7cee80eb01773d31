import { PieceLayout, RegionPieceLayout } from '../../generated/mpm.ts';
import { packStructs, type StructValues } from '../../gpu/struct.ts';
import { toGridRegion } from '../../mpm/regions/region.ts';
import type { Collider } from '../../scene/collider.ts';
import { fromMiddle, type Lattice } from '../../scene/lattice.ts';
import type { Region } from '../../scene/regions.ts';
import { PRIMITIVES, type Piece } from '../../shapes/primitives.ts';

export const NONE = 0xffffffff;

/** Gathers the data of sampled pieces into one array, in which pieces that share theirs go on sharing it. */
class ShapeData {
  private readonly starts = new Map<Float32Array, number>();
  private words = 0;

  fieldsOf({ primitive, size, offset, inverted, data }: Piece): Omit<StructValues<typeof PieceLayout>, 'collider'> {
    if (data && !this.starts.has(data)) this.starts.set(data, (this.words += data.length) - data.length);
    const start = data && this.starts.get(data);
    return { size, offset, primitive: PRIMITIVES.indexOf(primitive), side: inverted ? -1 : 1, data: start };
  }

  get bytes(): ArrayBuffer {
    const all = new Float32Array(this.words);
    for (const [data, start] of this.starts) all.set(data, start);
    return all.buffer;
  }
}

export function packPieces(
  colliders: readonly { slot: number; pieces: Piece[] }[],
): Record<'pieces' | 'shape_data', ArrayBuffer> {
  const data = new ShapeData();
  const items = colliders.flatMap(({ slot, pieces }) =>
    pieces.map((piece) => ({ collider: slot, ...data.fieldsOf(piece) })),
  );
  return { pieces: packStructs(PieceLayout, items.length > 0 ? items : [{}]), shape_data: data.bytes };
}

export function packRegions(
  lattice: Lattice,
  regions: readonly Region[],
  slotOf?: (carrier: Collider) => number,
): Record<'region_pieces' | 'shape_data', ArrayBuffer> {
  const data = new ShapeData();
  const items = regions.flatMap((region) => {
    const { position, rotation, pieces } = toGridRegion(lattice, region);
    const { carrier, material = NONE } = region;
    const place = carrier ? { position, carrier: slotOf!(carrier) } : { position: fromMiddle(position), carrier: NONE };
    return pieces.map((piece) => ({ ...data.fieldsOf(piece), ...place, rotation, count: pieces.length, material }));
  });
  return { region_pieces: packStructs(RegionPieceLayout, items), shape_data: data.bytes };
}
