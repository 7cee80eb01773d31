import { SiltError } from '../errors.ts';
import { maxStorageBytes } from '../gpu/buffers.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import { stateWords } from '../scene/used.ts';

/** In the first word of a position. */
export const RETIRED = 0xffffffff;

/**
 * Where each field of a particle begins, in columns of one word. `home` and `sorted` share those up to `ORDER`;
 * the rest are only at home. The shaders get these as constants.
 */
export type Columns = Record<
  'POSITION' | 'GRIP' | 'ID' | 'HISTORY' | 'DEFORMATION' | 'ORDER' | 'VELOCITY' | 'GRADIENT' | 'MATERIAL',
  number
> & { HISTORY_WORDS: number; HOME_COLUMNS: number; SORTED_COLUMNS: number };

/** Only the state that the scene's materials need. */
export function columnsFor(scene: ResolvedScene): Columns {
  const { dim } = scene;
  const { history: HISTORY_WORDS, deformation } = stateWords(scene);
  let next = 0;
  const take = (words: number): number => (next += words) - words;
  const shared = {
    POSITION: take(dim),
    GRIP: take(dim),
    ID: take(1),
    HISTORY: take(HISTORY_WORDS),
    DEFORMATION: take(deformation),
    ORDER: next,
  };
  const home = { VELOCITY: take(dim), GRADIENT: take(dim * dim), MATERIAL: take(1) };
  return { ...shared, ...home, HISTORY_WORDS, HOME_COLUMNS: next, SORTED_COLUMNS: shared.ORDER + 1 };
}

/** The buffers that `shaders/grid/columns.wgsl` declares, and the storage bindings that a kernel has beside them. */
const MOST_BANKS = { home: 4, sorted: 3 };
const OTHER_BINDINGS = 6;

/** How the columns are spread over buffers. */
export interface Banks {
  /** Columns to a buffer. */
  width: number;
  /** The bytes of each buffer, by its name in the shaders. */
  bytes: Record<string, number>;
}

export function bankName(array: 'home' | 'sorted', bank: number): string {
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
  return { width, bytes };
}
