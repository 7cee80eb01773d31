import { CensusLayout } from '../generated/grid.ts';
import { ClockLayout, TallyLayout } from '../generated/solver.ts';
import { readBuffer } from '../gpu/buffers.ts';
import { unpackStruct, type StructFields } from '../gpu/struct.ts';
import { columnsFor, RETIRED } from '../grid/columns.ts';
import type { Counts } from '../scene/backend.ts';
import { STRESS_FIELDS } from '../scene/fields.ts';
import { CELL_STEPS, fromGrid } from '../scene/lattice.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import type { Particles } from '../scene/simulator.ts';
import type { Storage } from './storage.ts';

export interface Status {
  census: StructFields<typeof CensusLayout>;
  tally: StructFields<typeof TallyLayout>;
  clock: StructFields<typeof ClockLayout>;
}

export async function readStatus({ buffers, reader }: Storage): Promise<Status> {
  const clock = { buffer: buffers.world, size: ClockLayout.size };
  const bytes = await reader.read([buffers.census, { buffer: buffers.books, size: TallyLayout.size }, clock]);
  return {
    census: unpackStruct(CensusLayout, bytes[0]),
    tally: unpackStruct(TallyLayout, bytes[1]),
    clock: unpackStruct(ClockLayout, bytes[2]),
  };
}

export function countsOf({ clock: { time, substeps }, census, tally }: Status): Counts {
  const { created, escaped, removed, withheld, overflows } = tally;
  const renamed = { nonFinite: tally.non_finite, clampedSpeeds: tally.clamped_speeds, tableFull: census.failures };
  return { time, substeps, created, escaped, removed, withheld, overflows, ...renamed };
}

/** The rows of the live particles, in ascending id. */
export function rowsById(ids: Uint32Array, firstWords: Uint32Array, rows: number): Uint32Array {
  // Pairs of (row, id) sort as 64-bit numbers with the id on top.
  const pairs = new Uint32Array(2 * rows);
  let count = 0;
  for (let row = 0; row < rows; row++) {
    if (firstWords[row] === RETIRED) continue;
    pairs[2 * count] = row;
    pairs[2 * count++ + 1] = ids[row];
  }
  new BigUint64Array(pairs.buffer, 0, count).sort();
  return new Uint32Array(count).map((_, index) => pairs[2 * index]);
}

/** Every copy is queued before anything is awaited, so the fields are of one moment whatever is submitted next. */
export async function readParticles(
  device: GPUDevice,
  scene: ResolvedScene,
  storage: Storage,
  stressFields: readonly (typeof STRESS_FIELDS)[number][],
): Promise<Particles> {
  const { dim } = scene;
  const { POSITION, VELOCITY, ID, MATERIAL } = columnsFor(scene);
  const read = (name: 'home' | 'sorted', columns: number[]): Promise<ArrayBuffer[]> =>
    Promise.all(columns.map((column) => readBuffer(device, storage.column(name, column))));
  const axes = (first: number): number[] => Array.from({ length: dim }, (_, axis) => first + axis);
  const [{ census }, position, velocity, labels, stresses] = await Promise.all([
    readStatus(storage),
    read('home', axes(POSITION)),
    read('home', axes(VELOCITY)),
    read('home', [ID, MATERIAL]),
    read(
      'sorted',
      stressFields.map((field) => STRESS_FIELDS.indexOf(field)),
    ),
  ]);

  const [ids, materials] = labels.map((bytes) => new Uint32Array(bytes));
  const rows = rowsById(ids, new Uint32Array(position[0]), census.rows);
  const count = rows.length;
  const [positions, velocities] = [new Float64Array(dim * count), new Float32Array(dim * count)];
  for (let axis = 0; axis < dim; axis++) {
    const [steps, speeds] = [new Uint32Array(position[axis]), new Float32Array(velocity[axis])];
    for (let index = 0; index < count; index++) {
      positions[dim * index + axis] = fromGrid(scene, steps[rows[index]] / CELL_STEPS, axis);
      velocities[dim * index + axis] = speeds[rows[index]];
    }
  }
  const extra = stressFields.map((field, index) => {
    const values = new Float32Array(stresses[index]);
    return [field, new Float32Array(count).map((_, particle) => values[rows[particle]])];
  });
  const named = { ids: rows.map((row) => ids[row]), materials: rows.map((row) => materials[row]) };
  return { count, positions, velocities, ...named, ...Object.fromEntries(extra) };
}
