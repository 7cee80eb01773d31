import { ProbeSumsLayout } from '../../generated/mpm.ts';
import { unpackStruct } from '../../gpu/struct.ts';
import { lift, mapAxes } from '../../math/vectors.ts';
import type { ProbeSums } from '../../mpm/regions/probe.ts';
import { CELL_STEPS, GRID_CELLS } from '../../scene/lattice.ts';

/** What a cell, the speed limit, or its dynamic pressure counts for in the sums, for the densest particle. */
export const PROBE_UNITS = 2 ** 22;

export function unpackProbe(bytes: ArrayBuffer, probe: number, heaviest: number, speedLimit: number): ProbeSums {
  const { sums, below, above, count } = unpackStruct(ProbeSumsLayout, bytes, probe * ProbeSumsLayout.size);
  const sum = (entry: number): number =>
    (heaviest / PROBE_UNITS) * (sums[2 * entry] + 2 ** 32 * (sums[2 * entry + 1] | 0));
  return {
    count,
    density: sum(3),
    position: mapAxes((axis) => sum(axis) + (sum(3) * GRID_CELLS) / 2),
    velocity: mapAxes((axis) => speedLimit * sum(4 + axis)),
    pressure: heaviest * speedLimit ** 2 * sum(7),
    min: lift(below.map((flipped) => (~flipped >>> 0) / CELL_STEPS)),
    max: lift(above.map((steps) => steps / CELL_STEPS)),
  };
}
