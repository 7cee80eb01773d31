import { ATTRIBUTE_NAMES, ATTRIBUTES } from '../../mpm/attributes.ts';
import type { ParticleField, ParticleFields } from '../../simulation/simulator.ts';

/** The particles of one instant, with whichever optional fields were read. */
export interface Frame {
  dim: 2 | 3;
  particles: { count: number } & Pick<ParticleFields, 'ids' | 'positions'> & Partial<ParticleFields>;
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
  values: Values;
  stride: number;
  offset: number;
}

export function attributesOf({ dim, particles }: Frame): Attribute[] {
  return ATTRIBUTE_NAMES.flatMap((field) => {
    const [values, [name, ...axes] = []] = [
      particles[field as Exclude<ParticleField, 'attributes'>],
      ATTRIBUTES[field].names,
    ];
    const parts = axes.length > 0 ? axes.slice(0, dim) : [name!];
    return values ? [{ name: name!, values, components: parts.length, parts }] : [];
  });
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
export function inThreeDimensions({ dim, particles }: Frame): Frame {
  const { positions, velocities } = particles;
  const vectors = { positions: widened(positions, dim), velocities: velocities && widened(velocities, dim) };
  return { dim: 3, particles: { ...particles, ...vectors } };
}

export function scalarOf(values: Values): 'u32' | 'f32' | 'f64' {
  if (values instanceof Uint32Array) return 'u32';
  return values instanceof Float32Array ? 'f32' : 'f64';
}

/** Tables are encoded this many rows at a time, so that a file is never in memory as a whole. */
export const ROWS_PER_CHUNK = 1 << 15;

/** As words, which is the fastest way to copy numbers of every type. Every machine with WebGPU is little-endian. */
function copyWord(rows: Int32Array, start: number, width: number, words: Int32Array, from: number, step: number): void {
  for (let at = start; at < rows.length; at += width, from += step) rows[at] = words[from];
}

/** Rows of little-endian numbers with no padding: the body of a PLY or .npy file. */
export function* packRows(columns: Column[], count: number): Iterable<Uint8Array> {
  const width = columns.reduce((sum, { values }) => sum + values.BYTES_PER_ELEMENT / 4, 0);
  for (let first = 0; first < count; first += ROWS_PER_CHUNK) {
    const rows = new Int32Array(Math.min(ROWS_PER_CHUNK, count - first) * width);
    let start = 0;
    for (const { values, stride, offset } of columns) {
      const words = new Int32Array(values.buffer, values.byteOffset, values.byteLength / 4);
      const each = values.BYTES_PER_ELEMENT / 4;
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
