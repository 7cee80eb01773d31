// A Gaussian blur, an axis at a time, as a normalized convolution (Knutsson and Westin 1993): a node counts by its weight,
// which starts as its share of open space. So values carry on into colliders, and never through a thin one. The vertical
// axis goes last, when the level has been carried sideways into any slope.
import { NO_NODE, type Blocks } from './blocks.ts';
import { cutFlag, type Walls } from './walls.ts';

/** The most nodes each way. */
export const MOST_TAPS = 7;
/** A node that has seen a quarter of its neighbourhood counts in full. */
export const TRUST = 4;

/** Weights from the middle outward, which add up to 1 over both sides. */
export function gaussianTaps(deviation: number): number[] {
  const length = 1 + Math.min(Math.ceil(2.5 * deviation), MOST_TAPS);
  const taps = Array.from({ length }, (_, away) => Math.exp(-0.5 * (away / deviation) ** 2));
  const total = 2 * taps.reduce((sum, tap) => sum + tap) - taps[0];
  return taps.map((tap) => tap / total);
}

/** `weighted` holds values times the open share. The result holds plain values. Where there is no block, the value is 0. */
export function blur(
  blocks: Blocks,
  walls: Walls,
  axes: number[],
  taps: number[],
  weighted: Float64Array,
): Float64Array {
  let [values, weights] = [weighted, walls.open];
  for (const axis of axes) {
    const [nextValues, nextWeights] = [new Float64Array(blocks.nodes), new Float64Array(blocks.nodes)];
    for (let node = 0; node < blocks.nodes; node++) {
      let [sum, weight] = [taps[0] * values[node], taps[0] * weights[node]];
      for (let way = -1; way <= 1; way += 2) {
        const cut = cutFlag(axis, way > 0);
        for (let away = 1, other = node; away < taps.length; away++) {
          if (other !== NO_NODE && walls.flags[other] & cut) break;
          other = blocks.step(node, axis, way * away);
          sum += other === NO_NODE ? 0 : taps[away] * values[other];
          weight += taps[away] * (other === NO_NODE ? 1 : weights[other]);
        }
      }
      nextWeights[node] = axis === axes.at(-1) ? 1 : Math.min(TRUST * weight, 1);
      nextValues[node] = (nextWeights[node] * sum) / Math.max(weight, 1e-3);
    }
    [values, weights] = [nextValues, nextWeights];
  }
  return values;
}
