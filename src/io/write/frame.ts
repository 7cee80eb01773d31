// The particles of a frame as the writers take them.
import { ATTRIBUTE_NAMES, FIELD_NAMES, partsOf } from '../../mpm/attributes.ts';
import type { ParticleField, ParticleFields } from '../../simulation/simulator.ts';
import { partNames } from '../../scene/attributes.ts';

/** By name, some of the scene's attributes, each with how many numbers it has. */
export type Carried = Record<string, { values: Float32Array | Float64Array; components: number }>;

/** The particles of one instant, with whichever optional fields were read. */
export interface Frame {
  dim: 2 | 3;
  particles: { count: number } & Pick<ParticleFields, 'ids' | 'positions'> &
    Partial<Omit<ParticleFields, 'attributes'>>;
  carried?: Carried;
}

export type Values = Uint32Array | Float32Array | Float64Array;

/** A field as files name it, with `components` values to a particle. */
export interface Attribute {
  name: string;
  values: Values;
  components: number;
  /** What a table calls each of them. */
  parts: string[];
}

export function carriedAttributes(carried: Carried = {}): Attribute[] {
  return Object.entries(carried).map(([name, each]) => ({ name, ...each, parts: partNames(name, each.components) }));
}

export function attributesOf({ dim, particles, carried }: Frame): Attribute[] {
  const fields = ATTRIBUTE_NAMES.flatMap((field) => {
    const values = particles[field as Exclude<ParticleField, 'attributes'>];
    if (!values) return [];
    const parts = partsOf(field, dim);
    return [{ name: FIELD_NAMES[field], values, components: parts.length, parts }];
  });
  return [...fields, ...carriedAttributes(carried)];
}

/** Vectors of `dim` numbers as vectors of three. */
export function widened<Vectors extends Values>(flat: Vectors, dim: 2 | 3): Vectors {
  if (dim === 3) return flat;
  const wide = new (flat.constructor as new (length: number) => Vectors)((3 * flat.length) / 2);
  for (let i = 0; i < flat.length / 2; i++) {
    wide[3 * i] = flat[2 * i];
    wide[3 * i + 1] = flat[2 * i + 1];
  }
  return wide;
}

/** The same frame in the plane z = 0, for formats that know only three dimensions. */
export function inThreeDimensions({ dim, particles, carried }: Frame): Frame {
  const { positions, velocities, displacements } = particles;
  const vectors = {
    positions: widened(positions, dim),
    velocities: velocities && widened(velocities, dim),
    displacements: displacements && widened(displacements, dim),
  };
  return { dim: 3, particles: { ...particles, ...vectors }, carried };
}
