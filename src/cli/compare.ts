import type { Lattice } from '../scene/lattice.ts';
import type { ParticleFields, Particles } from '../simulation/simulator.ts';

type Compared = Particles & Partial<Pick<ParticleFields, 'attributes'>>;

export interface Difference {
  /** Root mean square and greatest distance between a particle and its twin. */
  rmsCells: number;
  maxCells: number;
  /** Root mean square difference of velocity, in m/s. */
  rmsSpeed: number;
  /** Particles that only one side has. */
  unmatched: number;
  /** Only if there are attributes: the greatest root mean square difference of any, as a share of its scale. */
  rmsAttributes?: number;
}

/** Rounding alone makes a range of about a ten-thousandth of this. */
const LEAST_RANGE = 1e-3;

/** The range of the values, unless they are all but equal. */
function scaleOf(lists: ArrayLike<number>[]): number {
  let [least, most] = [Infinity, -Infinity];
  for (const list of lists) {
    for (let at = 0; at < list.length; at++) [least, most] = [Math.min(least, list[at]), Math.max(most, list[at])];
  }
  return Math.max(most - least, LEAST_RANGE * Math.max(most, -least), 1e-30);
}

export function compareParticles(
  { dim, cellSize }: Pick<Lattice, 'dim' | 'cellSize'>,
  a: Compared,
  b: Compared,
): Difference {
  let [pairs, distances, furthest, speeds] = [0, 0, 0, 0];
  const carried = Object.entries(a.attributes ?? {}).map(([name, ours]) => ({
    ours,
    theirs: b.attributes![name],
    width: ours.length / a.count,
    squares: 0,
  }));
  // Both sides are in ascending id.
  for (let i = 0, j = 0; i < a.count; i++) {
    while (b.ids[j] < a.ids[i]) j++;
    if (b.ids[j] !== a.ids[i]) continue;
    let squared = 0;
    for (let axis = 0; axis < dim; axis++) {
      squared += (a.positions[dim * i + axis] - b.positions[dim * j + axis]) ** 2;
      speeds += (a.velocities[dim * i + axis] - b.velocities[dim * j + axis]) ** 2;
    }
    for (const each of carried) {
      const { ours, theirs, width } = each;
      for (let at = 0; at < width; at++) each.squares += (ours[width * i + at] - theirs[width * j + at]) ** 2;
    }
    pairs++;
    distances += squared;
    furthest = Math.max(furthest, squared);
  }
  const shares = carried.map(
    ({ ours, theirs, squares }) => Math.sqrt(squares / Math.max(pairs, 1)) / scaleOf([ours, theirs]),
  );
  return {
    rmsCells: Math.sqrt(distances / Math.max(pairs, 1)) / cellSize,
    maxCells: Math.sqrt(furthest) / cellSize,
    rmsSpeed: Math.sqrt(speeds / Math.max(pairs, 1)),
    unmatched: a.count + b.count - 2 * pairs,
    ...(shares.length > 0 && { rmsAttributes: Math.max(...shares) }),
  };
}
