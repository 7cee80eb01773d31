import { readBuffer } from '../gpu/buffers.ts';
import { columnsFor } from '../grid/columns.ts';
import { COLUMN_FIELDS, type Column, type ParticleColumns } from '../scene/backend.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import { matrixEntries, stateWords } from '../scene/used.ts';
import { readStatus, rowsById } from './readback.ts';
import type { Storage } from './storage.ts';

const WHOLE_NUMBERS: readonly string[] = ['ids', 'materials', 'positions'];

/** The home columns of each field. */
function placesOf(scene: ResolvedScene): Record<keyof ParticleColumns, number[]> {
  const { dim } = scene;
  const { ID, MATERIAL, POSITION, VELOCITY, GRADIENT, GRIP, HISTORY, DEFORMATION } = columnsFor(scene);
  const { history, deformation } = stateWords(scene);
  const run = (first: number, length: number): number[] => Array.from({ length }, (_, word) => first + word);
  return {
    ...{ ids: [ID], materials: [MATERIAL], positions: run(POSITION, dim), velocities: run(VELOCITY, dim) },
    ...{ gradients: run(GRADIENT, dim * dim), grips: run(GRIP, dim), history: run(HISTORY, history) },
    deformations: run(DEFORMATION, deformation),
  };
}

/** Every copy is queued before anything is awaited, so the columns are of one moment. */
export async function readColumns(device: GPUDevice, scene: ResolvedScene, storage: Storage): Promise<ParticleColumns> {
  const places = placesOf(scene);
  const read = async (column: number): Promise<Uint32Array> =>
    new Uint32Array(await readBuffer(device, storage.column('home', column)));
  const [{ census }, ...fields] = await Promise.all([
    readStatus(storage),
    ...COLUMN_FIELDS.map((field) => Promise.all(places[field].map(read))),
  ]);
  const [[ids], , [firstWords]] = fields;
  const rows = rowsById(ids, firstWords, census.rows);
  const entries = COLUMN_FIELDS.map((field, at) => {
    const sorted = fields[at].map((words) => rows.map((row) => words[row]));
    return [field, WHOLE_NUMBERS.includes(field) ? sorted : sorted.map(({ buffer }) => new Float32Array(buffer))];
  });
  const columns = Object.fromEntries(entries) as ParticleColumns;
  // The kernels never write a deformation that the material does not keep.
  columns.materials[0].forEach((material, index) => {
    if (!scene.materials[material].deforms) for (const column of columns.deformations) column[index] = 0;
  });
  return columns;
}

export function writeColumns(
  device: GPUDevice,
  scene: ResolvedScene,
  storage: Storage,
  columns: ParticleColumns,
): void {
  const places = placesOf(scene);
  const narrowed = (field: string, word: number, column: Column): Column => {
    if (!(column instanceof Float64Array)) return column;
    if (WHOLE_NUMBERS.includes(field)) return Uint32Array.from(column, Math.round);
    const identity = Number(field === 'deformations' && matrixEntries(scene.dim)[word] % 4 === 0);
    return Float32Array.from(column, (value) => value - identity);
  };
  for (const field of COLUMN_FIELDS) {
    columns[field].forEach((column, word) => {
      const { buffer, offset } = storage.column('home', places[field][word]);
      device.queue.writeBuffer(buffer, offset, narrowed(field, word, column));
    });
  }
}
