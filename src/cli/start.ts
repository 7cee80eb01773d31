// Decides how a run begins in its folder: afresh, or from the checkpoint there.
import { join } from 'node:path';
import { SiltError } from '../errors.ts';
import { badFile, INPUT_LIMITS, textOf } from '../io/read/input.ts';
import { readCheckpoint } from '../node/checkpoint-file.ts';
import { readInput } from '../node/files.ts';
import type { OpenedScene } from '../node/load-scene.ts';
import { CHECKPOINT, RECORD, runFilesIn } from '../node/output/folder.ts';
import { stillHolds } from '../node/output/mark.ts';
import { ANIMATIONS, type SavedFiles } from '../node/output/writers.ts';
import type { Scene } from '../scene/schema.ts';
import type { SavedState } from '../simulation/checkpoint/version-1.ts';
import { outputOf, type OutputOptions } from './output.ts';
import { spelledOut } from './report.ts';
import { RUN_STATE, type RunState } from './run-state.ts';

export interface StartOptions extends OutputOptions {
  overwrite?: boolean;
  resume?: boolean;
}

export interface Start extends RunState {
  /** If it goes on from a checkpoint. Else `frame` is -1. */
  snapshot?: SavedState;
}

const OR_START_AGAIN = 'Choose another --out, or start again with --overwrite.';

/** Whether the folder's run is of this scene, and stopped before its first checkpoint. */
async function stoppedEarly(folder: string, scene: OpenedScene): Promise<boolean> {
  const motionOf = (given: Scene): string => JSON.stringify({ ...given, duration: undefined });
  try {
    const record = JSON.parse(textOf(await readInput(join(folder, RECORD), INPUT_LIMITS.fileBytes)));
    return record.status !== 'done' && motionOf(record.scene) === motionOf(spelledOut(scene));
  } catch {
    // With no record to read, nothing shows that the files are this run's own.
    return false;
  }
}

/** The logs and animations that can go on. One that is gone starts anew. */
async function filesToContinue(folder: string, present: string[], saved: SavedFiles): Promise<SavedFiles> {
  for (const [name, state] of Object.entries(saved)) {
    const path = join(folder, name);
    if (!present.includes(name)) console.error(`warning: ${path} is gone, so it will lack the earlier frames.`);
    else if ('crc' in state && !(await stillHolds(path, state))) {
      throw badFile({ name: path }, 'this has changed since the checkpoint. Move it away, and resume again.');
    }
  }
  return Object.fromEntries(Object.entries(saved).filter(([name]) => present.includes(name)));
}

async function resumeIn(folder: string, present: string[], scene: OpenedScene, options: OutputOptions): Promise<Start> {
  const path = join(folder, CHECKPOINT);
  const snapshot = await readCheckpoint(path, scene.input).catch((cause) => {
    throw cause instanceof SiltError
      ? new SiltError(cause.code, `${cause.message} ${OR_START_AGAIN}`, { cause })
      : cause;
  });
  const run = snapshot.run === undefined ? undefined : RUN_STATE.read(snapshot.run);
  if (!run) throw badFile({ name: path }, 'this checkpoint was made from code, so only restore() takes it.');
  const files = await filesToContinue(folder, present, run.files);
  const output = outputOf(scene, options, run.output);
  const animation = Object.values(ANIMATIONS).find((name) => name in files);
  const changed = (['every', 'size', 'view'] as const).find((key) => String(output[key]) !== String(run.output[key]));
  if (animation && changed) {
    const mend = 'Leave the option out, or move that file away.';
    throw new SiltError(
      'invalid-argument',
      `--${changed} cannot change part-way through ${join(folder, animation)}. ${mend}`,
    );
  }
  return { ...run, output, files, snapshot };
}

/** Changes no file, so a run that is refused leaves the earlier one as it was. */
export async function startIn(folder: string, scene: OpenedScene, options: StartOptions): Promise<Start> {
  const { files } = await runFilesIn(folder);
  if (options.resume && files.includes(CHECKPOINT)) return resumeIn(folder, files, scene, options);
  const start = { frame: -1, output: outputOf(scene, options), files: {} };
  if (files.length === 0 || options.overwrite || (options.resume && (await stoppedEarly(folder, scene)))) return start;
  const message = options.resume
    ? `${folder} has no ${CHECKPOINT}, and holds a run that is finished or of another scene. ${OR_START_AGAIN}`
    : `${folder} holds an earlier run (${files[0]}). Go on with --resume, replace it with --overwrite, or choose another --out.`;
  throw new SiltError('invalid-argument', message);
}
