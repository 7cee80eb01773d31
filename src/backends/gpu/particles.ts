// Particles on their way to and from the GPU.
import { NewParticlesLayout } from '../../generated/mpm.ts';
import { readBuffer } from '../../gpu/buffers.ts';
import { packStruct, paddedColumns } from '../../gpu/struct.ts';
import { mapNames } from '../../math/records.ts';
import {
  ATTRIBUTES,
  newParticles,
  STATE_NAMES,
  type AttributeName,
  type Column,
  type Columns,
  type NewParticles,
  type StateName,
} from '../../mpm/attributes.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { spinGradient, type SampledBody } from '../../scene/sample.ts';
import { RETIRED } from './columns.ts';
import { readStatus } from './counters.ts';
import type { Storage } from './storage.ts';

/** The rows of the live particles, in ascending id. */
function rowsById(ids: Uint32Array, firstWords: Uint32Array, rows: number): Uint32Array {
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

/**
 * Every copy is queued before anything is awaited, so the columns are of one moment. `names` must have the ids and the
 * positions, and with deformations the materials.
 */
export async function readColumns<Name extends AttributeName>(
  storage: Storage,
  names: readonly Name[],
): Promise<Columns<Name>> {
  const { device, scene, columns: layout } = storage;
  const read = (name: AttributeName): Promise<Uint32Array>[] =>
    Array.from({ length: layout.widths[name] }, async (_, word) => {
      return new Uint32Array(await readBuffer(device, storage.column(name, word)));
    });
  const [status, ...all] = await Promise.all([readStatus(storage), ...names.map((name) => Promise.all(read(name)))]);
  const words = (name: AttributeName): Uint32Array[] => all[names.indexOf(name as Name)];
  const rows = rowsById(words('ids')[0], words('positions')[0], status.grid.rows);
  const columns: Partial<Columns> = mapNames(names, (name) =>
    words(name).map((unsorted) => {
      const sorted = new Uint32Array(rows.length);
      for (let index = 0; index < rows.length; index++) sorted[index] = unsorted[rows[index]];
      return ATTRIBUTES[name].type === 'f32' ? new Float32Array(sorted.buffer) : sorted;
    }),
  );
  // The kernels never write a deformation that the material does not keep.
  for (const column of columns.deformations ?? []) {
    columns.materials![0].forEach((material, index) => scene.materials[material].deforms || (column[index] = 0));
  }
  return columns as Columns<Name>;
}

/** An attribute's columns as the GPU holds them. */
function narrowed(scene: ResolvedScene, name: StateName, columns: Column[] = []): Column[] {
  const { type, initial, stored } = ATTRIBUTES[name];
  return columns.map((column, word) => {
    if (!(column instanceof Float64Array)) return column;
    const base = initial[stored(scene)[word]];
    if (type === 'f32') return new Float32Array(base === 0 ? column : column.map((value) => value - base));
    const whole = new Uint32Array(column.length);
    for (let index = 0; index < whole.length; index++) whole[index] = Math.round(column[index]);
    return whole;
  });
}

/** Replaces all particles, and gives how many there now are. */
export function writeParticles(storage: Storage, chunks: Iterable<NewParticles>): number {
  const { device, scene } = storage;
  const encoder = device.createCommandEncoder();
  for (const name of storage.shards.particles) encoder.clearBuffer(storage.buffers[name]);
  device.queue.submit([encoder.finish()]);
  let rows = 0;
  for (const chunk of chunks) {
    for (const name of STATE_NAMES) {
      narrowed(scene, name, chunk[name]).forEach((column, word) => {
        const { buffer, offset } = storage.column(name, word);
        device.queue.writeBuffer(buffer, offset + 4 * rows, column);
      });
    }
    rows += chunk.ids[0].length;
  }
  return rows;
}

/** Particles that code adds, as `append.wgsl` takes them. */
export function packNewParticles(scene: ResolvedScene, sample: SampledBody): ArrayBuffer {
  const { body, count } = sample;
  const given = newParticles(scene, sample, 0);
  const columns = (['positions', 'velocities'] as const).flatMap((name) => narrowed(scene, name, given[name]));
  const head = { affine: paddedColumns(spinGradient(body)), material: body.material, count };
  // A binding must hold one entry of the array after the head, padded to the head's alignment.
  const bytes = new Uint8Array(NewParticlesLayout.size + 4 * columns.length * count + 16);
  bytes.set(new Uint8Array(packStruct(NewParticlesLayout, head)));
  columns.forEach(({ buffer }, at) => bytes.set(new Uint8Array(buffer), NewParticlesLayout.size + 4 * at * count));
  return bytes.buffer;
}
