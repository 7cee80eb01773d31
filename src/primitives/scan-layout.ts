import type { Tuning } from './tuning.ts';

/** No device asks for a coarser alignment of storage bindings. */
export const ALIGNMENT = 256;

/** Bindings that a call may leave out. Each then gets a range of its own at the start of the scratch buffer. */
export const OPTIONAL_BINDINGS = [
  'input',
  'inputTail',
  'output',
  'outputTail',
  'countBuffer',
  'total',
  'tileSums',
] as const;

export const FIRST_LEVEL_OFFSET = OPTIONAL_BINDINGS.length * ALIGNMENT;

export function alignUp(value: number, multiple: number): number {
  return multiple * Math.ceil(value / multiple);
}

/** How many groups of four of `count` values are bound as vectors. The rest must start where a binding can. */
export function boundQuads(count: number): number {
  return count % 4 === 0 ? count / 4 : (ALIGNMENT / 16) * Math.floor(count / (ALIGNMENT / 4));
}

export function tileCount(count: number, { threads, quads }: { threads: number; quads: number }): number {
  return Math.max(1, Math.ceil(boundQuads(count) / (threads * quads)));
}

/** Up to this many tiles, each adds up the sums before it by itself, and no level above is needed. */
export function needsLevelAbove(tiles: number, tuning: Tuning): boolean {
  return tiles > 4 * tuning.scan.threads;
}

/** Enough scratch for a scan of up to `count` values on either path. */
export function scratchBytes(count: number, tuning: Tuning): number {
  const whole = alignUp(count, 4);
  let levels = 0;
  for (let tiles = tileCount(whole, tuning.scan); ; tiles = tileCount(alignUp(tiles, 4), tuning.scan)) {
    levels += alignUp(4 * tiles, ALIGNMENT);
    if (!needsLevelAbove(tiles, tuning)) break;
  }
  const states = count >= tuning.lookBack.fromCount ? 8 * tileCount(whole, tuning.lookBack) : 0;
  return FIRST_LEVEL_OFFSET + Math.max(levels, states);
}
