import type { Bounds } from '../math/vectors.ts';
import type { SavedGif } from '../node/output/gif.ts';
import type { Mark } from '../node/output/mark.ts';
import type { SavedMp4 } from '../node/output/mp4.ts';
import type { SavedFiles } from '../node/output/writer.ts';
import { record, same, valuesOf } from '../simulation/checkpoint/codec.ts';
import { MESH_OPTIONS, type Output } from './output.ts';

/** What a checkpoint holds of the run around the simulation. */
export interface RunState {
  /** The last frame that is written. */
  frame: number;
  output: Output;
  files: SavedFiles;
  /** What `Stepper.save` gave. */
  rapier?: string;
  /** What `saveSkins` gave, once particles have been lost. */
  skins?: string[];
  /** The ends of the colour bar, as far as it has grown. */
  colorRange?: number[];
}

const bounds = record<Bounds>(same('min', 'max'));
const file = record<Mark & SavedGif & SavedMp4>(same('bytes', 'crc', 'frames', 'lasting', 'shown'));

/** Its names in version 1 of the checkpoint. */
export const RUN_STATE = record<RunState>({
  ...same('frame', 'rapier', 'skins', 'colorRange'),
  output: [
    'output',
    record<Output>({
      ...same('format', 'fields', 'every', 'size', 'view', 'color', 'range', 'origin', ...MESH_OPTIONS),
      bounds: ['bounds', bounds],
    }),
  ],
  files: ['files', valuesOf(file)],
});
