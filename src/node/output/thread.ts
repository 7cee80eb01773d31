// What each of a run's encoding threads does.
import { parentPort } from 'node:worker_threads';
import { SiltError } from '../../errors.ts';
import { onThisThread } from './jobs.ts';
import type { Reply, Request } from './threads.ts';

const reply = (message: Reply): void => parentPort!.postMessage(message);

parentPort!.on('message', ({ id, name, args }: Request) => {
  onThisThread(name, args).then(
    (result) => reply({ id, result }),
    // A copy of an error keeps its message and stack, but neither its class nor its code.
    (error) => reply({ id, error, code: error instanceof SiltError ? error.code : undefined }),
  );
});
