import { createReadStream } from 'node:fs';
import { crc32 } from 'node:zlib';
import type { SiltError } from '../../errors.ts';
import { badFile } from '../../io/read/input.ts';
import { reading } from '../files.ts';

/** How far a growing file had come at a checkpoint. */
export interface Mark {
  bytes: number;
  crc: number;
}

export const START: Mark = { bytes: 0, crc: 0 };

export function advanced({ bytes, crc }: Mark, chunk: Uint8Array): Mark {
  return { bytes: bytes + chunk.length, crc: crc32(chunk, crc) };
}

/** Whether the file still begins with what was marked. */
export function stillHolds(path: string, { bytes, crc }: Mark): Promise<boolean> {
  return reading(path, async () => {
    let found = START;
    for await (const chunk of createReadStream(path, { end: bytes - 1 })) found = advanced(found, chunk);
    return found.bytes === bytes && found.crc === crc;
  });
}

export function changedSinceCheckpoint(path: string): SiltError {
  return badFile({ name: path }, 'this has changed since the checkpoint. Move it away, and resume again.');
}
