import { appendFile, mkdir, readdir, rm, truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SiltError } from '../../errors.ts';
import type { Stats } from '../../scene/simulator.ts';
import { DRAFT_NAME, writing } from '../files.ts';

const RUN_FILE = /^(frame_\d{5,}\.(csv|ply|vtu|npy|png)|animation\.(gif|mp4)|frames\.pvd|stats\.csv|run\.json)$/;

export function frameName(frame: number, extension: string): string {
  return `frame_${String(frame).padStart(5, '0')}.${extension}`;
}

/** The files that an earlier run left in `folder`. Throws if there are any, unless they may be overwritten. */
export async function earlierRunIn(folder: string, overwrite: boolean): Promise<string[]> {
  const names = await writing(folder, () =>
    readdir(folder).catch((error: NodeJS.ErrnoException) => {
      if (error.code === 'ENOENT') return [];
      if (error.code !== 'ENOTDIR') throw error;
      throw new SiltError('invalid-argument', `--out needs a folder, but ${folder} is a file or lies in one.`);
    }),
  );
  const earlier = names.filter((name) => RUN_FILE.test(name.replace(DRAFT_NAME, '$1')));
  if (earlier.length > 0 && !overwrite) {
    const message = `${folder} holds an earlier run (${earlier[0]}). Choose another --out, or pass --overwrite.`;
    throw new SiltError('invalid-argument', message);
  }
  return earlier;
}

/** Makes `folder` ready for a run. Files that no run wrote are left alone. */
export async function prepareFolder(folder: string, overwrite: boolean): Promise<void> {
  const earlier = await earlierRunIn(folder, overwrite);
  await writing(folder, async () => {
    await mkdir(folder, { recursive: true });
    for (const name of earlier) await rm(join(folder, name));
  });
}

/** stats.csv. It grows a whole row at a time, so that a run can be followed. */
export class StatsTable {
  readonly #path: string;
  #bytes = 0;

  constructor(folder: string) {
    this.#path = join(folder, 'stats.csv');
  }

  async add(frame: number, stats: Stats): Promise<void> {
    const cells = Object.entries({ frame, ...stats }).filter(([, value]) => typeof value === 'number');
    const header = this.#bytes === 0 ? cells.map(([name]) => name).join() + '\n' : '';
    const text = header + cells.map(([, value]) => value).join() + '\n';
    await writing(this.#path, async () => {
      // Of two runs that start in one folder at the same moment, only one can create the file.
      if (header) await writeFile(this.#path, '', { flag: 'wx' });
      await appendFile(this.#path, text).catch(async (error) => {
        await truncate(this.#path, this.#bytes);
        throw error;
      });
    });
    this.#bytes += text.length;
  }
}
