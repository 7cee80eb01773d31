import { frameScene } from '../appearance/framing.ts';
import { SiltError } from '../errors.ts';
import { lift, type Bounds } from '../math/vectors.ts';
import { hasFfmpeg } from '../node/output/mp4.ts';
import type { Format } from '../node/output/writers.ts';
import type { ResolvedScene } from '../scene/resolved.ts';

export interface OutputOptions {
  format?: (Format | 'none')[];
  /** By the names that files give them. */
  fields?: string[];
  every?: number;
  size?: number;
  view?: number[];
}

/** What a run writes. */
export interface Output extends Required<Omit<OutputOptions, 'view'>>, Pick<OutputOptions, 'view'> {
  /** What pictures show. The default follows from the duration, so a run that is made longer must keep its own. */
  bounds: Bounds;
}

export const DEFAULT_OUTPUT = {
  format: ['gif'],
  fields: ['velocity', 'material'],
  every: 1,
  size: 800,
} satisfies OutputOptions;

function boundsOf(view: number[], dim: number): Bounds {
  const [min, max] = [view.slice(0, dim), view.slice(dim)];
  if (max.length === dim && min.every((low, axis) => low < max[axis])) return { min: lift(min), max: lift(max) };
  const form = dim === 2 ? 'X0,Y0,X1,Y1' : 'X0,Y0,Z0,X1,Y1,Z1';
  throw new SiltError('invalid-argument', `--view of a ${dim}D scene is ${form}: the low corner, then the high one.`);
}

/** Checks the options. What they leave out is as in the `earlier` part of a resumed run. */
export function outputOf(scene: ResolvedScene, options: OutputOptions, earlier?: Output): Output {
  const { format, fields, every, size, view } = { ...DEFAULT_OUTPUT, ...earlier, ...options };
  if (format.includes('mp4') && !hasFfmpeg()) {
    throw new SiltError('unsupported', '--format mp4 needs ffmpeg on the PATH. Install it, or use gif or png.');
  }
  const bounds = view ? boundsOf(view, scene.dim) : (earlier?.bounds ?? frameScene(scene));
  return { format, fields, every, size, view, bounds };
}
