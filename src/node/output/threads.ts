import { availableParallelism } from 'node:os';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { SiltError, type SiltErrorCode } from '../../errors.ts';
import type { Jobs, Runner } from './jobs.ts';

/** One core is left to the thread that drives the GPU. */
export const MOST_THREADS = Math.max(1, Math.min(6, availableParallelism() - 1));

const EXTENSION = extname(import.meta.url);
const SCRIPT = EXTENSION === '.ts' ? './thread-from-source.js' : `./thread${EXTENSION}`;

export interface Request {
  id: number;
  name: keyof Jobs;
  args: Parameters<Jobs[keyof Jobs]>;
}

export interface Reply {
  id: number;
  result?: unknown;
  error?: Error;
  code?: SiltErrorCode;
}

interface Thread {
  worker: Worker;
  /** By the id of each request that it has yet to answer. */
  waiting: Map<number, (reply: Omit<Reply, 'id'>) => void>;
}

/** Threads that encode frames. One starts only when a job finds all the others busy. */
export class Threads {
  readonly #threads = new Set<Thread>();
  #requests = 0;

  readonly run: Runner = (name, args, moved) =>
    new Promise((resolve, reject) => {
      const { worker, waiting } = this.#leastBusy();
      const id = this.#requests++;
      worker.postMessage({ id, name, args } satisfies Request, moved);
      waiting.set(id, ({ result, error, code }) => {
        if (error) reject(code ? new SiltError(code, error.message, { cause: error.cause }) : error);
        else resolve(result as never);
      });
    });

  async close(): Promise<void> {
    await Promise.all([...this.#threads].map(({ worker }) => worker.terminate()));
  }

  #leastBusy(): Thread {
    const [best] = [...this.#threads].sort((a, b) => a.waiting.size - b.waiting.size);
    return best?.waiting.size === 0 || this.#threads.size === MOST_THREADS ? best : this.#start();
  }

  #start(): Thread {
    const thread: Thread = {
      worker: new Worker(new URL(SCRIPT, import.meta.url), { execArgv: [] }),
      waiting: new Map(),
    };
    const { worker, waiting } = thread;
    worker.on('message', (reply: Reply) => {
      waiting.get(reply.id)!(reply);
      waiting.delete(reply.id);
    });
    let error = new Error('An encoding thread ended before its work did.');
    worker.on('error', (cause) => (error = cause));
    worker.on('exit', () => {
      this.#threads.delete(thread);
      for (const answer of waiting.values()) answer({ error });
    });
    this.#threads.add(thread);
    return thread;
  }
}
