import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { SiltError } from '../../errors.ts';
import { encodePvd } from '../../io/write/vtk.ts';
import { DRAFT_NAME, writeWhole, writing } from '../files.ts';

export const CHECKPOINT = 'checkpoint.silt';
export const RECORD = 'run.json';
export const STATS = 'stats.csv';
export const VTK_SERIES = 'frames.pvd';

const FRAME_FILE = /^frame_(\d{5}|[1-9]\d{5,})\.(csv|ply|vtu|npy|png)$/;
const OTHER_FILE = /^(animation\.(gif|mp4)|frames\.pvd|(stats|probes|colliders)\.csv|run\.json|checkpoint\.silt)$/;

export function frameName(frame: number, extension: string): string {
  return `frame_${String(frame).padStart(5, '0')}.${extension}`;
}

/** NaN for a file that is not a frame. */
export function frameOf(name: string): number {
  return Number(FRAME_FILE.exec(name)?.[1]);
}

/** The files that a run has left in `folder`, and the drafts that it never finished. */
export async function runFilesIn(folder: string): Promise<{ files: string[]; drafts: string[] }> {
  const entries = await writing(folder, () =>
    readdir(folder, { withFileTypes: true }).catch((error: NodeJS.ErrnoException) => {
      if (error.code === 'ENOENT') return [];
      if (error.code !== 'ENOTDIR') throw error;
      throw new SiltError('invalid-argument', `--out needs a folder, but ${folder} is a file or lies in one.`);
    }),
  );
  const isOurs = (name = ''): boolean => FRAME_FILE.test(name) || OTHER_FILE.test(name);
  const obstacle = entries.find((entry) => entry.isDirectory() && isOurs(entry.name));
  if (obstacle) {
    const path = join(folder, obstacle.name);
    throw new SiltError(
      'invalid-argument',
      `${path} is a folder, where a run has a file. Move it, or choose another --out.`,
    );
  }
  const names = entries.map(({ name }) => name).sort();
  return { files: names.filter(isOurs), drafts: names.filter((name) => isOurs(DRAFT_NAME.exec(name)?.[1])) };
}

/** Makes `folder`, and removes its drafts and those files of a run that are `unwanted`. Other files are left alone. */
export async function clearFolder(folder: string, unwanted: (name: string) => boolean): Promise<void> {
  const { files, drafts } = await runFilesIn(folder);
  await writing(folder, async () => {
    await mkdir(folder, { recursive: true });
    for (const name of [...drafts, ...files.filter(unwanted)]) await rm(join(folder, name), { force: true });
  });
}

/** Lists the VTK frames that are in `folder`, with their times. */
export async function writeVtkSeries(folder: string, fps: number): Promise<void> {
  const { files } = await runFilesIn(folder);
  const entries = files.filter((file) => file.endsWith('.vtu')).map((file) => ({ time: frameOf(file) / fps, file }));
  await writeWhole(join(folder, VTK_SERIES), [encodePvd(entries.sort((a, b) => a.time - b.time))]);
}
