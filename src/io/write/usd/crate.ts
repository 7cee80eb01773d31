// A layer of one time sample in USD's binary format, the crate (.usdc), version 0.8.0: OpenUSD's sdf/crateFile.cpp.
// Arrays are stored as they are in memory. Only the small tables must be compressed, and they take the format's
// simplest form of that.
import { bytesOf, utf8 } from '../../bytes.ts';

type Numbers = Float32Array | Float64Array | Int32Array | Uint32Array;

/** The crate's number for each type of value, and the bytes of one. */
const TYPES = {
  'int[]': [3, 4],
  'int64[]': [5, 8],
  'float[]': [8, 4],
  quatf: [17, 16],
  double3: [23, 24],
  'float3[]': [24, 12],
  'color3f[]': [24, 12],
  'point3f[]': [24, 12],
  'normal3f[]': [24, 12],
  'vector3f[]': [24, 12],
};
const [TOKEN, TOKEN_VECTOR, SPECIFIER, TIME_SAMPLES, DOUBLE_VECTOR] = [11, 41, 42, 46, 48];
const [IS_ARRAY, IS_INLINED] = [1n << 63n, 1n << 62n];
const SPECS = { attribute: 1, prim: 6, root: 7 };
const OVER = 1;
const BOOTSTRAP_BYTES = 88;

export interface Sample {
  name: string;
  type: keyof typeof TYPES;
  /** A quaternion is x, y, z, w, and an `int64` is two words. */
  values: Numbers;
}

/** It overrides the prim of its name. */
export interface SampledPrim {
  name: string;
  samples?: Sample[];
  children?: SampledPrim[];
  /** A sample of its `visibility`. */
  visible?: boolean;
}

const longs = (...values: (number | bigint)[]): Uint8Array => bytesOf(BigUint64Array.from(values, BigInt));
const valueRep = (type: number, payload: number, flags = 0n): bigint => flags | (BigInt(type) << 48n) | BigInt(payload);

/** Its size, and then one LZ4 block that holds the bytes as literals. */
function compressed(bytes: Uint8Array): Uint8Array[] {
  const head = [0, Math.min(bytes.length, 15) << 4];
  for (let left = bytes.length - 15; left >= 0; left -= 255) head.push(Math.min(left, 255));
  return [longs(head.length + bytes.length), Uint8Array.from(head), bytes];
}

/** The commonest difference, which goes unused, two bits for each number that say "32 bits", and the differences. */
function compressedIntegers(values: number[]): Uint8Array[] {
  const codes = Math.ceil(values.length / 4);
  const bytes = new Uint8Array(4 + codes + 4 * values.length).fill(0xff, 4, 4 + codes);
  bytes.set(bytesOf(Int32Array.from(values, (value, at) => value - (values[at - 1] ?? 0))), 4 + codes);
  return compressed(bytes);
}

/** A prim or an attribute. */
interface Spec {
  /** Its name's token, negated for an attribute. */
  element: number;
  type: number;
  fields: Record<string, bigint>;
  children: Spec[];
}

class Crate {
  readonly chunks: Uint8Array[] = [];
  private size = BOOTSTRAP_BYTES;
  /** An attribute cannot have token 0, which has no negative. */
  private readonly tokens = new Map([['', 0]]);
  private readonly times: bigint;

  constructor(time: number) {
    this.times = valueRep(DOUBLE_VECTOR, this.append(longs(1), bytesOf(Float64Array.of(time))));
  }

  prim({ name, samples = [], children = [], visible }: SampledPrim): Spec {
    const properties = visible === undefined ? samples : [...samples, { name: 'visibility' }];
    const fields = {
      ...(name && { specifier: valueRep(SPECIFIER, OVER, IS_INLINED) }),
      ...(children.length > 0 && { primChildren: this.names(children) }),
      ...(properties.length > 0 && { properties: this.names(properties) }),
    };
    const specs = [...children.map((child) => this.prim(child)), ...samples.map((sample) => this.attribute(sample))];
    if (visible !== undefined) {
      const value = valueRep(TOKEN, this.token(visible ? 'inherited' : 'invisible'), IS_INLINED);
      specs.push(this.sampled('visibility', 'token', value));
    }
    return { element: this.token(name), type: name ? SPECS.prim : SPECS.root, fields, children: specs };
  }

  /** Appends the tables, and gives the start of the file. */
  finish(root: Spec): Uint8Array {
    const names: number[] = [];
    const reps: bigint[] = [];
    const fieldSets: number[] = [];
    const [elements, jumps, types, starts]: number[][] = [[], [], [], []];
    const visit = ({ element, type, fields, children }: Spec, hasSibling: boolean): void => {
      const index = elements.push(element) - 1;
      types.push(type);
      starts.push(fieldSets.length);
      for (const [name, rep] of Object.entries(fields)) {
        fieldSets.push(names.push(this.token(name)) - 1);
        reps.push(rep);
      }
      fieldSets.push(-1);
      children.forEach((child, at) => visit(child, at < children.length - 1));
      // The next path is its child if it has one, and else its sibling. With both, this is the way to the sibling.
      jumps[index] = children.length > 0 ? (hasSibling ? elements.length - index : -1) : hasSibling ? 0 : -2;
    };
    visit(root, false);
    const paths = [...elements.keys()];
    const text = utf8([...this.tokens.keys(), ''].join('\0'));
    const sections = {
      TOKENS: [longs(this.tokens.size, text.length), ...compressed(text)],
      STRINGS: [longs(0)],
      FIELDS: [longs(names.length), ...compressedIntegers(names), ...compressed(bytesOf(BigUint64Array.from(reps)))],
      FIELDSETS: [longs(fieldSets.length), ...compressedIntegers(fieldSets)],
      PATHS: [longs(paths.length, paths.length), ...[paths, elements, jumps].flatMap(compressedIntegers)],
      SPECS: [longs(paths.length), ...[paths, starts, types].flatMap(compressedIntegers)],
    };
    const contents = Object.entries(sections).flatMap(([name, chunks]) => {
      const start = this.append(...chunks);
      return [utf8(name.padEnd(16, '\0')), longs(start, this.size - start)];
    });
    const bootstrap = new Uint8Array(BOOTSTRAP_BYTES);
    bootstrap.set([...utf8('PXR-USDC'), 0, 8, 0]);
    bootstrap.set(longs(this.append(longs(contents.length / 2), ...contents)), 16);
    return bootstrap;
  }

  private attribute({ name, type, values }: Sample): Spec {
    const [number, each] = TYPES[type];
    const value = type.endsWith('[]')
      ? valueRep(number, values.length && this.append(longs(values.byteLength / each), bytesOf(values)), IS_ARRAY)
      : valueRep(number, this.append(bytesOf(values)));
    return this.sampled(name, type, value);
  }

  private sampled(name: string, type: string, value: bigint): Spec {
    // Each 8 is the jump to what follows it: the times, and then the values.
    const timeSamples = valueRep(TIME_SAMPLES, this.append(longs(8, this.times, 8, 1, value)));
    const fields = { typeName: valueRep(TOKEN, this.token(type), IS_INLINED), timeSamples };
    return { element: -this.token(name), type: SPECS.attribute, fields, children: [] };
  }

  private names(items: { name: string }[]): bigint {
    const tokens = Uint32Array.from(items, ({ name }) => this.token(name));
    return valueRep(TOKEN_VECTOR, this.append(longs(tokens.length), bytesOf(tokens)));
  }

  private token(text: string): number {
    return this.tokens.get(text) ?? this.tokens.set(text, this.tokens.size).size - 1;
  }

  /** Gives where they start, which is a multiple of 8, so that a reader can map arrays in place. */
  private append(...chunks: Uint8Array[]): number {
    const padding = new Uint8Array((8 - (this.size % 8)) % 8);
    const start = this.size + padding.length;
    this.chunks.push(padding, ...chunks);
    this.size = chunks.reduce((size, { length }) => size + length, start);
    return start;
  }
}

/** Chunks under this size are joined, since each costs a write. */
const SMALL = 2 ** 16;

export function* encodeCrate(prims: SampledPrim[], time: number): Iterable<Uint8Array> {
  const crate = new Crate(time);
  let small = [...crate.finish(crate.prim({ name: '', children: prims }))];
  for (const chunk of crate.chunks) {
    if (chunk.length < SMALL) chunk.forEach((byte) => small.push(byte));
    else {
      yield* [Uint8Array.from(small), chunk];
      small = [];
    }
  }
  yield Uint8Array.from(small);
}
