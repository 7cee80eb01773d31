// A Gaussian blur, an axis at a time, as a normalized convolution (Knutsson and Westin 1993): a node counts by its weight,
// which starts from its share of open space. So values carry on into colliders, and never through a thin one. The vertical
// axis goes last, when the level has been carried sideways into any slope.
import { saturate } from '../math/scalars.ts';
import { NO_NODE, type Blocks } from './blocks.ts';
import type { Settings } from './settings.ts';
import { cutFlag, type Walls } from './walls.ts';

/** The most nodes each way, which keeps a pass to the next block. */
const MOST_TAPS = 7;
/** The widest Gaussian that they hold. */
const WIDEST = 2.9;
/** Of the splat's B-spline, in voxels². */
const SPLINE_VARIANCE = 0.25;

export const BLUR_NUMBERS = {
  /** A node that has seen a quarter of its neighbourhood counts in full. */
  TRUST: 4,
  LEAST_WEIGHT: 0.001,
  /** A lone drop at the finest resolution comes to half of this between two passes. */
  MOST_FILL: 32,
  CONTRAST: 1.5,
};
const { TRUST, LEAST_WEIGHT, MOST_FILL, CONTRAST } = BLUR_NUMBERS;

export interface BlurPass {
  axis: number;
  /** Weights from the middle outward, which add up to 1 over both sides. */
  taps: number[];
  /** The last of its round. */
  ends: boolean;
}

function passesFor(axes: number[], deviation: number): BlurPass[] {
  const rounds = Math.ceil((deviation / WIDEST) ** 2);
  const each = deviation / Math.sqrt(rounds);
  const length = 1 + Math.min(Math.ceil(2.5 * each), MOST_TAPS);
  const bell = Array.from({ length }, (_, away) => Math.exp(-0.5 * (away / each) ** 2));
  const total = 2 * bell.reduce((sum, tap) => sum + tap) - bell[0];
  const taps = bell.map((tap) => tap / total);
  const round = axes.map((axis) => ({ axis, taps, ends: axis === axes.at(-1) }));
  return Array.from({ length: rounds }, () => round).flat();
}

export function blursFor({ axes, spread, width }: Settings): Record<'narrow' | 'wide', BlurPass[]> {
  return { narrow: passesFor(axes, Math.sqrt(spread ** 2 - SPLINE_VARIANCE)), wide: passesFor(axes, width) };
}

/** Leaves out how densely the particles lie deeper in, which would show in a smoothed surface. */
export const sharpened = (fill: number): number => saturate(0.5 + CONTRAST * (fill - 0.5));

/** Past the last block, space is empty and as open as before. */
export function blur(blocks: Blocks, walls: Walls, passes: BlurPass[], values: Float64Array): Float64Array {
  // Squared, since the little that a node in a wall gets of the particles tells little about them.
  const first = walls.open.map((open) => open * open);
  let weights = first;
  for (const { axis, taps, ends } of passes) {
    const nextValues = new Float64Array(blocks.nodes);
    const nextWeights = new Float64Array(blocks.nodes);
    for (let node = 0; node < blocks.nodes; node++) {
      let weight = taps[0] * weights[node];
      let sum = weight * values[node];
      for (let way = -1; way <= 1; way += 2) {
        const cut = cutFlag(axis, way > 0);
        for (let away = 1, last = node; away < taps.length && !(walls.flags[last] & cut); away++) {
          const other = blocks.step(node, axis, way * away);
          if (other !== NO_NODE) sum += taps[away] * weights[(last = other)] * values[other];
          weight += taps[away] * weights[last];
        }
      }
      nextValues[node] = Math.min(sum / Math.max(weight, LEAST_WEIGHT), MOST_FILL);
      nextWeights[node] = Math.min(TRUST * weight, 1);
    }
    [values, weights] = [nextValues, ends ? first : nextWeights];
  }
  return values;
}
