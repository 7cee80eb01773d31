import { join } from 'node:path';
import type { Picture } from '../../appearance/picture.ts';
import type { Frame } from '../../io/write/frame.ts';
import { Draft } from '../files.ts';
import { frameName, writeVtkSeries } from './folder.ts';
import { GifFile, type SavedGif } from './gif.ts';
import type { Runner } from './jobs.ts';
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
  /** Does its encoding, on this thread or on others. */
  run: Runner;
  /** The frame's buffers, if only one writer needs them. */
  spare: ArrayBuffer[];
}

export interface Series {
  folder: string;
  fps: number;
  /** Frames are written whose number is a multiple of this. */
  every: number;
  saved: SavedFiles;
}

/** A frame that is encoded, but not yet part of the run's files. */
export interface Prepared {
  commit(): Promise<void>;
  discard?(): Promise<void>;
}

export interface Writer {
  begin?(): Promise<void>;
  /** Frames may be prepared while earlier ones still are. They are committed one at a time, in order. */
  prepare(snapshot: Snapshot): Promise<Prepared>;
  /** Makes its file whole: at each checkpoint, and at the end of any run. */
  save?(): Promise<SavedFiles | void>;
}

function filePerFrame(extension: 'png' | 'csv' | 'ply' | 'vtu' | 'npy') {
  return ({ folder }: Series): Writer => ({
    async prepare({ number, frame, picture, run, spare }) {
      const target = join(folder, frameName(number, extension));
      const draft = new Draft(target);
      if (extension === 'png') await run(extension, [picture(), target, draft.path]);
      else await run(extension, [frame(), target, draft.path], spare);
      return { commit: () => draft.rename(), discard: () => draft.discard() };
    },
  });
}

function vtkWriter(series: Series): Writer {
  const files = filePerFrame('vtu')(series);
  const list = (): Promise<void> => writeVtkSeries(series.folder, series.fps);
  let listed = -1;
  return {
    async prepare(snapshot) {
      const file = await files.prepare(snapshot);
      const commit = async (): Promise<void> => {
        await file.commit();
        // Often enough to open a run in progress, without rewriting a long list for every frame.
        if (snapshot.number <= 1.01 * listed) return;
        listed = snapshot.number;
        await list();
      };
      return { ...file, commit };
    },
    save: list,
  };
}

function animationWriter(name: string, file: GifFile | Mp4File, prepare: Writer['prepare']): Writer {
  return {
    begin: () => file.begin(),
    prepare,
    save: () => file.save().then((state) => state && { [name]: state }),
  };
}

function gifWriter({ folder, fps, every, saved }: Series): Writer {
  const file = new GifFile(join(folder, ANIMATIONS.gif), fps / every, saved[ANIMATIONS.gif]);
  return animationWriter(ANIMATIONS.gif, file, async ({ picture, run }) => {
    const indexed = await file.index(picture(), run);
    return { commit: () => file.add(indexed, run) };
  });
}

function mp4Writer({ folder, fps, every, saved }: Series): Writer {
  const file = new Mp4File(join(folder, ANIMATIONS.mp4), fps / every, saved[ANIMATIONS.mp4]);
  return animationWriter(ANIMATIONS.mp4, file, async ({ picture }) => ({ commit: async () => file.add(picture()) }));
}

export const WRITERS = {
  gif: gifWriter,
  mp4: mp4Writer,
  png: filePerFrame('png'),
  csv: filePerFrame('csv'),
  ply: filePerFrame('ply'),
  vtk: vtkWriter,
  npy: filePerFrame('npy'),
} satisfies Record<string, (series: Series) => Writer>;

export type Format = keyof typeof WRITERS;
