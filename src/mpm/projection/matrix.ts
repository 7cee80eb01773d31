// A matrix with five or seven points on one level: (A x)_i = Σ c_ij (x_i − x_j) + (held_i + mass_i) x_i. `held` is the
// coupling to neighbours that are held at zero. A coarser level adds up 2^dim cells, and halves their couplings.
import type { Level } from './levels.ts';

export class Matrix {
  /** For each cell and face. */
  readonly couplings: Float64Array;
  readonly held: Float64Array;
  readonly masses: Float64Array;
  /** From `finish`: the cells with an unknown, red and then black, and for those their diagonals and neighbours. */
  unknowns = new Int32Array(0);
  readonly diagonals: Float64Array;
  readonly neighbours: Int32Array;
  readonly faces: number;

  constructor(readonly level: Level) {
    this.faces = 2 * level.dim;
    this.couplings = level.array(this.faces);
    [this.held, this.masses, this.diagonals] = [level.array(), level.array(), level.array()];
    this.neighbours = new Int32Array(this.couplings.length);
  }

  /** Call it once the coefficients are set. A cell has an unknown if it has a mass. */
  finish(): this {
    const { level, faces, couplings, masses, diagonals } = this;
    const { places } = level.layout;
    const colours: number[][] = [[], []];
    for (let cell = 0; cell < level.cells; cell++) {
      if (!(masses[cell] > 0)) continue;
      const place = 3 * (cell & 63);
      colours[(places[place] + places[place + 1] + places[place + 2]) & 1].push(cell);
      diagonals[cell] = this.held[cell] + masses[cell];
      for (let face = 0; face < faces; face++) {
        diagonals[cell] += couplings[faces * cell + face];
        this.neighbours[faces * cell + face] = level.beyond(cell, face);
      }
    }
    this.unknowns = Int32Array.from(colours[0].concat(colours[1]));
    return this;
  }

  /** One row of A x. */
  times(x: Float64Array, cell: number): number {
    const { faces, couplings, neighbours } = this;
    let sum = this.diagonals[cell] * x[cell];
    for (let at = faces * cell, end = at + faces; at < end; at++) sum -= couplings[at] * x[neighbours[at]];
    return sum;
  }

  multiply(x: Float64Array, product: Float64Array): void {
    for (const cell of this.unknowns) product[cell] = this.times(x, cell);
  }

  coarsen(level: Level): Matrix {
    const coarse = new Matrix(level);
    const { faces, couplings, neighbours } = this;
    const { parents } = this.level;
    for (const cell of this.unknowns) {
      const parent = parents[cell];
      coarse.held[parent] += this.held[cell] / 2;
      coarse.masses[parent] += this.masses[cell];
      for (let face = 0, at = faces * cell; face < faces; face++, at++) {
        if (couplings[at] > 0 && parents[neighbours[at]] !== parent) {
          coarse.couplings[faces * parent + face] += couplings[at] / 2;
        }
      }
    }
    return coarse.finish();
  }
}
