import { ArrivalsLayout } from '../generated/solver.ts';
import { packStructs } from '../gpu/struct.ts';
import { columnsFor } from '../grid/columns.ts';
import type { Vec3 } from '../math/vectors.ts';
import { CELL_STEPS, GRID_CELLS } from '../scene/lattice.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import { spinGradient, velocityAt, type Batch } from '../scene/sample.ts';
import { matrixEntries } from '../scene/used.ts';
import type { Storage } from './storage.ts';

/** Particles to a write: bounds the host memory that a large scene needs. */
const CHUNK = 2 ** 18;

/** Columns of positions and then of velocities, for some particles of a batch. */
function encodeMotion(scene: ResolvedScene, batch: Batch, first: number, count: number): Uint32Array<ArrayBuffer> {
  const { dim, origin, cellSize } = scene;
  const words = new Uint32Array(2 * dim * count);
  const floats = new Float32Array(words.buffer);
  const point: Vec3 = [0.5, 0.5, 0.5];
  const velocity: Vec3 = [0.5, 0.5, 0.5];
  for (let row = 0; row < count; row++) {
    for (let axis = 0; axis < 3; axis++) point[axis] = batch.positions[3 * (first + row) + axis];
    velocityAt(velocity, batch, first + row, point);
    for (let axis = 0; axis < dim; axis++) {
      const cells = (point[axis] - origin[axis]) / cellSize + GRID_CELLS / 2;
      words[axis * count + row] = Math.round(cells * CELL_STEPS);
      floats[(dim + axis) * count + row] = velocity[axis];
    }
  }
  return words;
}

/** Writes the scene's first particles home, with their rows as their ids. */
export function uploadBatches(
  device: GPUDevice,
  scene: ResolvedScene,
  storage: Storage,
  batches: readonly Batch[],
): void {
  const { dim } = scene;
  const { POSITION, VELOCITY, GRADIENT, ID, MATERIAL, HOME_COLUMNS } = columnsFor(scene);
  const encoder = device.createCommandEncoder();
  for (let column = 0; column < HOME_COLUMNS; column++) {
    const { buffer, offset, size } = storage.column('home', column);
    encoder.clearBuffer(buffer, offset, size);
  }
  device.queue.submit([encoder.finish()]);
  let row = 0;
  const write = (column: number, values: Uint32Array<ArrayBuffer> | Float32Array<ArrayBuffer>): void => {
    const { buffer, offset } = storage.column('home', column);
    device.queue.writeBuffer(buffer, offset + 4 * row, values);
  };
  for (const batch of batches) {
    const spin = spinGradient(batch.body);
    const gradient = matrixEntries(dim)
      .slice(0, dim * dim)
      .map((entry) => spin[entry]);
    for (let first = 0; first < batch.count; first += CHUNK) {
      const count = Math.min(CHUNK, batch.count - first);
      const motion = encodeMotion(scene, batch, first, count);
      for (let word = 0; word < 2 * dim; word++) {
        write(word < dim ? POSITION + word : VELOCITY + word - dim, motion.subarray(word * count, (word + 1) * count));
      }
      gradient.forEach((rate, word) => rate !== 0 && write(GRADIENT + word, new Float32Array(count).fill(rate)));
      write(
        ID,
        new Uint32Array(count).map((_, index) => row + index),
      );
      write(MATERIAL, new Uint32Array(count).fill(batch.body.material));
      row += count;
    }
  }
}

/** Particles that code adds, as `append.wgsl` takes them. */
export function packArrivals(scene: ResolvedScene, batch: Batch): ArrayBuffer {
  const { body, count } = batch;
  const spin = spinGradient(body);
  const gradient = [0, 3, 6].flatMap((first) => [...spin.slice(first, first + 3), 0]);
  // A binding must hold one entry of the array after the head, padded to the head's alignment.
  const words = new Uint32Array(ArrivalsLayout.size / 4 + 2 * scene.dim * count + 4);
  words.set(new Uint32Array(packStructs(ArrivalsLayout, [{ gradient, material: body.material, count }])));
  words.set(encodeMotion(scene, batch, 0, count), ArrivalsLayout.size / 4);
  return words.buffer;
}
