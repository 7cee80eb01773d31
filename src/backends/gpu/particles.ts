// Particles on their way to and from the GPU.
import { NewParticlesLayout } from '../../generated/mpm.ts';
import { write } from '../../gpu/buffers.ts';
import { allOf } from '../../gpu/dispatch.ts';
import { packStruct } from '../../gpu/struct.ts';
import { keepsDeformation } from '../../materials/model.ts';
import { mapNames } from '../../math/records.ts';
import {
  ATTRIBUTES,
  STATE_NAMES,
  type AttributeName,
  type Column,
  type Columns,
  type NewParticles,
  type StateName,
} from '../../mpm/attributes.ts';
import { levelsOf } from '../../mpm/stiffness.ts';
import type { Range } from '../../primitives/arguments.ts';
import { CELL_STEPS, GRID_CELLS } from '../../scene/lattice.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import type { Arrival } from '../backend.ts';
import type { ReaderById } from './by-id.ts';
import { NONE } from './pieces.ts';
import type { Gather } from './sorter.ts';
import type { Storage } from './storage.ts';

function rangesOf(storage: Storage, name: AttributeName): Range[] {
  return Array.from({ length: storage.columns.widths[name] }, (_, word) => storage.column(name, word));
}

function copyOf(name: AttributeName, words: Uint32Array<ArrayBuffer>): Column {
  return ATTRIBUTES[name].type === 'f32' ? new Float32Array(words.slice().buffer) : words.slice();
}

/** Every copy is queued before anything is awaited. With deformations, `names` must have the materials. */
export async function readColumns<Name extends AttributeName>(
  storage: Storage,
  byId: ReaderById,
  names: readonly Name[],
): Promise<Columns<Name>> {
  const columns: Partial<Columns> = await byId.readOnce((gather) =>
    allOf(
      mapNames(names, (name) =>
        Promise.all(rangesOf(storage, name).map((range) => gather([range], (words) => copyOf(name, words)))),
      ),
    ),
  );
  return clearUnusedDeformations(storage.scene, columns) as Columns<Name>;
}

/** The kernels never write a deformation that the material does not keep. */
export function clearUnusedDeformations<Some extends Partial<Columns>>(scene: ResolvedScene, columns: Some): Some {
  const kept = scene.materials.map(keepsDeformation);
  for (const column of columns.deformations ?? []) {
    const [materials] = columns.materials!;
    for (let index = 0; index < column.length; index++) if (!kept[materials[index]]) column[index] = 0;
  }
  return columns;
}

/** `fromGrid` of each, written out, which is three times as fast. */
function inMetres({ dim, cellSize, origin: [x, y, z = 0] }: ResolvedScene, steps: Uint32Array): Column {
  const step = 1 / CELL_STEPS;
  const middle = GRID_CELLS / 2;
  const metres = new Float64Array(steps.length);
  for (let at = 0; at < steps.length; at += dim) {
    metres[at] = x + (steps[at] * step - middle) * cellSize;
    metres[at + 1] = y + (steps[at + 1] * step - middle) * cellSize;
    if (dim === 3) metres[at + 2] = z + (steps[at + 2] * step - middle) * cellSize;
  }
  return metres;
}

/** The same, as `read` gives them: positions in metres, and each scalar or vector in one column. */
export function readFields<Name extends AttributeName>(
  live: ResolvedScene,
  storage: Storage,
  byId: ReaderById,
  names: readonly Name[],
): Promise<Columns<Name>> {
  const take = (name: Name, words: Uint32Array<ArrayBuffer>): Column =>
    ATTRIBUTES[name].type === 'position' ? inMetres(live, words) : copyOf(name, words);
  const read = (gather: Gather, name: Name): Promise<Column[]> => {
    const ranges = rangesOf(storage, name);
    const groups = name === 'attributes' || ranges.length > live.dim ? ranges.map((range) => [range]) : [ranges];
    return Promise.all(groups.map((group) => gather(group, (words) => take(name, words))));
  };
  return byId.read((gather) => allOf(mapNames(names, (name) => read(gather, name))));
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
        write(device, buffer, offset + 4 * rows, column);
      });
    }
    rows += chunk.ids[0].length;
  }
  return rows;
}

/** Particles that code adds, as `append.wgsl` takes them. A column that is the same in every row is sent as one word. */
export function packNewParticles(
  storage: Storage,
  particles: NewParticles,
  { returning, withholds, softness = 1 }: Arrival,
): ArrayBuffer {
  const { first, counts } = storage.columns;
  const [sources, words] = [NONE, 0].map((word) => Array<number>(counts.particles).fill(word));
  const columns = [] as Uint32Array[];
  const count = particles.ids[0].length;
  for (const name of STATE_NAMES) {
    narrowed(storage.scene, name, particles[name]).forEach(({ buffer, byteOffset }, word) => {
      const column = new Uint32Array(buffer, byteOffset, count);
      if (column.every((each) => each === column[0])) words[first[name] + word] = column[0];
      else sources[first[name] + word] = columns.push(column) - 1;
    });
  }
  // A binding must hold one entry of the array after the head.
  const all = new Uint32Array(NewParticlesLayout.size / 4 + columns.length * count + 1);
  all.set(
    new Uint32Array(
      packStruct(NewParticlesLayout, {
        sources,
        words,
        count,
        returning,
        withholds,
        softness,
        levelRatio: levelsOf(storage.scene).ratio,
      }),
    ),
  );
  columns.forEach((column, at) => all.set(column, NewParticlesLayout.size / 4 + at * count));
  return all.buffer;
}
