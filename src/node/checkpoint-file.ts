import { open } from 'node:fs/promises';
import { SiltError } from '../errors.ts';
import { badFile } from '../io/read/input.ts';
import type { Scene } from '../scene/schema.ts';
import { decodeCheckpoint } from '../simulation/checkpoint/file.ts';
import type { SavedState } from '../simulation/checkpoint/version-1.ts';
import { reading } from './files.ts';

/** The most that one call may read. */
const READ_BYTES = 2 ** 30;

/** Reads a column at a time, so that the file may be larger than any array. */
export function readCheckpoint(path: string, scene: Scene): Promise<SavedState> {
  return reading(path, async () => {
    const file = await open(path);
    const read = async (from: number, length: number): Promise<Uint8Array<ArrayBuffer>> => {
      const bytes = new Uint8Array(length);
      for (let at = 0; at < length; at += READ_BYTES) {
        await file.read(bytes, at, Math.min(READ_BYTES, length - at), from + at);
      }
      return bytes;
    };
    try {
      return await decodeCheckpoint(scene, { size: (await file.stat()).size, read });
    } catch (error) {
      throw error instanceof SiltError ? badFile({ name: path }, error.message, error) : error;
    } finally {
      await file.close();
    }
  });
}
