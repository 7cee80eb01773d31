import type { Lattice } from '../scene/lattice.ts';
import type { Particles } from '../simulation/simulator.ts';

export interface Difference {
  /** Root mean square and greatest distance between a particle and its twin. */
  rmsCells: number;
  maxCells: number;
  /** Root mean square difference of velocity, in m/s. */
  rmsSpeed: number;
  /** Particles that only one side has. */
  unmatched: number;
}

export function compareParticles(
  { dim, cellSize }: Pick<Lattice, 'dim' | 'cellSize'>,
  a: Particles,
  b: Particles,
): Difference {
  let [pairs, distances, furthest, speeds] = [0, 0, 0, 0];
  // Both sides are in ascending id.
  for (let i = 0, j = 0; i < a.count; i++) {
    while (b.ids[j] < a.ids[i]) j++;
    if (b.ids[j] !== a.ids[i]) continue;
    let squared = 0;
    for (let axis = 0; axis < dim; axis++) {
      squared += (a.positions[dim * i + axis] - b.positions[dim * j + axis]) ** 2;
      speeds += (a.velocities[dim * i + axis] - b.velocities[dim * j + axis]) ** 2;
    }
    pairs++;
    distances += squared;
    furthest = Math.max(furthest, squared);
  }
  return {
    rmsCells: Math.sqrt(distances / Math.max(pairs, 1)) / cellSize,
    maxCells: Math.sqrt(furthest) / cellSize,
    rmsSpeed: Math.sqrt(speeds / Math.max(pairs, 1)),
    unmatched: a.count + b.count - 2 * pairs,
  };
}
