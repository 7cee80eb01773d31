import { PieceLayout, RegionPieceLayout } from '../../generated/mpm.ts';
import { packNonEmpty, packStructs, type StructValues } from '../../gpu/struct.ts';
import { toTicks, type Ticks } from '../../math/ticks.ts';
import { levelOf, toGridRegion } from '../../mpm/regions/placed.ts';
import { piecesOf, type Collider } from '../../scene/collider.ts';
import { fromMiddle, GRID_CELLS } from '../../scene/lattice.ts';
import type { Region } from '../../scene/regions.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { PRIMITIVES, type Piece } from '../../shapes/primitives.ts';

export const NONE = 0xffffffff;

const NEVER = 2 ** 31;

export const ticksUntil = (seconds: number): Ticks => toTicks(Math.min(seconds, NEVER));

/** In words: the largest binding of a device with default limits. */
const FIELDS_END = 2 ** 25;

/** Gathers the data of sampled pieces into one array, in which pieces that share theirs go on sharing it. */
class ShapeData {
  private readonly starts = new Map<Float32Array, number>();
  private words = 0;

  fieldsOf({
    primitive,
    size,
    offset,
    inverted,
    data,
    playback,
  }: Piece): Omit<StructValues<typeof PieceLayout>, 'collider'> {
    const start = data && this.startOf(data);
    return {
      size,
      offset,
      primitive: PRIMITIVES.indexOf(primitive),
      side: inverted ? -1 : 1,
      data: start,
      deforms: playback !== undefined,
    };
  }

  /** Adds baked fields, after all the data that cannot be done without. One that does not fit is left out, as 0. */
  addFields(pieces: readonly Piece[]): number[] {
    for (const { data } of pieces) if (data) this.startOf(data);
    return pieces.map(({ field }) =>
      field && (this.starts.has(field) || this.words + field.length <= FIELDS_END) ? this.startOf(field) / 4 : 0,
    );
  }

  get bytes(): ArrayBuffer {
    const all = new Float32Array(Math.max(this.words, 4));
    for (const [data, start] of this.starts) all.set(data, start);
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

/** Conditions of kernels: whether they read fields, whether they also search, and whether shapes deform. */
export type Sampling = Record<'BAKED_FIELDS' | 'SAMPLED_SHAPES' | 'DEFORMING', boolean>;

/** For kernels that can meet the colliders of all these scenes. */
export function samplingFor(...scenes: ResolvedScene[]): Sampling {
  const pieces = scenes.flatMap((scene) => scene.colliders.flatMap((collider) => piecesOf(scene, collider)));
  const sampled = pieces.filter(({ data, playback }) => data && !playback);
  const DEFORMING = pieces.some(({ playback }) => playback);
  const searches = new ShapeData().addFields(sampled).some((field, at) => field === 0 || !sampled[at].complete);
  return { BAKED_FIELDS: DEFORMING || sampled.length > 0, SAMPLED_SHAPES: searches, DEFORMING };
}

export function packPieces(
  colliders: readonly { slot: number; pieces: Piece[] }[],
): Record<'pieces' | 'shape_data', ArrayBuffer> {
  const data = new ShapeData();
  const fields = data.addFields(colliders.flatMap(({ pieces }) => pieces));
  const items = colliders
    .flatMap(({ slot, pieces }) => pieces.map((piece) => ({ collider: slot, ...data.fieldsOf(piece) })))
    .map((item, at) => ({ ...item, field: fields[at] }));
  return { pieces: packNonEmpty(PieceLayout, items), shape_data: data.bytes };
}

export function packRegions(
  lattice: ResolvedScene,
  regions: readonly Region[],
  slotOf?: (carrier: Collider) => number,
): Record<'region_pieces' | 'shape_data', ArrayBuffer> {
  const data = new ShapeData();
  const items = regions.flatMap((region) => {
    const { position, rotation, pieces } = toGridRegion(lattice, region);
    const { carrier, material = NONE, opening = -1, flow } = region;
    const open = {
      opening: opening + 1,
      level: Math.max(levelOf(lattice, region), 0) - GRID_CELLS / 2,
      ...(flow && { velocity: flow.velocity, start: ticksUntil(flow.start), stop: ticksUntil(flow.stop) }),
    };
    const place = carrier ? { position, carrier: slotOf!(carrier) } : { position: fromMiddle(position), carrier: NONE };
    return pieces.map((piece) => ({
      ...data.fieldsOf(piece),
      ...place,
      ...open,
      rotation,
      count: pieces.length,
      material,
    }));
  });
  return { region_pieces: packStructs(RegionPieceLayout, items), shape_data: data.bytes };
}
