import { ClockLayout, PartLayout, WallLayout } from '../generated/solver.ts';
import { packStructs } from '../gpu/struct.ts';
import { BOUNDARIES } from '../scene/schema.ts';
import { isMoving, type Wall } from '../scene/walls.ts';
import { PRIMITIVES } from '../shapes/primitives.ts';

/** The world buffer holds the clock, then the walls. */
export function wallOffset(index: number): number {
  return ClockLayout.size + index * WallLayout.size;
}

export function packWalls(walls: readonly Wall[]): ArrayBuffer {
  const items = walls.map((wall) => ({
    ...{ rotation: wall.rotation, velocity: wall.velocity, spin: wall.spin, friction: wall.friction },
    whole: wall.position.map(Math.round),
    fraction: wall.position.map((cells) => cells - Math.round(cells)),
    boundary: BOUNDARIES.indexOf(wall.boundary),
    moves: Number(isMoving(wall)),
  }));
  return packStructs(WallLayout, items.length > 0 ? items : [{}]);
}

export function packParts(walls: readonly Wall[]): Record<'parts' | 'shape_data', ArrayBuffer> {
  const starts = new Map<Float32Array, number>();
  let words = 0;
  const startOf = (data: Float32Array): number => {
    if (!starts.has(data)) starts.set(data, (words += data.length) - data.length);
    return starts.get(data)!;
  };
  const items = walls.flatMap(({ parts }, wall) =>
    parts.map(({ primitive, size, offset, inverted, data }) => ({
      wall,
      size,
      offset,
      primitive: PRIMITIVES.indexOf(primitive),
      side: inverted ? -1 : 1,
      data: data && startOf(data),
    })),
  );
  const shapeData = new Float32Array(words);
  for (const [data, start] of starts) shapeData.set(data, start);
  return { parts: packStructs(PartLayout, items.length > 0 ? items : [{}]), shape_data: shapeData.buffer };
}
