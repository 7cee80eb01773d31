// The records of an uncompressed ZIP64 archive (PKWARE's APPNOTE 6.3, section 4.3). Zip libraries cannot go on with an archive
// that a checkpoint has cut short.
import { utf8 } from '../bytes.ts';

export interface ZipEntry {
  name: string;
  /** Of its header in the archive. */
  offset: number;
  bytes: number;
  crc: number;
}

const HEADER_BYTES = 30;
const [VERSION, IN_ZIP64] = [45, 0xffffffff];
/** 1 January 1980, the earliest there is, so that the same run gives the same bytes. */
const DATE = 0x21;

/** Little-endian numbers, each after its width in bytes. */
function packed(...fields: [width: number, value: number][]): number[] {
  return fields.flatMap(([width, value]) =>
    Array.from({ length: width }, (_, at) => Math.floor(value / 256 ** at) % 256),
  );
}

const describe = ({ name, bytes, crc }: ZipEntry, extraBytes: number): number[] =>
  packed([2, VERSION], [6, 0], [2, DATE], [4, crc], [4, bytes], [4, bytes], [2, utf8(name).length], [2, extraBytes]);

export function encodeHeader(entry: ZipEntry): Uint8Array {
  return Uint8Array.from([...packed([4, 0x04034b50]), ...describe(entry, 0), ...utf8(entry.name)]);
}

/** From the bytes at `offset`, which reach past its name. */
export function decodeHeader(bytes: Uint8Array, offset: number): ZipEntry {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const name = new TextDecoder().decode(bytes.subarray(HEADER_BYTES, HEADER_BYTES + view.getUint16(26, true)));
  return { name, offset, bytes: view.getUint32(18, true), crc: view.getUint32(14, true) };
}

const listed = new WeakMap<ZipEntry, Uint8Array>();

function listingOf(entry: ZipEntry): Uint8Array {
  if (listed.has(entry)) return listed.get(entry)!;
  const head = [...packed([4, 0x02014b50], [2, VERSION]), ...describe(entry, 12), ...packed([10, 0], [4, IN_ZIP64])];
  return listed
    .set(entry, Uint8Array.from([...head, ...utf8(entry.name), ...packed([2, 1], [2, 8], [8, entry.offset])]))
    .get(entry)!;
}

/** What ends an archive whose entries take up `start` bytes. */
export function encodeDirectory(entries: ZipEntry[], start: number): Uint8Array[] {
  const listings = entries.map(listingOf);
  const count = entries.length;
  const bytes = listings.reduce((sum, { length }) => sum + length, 0);
  const end = [
    ...packed(
      [4, 0x06064b50],
      [8, 44],
      [2, VERSION],
      [2, VERSION],
      [8, 0],
      [8, count],
      [8, count],
      [8, bytes],
      [8, start],
    ),
    ...packed([4, 0x07064b50], [4, 0], [8, start + bytes], [4, 1]),
    ...packed([4, 0x06054b50], [4, 0], [4, IN_ZIP64], [4, IN_ZIP64], [4, IN_ZIP64], [2, 0]),
  ];
  return [...listings, Uint8Array.from(end)];
}
