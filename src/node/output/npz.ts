import type { FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { attributesOf, type Values } from '../../io/write/frame.ts';
import { encodeArray } from '../../io/write/npy.ts';
import { decodeHeader, encodeDirectory, encodeHeader, type ZipEntry } from '../../io/write/zip.ts';
import { withFile, writeWhole } from '../files.ts';
import { advanced, START } from './mark.ts';
import { ARCHIVE, frameName } from './names.ts';
import type { WriterOptions, Writer } from './writer.ts';

/** Longer than any header that it writes. */
const MOST_HEADER_BYTES = 1024;

type NamedArray = [name: string, values: Values, components?: number];

/** The entries of some arrays, and their bytes, for a place in the archive. */
function stored(arrays: NamedArray[], offset: number): { entries: ZipEntry[]; chunks: Uint8Array[]; end: number } {
  const [entries, chunks]: [ZipEntry[], Uint8Array[]] = [[], []];
  for (const [name, values, components] of arrays) {
    const body = encodeArray(values, components);
    const entry = { name, offset, ...body.reduce(advanced, START) };
    const header = encodeHeader(entry);
    entries.push(entry);
    chunks.push(header, ...body);
    offset += header.length + entry.bytes;
  }
  return { entries, chunks, end: offset };
}

/** Each frame's arrays take the place of the archive's end, which is then written anew. So it is whole after every frame. */
export function npzWriter({ folder, scene, saved }: WriterOptions): Writer {
  const path = join(folder, ARCHIVE);
  const entries: ZipEntry[] = [];
  let mark = saved[ARCHIVE] ?? START;

  const append = async (file: FileHandle, arrays: NamedArray[]): Promise<void> => {
    const added = stored(arrays, mark.bytes);
    const all = [...entries, ...added.entries];
    const frames = Uint32Array.from(
      all.flatMap(({ name }) => /^id_(\d+)\.npy$/.exec(name)?.slice(1).map(Number) ?? []),
    );
    const times = Float64Array.from(frames, (frame) => frame / scene.fps);
    const lists = stored(
      [
        ['frame.npy', frames],
        ['time.npy', times],
      ],
      added.end,
    );
    await file.truncate(mark.bytes);
    for (const chunk of added.chunks) await file.appendFile(chunk);
    await file.appendFile(Buffer.concat([...lists.chunks, ...encodeDirectory([...all, ...lists.entries], lists.end)]));
    entries.push(...added.entries);
    mark = added.chunks.reduce(advanced, mark);
  };

  return {
    async begin() {
      // A new file takes the place of a link, where opening it would empty the file behind.
      if (mark.bytes === 0) await writeWhole(path, []);
      await withFile(path, 'a+', async (file) => {
        for (let offset = 0; offset < mark.bytes;) {
          const { buffer } = await file.read(new Uint8Array(MOST_HEADER_BYTES), { position: offset });
          const entry = decodeHeader(buffer, offset);
          entries.push(entry);
          offset += encodeHeader(entry).length + entry.bytes;
        }
        await append(file, []);
      });
    },
    async prepare({ number, frame }) {
      const arrays = attributesOf(frame()).map(({ name, values, components }): NamedArray => [
        frameName(number, 'npy', name),
        values,
        components,
      ]);
      return { commit: () => withFile(path, 'a+', (file) => append(file, arrays)) };
    },
    async save() {
      await withFile(path, 'a+', (file) => file.datasync());
      return mark.bytes > 0 ? { [ARCHIVE]: mark } : undefined;
    },
  };
}
