import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { extname } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { SiltError } from '../errors.ts';

/** Runs a command line as a process of its own, and rejects with what it printed if it fails. */
export async function spawnSilt(args: string[]): Promise<void> {
  const extension = extname(import.meta.url);
  const main = fileURLToPath(new URL(`./main${extension}`, import.meta.url));
  // A checkout runs its TypeScript through tsx.
  const loader = extension === '.ts' ? ['--import', pathToFileURL(createRequire(main).resolve('tsx')).href] : [];
  await promisify(execFile)(process.execPath, [...loader, main, ...args]).catch((cause: Error) => {
    throw new SiltError('io', cause.message.trim(), { cause });
  });
}
