import { randomBytes } from 'node:crypto';
import { constants, createReadStream } from 'node:fs';
import { copyFile, open, rename, rm, stat, truncate, type FileHandle } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { SiltError } from '../errors.ts';
import { badFile, checkLimit, INPUT_LIMITS, type InputFile } from '../io/read/input.ts';

/** Such as "no space left on device". */
export function reasonOf(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

/** Runs `read`, and names the file if it fails. */
export async function reading<Result>(name: string, read: () => Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (error) {
    throw error instanceof SiltError ? error : badFile({ name }, `${reasonOf(error)}.`, error);
  }
}

/** Reads a file or a pipe, but never much more than `limit` bytes of it. */
export function readInput(name: string, limit = INPUT_LIMITS.fileBytes): Promise<InputFile> {
  return reading(name, async () => {
    const status = await stat(name);
    if (status.isDirectory()) throw badFile({ name }, 'this is a folder, not a file.');
    checkLimit({ name }, status.size, limit, 'bytes');
    const bytes = Buffer.concat(await createReadStream(name, { end: limit }).toArray());
    checkLimit({ name }, bytes.length, limit, 'bytes');
    return { name, bytes };
  });
}

/** Runs `write`, and names the file if it fails. */
export async function writing<Result>(path: string, write: () => Promise<Result>): Promise<Result> {
  try {
    return await write();
  } catch (cause) {
    if (!(cause as NodeJS.ErrnoException).syscall) throw cause;
    throw new SiltError('io', `Cannot write ${path}: ${reasonOf(cause)}.`, { cause });
  }
}

/** Opens a file for `work` and closes it after. A failure names the file. */
export function withFile(path: string, flags: string, work: (file: FileHandle) => Promise<void>): Promise<void> {
  return writing(path, async () => {
    const file = await open(path, flags);
    await work(file).finally(() => file.close());
  });
}

export const DRAFT_NAME = /^\.(.+)\.[\da-f]{8}\.part$/;

/** A file that is written under a hidden name and renamed once complete, so that nobody ever sees part of it. */
export class Draft {
  readonly path: string;
  readonly #target: string;
  #handle: FileHandle | undefined;

  /** With a `path`, it is a draft that another thread has named. */
  constructor(target: string, path?: string) {
    this.#target = target;
    this.path = path ?? join(dirname(target), `.${basename(target)}.${randomBytes(4).toString('hex')}.part`);
  }

  /** A draft that begins as the first `length` bytes of its target. */
  static async from(target: string, length: number): Promise<Draft> {
    const draft = new Draft(target);
    await draft.#orDiscard(async () => {
      await copyFile(target, draft.path, constants.COPYFILE_FICLONE);
      await truncate(draft.path, length);
    });
    return draft;
  }

  /** After a failure the draft is gone. */
  append(chunks: Iterable<Uint8Array>): Promise<void> {
    return this.#orDiscard(async () => {
      this.#handle ??= await open(this.path, 'a');
      for (const chunk of chunks) await this.#handle.writeFile(chunk);
    });
  }

  /** Puts it on the disk and closes it. Also one that another program wrote to `path`. */
  flush(): Promise<void> {
    return this.#orDiscard(async () => {
      this.#handle ??= await open(this.path, 'r+');
      await this.#handle.datasync();
      await this.#handle.close();
    });
  }

  /** Only once it is flushed, or a power cut could leave the new name on a file whose bytes never reached the disk. */
  rename(): Promise<void> {
    return this.#orDiscard(() => rename(this.path, this.#target));
  }

  async publish(): Promise<void> {
    await this.flush();
    await this.rename();
  }

  async discard(): Promise<void> {
    await this.#handle?.close();
    await rm(this.path, { force: true });
  }

  async #orDiscard(write: () => Promise<void>): Promise<void> {
    try {
      await writing(this.#target, write);
    } catch (error) {
      await Promise.allSettled([this.discard()]);
      throw error;
    }
  }
}

export async function writeWhole(path: string, chunks: Iterable<Uint8Array>): Promise<void> {
  const draft = new Draft(path);
  await draft.append(chunks);
  await draft.publish();
}
