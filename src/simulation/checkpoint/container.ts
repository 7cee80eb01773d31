// A header and the particles' columns, as checkpoints and chunks hold them. docs/formats.md has the layout.
import { SiltError } from '../../errors.ts';
import type { Column, Columns, StateName } from '../../mpm/attributes.ts';
import { COLUMN_NAMES } from './version-1.ts';

export const VERSION = 1;
const [VERSION_AT, DIGEST_AT, HEADER_AT] = [8, 16, 80];
const TYPES = { u32: Uint32Array, f32: Float32Array, f64: Float64Array };

export interface FileKind {
  /** Its first 8 letters. */
  magic: string;
  noun: string;
  /** What a column's entry calls its digest. */
  digestName: string;
  /** In 64 hexadecimal digits. */
  digest(bytes: Uint8Array<ArrayBuffer> | Column): string | Promise<string>;
}

/** A file that need not fit in one array. */
export interface FileSource {
  size: number;
  /** A copy of its own. */
  read(from: number, length: number): Uint8Array<ArrayBuffer>;
  digest(bytes: Uint8Array): string;
}

export type ColumnEntry = { type: keyof typeof TYPES } & Record<string, string>;

export interface Table {
  count: number;
  columns: Record<string, ColumnEntry[]>;
}

export const COLUMNS = Object.entries(COLUMN_NAMES) as [StateName, string][];

/** These are left out if they are all zeros. A device that has no room for them goes without. */
export const DISPENSABLE: StateName[] = ['rest', 'sleepStiffness', 'fragments'];
/** And these if the scene has none. */
export const OPTIONAL: StateName[] = ['attributes', 'plasticStrains', 'displacements'];

const textOf = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

export function sourceOf({ noun }: FileKind, bytes: Uint8Array, digest: FileSource['digest']): FileSource {
  if (!(bytes instanceof Uint8Array)) throw new SiltError('invalid-argument', `A ${noun} must be a Uint8Array.`);
  return { size: bytes.length, digest, read: (from, length) => new Uint8Array(bytes.subarray(from, from + length)) };
}

export function refusal({ noun }: FileKind, fault: string): SiltError {
  return new SiltError('invalid-file', `This ${noun} ${fault}.`);
}

/** Gives the header, and a way to read the columns once that has been found to fit. */
export function decodeFile<Header>(kind: FileKind, source: FileSource): [Header, () => Columns] {
  const start = source.read(0, Math.min(HEADER_AT, source.size));
  if (!kind.magic.startsWith(textOf(start.subarray(0, VERSION_AT)))) {
    throw new SiltError('invalid-file', `This is not a Silt ${kind.noun}.`);
  }
  if (start.length < HEADER_AT) throw refusal(kind, 'is damaged: it is cut short');
  const [version, headerLength] = new Uint32Array(start.buffer, VERSION_AT, 2);
  if (version !== VERSION) {
    throw refusal(kind, `has version ${version}, and this Silt reads version ${VERSION}; upgrade Silt`);
  }
  let at = HEADER_AT;
  const take = (length: number, digest: string): Uint8Array<ArrayBuffer> => {
    if (at + length > source.size) throw refusal(kind, 'is damaged: it is cut short');
    const bytes = source.read(at, length);
    if (source.digest(bytes) !== digest) throw refusal(kind, 'is damaged: a checksum does not match');
    at += length;
    return bytes;
  };
  const { count, columns, ...header } = JSON.parse(
    textOf(take(headerLength, textOf(start.subarray(DIGEST_AT)))),
  ) as Table;
  const readColumns = (): Columns => {
    const particles = {} as Columns;
    for (const [field, name] of COLUMNS) {
      particles[field] = (columns[name] ?? []).map(({ type, [kind.digestName]: digest }) => {
        return new TYPES[type](take(count * TYPES[type].BYTES_PER_ELEMENT, digest).buffer);
      });
    }
    if (at < source.size) throw refusal(kind, 'is damaged: there is more after its end');
    return particles;
  };
  return [header as Header, readColumns];
}
