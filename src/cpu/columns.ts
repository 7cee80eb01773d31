import { COLUMN_FIELDS, type ParticleColumns } from '../scene/backend.ts';
import { CELL_STEPS } from '../scene/lattice.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import { matrixEntries, stateWords } from '../scene/used.ts';
import {
  DEFORMATION,
  GRADIENT,
  GRIP,
  HISTORY,
  ID,
  MATERIAL,
  POSITION,
  ROW,
  VELOCITY,
  ParticleStore,
} from './particles.ts';

/** Where each column's word stands in a row. */
function offsetsOf(scene: ResolvedScene): Record<keyof ParticleColumns, number[]> {
  const { dim } = scene;
  const { history, deformation } = stateWords(scene);
  const run = (first: number, length: number): number[] => Array.from({ length }, (_, word) => first + word);
  const matrix = (first: number, length: number): number[] =>
    matrixEntries(dim)
      .slice(0, length)
      .map((entry) => first + entry);
  return {
    ...{ ids: [ID], materials: [MATERIAL], positions: run(POSITION, dim), velocities: run(VELOCITY, dim) },
    ...{ gradients: matrix(GRADIENT, dim * dim), grips: run(GRIP, dim), history: run(HISTORY, history) },
    deformations: matrix(DEFORMATION, deformation),
  };
}

export function toColumns(scene: ResolvedScene, { rows, count }: ParticleStore): ParticleColumns {
  const fields = Object.entries(offsetsOf(scene)).map(([field, offsets]) => {
    const Type = field === 'ids' || field === 'materials' ? Uint32Array : Float64Array;
    const scale = field === 'positions' ? CELL_STEPS : 1;
    return [field, offsets.map((offset) => new Type(count).map((_, index) => scale * rows[ROW * index + offset]))];
  });
  return Object.fromEntries(fields) as ParticleColumns;
}

export function fromColumns(scene: ResolvedScene, columns: ParticleColumns): ParticleStore {
  const store = new ParticleStore();
  for (const id of columns.ids[0]) store.create(id, 0);
  const offsets = offsetsOf(scene);
  for (const field of COLUMN_FIELDS) {
    const scale = field === 'positions' ? 1 / CELL_STEPS : 1;
    columns[field].forEach((column, word) => {
      const lessIdentity = field === 'deformations' && column instanceof Float32Array;
      for (let index = 0, at = offsets[field][word]; index < store.count; index++, at += ROW) {
        store.rows[at] = lessIdentity ? store.rows[at] + column[index] : scale * column[index];
      }
    });
  }
  return store;
}
