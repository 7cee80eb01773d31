import { join } from 'node:path';
import type { Picture } from '../../appearance/picture.ts';
import { encodeCsv } from '../../io/write/csv.ts';
import type { Frame } from '../../io/write/frame.ts';
import { encodeNpy } from '../../io/write/npy.ts';
import { encodePly } from '../../io/write/ply.ts';
import { encodePng } from '../../io/write/png.ts';
import { encodeVtu } from '../../io/write/vtk.ts';
import { writeWhole } from '../files.ts';
import { frameName, writeVtkSeries } from './folder.ts';
import { GifFile, type SavedGif } from './gif.ts';
import type { Mark } from './mark.ts';
import { Mp4File, type SavedMp4 } from './mp4.ts';

export const LOGS = ['stats', 'colliders', 'probes'] as const;
export type LogName = (typeof LOGS)[number];

export const ANIMATIONS = { gif: 'animation.gif', mp4: 'animation.mp4' } as const;

/** By name, what it takes to go on with each file that spans frames. */
export type SavedFiles = { [ANIMATIONS.gif]?: SavedGif; [ANIMATIONS.mp4]?: SavedMp4 } & {
  [Log in LogName as `${Log}.csv`]?: Mark;
};

/** One frame of a run. A run that writes only pictures may never read its particles back. */
export interface Snapshot {
  number: number;
  frame(): Frame;
  /** Drawn on first use. */
  picture(): Picture;
}

export interface Series {
  folder: string;
  fps: number;
  /** Frames are written whose number is a multiple of this. */
  every: number;
  saved: SavedFiles;
}

export interface Writer {
  begin?(): Promise<void>;
  write(snapshot: Snapshot): Promise<void>;
  /** Makes its file whole: at each checkpoint, and at the end of any run. */
  save?(): Promise<SavedFiles | void>;
}

function filePerFrame(extension: string, encode: (snapshot: Snapshot) => Iterable<Uint8Array>) {
  return ({ folder }: Series): Writer => ({
    write: (snapshot) => writeWhole(join(folder, frameName(snapshot.number, extension)), encode(snapshot)),
  });
}

function vtkWriter(series: Series): Writer {
  const files = filePerFrame('vtu', ({ frame }) => encodeVtu(frame()))(series);
  const list = (): Promise<void> => writeVtkSeries(series.folder, series.fps);
  let listed = -1;
  return {
    async write(snapshot) {
      await files.write(snapshot);
      // Often enough to open a run in progress, without rewriting a long list for every frame.
      if (snapshot.number <= 1.01 * listed) return;
      listed = snapshot.number;
      await list();
    },
    save: list,
  };
}

function animationWriter(name: string, file: GifFile | Mp4File): Writer {
  return {
    begin: () => file.begin(),
    write: async ({ picture }) => file.add(picture()),
    save: () => file.save().then((state) => state && { [name]: state }),
  };
}

function gifWriter({ folder, fps, every, saved }: Series): Writer {
  return animationWriter(ANIMATIONS.gif, new GifFile(join(folder, ANIMATIONS.gif), fps / every, saved[ANIMATIONS.gif]));
}

function mp4Writer({ folder, fps, every, saved }: Series): Writer {
  return animationWriter(ANIMATIONS.mp4, new Mp4File(join(folder, ANIMATIONS.mp4), fps / every, saved[ANIMATIONS.mp4]));
}

export const WRITERS = {
  gif: gifWriter,
  mp4: mp4Writer,
  png: filePerFrame('png', ({ picture }) => [encodePng(picture())]),
  csv: filePerFrame('csv', ({ frame }) => encodeCsv(frame())),
  ply: filePerFrame('ply', ({ frame }) => encodePly(frame())),
  vtk: vtkWriter,
  npy: filePerFrame('npy', ({ frame }) => encodeNpy(frame())),
} satisfies Record<string, (series: Series) => Writer>;

export type Format = keyof typeof WRITERS;
