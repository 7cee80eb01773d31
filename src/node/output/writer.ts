// What a run gives its writers, and what they share.
import { join } from 'node:path';
import type { Picture } from '../../appearance/picture.ts';
import type { Frame } from '../../io/write/frame.ts';
import type { Mesh } from '../../io/write/mesh.ts';
import type { StageContents } from '../../io/write/usd/stage.ts';
import type { Bounds, Vec3 } from '../../math/vectors.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import type { ColliderState, ParticleField } from '../../simulation/simulator.ts';
import { allFinished } from '../all-finished.ts';
import { Draft } from '../files.ts';
import type { SavedGif } from './gif.ts';
import type { Runner } from './jobs.ts';
import type { Mark } from './mark.ts';
import type { SavedMp4 } from './mp4.ts';
import type { ANIMATIONS, ARCHIVE, LogName, RASTERS } from './names.ts';

/** By name, what it takes to go on with each file that spans frames. */
export type SavedFiles = { [ANIMATIONS.gif]?: SavedGif; [ANIMATIONS.mp4]?: SavedMp4; [ARCHIVE]?: Mark } & {
  [Raster in (typeof RASTERS)[number]]?: object;
} & {
  [Log in LogName as `${Log}.csv`]?: Mark;
};

/** One frame of a run. A run that writes only pictures may never read its particles back. */
export interface OutputFrame {
  number: number;
  /** The particles, with the run's fields and any `more`. */
  frame(more?: ParticleField[]): Frame;
  /** One for each material. */
  surfaces: Mesh[];
  skins: Mesh[];
  colliders: ColliderState[];
  /** Drawn on first use. */
  picture(): Picture | Promise<Picture>;
  /** Does its encoding, on this thread or on others. */
  run: Runner;
  /** The frame's buffers, if only one writer needs them. */
  spare: ArrayBuffer[];
}

export interface WriterOptions {
  folder: string;
  scene: ResolvedScene;
  /** What pictures show. */
  view: Bounds;
  /** What the points of a stage count from. */
  origin?: Vec3;
  /** Whether to write a file of particles for each frame. */
  particles: boolean;
  contents: Omit<StageContents, 'colliders'>;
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
  prepare(output: OutputFrame): Promise<Prepared>;
  /** Makes its file whole: at each checkpoint, and at the end of any run. */
  save?(): Promise<SavedFiles | void>;
}

/** By the name of each file, what writes a draft of it. */
export type Drafters = Record<string, (target: string, path: string) => Promise<void>>;

/** If one file fails, none is left behind. */
export async function drafted(folder: string, files: Drafters): Promise<Prepared> {
  const targets = Object.keys(files).map((name) => join(folder, name));
  const drafts = targets.map((target) => new Draft(target));
  const discard = async (): Promise<void> => void (await Promise.allSettled(drafts.map((draft) => draft.discard())));
  try {
    await allFinished(Object.values(files).map(async (write, at) => write(targets[at], drafts[at].path)));
  } catch (error) {
    await discard();
    throw error;
  }
  const commit = async (): Promise<void> => {
    for (const draft of drafts) await draft.rename();
  };
  return { commit, discard };
}

/** Adds a file that lists the frames, which `list` writes. */
export function listing(list: () => Promise<void>, files: Writer): Writer {
  let listed = -1;
  return {
    async prepare(output) {
      const file = await files.prepare(output);
      const commit = async (): Promise<void> => {
        await file.commit();
        // Often enough to open a run in progress, without rewriting a long list for every frame.
        if (output.number <= 1.01 * listed) return;
        listed = output.number;
        await list();
      };
      return { ...file, commit };
    },
    save: list,
  };
}
