// Decides how a run begins in its folder: afresh, or from the checkpoint there.
import { join } from 'node:path';
import { SiltError } from '../errors.ts';
import { badFile, textOf } from '../io/read/input.ts';
import { readCheckpoint } from '../node/checkpoint-file.ts';
import { readInput } from '../node/files.ts';
import type { OpenedScene } from '../node/load-scene.ts';
import { runFilesIn } from '../node/output/folder.ts';
import { refuseToReplaceInputs } from '../node/output/inputs.ts';
import { lastFrameIn } from '../node/output/log.ts';
import { changedSinceCheckpoint, stillHolds } from '../node/output/mark.ts';
import { CHECKPOINT, EXTRAS, frameOf, isClaimed, RECORD, STATS, type Claims } from '../node/output/names.ts';
import type { SavedFiles } from '../node/output/writer.ts';
import type { Scene } from '../scene/schema.ts';
import type { SavedState } from '../simulation/checkpoint/version-1.ts';
import { CONSOLE } from '../simulation/observer.ts';
import { claimsOf, outputOf, type OutputOptions } from './output.ts';
import { spelledOut } from './report.ts';
import { animationGaps, refuseToSpoilAnimations, refuseToSpoilStage } from './resume-checks.ts';
import { RUN_STATE, type RunState } from './run-state.ts';

export interface StartOptions extends OutputOptions {
  overwrite?: boolean;
  resume?: boolean;
}

export interface Start extends RunState {
  /** If it goes on from a checkpoint. Else `frame` is -1. */
  snapshot?: SavedState;
  /** If it resumes: the last frame that the run has written, which may lie past its checkpoint. */
  reached?: number;
  /** Those of the run that the folder holds. Files that it does not claim are the user's. */
  claims: Claims;
}

const OR_START_AGAIN = 'Choose another --out, or start again with --overwrite.';

interface EarlierRecord extends Claims {
  status: string;
  scene: Scene;
}

/** The folder's run.json, if Silt wrote it. */
async function recordIn(folder: string): Promise<EarlierRecord | undefined> {
  try {
    const record = JSON.parse(textOf(await readInput(join(folder, RECORD))));
    return typeof record.silt === 'string' ? record : undefined;
  } catch {
    return undefined;
  }
}

/** A record that names no solver is from before these had today's defaults, or were written out at all. */
const LATER_DEFAULTS = ['solver', 'sleep', 'highAccuracy', 'wallFunction', 'bulkModulus', 'youngModulus'];

function sameMotion(recorded: Scene, scene: Scene): boolean {
  const ignored = ['duration', ...(recorded.solver ? [] : LATER_DEFAULTS)];
  const text = (each: Scene): string =>
    JSON.stringify(each, (key, value) => (ignored.includes(key) ? undefined : value));
  return text(recorded) === text(scene);
}

function refuseToLoseInputs(folder: string, names: string[], scene: OpenedScene): Promise<void> {
  return refuseToReplaceInputs(
    names.map((name) => join(folder, name)),
    scene.files,
  );
}

/** A frame's row of stats is written before all its other files. */
async function reachedIn(folder: string, present: string[]): Promise<number> {
  return present.includes(STATS) ? lastFrameIn(join(folder, STATS)) : -1;
}

/** The logs and animations that can go on. One that is gone starts anew. */
async function filesToContinue(folder: string, present: string[], saved: SavedFiles): Promise<SavedFiles> {
  for (const [name, state] of Object.entries(saved)) {
    const path = join(folder, name);
    if (!present.includes(name)) CONSOLE.warn(`${path} is gone, so it will lack the earlier frames.`);
    else if ('crc' in state && !(await stillHolds(path, state))) {
      throw changedSinceCheckpoint(path);
    }
  }
  return Object.fromEntries(Object.entries(saved).filter(([name]) => present.includes(name)));
}

async function resumeIn(
  folder: string,
  present: string[],
  scene: OpenedScene,
  options: OutputOptions,
): Promise<Omit<Start, 'claims'>> {
  const path = join(folder, CHECKPOINT);
  const snapshot = await readCheckpoint(path, scene).catch((cause) => {
    throw cause instanceof SiltError
      ? new SiltError(cause.code, `${cause.message} ${OR_START_AGAIN}`, { cause })
      : cause;
  });
  const run = snapshot.run === undefined ? undefined : RUN_STATE.read(snapshot.run);
  if (!run) throw badFile({ name: path }, 'this checkpoint was made from code, so only restore() takes it.');
  const kept = (name: string): boolean => frameOf(name) <= run.frame;
  await refuseToLoseInputs(
    folder,
    present.filter((name) => !kept(name)),
    scene,
  );
  const files = await filesToContinue(folder, present, run.files);
  const output = outputOf(scene, options, run.output);
  const start = { ...run, output, files, snapshot, reached: await reachedIn(folder, present) };
  refuseToSpoilAnimations(folder, present, start, run.output);
  refuseToSpoilStage(folder, present, output, run.output);
  for (const gap of animationGaps(folder, start)) CONSOLE.warn(gap);
  return start;
}

async function startAmong(
  folder: string,
  files: string[],
  record: EarlierRecord | undefined,
  scene: OpenedScene,
  options: StartOptions,
): Promise<Omit<Start, 'claims'>> {
  if (options.resume && files.includes(CHECKPOINT)) return resumeIn(folder, files, scene, options);
  const start = { frame: -1, output: outputOf(scene, options), files: {} };
  if (files.length === 0) return start;
  await refuseToLoseInputs(folder, files, scene);
  // A run writes its record first, so without one these files only happen to have a run's names.
  if (!record && !files.includes(CHECKPOINT)) {
    const fault = `has the name of a run's file, but no ${RECORD} or ${CHECKPOINT} of Silt's shows that a run wrote it`;
    throw new SiltError('invalid-argument', `${join(folder, files[0])} ${fault}. Remove it, or choose another --out.`);
  }
  if (options.overwrite) return start;
  // It stopped before its first checkpoint.
  if (options.resume && record!.status !== 'done' && sameMotion(record!.scene, spelledOut(scene))) {
    return { ...start, reached: await reachedIn(folder, files) };
  }
  const message = options.resume
    ? `${folder} has no ${CHECKPOINT}, and holds a run that is finished or of another scene. ${OR_START_AGAIN}`
    : `${folder} holds an earlier run (${files[0]}). Go on with --resume, replace it with --overwrite, or choose another --out.`;
  throw new SiltError('invalid-argument', message);
}

/** Changes no file, so a run that is refused leaves the earlier one as it was. */
export async function startIn(folder: string, scene: OpenedScene, options: StartOptions): Promise<Start> {
  const { files } = await runFilesIn(folder);
  const record = files.includes(RECORD) ? await recordIn(folder) : undefined;
  const claims: Claims =
    record ?? (files.includes(CHECKPOINT) && options.resume ? { meshes: true, extras: EXTRAS } : {});
  const ours = files.filter((name) => isClaimed(name, claims));
  const start = await startAmong(folder, ours, record, scene, options);
  const foreign = files.find((name) => !ours.includes(name) && isClaimed(name, claimsOf(scene, start.output)));
  if (!foreign) return { ...start, claims };
  const fault = `has the name of a run's file, but no run in that folder wrote ${EXTRAS.includes(foreign) ? 'it' : 'meshes'}`;
  throw new SiltError('invalid-argument', `${join(folder, foreign)} ${fault}. Move it, or choose another --out.`);
}
