// Turns the fill into a depth under the surface, and smooths that. A wide blur shrinks what is curved, so it is made twice,
// and the second's change is taken back (Tukey's twicing). Only small changes are made: they are the particles' own
// unevenness, while large ones would be drops, sheets and edges.
import { clamp } from '../math/scalars.ts';
import type { Settings } from './settings.ts';

export const LEVEL_NUMBERS = {
  /** A logistic curve of this slope is close to a blurred step. */
  LOGISTIC: 1.6,
  FAINTEST: 0.005,
  /** The deviation of a step that `sharpened` leaves, as a share of the spread. */
  SHARPENED: 0.6,
  TWICING: 0.8,
  /** In units of the scale: the largest change that is made, and the losses of depth that show an edge and thin material. */
  BUMP: 0.8,
  SHARP: 1,
  THIN: 1.7,
  /** Depth counts only up to this much more than the blurred body has. */
  CROWDED: 0.3,
};
const { LOGISTIC, FAINTEST, SHARPENED, TWICING, BUMP, SHARP, THIN, CROWDED } = LEVEL_NUMBERS;

export interface Levels {
  /** In voxels, and positive inside. */
  depths: Float64Array;
  /** From 0 in drops and sheets to 1 in a body. */
  bulk: Float64Array;
  /** From 0 where the surface is flat to 1 where it is sharply curved. */
  rough: Float64Array;
}

/** Under a flat surface that has been blurred by one voxel. */
function depthOf(fill: number): number {
  const share = clamp(fill, FAINTEST, 1 - FAINTEST);
  return Math.log(share / (1 - share)) / LOGISTIC;
}

const below = (value: number, limit: number): number => Math.exp(-((value / limit) ** 4));

export function levelOf(settings: Settings, fill: Float64Array, wide: Float64Array, wider: Float64Array): Levels {
  const { spread, width, scale, strength } = settings;
  const once = Math.hypot(width, SHARPENED * spread);
  const twice = Math.hypot(once, width);
  const bulk = new Float64Array(fill.length);
  const rough = new Float64Array(fill.length);
  const depths = fill.map((own, node) => {
    const depth = spread * depthOf(own);
    const blurred = once * depthOf(wide[node]);
    const change = blurred - depth + TWICING * (blurred - twice * depthOf(wider[node]));
    // A clump of particles just under the surface is no detail to keep.
    const crowding = Math.max(depth - Math.max(blurred, 0) - CROWDED * scale, 0);
    const loss = Math.min(blurred - depth + crowding, 0);
    bulk[node] = below(loss, THIN * scale);
    rough[node] = Math.min(((blurred - depth) / scale) ** 2, 1);
    return depth + strength * below(loss, SHARP * scale) * below(change + crowding, BUMP * scale) * change;
  });
  return { depths, bulk, rough };
}
