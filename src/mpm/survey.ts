// Ends every frame, and every change to the particles: finds how fast they are and where, for the next choice of time step.
import type { Bounds, Vec3 } from '../math/vectors.ts';
import { GRID_CELLS } from '../scene/lattice.ts';
import { POSITION, REST, ROW, VELOCITY, type ParticleStore } from './particles.ts';
import { ASLEEP } from './sleep/constants.ts';

export interface Survey {
  /** m/s. */
  fastest: number;
  /** In cells from the grid's middle. Inside out if there are no particles. */
  bounds: Bounds;
  asleep: number;
  /** Of default stiffness. */
  level: number;
}

export function survey({ rows, count }: ParticleStore, level: number): Survey {
  const [min, max] = [1, -1].map((side): Vec3 => [0, 0, 0].fill((side * GRID_CELLS) / 2) as Vec3);
  let [squared, asleep] = [0, 0];
  for (let row = 0; row < ROW * count; row += ROW) {
    let sum = 0;
    for (let axis = 0; axis < 3; axis++) {
      const cells = rows[row + POSITION + axis] - GRID_CELLS / 2;
      min[axis] = Math.min(min[axis], cells);
      max[axis] = Math.max(max[axis], cells);
      sum += rows[row + VELOCITY + axis] ** 2;
    }
    if (sum > squared) squared = sum;
    asleep += Number(rows[row + REST] >= ASLEEP);
  }
  return { fastest: Math.sqrt(squared), bounds: { min, max }, asleep, level };
}
