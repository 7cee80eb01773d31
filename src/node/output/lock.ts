// Keeps a folder to one run at a time.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { access, constants, mkdir, readFile, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import type { LockOptions } from 'proper-lockfile';
import { SiltError } from '../../errors.ts';
import { writeWhole, writing } from '../files.ts';

const LOCK = '.silt.lock';
const OWNER = '.silt.owner';

/** The retries outlast the lock of a killed run, whose time is rounded up to a second. */
const TIMING: LockOptions = { update: 1000, stale: 4000, retries: { retries: 24, factor: 1, minTimeout: 250 } };

/**
 * The lock has a thread of its own, because a frame on the CPU can hold up this one's timers for minutes, and because
 * the library would take over this one's signals. A lock that is lost needs no answer: `OWNER` settles who goes on.
 */
const HOLDER = `
const { parentPort, workerData: { library, folder, options } } = await import('node:worker_threads');
const { lock } = (await import(library)).default;
lock(folder, { ...options, onCompromised() {} }).then(
  (release) => {
    parentPort.once('message', () => release().catch(() => {}));
    parentPort.postMessage(undefined);
  },
  (error) => parentPort.postMessage({ ...error, message: error.message }),
);`;

export class FolderLock {
  readonly #token = randomUUID();

  private constructor(
    readonly folder: string,
    private readonly holder: Worker,
    private readonly ended: Promise<unknown>,
  ) {}

  /** Makes `folder` if need be. Waits a few seconds for a lock that is there, in case its run is dead. */
  static take(folder: string): Promise<FolderLock> {
    return writing(folder, async () => {
      await mkdir(folder, { recursive: true });
      // The library would spend its retries on this too.
      await access(folder, constants.W_OK);
      const library = pathToFileURL(createRequire(import.meta.url).resolve('proper-lockfile')).href;
      const options = { ...TIMING, lockfilePath: resolve(folder, LOCK) };
      const workerData = { library, folder: resolve(folder), options };
      const holder = new Worker(new URL(`data:text/javascript,${encodeURIComponent(HOLDER)}`), {
        workerData,
        execArgv: [],
      });
      const ended = new Promise((done) => holder.once('exit', done));
      const [error] = (await once(holder, 'message')) as [NodeJS.ErrnoException | undefined];
      if (!error) return new FolderLock(folder, holder, ended);
      if (error.code !== 'ELOCKED') throw error;
      throw new SiltError(
        'invalid-argument',
        `${folder} is in use by another run, which holds ${join(folder, LOCK)}. Stop that run, or choose another --out.`,
      );
    });
  }

  /** Call it before the first write. It shuts out a run that lost the lock while it was suspended. */
  claim(): Promise<void> {
    return writeWhole(join(this.folder, OWNER), [Buffer.from(this.#token)]);
  }

  /** Rejects if the folder has passed to another run since `claim`. */
  async confirm(): Promise<void> {
    if (await this.#owns()) return;
    throw new SiltError('io', `${this.folder} was removed, or taken over by another run, so this one writes no more.`);
  }

  async release(): Promise<void> {
    // What cannot be removed is harmless, and must not hide how the run ended.
    if (await this.#owns()) await rm(join(this.folder, OWNER)).catch(() => {});
    this.holder.postMessage('release');
    await this.ended;
  }

  async #owns(): Promise<boolean> {
    return (await readFile(join(this.folder, OWNER), 'utf8').catch(() => '')) === this.#token;
  }
}
