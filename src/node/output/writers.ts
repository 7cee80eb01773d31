import { join } from 'node:path';
import type { Picture } from '../../io/picture/picture.ts';
import { encodeCsv } from '../../io/write/csv.ts';
import type { Frame } from '../../io/write/frame.ts';
import { GIF_TRAILER, GifEncoder } from '../../io/write/gif.ts';
import { encodeNpy } from '../../io/write/npy.ts';
import { encodePly } from '../../io/write/ply.ts';
import { encodePng } from '../../io/write/png.ts';
import { encodePvd, encodeVtu } from '../../io/write/vtk.ts';
import { Draft, writeWhole } from '../files.ts';
import { frameName } from './folder.ts';
import { Mp4File } from './mp4.ts';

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
}

export interface Writer {
  write(snapshot: Snapshot): Promise<void>;
  /** Also called after a run that failed or was stopped, to keep what it made. */
  close?(): Promise<void>;
}

function filePerFrame(extension: string, encode: (snapshot: Snapshot) => Iterable<Uint8Array>) {
  return ({ folder }: Series): Writer => ({
    write: (snapshot) => writeWhole(join(folder, frameName(snapshot.number, extension)), encode(snapshot)),
  });
}

function vtkWriter(series: Series): Writer {
  const { folder, fps, every } = series;
  const files = filePerFrame('vtu', ({ frame }) => encodeVtu(frame()))(series);
  let [written, listed] = [0, 0];
  const list = (): Promise<void> => {
    listed = written;
    const frames = Array.from({ length: written }, (_, index) => index * every);
    const entries = frames.map((frame) => ({ time: frame / fps, file: frameName(frame, 'vtu') }));
    return writeWhole(join(folder, 'frames.pvd'), [encodePvd(entries)]);
  };
  return {
    async write(snapshot) {
      await files.write(snapshot);
      written = snapshot.number / every + 1;
      // Often enough to open a run in progress, without rewriting a long list for every frame.
      if (written > 1.01 * listed) await list();
    },
    close: list,
  };
}

function gifWriter({ folder, fps, every }: Series): Writer {
  const draft = new Draft(join(folder, 'animation.gif'));
  const encoder = new GifEncoder(every / fps);
  let sound = false;
  return {
    async write({ picture }) {
      const bytes = encoder.encode(picture());
      sound = false;
      await draft.append([bytes]);
      sound = true;
    },
    async close() {
      if (!sound) return;
      await draft.append([GIF_TRAILER]);
      await draft.publish();
    },
  };
}

function mp4Writer({ folder, fps, every }: Series): Writer {
  const video = new Mp4File(join(folder, 'animation.mp4'), fps / every);
  return { write: ({ picture }) => video.add(picture()), close: () => video.close() };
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
