// Lists and clears the files of a run.
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { SiltError } from '../../errors.ts';
import { encodePvd } from '../../io/write/vtk.ts';
import { DRAFT_NAME, writeWhole, writing } from '../files.ts';
import { FRAME_FILE, isOurs, isVtkSeries, VTK_SERIES } from './names.ts';

/** The files that a run has left in `folder`, and the drafts that it never finished. */
export async function runFilesIn(folder: string): Promise<{ files: string[]; drafts: string[] }> {
  const entries = await writing(folder, () =>
    readdir(folder, { withFileTypes: true }).catch((error: NodeJS.ErrnoException) => {
      if (error.code === 'ENOENT') return [];
      if (error.code !== 'ENOTDIR') throw error;
      throw new SiltError('invalid-argument', `--out needs a folder, but ${folder} is a file or lies in one.`);
    }),
  );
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

type Frames = { frame: number; file: string }[];

/** The frames in `folder` that have this extension, in order, by what their names begin with. */
export async function seriesIn(folder: string, extension: string): Promise<Map<string, Frames>> {
  const all = new Map<string, Frames>();
  for (const file of (await runFilesIn(folder)).files) {
    const [, series, frame, found] = FRAME_FILE.exec(file) ?? [];
    if (found === extension) (all.get(series) ?? all.set(series, []).get(series)!).push({ frame: Number(frame), file });
  }
  for (const frames of all.values()) frames.sort((a, b) => a.frame - b.frame);
  return all;
}

/** Lists each series of VTK frames that is in `folder`, with their times. A list whose frames are gone is emptied. */
export async function writeVtkSeries(folder: string, fps: number, meshes: boolean): Promise<void> {
  const all = await seriesIn(folder, 'vtu');
  const listed = (await runFilesIn(folder)).files
    .filter(isVtkSeries)
    .map((name) => VTK_SERIES.exec(name)![1] ?? 'frame');
  for (const series of new Set([...listed, ...all.keys()])) {
    if (series !== 'frame' && !meshes) continue;
    const entries = (all.get(series) ?? []).map(({ frame, file }) => ({ time: frame / fps, file }));
    await writeWhole(join(folder, `${series === 'frame' ? 'frames' : series}.pvd`), [encodePvd(entries)]);
  }
}
