import { ClockLayout, CountersLayout, GridCountersLayout } from '../../generated/mpm.ts';
import { packStruct, unpackStruct, type StructFields } from '../../gpu/struct.ts';
import type { Counters } from '../../mpm/world.ts';
import type { Storage } from './storage.ts';

/** In the order of `widened` in `shaders/mpm/world.wgsl`. */
const WIDENED = ['escaped', 'nonFinite', 'clampedSpeeds', 'overflows', 'removed', 'created', 'substeps'] as const;

const joinWords = ([low, high]: readonly number[]): number => 2 ** 32 * high + low;
const splitWords = (count: number): number[] => [count, Math.floor(count / 2 ** 32)];

export interface Status {
  grid: StructFields<typeof GridCountersLayout>;
  speedWarning: boolean;
  overrun: boolean;
  counters: Counters;
}

export async function readStatus({ buffers, reader }: Storage): Promise<Status> {
  const totals = { buffer: buffers.totals, size: CountersLayout.size };
  const bytes = await reader.read([buffers.grid_counters, totals, { buffer: buffers.world, size: ClockLayout.size }]);
  const grid = unpackStruct(GridCountersLayout, bytes[0]);
  const { speedWarning, overrun, withheld, widened, ...counted } = unpackStruct(CountersLayout, bytes[1]);
  const { time, substeps } = unpackStruct(ClockLayout, bytes[2]);
  const counters = { time, substeps, ...counted, withheld: joinWords(withheld), tableFull: grid.failures };
  WIDENED.forEach((name, at) => {
    counters[name] = joinWords(widened.slice(2 * at)) + ((counters[name] - widened[2 * at]) | 0);
  });
  return { grid, counters, speedWarning: speedWarning !== 0, overrun: overrun !== 0 };
}

export function writeCounters({ device: { queue }, buffers }: Storage, rows: number, counters: Counters): void {
  const widened = WIDENED.flatMap((name) => splitWords(counters[name]));
  const withheld = splitWords(counters.withheld);
  queue.writeBuffer(buffers.grid_counters, 0, packStruct(GridCountersLayout, { rows, failures: counters.tableFull }));
  queue.writeBuffer(buffers.world, 0, packStruct(ClockLayout, counters));
  queue.writeBuffer(buffers.totals, 0, packStruct(CountersLayout, { ...counters, withheld, widened }));
}
