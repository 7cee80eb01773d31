// Spreads what one binding cannot hold over several buffers.
import { SiltError } from '../errors.ts';
import { maxStorageBytes } from '../gpu/buffers.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import { initialCapacity, tileBytes } from './capacity.ts';
import { columnsFor } from './columns.ts';

/** The buffers that `shaders/grid/columns.wgsl` and `shaders/solver/sums.wgsl` declare. */
const MOST_BANKS = { home: 4, sorted: 3, sums: 4 };
/** The storage bindings that a kernel has beside the columns, with one buffer of sums. */
const OTHER_BINDINGS = 6;

export interface Banks {
  /** Columns to a buffer. */
  width: number;
  /** The bytes of each buffer of columns, by its name in the shaders. */
  bytes: Record<string, number>;
  /** Tiles to a buffer of sums. */
  tiles: number;
  /** The names of the buffers of sums. */
  sums: string[];
}

export function bankName(array: keyof typeof MOST_BANKS, bank: number): string {
  return bank === 0 ? array : `${array}_${bank}`;
}

export function banksFor(device: GPUDevice, scene: ResolvedScene, rows: number): Banks {
  const { HOME_COLUMNS, SORTED_COLUMNS } = columnsFor(scene);
  const limit = maxStorageBytes(device);
  const width = Math.min(Math.floor(limit / (4 * rows)), 64);
  const [home, sorted] = [HOME_COLUMNS, SORTED_COLUMNS].map((columns) => Math.ceil(columns / width));
  const bindable = device.limits.maxStorageBuffersPerShaderStage - OTHER_BINDINGS;
  if (home > MOST_BANKS.home || sorted > MOST_BANKS.sorted || home + sorted > bindable) {
    const mebibytes = (bytes: number): string => `${Math.ceil(bytes / 2 ** 20)} MiB`;
    const need = `${rows.toLocaleString('en')} particles need ${mebibytes(4 * HOME_COLUMNS * rows)}`;
    const room = `${mebibytes(limit)} to a buffer and ${bindable + OTHER_BINDINGS} buffers to a kernel`;
    const advice = 'Ask the adapter for higher limits, or raise cellSize.';
    throw new SiltError('limit-exceeded', `${need}, and this device binds ${room}. ${advice}`);
  }
  const bytes: Banks['bytes'] = {};
  for (const [array, columns] of [
    ['home', HOME_COLUMNS],
    ['sorted', SORTED_COLUMNS],
  ] as const) {
    for (let first = 0; first < columns; first += width) {
      bytes[bankName(array, first / width)] = 4 * rows * Math.min(width, columns - first);
    }
  }
  const tiles = Math.floor(limit / tileBytes(scene.dim));
  // The kernels are compiled for their buffers, so there must be enough now for the table to double once.
  const wanted = Math.ceil((2 * initialCapacity(scene, rows).tiles) / tiles);
  const length = Math.min(wanted, MOST_BANKS.sums, 1 + bindable - home - sorted);
  return { width, bytes, tiles, sums: Array.from({ length }, (_, bank) => bankName('sums', bank)) };
}
