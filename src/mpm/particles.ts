// The twin's particles: a row of float64 numbers each, laid out from the table of attributes. Positions are in cells.
import type { Material } from '../materials/index.ts';
import { keepsDeformation, MAX_HISTORY, type MaterialState } from '../materials/model.ts';
import { createMat3, type Vec3 } from '../math/vectors.ts';
import { CELL_STEPS } from '../scene/lattice.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { BURIED, ATTRIBUTES, STATE_NAMES, type Column, type NewParticles, type StateName } from './attributes.ts';

const INITIAL = STATE_NAMES.flatMap((name) => ATTRIBUTES[name].initial.map((value) => value / unitOf(name)));

function unitOf(name: StateName): number {
  return ATTRIBUTES[name].type === 'position' ? CELL_STEPS : 1;
}

function offsetOf(name: StateName): number {
  return STATE_NAMES.slice(0, STATE_NAMES.indexOf(name)).flatMap((before) => ATTRIBUTES[before].initial).length;
}

export const ROW = INITIAL.length;
export const [POSITION, VELOCITY, MATERIAL, REST] = (['positions', 'velocities', 'materials', 'rest'] as const).map(
  offsetOf,
);
export const [ID, SLEEP_STIFFNESS, CARRIED, FRAGMENT] = (
  ['ids', 'sleepStiffness', 'attributes', 'fragments'] as const
).map(offsetOf);
const [AFFINE, SPRING] = (['affine', 'frictionSprings'] as const).map(offsetOf);
export const HISTORY = offsetOf('history');
const [DEFORMATION, DISPLACEMENT, PLASTIC_STRAIN] = (['deformations', 'displacements', 'plasticStrains'] as const).map(
  offsetOf,
);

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

/** One particle, taken out of its row to be worked on. */
export class Particle implements MaterialState {
  index = 0;
  material!: Material;
  readonly position: Vec3 = [0.5, 0.5, 0.5];
  readonly velocity: Vec3 = [0.5, 0.5, 0.5];
  /** The APIC matrix C, which also serves as the velocity gradient. */
  readonly affine = createMat3();
  /** Its stretch, in cells. */
  readonly frictionSpring: Vec3 = [0.5, 0.5, 0.5];
  readonly history = new Float64Array(MAX_HISTORY);
  readonly deformation = createMat3();
  plasticStrain = 0.5;
  /** The Kirchhoff stress τ, which is not stored. */
  readonly stress = createMat3();
}

/** Every live particle, in ascending id. */
export class ParticleStore {
  rows = new Float64Array(0);
  count = 0;

  /** Gives the index of a new particle at rest and unstressed. */
  create(id: number, material: number): number {
    this.reserve(this.count + 1);
    const row = ROW * this.count;
    this.rows.set(INITIAL, row);
    this.rows[row + ID] = id;
    this.rows[row + MATERIAL] = material;
    return this.count++;
  }

  append(scene: ResolvedScene, columns: NewParticles): void {
    const start = ROW * this.count;
    this.reserve(this.count + columns.ids[0].length);
    for (const id of columns.ids[0]) this.create(id, 0);
    for (const name of STATE_NAMES) {
      const entries = ATTRIBUTES[name].stored(scene);
      const unit = unitOf(name);
      columns[name]?.forEach((column, word) => {
        const initial = column instanceof Float32Array && ATTRIBUTES[name].initial[entries[word]];
        for (let index = 0, at = start + offsetOf(name) + entries[word]; index < column.length; index++, at += ROW) {
          this.rows[at] = initial ? initial + column[index] : column[index] / unit;
        }
      });
    }
  }

  columns(scene: ResolvedScene, name: StateName): Column[] {
    const { type, stored } = ATTRIBUTES[name];
    const offset = offsetOf(name);
    const unit = unitOf(name);
    return stored(scene).map((entry) => {
      const column = new (type === 'u32' ? Uint32Array : Float64Array)(this.count);
      for (let index = 0; index < this.count; index++) column[index] = unit * this.rows[ROW * index + offset + entry];
      return column;
    });
  }

  bury(index: number): void {
    this.rows.set([BURIED, 0, 0], ROW * index + SPRING);
  }

  /** For the explicit solver, which takes over with the liquid unstressed and in no contact. */
  forgetPressures(): void {
    for (let row = 0; row < ROW * this.count; row += ROW) this.rows.fill(0, row + SPRING, row + HISTORY + MAX_HISTORY);
  }

  /** Leaves it awake, and with `share` of its motion. */
  changeMaterial(index: number, material: number, share: number): void {
    const { rows } = this;
    const row = ROW * index;
    rows[row + MATERIAL] = material;
    rows[row + REST] = rows[row + SLEEP_STIFFNESS] = 0;
    for (let i = 0; i < 3; i++) rows[row + VELOCITY + i] *= share;
    for (let i = 0; i < 9; i++) rows[row + AFFINE + i] *= share;
  }

  unstress(index: number, keepsHistory: boolean): void {
    const first = keepsHistory ? DEFORMATION : HISTORY;
    this.rows.set(INITIAL.slice(first, PLASTIC_STRAIN + 1), ROW * index + first);
  }

  materialOf(index: number, materials: readonly Material[]): Material {
    return materials[this.rows[ROW * index + MATERIAL] | 0];
  }

  /** Reads all but the velocity and C, which a substep takes from the grid. False if it is retired. */
  load(index: number, particle: Particle, materials: readonly Material[]): boolean {
    if (this.isRetired(index)) return false;
    const { rows } = this;
    const row = ROW * (particle.index = index);
    const material = (particle.material = materials[rows[row + MATERIAL] | 0]);
    readVector(particle.position, rows, row + POSITION);
    readVector(particle.frictionSpring, rows, row + SPRING);
    for (let i = 0; i < material.history; i++) particle.history[i] = rows[row + HISTORY + i];
    if (keepsDeformation(material)) for (let i = 0; i < 9; i++) particle.deformation[i] = rows[row + DEFORMATION + i];
    particle.plasticStrain = rows[row + PLASTIC_STRAIN];
    return true;
  }

  save({ index, material, position, frictionSpring, history, deformation, plasticStrain }: Particle): void {
    const { rows } = this;
    const row = ROW * index;
    for (let i = 0; i < 3; i++) rows[row + DISPLACEMENT + i] += position[i] - rows[row + POSITION + i];
    rows[row + PLASTIC_STRAIN] = plasticStrain;
    writeVector(rows, row + POSITION, position);
    writeVector(rows, row + SPRING, frictionSpring);
    for (let i = 0; i < material.history; i++) rows[row + HISTORY + i] = history[i];
    if (keepsDeformation(material)) for (let i = 0; i < 9; i++) rows[row + DEFORMATION + i] = deformation[i];
  }

  loadMotion({ index, velocity, affine }: Particle): void {
    readVector(velocity, this.rows, ROW * index + VELOCITY);
    for (let i = 0; i < 9; i++) affine[i] = this.rows[ROW * index + AFFINE + i];
  }

  saveMotion({ index, velocity, affine }: Particle): void {
    writeVector(this.rows, ROW * index + VELOCITY, velocity);
    for (let i = 0; i < 9; i++) this.rows[ROW * index + AFFINE + i] = affine[i];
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

  copyFrom({ rows }: ParticleStore, index: number): void {
    this.reserve(this.count + 1);
    this.rows.set(rows.subarray(ROW * index, ROW * (index + 1)), ROW * this.count++);
  }

  sortById(): void {
    const rows = this.rows.slice(0, ROW * this.count);
    const order = Uint32Array.from({ length: this.count }, (_, index) => ROW * index);
    order.sort((a, b) => rows[a + ID] - rows[b + ID]);
    order.forEach((row, index) => this.rows.set(rows.subarray(row, row + ROW), ROW * index));
  }

  private reserve(count: number): void {
    if (ROW * count <= this.rows.length) return;
    const rows = new Float64Array(Math.max(ROW * count, 2 * this.rows.length));
    rows.set(this.rows);
    this.rows = rows;
  }
}
