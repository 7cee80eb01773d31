// The JSON of a glTF file, and the bytes of its buffers. The library's own loaders want every texture, go to the
// network, and refuse a GLB whose chunks are not padded.
import { BufferUtils } from '@gltf-transform/core';
import { badFile, checkLimit, INPUT_LIMITS, refuseSurplus, textOf, viewOf, type InputFile } from '../input.ts';
import { parseJson } from '../json.ts';
import { quoted } from '../text.ts';
import type { MeshContext } from '../triangles.ts';

const [VERSION_OFFSET, LENGTH_OFFSET, HEADER_BYTES] = [4, 8, 12];
const CHUNK_HEADER_BYTES = 8;
const [JSON_CHUNK, BINARY_CHUNK] = [0x4e4f534a, 0x004e4942];

export interface Container {
  json: unknown;
  /** Of a GLB. */
  binary?: Uint8Array;
}

function splitGlb(file: InputFile): Container {
  const view = viewOf(file);
  if (file.bytes[VERSION_OFFSET] === 1) throw badFile(file, 'this is glTF 1. Export it as glTF 2.0.');
  const length = view.byteLength < HEADER_BYTES ? Infinity : view.getUint32(LENGTH_OFFSET, true);
  if (view.byteLength < length) throw badFile(file, 'it is shorter than its header says. Is it cut short?');

  const chunks = new Map<number, Uint8Array>();
  let at = HEADER_BYTES;
  while (at + CHUNK_HEADER_BYTES <= length) {
    const start = at + CHUNK_HEADER_BYTES;
    const type = view.getUint32(at + 4, true);
    at = start + view.getUint32(at, true);
    if (type === JSON_CHUNK || type === BINARY_CHUNK) chunks.set(type, file.bytes.subarray(start, at));
  }
  refuseSurplus(file, Math.max(at, length));
  const bytes = chunks.get(JSON_CHUNK);
  if (!bytes) throw badFile(file, 'it has no JSON chunk.');
  // A program wrote this, so there is no line to point to.
  return { json: JSON.parse(textOf({ ...file, bytes })), binary: chunks.get(BINARY_CHUNK) };
}

export function openContainer(file: InputFile): Container {
  if (textOf({ ...file, bytes: file.bytes.subarray(0, 4) }) === 'glTF') return splitGlb(file);
  if (/\.glb$/i.test(file.name)) throw badFile(file, 'expected binary glTF, which begins with "glTF".');
  return { json: parseJson(file, INPUT_LIMITS.fileBytes) };
}

/** Gives the bytes of a buffer by its `uri`, and reads each file once. */
export function bufferReader(
  file: InputFile,
  { binary }: Container,
  { readBeside }: MeshContext,
): (uri: string | undefined) => Promise<Uint8Array> {
  const known = new Map<string, Uint8Array>();
  let total = 0;
  const read = async (uri: string): Promise<Uint8Array> => {
    if (uri.startsWith('data:')) return BufferUtils.createBufferFromDataURI(uri);
    // Exporters leave a "%" in a name as it is, so only what looks like an escape is one.
    const path = uri.replace(/(%[\da-f]{2})+/gi, decodeURIComponent).replaceAll('\\', '/');
    if (/^([a-z][a-z\d+.-]*:|\/)/i.test(path)) {
      throw badFile(file, `its buffer ${quoted(uri)} is not a relative path. Put the buffer beside the file.`);
    }
    const { bytes } = await readBeside(path);
    checkLimit(file, (total += bytes.length), INPUT_LIMITS.fileBytes, 'bytes of buffers');
    return bytes;
  };
  return async (uri) => {
    if (uri && !known.has(uri)) known.set(uri, await read(uri));
    const bytes = uri ? known.get(uri) : binary;
    if (!bytes) throw badFile(file, 'a buffer has no "uri", and the file has no binary chunk.');
    return bytes;
  };
}
