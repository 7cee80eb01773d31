// What the benchmarks share to take times and sum them up.
import type { StageTime } from '../gpu/timestamps.ts';

export const FRAME = 1 / 60;

export async function millisecondsOf(work: () => Promise<unknown>, repeats: number): Promise<number[]> {
  const times: number[] = [];
  while (times.length < repeats) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return times;
}

export const mean = (times: number[]): number => times.reduce((sum, time) => sum + time) / times.length;

export function median(samples: number[]): number {
  return [...samples].sort((a, b) => a - b)[samples.length >> 1];
}

/** Microseconds, for all the dispatches of each label. */
export function totalsByLabel(stages: readonly StageTime[]): Map<string, number> {
  const totals = new Map<string, number>();
  for (const { label, microseconds } of stages) totals.set(label, (totals.get(label) ?? 0) + microseconds);
  return totals;
}
