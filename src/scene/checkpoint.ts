import { SiltError } from '../errors.ts';
import { COLUMN_FIELDS, type Column, type ParticleColumns, type World } from './backend.ts';
import type { Changes } from './edits.ts';
import type { Pace } from './pacer.ts';
import type { Scene } from './schema.ts';

// docs/formats.md has the layout.
const MAGIC = 'SILTCKPT';
const VERSION = 1;
const DIGEST_AT = 16;
const HEADER_AT = DIGEST_AT + 32;
/** What one call of a digest, and Node's `readFile`, can take. */
const MAX_BYTES = 2 ** 31 - 1;
const TYPES = { u32: Uint32Array, f32: Float32Array, f64: Float64Array };

export interface Snapshot {
  particles: ParticleColumns;
  world: World;
  changes: Changes;
  pace: Pace;
  droppedTime: number;
}

interface Header extends Omit<Snapshot, 'particles'> {
  /** A digest of each top-level field of the scene. */
  scene: Record<string, string>;
  count: number;
  columns: Record<keyof ParticleColumns, (keyof typeof TYPES)[]>;
}

async function digest(bytes: Uint8Array): Promise<Uint8Array> {
  return new Uint8Array(await crypto.subtle.digest('SHA-256', bytes as Uint8Array<ArrayBuffer>));
}

/** With keys in order, so that the same state gives the same bytes. */
function toJson(value: unknown): Uint8Array {
  const plain = (_: string, item: unknown): unknown => {
    if (ArrayBuffer.isView(item)) return Array.from(item as Float64Array);
    if (typeof item !== 'object' || item === null || Array.isArray(item)) return item;
    return Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)));
  };
  return new TextEncoder().encode(JSON.stringify(value, plain));
}

/** Of all that shapes the motion. A run may go on for longer, in other colours, or from another folder. */
async function fingerprint(scene: Scene): Promise<Header['scene']> {
  const materials = Object.entries(scene.materials ?? {}).map(([name, material]) => {
    return [name, { ...material, color: undefined, file: undefined }];
  });
  const ignored = { $schema: undefined, version: undefined, description: undefined, duration: undefined };
  const fields = Object.entries({ ...scene, materials, ...ignored }).filter(([, value]) => value !== undefined);
  const digests = fields.map(async ([name, value]) => [
    name,
    new Uint32Array((await digest(toJson(value))).buffer, 0, 2).join('-'),
  ]);
  return Object.fromEntries(await Promise.all(digests)) as Header['scene'];
}

function padded(bytes: number): number {
  return 8 * Math.ceil(bytes / 8);
}

function typeOf(column: Column): keyof typeof TYPES {
  return column instanceof Uint32Array ? 'u32' : column instanceof Float32Array ? 'f32' : 'f64';
}

export async function encodeCheckpoint(scene: Scene, { particles, ...state }: Snapshot): Promise<Uint8Array> {
  const types = Object.fromEntries(COLUMN_FIELDS.map((field) => [field, particles[field].map(typeOf)]));
  const header = toJson({ scene: await fingerprint(scene), count: particles.ids[0].length, columns: types, ...state });
  const pieces = [header, ...COLUMN_FIELDS.flatMap((field) => particles[field])];
  const size = pieces.reduce((total, { byteLength }) => total + padded(byteLength), HEADER_AT);
  if (size > MAX_BYTES) {
    throw new SiltError(
      'limit-exceeded',
      `A checkpoint holds under 2 GiB, and this one needs ${(size / 2 ** 30).toFixed(1)}.`,
    );
  }
  const bytes = new Uint8Array(size);
  bytes.set(new TextEncoder().encode(MAGIC));
  new Uint32Array(bytes.buffer, MAGIC.length, 2).set([VERSION, header.length]);
  let at = HEADER_AT;
  for (const { buffer, byteOffset, byteLength } of pieces) {
    bytes.set(new Uint8Array(buffer, byteOffset, byteLength), at);
    at += padded(byteLength);
  }
  bytes.set(await digest(bytes.subarray(HEADER_AT)), DIGEST_AT);
  return bytes;
}

function refusal(fault: string): SiltError {
  return new SiltError('invalid-file', `This checkpoint ${fault}.`);
}

export async function decodeCheckpoint(scene: Scene, bytes: Uint8Array): Promise<Snapshot> {
  const text = (from: number, length: number): string => new TextDecoder().decode(bytes.subarray(from, from + length));
  if (!(bytes instanceof Uint8Array) || text(0, MAGIC.length) !== MAGIC) {
    throw new SiltError('invalid-file', 'This is not a Silt checkpoint.');
  }
  const copy = (from: number, length: number): ArrayBuffer =>
    new Uint8Array(bytes.subarray(from, from + length)).buffer;
  if (bytes.length < HEADER_AT) throw refusal('is damaged: it is cut short');
  const [version, headerLength] = new Uint32Array(copy(MAGIC.length, 8));
  if (version !== VERSION)
    throw refusal(`has version ${version}, and this Silt reads version ${VERSION}; upgrade Silt`);
  const matches = (await digest(bytes.subarray(HEADER_AT))).every((byte, at) => byte === bytes[DIGEST_AT + at]);
  let header: Header | undefined;
  try {
    if (matches) header = JSON.parse(text(HEADER_AT, headerLength)) as Header;
  } catch {
    // The header's length is the one number that the checksum does not cover.
  }
  if (!header) throw refusal('is damaged or cut short: its checksum does not match');

  const { scene: theirs, count, columns, ...state } = header;
  const ours = await fingerprint(scene);
  const different = Object.keys({ ...ours, ...theirs }).filter((field) => ours[field] !== theirs[field]);
  if (different.length > 0) throw refusal(`is of another scene: they differ in ${different.join(', ')}`);
  let at = HEADER_AT + padded(headerLength);
  const take = (type: keyof typeof TYPES): Column => {
    const column = new TYPES[type](copy(at, count * TYPES[type].BYTES_PER_ELEMENT));
    at += padded(column.byteLength);
    return column;
  };
  const particles = Object.fromEntries(COLUMN_FIELDS.map((field) => [field, columns[field].map(take)]));
  return { particles: particles as ParticleColumns, ...state };
}
