import { createHash } from 'node:crypto';
import { readSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { SiltError } from '../errors.ts';
import { badFile } from '../io/read/input.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { decodeCheckpoint } from '../simulation/checkpoint/file.ts';
import type { SavedState } from '../simulation/checkpoint/version-1.ts';
import { reading } from './files.ts';

/** The most that one call may read. */
const READ_BYTES = 2 ** 30;

/** Reads a column at a time, so that the file may be larger than any array. */
export function readCheckpoint(path: string, scene: ResolvedScene): Promise<SavedState> {
  return reading(path, async () => {
    const file = await open(path);
    const read = (from: number, length: number): Uint8Array<ArrayBuffer> => {
      const bytes = new Uint8Array(length);
      for (let at = 0; at < length; at += READ_BYTES) {
        readSync(file.fd, bytes, at, Math.min(READ_BYTES, length - at), from + at);
      }
      return bytes;
    };
    const digest = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex');
    try {
      return decodeCheckpoint(scene, { size: (await file.stat()).size, read, digest });
    } catch (error) {
      throw error instanceof SiltError ? badFile({ name: path }, error.message, error) : error;
    } finally {
      await file.close();
    }
  });
}
