import { ClockLayout, CountersLayout, GridCountersLayout } from '../../generated/mpm.ts';
import { packStruct, unpackStruct, type StructFields } from '../../gpu/struct.ts';
import type { Counters } from '../../mpm/world.ts';
import type { Storage } from './storage.ts';

export interface Status {
  grid: StructFields<typeof GridCountersLayout>;
  speedWarning: boolean;
  counters: Counters;
}

export async function readStatus({ buffers, reader }: Storage): Promise<Status> {
  const totals = { buffer: buffers.totals, size: CountersLayout.size };
  const bytes = await reader.read([buffers.grid_counters, totals, { buffer: buffers.world, size: ClockLayout.size }]);
  const grid = unpackStruct(GridCountersLayout, bytes[0]);
  const { speedWarning, ...counted } = unpackStruct(CountersLayout, bytes[1]);
  const { time, substeps } = unpackStruct(ClockLayout, bytes[2]);
  return { grid, speedWarning: speedWarning !== 0, counters: { time, substeps, ...counted, tableFull: grid.failures } };
}

export function writeCounters({ device: { queue }, buffers }: Storage, rows: number, counters: Counters): void {
  queue.writeBuffer(buffers.grid_counters, 0, packStruct(GridCountersLayout, { rows, failures: counters.tableFull }));
  queue.writeBuffer(buffers.world, 0, packStruct(ClockLayout, counters));
  queue.writeBuffer(buffers.totals, 0, packStruct(CountersLayout, counters));
}
