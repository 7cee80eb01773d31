import { MAX_HISTORY, type Behaviour, type MaterialState } from '../materials/model.ts';
import { createMat3, type Mat3, type Vec3 } from '../math/vectors.ts';
import { BURIED } from '../scene/contact.ts';
import { GRID_CELLS, toGrid, type Lattice } from '../scene/lattice.ts';
import { spinGradient, velocityAt, type Batch } from '../scene/sample.ts';

/** Where each field begins in a particle's row. Positions and grip are in cells. */
export const POSITION = 0;
export const VELOCITY = 3;
export const GRADIENT = 6;
export const GRIP = 15;
export const HISTORY = 18;
export const DEFORMATION = HISTORY + MAX_HISTORY;
export const ID = DEFORMATION + 9;
export const MATERIAL = ID + 1;
export const ROW = MATERIAL + 1;

/** Written out, as this is the twin's innermost work. */
function readVector(out: Vec3, rows: Float64Array, at: number): void {
  out[0] = rows[at];
  out[1] = rows[at + 1];
  out[2] = rows[at + 2];
}

function writeVector(rows: Float64Array, at: number, vector: Vec3): void {
  rows[at] = vector[0];
  rows[at + 1] = vector[1];
  rows[at + 2] = vector[2];
}

type Kept = Pick<Behaviour, 'history' | 'deforms'>;

/** One particle, taken out of its row to be worked on. */
export class Particle implements MaterialState {
  readonly position: Vec3 = [0.5, 0.5, 0.5];
  readonly velocity: Vec3 = [0.5, 0.5, 0.5];
  readonly gradient: Mat3 = createMat3();
  /** How far it has strained the hold of a wall. */
  readonly grip: Vec3 = [0.5, 0.5, 0.5];
  readonly history = new Float64Array(MAX_HISTORY);
  readonly deformation: Mat3 = createMat3();
}

/** Every live particle, in ascending id. */
export class ParticleStore {
  rows = new Float64Array(0);
  count = 0;

  /** Gives the index of a new particle at rest and unstressed. */
  create(id: number, material: number): number {
    this.reserve(this.count + 1);
    const row = ROW * this.count;
    this.rows.fill(0, row, row + ROW);
    for (let axis = 0; axis < 9; axis += 4) this.rows[row + DEFORMATION + axis] = 1;
    this.rows[row + POSITION + 2] = GRID_CELLS / 2;
    this.rows[row + ID] = id;
    this.rows[row + MATERIAL] = material;
    return this.count++;
  }

  add(lattice: Lattice, batch: Batch, firstId: number): void {
    const { body, count, positions } = batch;
    this.reserve(this.count + count);
    const gradient = spinGradient(body);
    for (let index = 0; index < count; index++) {
      const row = ROW * this.create(firstId + index, body.material);
      const point: Vec3 = [positions[3 * index], positions[3 * index + 1], positions[3 * index + 2]];
      this.rows.set(toGrid(lattice, point), row + POSITION);
      this.rows.set(velocityAt([0, 0, 0], batch, index, point), row + VELOCITY);
      this.rows.set(gradient, row + GRADIENT);
    }
  }

  bury(index: number): void {
    this.rows.set([BURIED, 0, 0], ROW * index + GRIP);
  }

  /** Reads all but the velocity and its gradient, which a substep takes from the grid. */
  load(index: number, { position, grip, history, deformation }: Particle, kept: Kept): void {
    const { rows } = this;
    const row = ROW * index;
    readVector(position, rows, row + POSITION);
    readVector(grip, rows, row + GRIP);
    for (let i = 0; i < kept.history; i++) history[i] = rows[row + HISTORY + i];
    if (kept.deforms) for (let i = 0; i < 9; i++) deformation[i] = rows[row + DEFORMATION + i];
  }

  save(index: number, { position, grip, history, deformation }: Particle, kept: Kept): void {
    const { rows } = this;
    const row = ROW * index;
    writeVector(rows, row + POSITION, position);
    writeVector(rows, row + GRIP, grip);
    for (let i = 0; i < kept.history; i++) rows[row + HISTORY + i] = history[i];
    if (kept.deforms) for (let i = 0; i < 9; i++) rows[row + DEFORMATION + i] = deformation[i];
  }

  loadMotion(index: number, particle: Particle): void {
    for (let i = 0; i < 3; i++) particle.velocity[i] = this.rows[ROW * index + VELOCITY + i];
    for (let i = 0; i < 9; i++) particle.gradient[i] = this.rows[ROW * index + GRADIENT + i];
  }

  saveMotion(index: number, particle: Particle): void {
    for (let i = 0; i < 3; i++) this.rows[ROW * index + VELOCITY + i] = particle.velocity[i];
    for (let i = 0; i < 9; i++) this.rows[ROW * index + GRADIENT + i] = particle.gradient[i];
  }

  /** Marks a particle for `compact` to drop. */
  retire(index: number): void {
    this.rows[ROW * index + POSITION] = NaN;
  }

  isRetired(index: number): boolean {
    return Number.isNaN(this.rows[ROW * index + POSITION]);
  }

  compact(): void {
    let kept = 0;
    for (let index = 0; index < this.count; index++) {
      if (this.isRetired(index)) continue;
      if (kept < index) this.rows.copyWithin(ROW * kept, ROW * index, ROW * (index + 1));
      kept++;
    }
    this.count = kept;
  }

  private reserve(count: number): void {
    if (ROW * count <= this.rows.length) return;
    const rows = new Float64Array(Math.max(ROW * count, 2 * this.rows.length));
    rows.set(this.rows);
    this.rows = rows;
  }
}
