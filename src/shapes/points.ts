import { SiltError } from '../errors.ts';
import { hash } from '../math/hash.ts';
import type { Vec3 } from '../math/vectors.ts';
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
import { centerVertices } from './sampled/geometry.ts';

/** Particles given one by one. Each has the volume of any other: a cell's, over `particlesPerCell`. */
export interface PointsInput {
  type: 'points';
  /** `dim` numbers for each particle. */
  positions?: Numbers;
  /** In m/s, on top of the body's own motion. */
  velocities?: Numbers;
  /** In a scene file: a PLY or CSV file that gives `positions`, and `velocities` if it has them. */
  file?: string;
  /** Multiplies the positions. */
  scale?: number | readonly number[];
}

function velocitiesFault({ positions, velocities }: PointsInput): Fault | undefined {
  if (!velocities || countOf(velocities) === countOf(positions!)) return undefined;
  return ['velocities', `has ${countOf(velocities)} numbers, but "positions" has ${countOf(positions!)}`];
}

export const points: ShapeKind<PointsInput> = {
  type: 'points',
  fields: (dim) => ({ positions: numbersSchema, velocities: numbersSchema, file: fileSchema, scale: scaleSchema(dim) }),
  fault: (input, dim) =>
    fileFault(input.file, '"positions"') ??
    groupsFault('positions', input.positions, { item: 'particle', width: dim, least: 1, most: Infinity }) ??
    velocitiesFault(input),
  geometry(input, dim) {
    const positions = scaledPoints(input.positions!, dim, input.scale);
    return {
      ...centerVertices(positions),
      points: { positions, velocities: input.velocities && scaledPoints(input.velocities, dim) },
      get pieces(): never {
        throw new SiltError('invalid-scene', 'A shape of type "points" has no inside, so it can only be a body.');
      },
    };
  },
};

/** A test of whether any of `positions` lies within `radius` of a point. */
export function nearAny(positions: Float64Array, radius: number): (point: Vec3) => boolean {
  const next = new Int32Array(positions.length / 3);
  const heads = new Int32Array(2 ** Math.ceil(Math.log2(next.length + 1))).fill(-1);
  const cell = (coordinate: number): number => Math.floor(coordinate / (2 * radius));
  const slot = (x: number, y: number, z: number): number =>
    hash(hash(hash(cell(x)) ^ cell(y)) ^ cell(z)) & (heads.length - 1);
  for (let item = 0; item < next.length; item++) {
    const at = slot(positions[3 * item], positions[3 * item + 1], positions[3 * item + 2]);
    next[item] = heads[at];
    heads[at] = item;
  }
  return ([x, y, z]) => {
    for (let corner = 0; corner < 8; corner++) {
      const reach = (axis: number): number => ((corner >> axis) & 1 ? radius : -radius);
      for (let item = heads[slot(x + reach(0), y + reach(1), z + reach(2))]; item >= 0; item = next[item]) {
        const at = 3 * item;
        const squared = (positions[at] - x) ** 2 + (positions[at + 1] - y) ** 2 + (positions[at + 2] - z) ** 2;
        if (squared < radius * radius) return true;
      }
    }
    return false;
  };
}
