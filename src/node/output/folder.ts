import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { SiltError } from '../../errors.ts';
import { MATERIAL_LIBRARY } from '../../io/write/obj.ts';
import { encodePvd } from '../../io/write/vtk.ts';
import { DRAFT_NAME, writeWhole, writing } from '../files.ts';

export const CHECKPOINT = 'checkpoint.silt';
export const RECORD = 'run.json';
export const STATS = 'stats.csv';
export const STAGE = 'stage.usda';
export const ARCHIVE = 'run.npz';
export const RASTERS = ['max_depth.tif', 'max_speed.tif', 'deposit.tif'] as const;
/** Users may well have made files of these names from a run's frames. They are a run's only if its record lists them. */
export const EXTRAS = ['gauges.csv', ARCHIVE, ...RASTERS];
export const COLLIDER_MESHES = 'colliders_00000.obj';

const FRAME_FILE = /^(frame|surface|skin_\w+)_(\d{5}|[1-9]\d{5,})\.(ply|vtu|obj|(?<=^frame.*)(?:csv|npy|png|usdc))$/;
const VTK_SERIES = /^(?:frames|(surface|skin_\w+))\.pvd$/;
const OTHER_FILE = /^(animation\.(gif|mp4)|(stats|probes|colliders)\.csv|run\.json|checkpoint\.silt)$/;

export function frameName(frame: number, extension: string, series = 'frame'): string {
  return `${series}_${String(frame).padStart(5, '0')}.${extension}`;
}

/** NaN for a file that is not a frame. */
export function frameOf(name: string): number {
  return Number(FRAME_FILE.exec(name)?.[2]);
}

/** Whether only a run with `--surface`, `obj` or `usd` writes this one of a run's files. Beside any other run, it is the user's. */
function isMeshFile(name: string): boolean {
  return /^(surface|skin_)|\.(obj|usd[ac])$/.test(name);
}

/** Which of the files that not every run writes are a run's. */
export interface Claims {
  meshes?: boolean;
  extras?: string[];
}

export function isClaimed(name: string, { meshes = false, extras = [] }: Claims): boolean {
  return isMeshFile(name) ? meshes : !EXTRAS.includes(name) || extras.includes(name);
}

export function joinClaims(one: Claims, other: Claims): Claims {
  const extras = EXTRAS.filter((name) => [one, other].some((claims) => isClaimed(name, claims)));
  return { meshes: one.meshes || other.meshes || undefined, extras: extras.length > 0 ? extras : undefined };
}

function isOurs(name = ''): boolean {
  return (
    [STAGE, COLLIDER_MESHES, MATERIAL_LIBRARY, ...EXTRAS].includes(name) ||
    [FRAME_FILE, VTK_SERIES, OTHER_FILE].some((form) => form.test(name))
  );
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

export const isVtkSeries = (name: string): boolean => VTK_SERIES.test(name);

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
