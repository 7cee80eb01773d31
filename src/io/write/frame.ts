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

/** One number of every particle: that of particle `i` is `values[i * stride + offset]`. */
export interface Column {
  name: string;
  values: Values | Uint8Array;
  stride: number;
  offset: number;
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

export function columnsOf(attributes: Attribute[]): Column[] {
  return attributes.flatMap(({ parts, values, components }) =>
    parts.map((name, offset) => ({ name, values, stride: components, offset })),
  );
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

export function scalarOf(values: Column['values']): 'u8' | 'u32' | 'f32' | 'f64' {
  if (values instanceof Uint8Array) return 'u8';
  if (values instanceof Uint32Array) return 'u32';
  return values instanceof Float32Array ? 'f32' : 'f64';
}

/** Tables are encoded this many rows at a time, so that a file is never in memory as a whole. */
export const ROWS_PER_CHUNK = 1 << 15;

type Words = Int32Array | Uint8Array;

/** As words, which is the fastest way to copy numbers of every type. Every machine with WebGPU is little-endian. */
function copyWord(rows: Words, start: number, width: number, words: Words, from: number, step: number): void {
  for (let at = start; at < rows.length; at += width, from += step) rows[at] = words[from];
}

/** Rows of little-endian numbers with no padding: the body of a PLY or .npy file. */
export function* packRows(columns: Column[], count: number): Iterable<Uint8Array> {
  const Word: { BYTES_PER_ELEMENT: number; new (buffer: ArrayBufferLike, offset?: number, length?: number): Words } =
    columns.some(({ values }) => values instanceof Uint8Array) ? Uint8Array : Int32Array;
  const size = Word.BYTES_PER_ELEMENT;
  const width = columns.reduce((sum, { values }) => sum + values.BYTES_PER_ELEMENT / size, 0);
  for (let first = 0; first < count; first += ROWS_PER_CHUNK) {
    const rows = new Word(new ArrayBuffer(Math.min(ROWS_PER_CHUNK, count - first) * width * size));
    let start = 0;
    for (const { values, stride, offset } of columns) {
      const words = new Word(values.buffer, values.byteOffset, values.byteLength / size);
      const each = values.BYTES_PER_ELEMENT / size;
      for (let word = 0; word < each; word++) {
        copyWord(rows, start++, width, words, (first * stride + offset) * each + word, stride * each);
      }
    }
    yield new Uint8Array(rows.buffer);
  }
}

/** Lines of text. */
export function* textRows(count: number, lineOf: (row: number) => string): Iterable<Uint8Array> {
  for (let first = 0; first < count; first += ROWS_PER_CHUNK) {
    let text = '';
    for (let row = first; row < Math.min(count, first + ROWS_PER_CHUNK); row++) text += lineOf(row) + '\n';
    yield utf8(text);
  }
}

/** Nine digits tell every float32 apart; the eight more that JavaScript would print are noise. */
export function printable(values: ArrayLike<number>, at: number): number {
  return values instanceof Float32Array ? Number(values[at].toPrecision(9)) : values[at];
}

export function utf8(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}
