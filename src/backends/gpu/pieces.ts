import { PieceLayout, RegionPieceLayout } from '../../generated/mpm.ts';
import { packStructs, type StructValues } from '../../gpu/struct.ts';
import { toGridRegion } from '../../mpm/regions/region.ts';
import type { Collider } from '../../scene/collider.ts';
import { fromMiddle, type Lattice } from '../../scene/lattice.ts';
import type { Region } from '../../scene/regions.ts';
import { PRIMITIVES, type Piece } from '../../shapes/primitives.ts';
import { BAKED_FIELD } from '../../shapes/sampled/need.ts';

export const NONE = 0xffffffff;

/** In words: the largest binding of a device with default limits. A baked field that would pass it is left out. */
const FIELDS_END = 2 ** 25;

/** Gathers the data of sampled pieces into one array, in which pieces that share theirs go on sharing it. */
class ShapeData {
  private readonly starts = new Map<Float32Array, number>();
  private readonly baked = new Map<Float32Array, Float32Array>();
  private words = 0;

  fieldsOf(piece: Piece): Omit<StructValues<typeof PieceLayout>, 'collider'> {
    const { primitive, size, offset, inverted, data, field } = piece;
    if (data && field) this.baked.set(data, field);
    const start = data && this.startOf(data);
    return { size, offset, primitive: PRIMITIVES.indexOf(primitive), side: inverted ? -1 : 1, data: start };
  }

  get bytes(): ArrayBuffer {
    for (const field of this.baked.values()) if (this.words + field.length <= FIELDS_END) this.startOf(field);
    const all = new Float32Array(Math.max(this.words, 4));
    for (const [data, start] of this.starts) all.set(data, start);
    for (const [data, field] of this.baked) {
      const start = this.startOf(data);
      all[start + BAKED_FIELD] = ((this.starts.get(field) ?? start) - start) / 4;
    }
    return all.buffer;
  }

  /** Shaders read four words at a time. */
  private startOf(data: Float32Array): number {
    if (!this.starts.has(data)) {
      this.starts.set(data, this.words);
      this.words += 4 * Math.ceil(data.length / 4);
    }
    return this.starts.get(data)!;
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
