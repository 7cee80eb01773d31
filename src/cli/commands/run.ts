import { constants } from 'node:os';
import { join, parse } from 'node:path';
import { runFilesIn } from '../../node/output/folder.ts';
import { FolderLock } from '../../node/output/lock.ts';
import { ANIMATIONS } from '../../node/output/names.ts';
import { CONSOLE } from '../../simulation/observer.ts';
import { sceneFromArguments, type SceneOptions } from '../arguments.ts';
import { openBackend, type Backend, type BackendOptions } from '../backend.ts';
import { EXIT } from '../exit.ts';
import type { Output } from '../output.ts';
import { printJson, rounded } from '../print.ts';
import { Run, type RunRecord, type RunSettings } from '../run.ts';
import { StopRequest } from '../signals.ts';
import { startIn, type StartOptions } from '../start.ts';
import { warningsIn } from '../warnings.ts';

export interface RunOptions extends SceneOptions, BackendOptions, StartOptions, RunSettings {
  out?: string;
}

function printOutcome({ status, out, stats, wallSeconds }: RunRecord, { format }: Output, resumable: boolean): void {
  const animations = Object.entries(ANIMATIONS).filter(([name]) => format.some((wanted) => wanted === name));
  const results = animations.map(([, file]) => join(out, file)).join(' and ') || out;
  const summary = `at ${rounded(stats.time)} s, after ${wallSeconds} s of work. See ${results}`;
  if (status === 'done') console.log(`Done ${summary}`);
  if (status === 'interrupted') console.log(`Stopped ${summary}${resumable ? '\nAdd --resume to go on.' : ''}`);
}

export async function run(source: string, options: RunOptions): Promise<number> {
  const scene = await sceneFromArguments(source, options);
  const { out = join('out', parse(source).name) } = options;
  // An earlier run is read under the lock. A new folder is made only once the run is sure to start.
  let lock = (await runFilesIn(out)).files.length > 0 ? await FolderLock.take(out) : undefined;
  let backend: Backend | undefined;
  let stop: StopRequest | undefined;
  try {
    let start = await startIn(out, scene, options);
    backend = await openBackend(scene, options);
    if (!lock) {
      lock = await FolderLock.take(out);
      // While the backend opened, another run may have come and gone.
      start = await startIn(out, scene, options);
    }
    stop = new StopRequest();
    const record = await (await Run.create(scene, backend, lock, start, options)).complete(stop);
    for (const { message } of warningsIn(record.stats)) CONSOLE.warn(message);
    if (record.error) console.error(`error: ${record.error.message}`);
    if (options.json) printJson(record);
    else printOutcome(record, start.output, options.checkpoint);
    if (record.status === 'interrupted') return 128 + constants.signals[stop.signal!];
    return record.error ? EXIT.failed : EXIT.done;
  } finally {
    await lock?.release();
    stop?.release();
    backend?.close();
  }
}
