// What a resumed run may do to its animations and its stage, which can only grow at their ends.
import { join } from 'node:path';
import { SiltError } from '../errors.ts';
import { ANIMATIONS, STAGE } from '../node/output/names.ts';
import type { SavedFiles } from '../node/output/writer.ts';
import type { Output } from './output.ts';
import { count } from './print.ts';

/** A run at its checkpoint, with the options that it goes on with. */
interface Resumed {
  frame: number;
  /** The last frame that it has written. */
  reached?: number;
  output: Output;
  files: SavedFiles;
}

const FORMATS = Object.keys(ANIMATIONS) as (keyof typeof ANIMATIONS)[];

/** `present` are the folder's files, and `earlier` the options at the checkpoint. */
export function refuseToSpoilAnimations(folder: string, present: string[], run: Resumed, earlier: Output): void {
  const { frame, reached = frame, output, files } = run;
  const changed = (['every', 'size', 'view', 'color', 'range'] as const).find(
    (key) => String(output[key]) !== String(earlier[key]),
  );
  for (const format of FORMATS) {
    const name = ANIMATIONS[format];
    const path = join(folder, name);
    if (name in files && changed) {
      const mend = 'Leave the option out, or move that file away.';
      throw new SiltError('invalid-argument', `--${changed} cannot change part-way through ${path}. ${mend}`);
    }
    // Only frames past the checkpoint can have made an animation that the checkpoint does not know.
    if (output.format.includes(format) && present.includes(name) && !(name in files) && reached <= frame) {
      throw new SiltError('invalid-argument', `${path} is not part of this run, and would be lost. Move it away.`);
    }
  }
}

/** All the clips of a stage must have the same prims and attributes. */
export function refuseToSpoilStage(folder: string, present: string[], output: Output, earlier: Output): void {
  const keys = ['fields', 'surface', 'surfaceMaterials', 'particles'] as const;
  const changed = keys.find((key) => String(output[key]) !== String(earlier[key]));
  if (!changed || !present.some((name) => name.endsWith('.usdc'))) return;
  const option = changed.replace('Materials', '-materials').replace('particles', 'no-particles');
  const mend = 'Leave the option out, or move the .usdc files away.';
  throw new SiltError('invalid-argument', `--${option} cannot change part-way through ${join(folder, STAGE)}. ${mend}`);
}

/** Warnings of the frames that each animation lacks, or is about to. */
export function animationGaps(folder: string, { frame, output, files }: Resumed): string[] {
  const due = Math.floor(frame / output.every) + 1;
  return FORMATS.flatMap((format) => {
    const path = join(folder, ANIMATIONS[format]);
    const saved = files[ANIMATIONS[format]];
    if (!output.format.includes(format)) {
      return saved ? [`--format leaves out ${format}, so ${path} will have a gap if it is taken up again.`] : [];
    }
    const missing = due - (saved?.frames ?? 0);
    const lack = `${path} lacks ${count(missing)} of the ${count(due)} frames so far, which only a new run can make.`;
    return missing > 0 ? [lack] : [];
  });
}
