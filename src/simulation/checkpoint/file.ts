// docs/formats.md has the layout.
import { bytesToHex } from '@noble/hashes/utils';
import { SiltError } from '../../errors.ts';
import type { Column, Columns, StateName } from '../../mpm/attributes.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { onSolver } from '../check.ts';
import { differences, digest, fingerprint, toJson } from './fingerprint.ts';
import { COLUMN_NAMES, HEADER, type SavedState } from './version-1.ts';

const MAGIC = 'SILTCKPT';
const VERSION = 1;
const DIGEST_AT = 16;
const HEADER_AT = DIGEST_AT + 64;
/** What one array can hold in every browser, and what Node's `readFile` takes. */
const MAX_JOINED_BYTES = 2 ** 31 - 1;
const TYPES = { u32: Uint32Array, f32: Float32Array, f64: Float64Array };

interface ColumnEntry {
  type: keyof typeof TYPES;
  sha256: string;
}

/** The rest of the header is the state. */
interface Header {
  scene: Record<string, string>;
  count: number;
  columns: Record<string, ColumnEntry[]>;
  solver?: SavedState['solver'];
}

const COLUMNS = Object.entries(COLUMN_NAMES) as [StateName, string][];

/** These are left out if they are all zeros. */
const OF_SLEEP: StateName[] = ['rest', 'sleepStiffness'];
/** And these if the scene has none. */
const OPTIONAL: StateName[] = ['attributes'];

/** A checkpoint that need not fit in one array. */
export interface CheckpointSource {
  size: number;
  /** A copy of its own. */
  read(from: number, length: number): Uint8Array<ArrayBuffer>;
  /** SHA-256, in hexadecimal. */
  digest(bytes: Uint8Array): string;
}

const ascii = (text: string): Uint8Array => new TextEncoder().encode(text);
const textOf = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

async function describeColumn(column: Column): Promise<ColumnEntry> {
  const type = column instanceof Uint32Array ? 'u32' : column instanceof Float32Array ? 'f32' : 'f64';
  // The platform's own is several times faster, and writing can wait for it.
  return { type, sha256: bytesToHex(new Uint8Array(await crypto.subtle.digest('SHA-256', column))) };
}

/** The pieces of the file, in order. They share the state's memory. */
export async function encodeCheckpoint(
  scene: ResolvedScene,
  { particles, ...state }: SavedState,
): Promise<Uint8Array[]> {
  const columns = {} as Header['columns'];
  const kept = COLUMNS.filter(([field]) =>
    OF_SLEEP.includes(field)
      ? particles[field][0]?.some(Boolean)
      : !OPTIONAL.includes(field) || particles[field].length > 0,
  );
  for (const [field, name] of kept) columns[name] = await Promise.all(particles[field].map(describeColumn));
  const header = toJson({
    scene: fingerprint(onSolver(scene, state.solver)),
    count: particles.ids[0].length,
    columns,
    ...(HEADER.write(state) as object),
  });
  const pieces = [
    ...[ascii(MAGIC), Uint32Array.of(VERSION, header.length), ascii(digest(header)), header],
    ...kept.flatMap(([field]) => particles[field]),
  ];
  return pieces.map(({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength));
}

export function joinCheckpoint(pieces: Uint8Array[]): Uint8Array {
  const size = pieces.reduce((total, { length }) => total + length, 0);
  if (size > MAX_JOINED_BYTES) {
    const needed = (size / 2 ** 30).toFixed(1);
    throw new SiltError(
      'limit-exceeded',
      `checkpoint() gives under 2 GiB, and this needs ${needed}. silt run can write it.`,
    );
  }
  const bytes = new Uint8Array(size);
  pieces.reduce((at, piece) => (bytes.set(piece, at), at + piece.length), 0);
  return bytes;
}

export function checkpointSource(bytes: Uint8Array): CheckpointSource {
  if (!(bytes instanceof Uint8Array)) throw new SiltError('invalid-argument', 'A checkpoint must be a Uint8Array.');
  return { size: bytes.length, digest, read: (from, length) => new Uint8Array(bytes.subarray(from, from + length)) };
}

function refusal(fault: string): SiltError {
  return new SiltError('invalid-file', `This checkpoint ${fault}.`);
}

export function decodeCheckpoint(given: ResolvedScene, source: CheckpointSource): SavedState {
  const start = source.read(0, Math.min(HEADER_AT, source.size));
  if (!MAGIC.startsWith(textOf(start.subarray(0, MAGIC.length)))) {
    throw new SiltError('invalid-file', 'This is not a Silt checkpoint.');
  }
  if (start.length < HEADER_AT) throw refusal('is damaged: it is cut short');
  const [version, headerLength] = new Uint32Array(start.buffer, MAGIC.length, 2);
  if (version !== VERSION)
    throw refusal(`has version ${version}, and this Silt reads version ${VERSION}; upgrade Silt`);

  let at = HEADER_AT;
  const take = (length: number, sha256: string): Uint8Array<ArrayBuffer> => {
    if (at + length > source.size) throw refusal('is damaged: it is cut short');
    const bytes = source.read(at, length);
    if (source.digest(bytes) !== sha256) throw refusal('is damaged: a checksum does not match');
    at += length;
    return bytes;
  };
  const header = take(headerLength, textOf(start.subarray(DIGEST_AT)));
  const { scene: theirs, count, columns, ...state } = JSON.parse(textOf(header)) as Header;
  const solver = state.solver ?? 'explicit';
  const scene = onSolver(given, solver);
  const different = differences(scene, theirs);
  if (different.length > 0) throw refusal(`is of another scene: they differ in ${different.join(', ')}`);
  if (solver !== scene.solver) throw refusal(`is of the ${solver} solver, and this scene has the ${scene.solver} one`);

  const particles = {} as Columns;
  for (const [field, name] of COLUMNS) {
    particles[field] = [];
    for (const { type, sha256 } of columns[name] ?? []) {
      particles[field].push(new TYPES[type](take(count * TYPES[type].BYTES_PER_ELEMENT, sha256).buffer));
    }
  }
  // A device that has no room for sleep goes without.
  if (!scene.sleep) for (const field of OF_SLEEP) particles[field] = [];
  if (at < source.size) throw refusal('is damaged: there is more after its end');
  const saved = { particles, ...HEADER.read(state) };
  // Some checkpoints do not list the materials that code has added.
  if (scene.maxParticles !== undefined) saved.changes.addedMaterials ??= [...new Set(particles.materials[0])];
  return saved;
}
