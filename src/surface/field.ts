import type { Blocks } from './blocks.ts';
import { blur, gaussianTaps } from './blur.ts';
import type { Settings } from './settings.ts';
import { splat, SPLINE_VARIANCE } from './splat.ts';
import type { Walls } from './walls.ts';

export function fieldOf(settings: Settings, blocks: Blocks, walls: Walls, positions: Float64Array): Float64Array {
  const { axes, spread, particleVolume } = settings;
  const taps = gaussianTaps(Math.sqrt(spread ** 2 - SPLINE_VARIANCE));
  const sums = new Float64Array(blocks.nodes);
  splat(blocks, positions, particleVolume, sums);
  splat(blocks, positions, particleVolume, sums, blur(blocks, walls, axes, taps, sums));
  return blur(blocks, walls, axes, taps, sums).map((fill) => fill - 0.5);
}
