import * as z from 'zod/mini';
import { SiltError } from '../errors.ts';
import { attributesFault, shapeAttributes, shapeAttributesSchema } from './attributes.ts';
import type { Fault, ShapeKind } from './kind.ts';
import {
  countOf,
  fileFault,
  fileSchema,
  groupsFault,
  numbersSchema,
  scaledPoints,
  scaleSchema,
  type Numbers,
} from './numbers.ts';
import { scans } from './on-demand.ts';
import { centerVertices, padded } from './sampled/geometry.ts';

/**
 * Particles given one by one. Each has the volume of any other: a cell's, over `particlesPerCell`. Or, with
 * `fill`, a cloud that marks out a volume.
 */
export interface PointsInput {
  type: 'points';
  /** `dim` numbers for each particle. */
  positions?: Numbers;
  /** In m/s, on top of the body's own motion. */
  velocities?: Numbers;
  /** By the name of one of the scene's attributes, its numbers for each point. The body's own override them. */
  attributes?: Record<string, Numbers>;
  /** In a scene file: a PLY or CSV file that gives `positions`, and `velocities` and `attributes` if it has them. */
  file?: string;
  /** Multiplies the positions. */
  scale?: number | readonly number[];
  /** Fills the volume that the points enclose or take up, as any other shape is filled, whatever their number. */
  fill?: boolean;
}

function velocitiesFault({ positions, velocities }: PointsInput): Fault | undefined {
  if (!velocities || countOf(velocities) === countOf(positions!)) return undefined;
  return ['velocities', `has ${countOf(velocities)} numbers, but "positions" has ${countOf(positions!)}`];
}

export const points: ShapeKind<PointsInput> = {
  type: 'points',
  fields: (dim) => ({
    positions: numbersSchema,
    velocities: numbersSchema,
    attributes: shapeAttributesSchema,
    file: fileSchema,
    scale: scaleSchema(dim),
    fill: z.optional(z.boolean()),
  }),
  fault: (input, dim) =>
    fileFault(input.file, '"positions"') ??
    groupsFault('positions', input.positions, { item: 'particle', width: dim, least: 1, most: Infinity }) ??
    velocitiesFault(input) ??
    attributesFault(input.attributes, countOf(input.positions!) / dim, 'points'),
  geometry(input, dim, cellSize) {
    const positions = scaledPoints(input.positions!, dim, input.scale);
    const velocities = input.velocities && scaledPoints(input.velocities, dim);
    const frame = centerVertices(positions);
    const volume = input.fill ? scans().enclosedBy(positions, frame.halfExtents, dim, cellSize) : undefined;
    if (input.fill && !volume) {
      const causes = 'they are too few, flat, thinner than about a cell, or a surface with a side missing';
      return ['fill', `these points enclose no volume: ${causes}; lower cellSize, or remove "fill"`];
    }
    return {
      ...padded(frame, volume?.padding ?? 0, dim),
      ...(volume
        ? { contains: volume.contains, depth: () => 0, flow: velocities && { velocities, nearest: volume.nearest } }
        : { points: { positions, velocities } }),
      ...shapeAttributes(input.attributes, positions.length / 3, volume && ((point) => [[volume.nearer(point), 1]])),
      get pieces(): never {
        throw new SiltError('invalid-scene', 'A shape of type "points" has no inside, so it can only be a body.');
      },
    };
  },
};
