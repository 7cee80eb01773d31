// One V-cycle, as the preconditioner of conjugate gradients (McAdams, Sifakis and Teran 2010). The smoother is red-black
// Gauss-Seidel inside each block with its neighbours frozen, so that a level takes one dispatch each way. It runs
// backwards on the way up, which keeps the cycle symmetric.
import { SMOOTHER_SWEEPS, SMOOTHER_DAMPING } from './constants.ts';
import type { Level } from './levels.ts';
import type { Matrix } from './matrix.ts';

export class Multigrid {
  private readonly matrices: Matrix[];
  /** For each level. */
  private readonly vectors: Record<'given' | 'solution' | 'residual' | 'change', Float64Array>[];

  constructor(finest: Matrix, levels: readonly Level[]) {
    this.matrices = [finest];
    for (const level of levels.slice(1)) this.matrices.push(this.matrices.at(-1)!.coarsen(level));
    this.vectors = levels.map((level) => {
      return { given: level.array(), solution: level.array(), residual: level.array(), change: level.array() };
    });
  }

  /** Sets `solution` to about A⁻¹ `given`. */
  cycle(given: Float64Array, solution: Float64Array, level = 0): void {
    const matrix = this.matrices[level];
    const { residual } = this.vectors[level];
    const coarse = this.vectors[level + 1];
    const { unknowns } = matrix;
    const { parents } = matrix.level;
    solution.fill(0);
    this.smooth(level, given, solution, false);
    if (coarse) {
      coarse.given.fill(0);
      for (const cell of unknowns) coarse.given[parents[cell]] += given[cell] - matrix.times(solution, cell);
      this.cycle(coarse.given, coarse.solution, level + 1);
      for (const cell of unknowns) solution[cell] += coarse.solution[parents[cell]];
    }
    for (const cell of unknowns) residual[cell] = given[cell] - matrix.times(solution, cell);
    this.smooth(level, residual, solution, true);
  }

  private smooth(level: number, residual: Float64Array, solution: Float64Array, backwards: boolean): void {
    const { unknowns, faces, couplings, neighbours, diagonals } = this.matrices[level];
    const { change } = this.vectors[level];
    const last = unknowns.length - 1;
    change.fill(0);
    for (let sweep = 0; sweep < SMOOTHER_SWEEPS; sweep++) {
      for (let turn = 0; turn <= last; turn++) {
        const cell = unknowns[backwards ? last - turn : turn];
        let sum = residual[cell];
        for (let at = faces * cell, end = at + faces; at < end; at++) {
          // One that lies across a periodic seam counts as in another block.
          if (neighbours[at] >> 6 === cell >> 6 && neighbours[at] > cell === ((at & 1) === 1))
            sum += couplings[at] * change[neighbours[at]];
        }
        change[cell] = sum / diagonals[cell];
      }
    }
    for (const cell of unknowns) solution[cell] += SMOOTHER_DAMPING * change[cell];
  }
}
