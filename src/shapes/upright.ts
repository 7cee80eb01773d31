// Stands a shape that has an upright direction on z. Its own frame keeps the scene's axes, so its pose holds no such turn.
import { boundsToYUp, fromYUp, toYUp } from '../math/up.ts';
import { lift, type Vec3 } from '../math/vectors.ts';
import type { LayerInput } from './layer.ts';
import type { Moments } from './moments.ts';
import { flatten } from './numbers.ts';
import type { Piece } from './primitives.ts';
import type { Geometry } from './shape.ts';

type Placed = { center: readonly number[] } | { min: readonly number[]; max: readonly number[] } | LayerInput;

const swapped = ([x, y, z]: Vec3): Vec3 => [x, z, y];

/** The same shape, as a scene with y up would give it. */
export function placedWithYUp<Input extends object>(input: Input): Input {
  const placed = input as Placed;
  if ('center' in placed) return { ...input, center: toYUp('z', placed.center) };
  if ('type' in placed && placed.type === 'layer') {
    const [bottom, top] = [placed.bottom, placed.top].map((terrain) => terrain && placedWithYUp(terrain));
    const polygon = placed.polygon && Array.from(flatten(placed.polygon), (value, at) => (at % 2 ? -value : value));
    return { ...input, bottom, top, polygon };
  }
  const { min, max } = placed as Record<'min' | 'max', number[]>;
  return { ...input, ...boundsToYUp('z', { min: lift(min), max: lift(max) }) };
}

function turnedPiece(piece: Piece): Piece {
  const { primitive, size } = piece;
  const turned = { ...piece, offset: fromYUp('z', piece.offset) };
  if (primitive === 'plane') return { ...turned, size: fromYUp('z', size) };
  return primitive === 'box' ? { ...turned, size: swapped(size) } : { ...turned, zUp: true };
}

/** These shapes are symmetric about their upright axis or planes, so they have no products of inertia. */
function turnedMoments(moments: Moments): Moments {
  const { first, second } = moments;
  Object.assign(first, fromYUp('z', first));
  [second[4], second[8]] = [second[8], second[4]];
  return moments;
}

export function standOnZ(geometry: Geometry): Geometry {
  const { center, halfExtents, pieces, containerPieces, contains, moments } = geometry;
  return {
    ...geometry,
    center: fromYUp('z', center),
    halfExtents: swapped(halfExtents),
    pieces: pieces.map(turnedPiece),
    containerPieces: containerPieces?.map(turnedPiece),
    contains: contains && ((point) => contains(toYUp('z', point))),
    moments: moments && (() => turnedMoments(moments())),
  };
}
