import { PartLayout, ZonePartLayout } from '../generated/solver.ts';
import { packStructs, type StructValues } from '../gpu/struct.ts';
import { fromMiddle, type Lattice } from '../scene/lattice.ts';
import { toZone, type Region } from '../scene/regions.ts';
import { PRIMITIVES, type Part } from '../shapes/primitives.ts';

export const NONE = 0xffffffff;

/** Gathers the data of sampled parts into one array, in which parts that share theirs go on sharing it. */
class ShapeData {
  private readonly starts = new Map<Float32Array, number>();
  private words = 0;

  fieldsOf({ primitive, size, offset, inverted, data }: Part): Omit<StructValues<typeof PartLayout>, 'wall'> {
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

export function packParts(
  walls: readonly { slot: number; parts: Part[] }[],
): Record<'parts' | 'shape_data', ArrayBuffer> {
  const data = new ShapeData();
  const items = walls.flatMap(({ slot, parts }) => parts.map((part) => ({ wall: slot, ...data.fieldsOf(part) })));
  return { parts: packStructs(PartLayout, items.length > 0 ? items : [{}]), shape_data: data.bytes };
}

export function packZones(
  lattice: Lattice,
  regions: readonly Region[],
  carrierSlot: (region: Region) => number = () => NONE,
): Record<'zone_parts' | 'shape_data', ArrayBuffer> {
  const data = new ShapeData();
  const items = regions.flatMap((region) => {
    const { position, rotation, parts } = toZone(lattice, region);
    return parts.map((part) => ({
      ...data.fieldsOf(part),
      position: region.carrier ? position : fromMiddle(position),
      ...{ rotation, count: parts.length, material: region.material ?? NONE, carrier: carrierSlot(region) },
    }));
  });
  return { zone_parts: packStructs(ZonePartLayout, items), shape_data: data.bytes };
}
