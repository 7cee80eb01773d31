// Writes checkpoints and chunks. docs/formats.md has the layout.
import { SiltError } from '../../errors.ts';
import type { Column, Columns } from '../../mpm/attributes.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { onSolver } from '../check.ts';
import { COLUMNS, DISPENSABLE, OPTIONAL, VERSION, type ColumnEntry, type FileKind, type Table } from './container.ts';
import { CHECKPOINT } from './file.ts';
import { fingerprint, toJson } from './fingerprint.ts';
import { HEADER, type SavedState } from './version-1.ts';

/** What one array can hold in every browser, and what Node's `readFile` takes. */
const MAX_JOINED_BYTES = 2 ** 31 - 1;

const ascii = (text: string): Uint8Array => new TextEncoder().encode(text);

/** The pieces of the file, in order. They share the particles' memory. */
export async function encodeFile(kind: FileKind, fields: object, particles: Columns): Promise<Uint8Array[]> {
  const describe = async (column: Column): Promise<ColumnEntry> => {
    const type = column instanceof Uint32Array ? 'u32' : column instanceof Float32Array ? 'f32' : 'f64';
    return { type, [kind.digestName]: await kind.digest(column) };
  };
  const columns: Table['columns'] = {};
  const kept = COLUMNS.filter(([field]) =>
    DISPENSABLE.includes(field) ? particles[field][0]?.some(Boolean) : !OPTIONAL.includes(field) || particles[field][0],
  );
  for (const [field, name] of kept) columns[name] = await Promise.all(particles[field].map(describe));
  const header = toJson({ count: particles.ids[0].length, columns, ...fields });
  const pieces = [
    ...[ascii(kind.magic), Uint32Array.of(VERSION, header.length), ascii(await kind.digest(header)), header],
    ...kept.flatMap(([field]) => particles[field]),
  ];
  return pieces.map(({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength));
}

export function joinFile(pieces: Uint8Array[], call: string, advice: string): Uint8Array {
  const size = pieces.reduce((total, { length }) => total + length, 0);
  if (size > MAX_JOINED_BYTES) {
    const needed = (size / 2 ** 30).toFixed(1);
    throw new SiltError('limit-exceeded', `${call} gives under 2 GiB, and this needs ${needed}. ${advice}`);
  }
  const bytes = new Uint8Array(size);
  pieces.reduce((at, piece) => (bytes.set(piece, at), at + piece.length), 0);
  return bytes;
}

/** The pieces of the file, in order. They share the state's memory. */
export function encodeCheckpoint(scene: ResolvedScene, { particles, ...state }: SavedState): Promise<Uint8Array[]> {
  const fields = { scene: fingerprint(onSolver(scene, state.solver)), ...(HEADER.write(state) as object) };
  return encodeFile(CHECKPOINT, fields, particles);
}

export function joinCheckpoint(pieces: Uint8Array[]): Uint8Array {
  return joinFile(pieces, 'checkpoint()', 'silt run can write it.');
}
