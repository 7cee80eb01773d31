import { CELL_STEPS, columnsFor } from '../grid/columns.ts';
import type { Vec3 } from '../math/vectors.ts';
import { GRID_CELLS } from '../scene/lattice.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import { spinGradient, velocityAt, type Batch } from '../scene/sample.ts';
import type { Storage } from './storage.ts';

/** Particles to a write: bounds the host memory that a large scene needs. */
const CHUNK = 2 ** 18;

/** Home columns for some particles of a batch, each `count` words long. What is not set starts at zero. */
function encode(
  scene: ResolvedScene,
  { body, positions }: Batch,
  first: number,
  count: number,
  id: number,
): Uint32Array<ArrayBuffer> {
  const { dim, origin, cellSize } = scene;
  const { POSITION, VELOCITY, GRADIENT, ID, MATERIAL, HOME_COLUMNS } = columnsFor(scene);
  const words = new Uint32Array(HOME_COLUMNS * count);
  const floats = new Float32Array(words.buffer);
  const point: Vec3 = [0, 0, 0];
  const velocity: Vec3 = [0, 0, 0];
  for (let row = 0; row < count; row++) {
    for (let axis = 0; axis < 3; axis++) point[axis] = positions[3 * (first + row) + axis];
    velocityAt(velocity, body, point);
    for (let axis = 0; axis < dim; axis++) {
      const cells = (point[axis] - origin[axis]) / cellSize + GRID_CELLS / 2;
      words[(POSITION + axis) * count + row] = Math.round(cells * CELL_STEPS);
      floats[(VELOCITY + axis) * count + row] = velocity[axis];
    }
    words[ID * count + row] = id + row;
  }
  const gradient = spinGradient(body);
  for (let entry = 0; entry < dim * dim; entry++) {
    const column = GRADIENT + entry;
    floats.fill(gradient[3 * Math.floor(entry / dim) + (entry % dim)], column * count, (column + 1) * count);
  }
  return words.fill(body.material, MATERIAL * count, (MATERIAL + 1) * count);
}

/** Writes the scene's first particles home, with their rows as their ids. */
export function uploadParticles(
  device: GPUDevice,
  scene: ResolvedScene,
  storage: Storage,
  batches: readonly Batch[],
): void {
  let row = 0;
  for (const batch of batches) {
    for (let first = 0; first < batch.count; first += CHUNK) {
      const count = Math.min(CHUNK, batch.count - first);
      const words = encode(scene, batch, first, count, row);
      for (let column = 0; column * count < words.length; column++) {
        const { buffer, offset } = storage.column('home', column);
        device.queue.writeBuffer(buffer, offset + 4 * row, words, column * count, count);
      }
      row += count;
    }
  }
}
