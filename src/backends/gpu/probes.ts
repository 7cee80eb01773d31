import { ProbeSumsLayout } from '../../generated/mpm.ts';
import { unpackStruct } from '../../gpu/struct.ts';
import { mapAxes } from '../../math/vectors.ts';
import { joinWords } from '../../math/wide.ts';
import type { ProbeSums } from '../../mpm/regions/probe.ts';
import { CELL_STEPS, GRID_CELLS } from '../../scene/lattice.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';

/** What a cell, the speed limit, or a material's dynamic pressure at that speed counts for in the sums. */
export const PROBE_UNITS = 2 ** 22;

/** Weighs each material's sums by its density, and adds them up. */
export function unpackProbe(
  { materials }: ResolvedScene,
  bytes: ArrayBuffer,
  probe: number,
  speedLimit: number,
): ProbeSums {
  const each = materials.map(({ density }, at) => {
    return { density, ...unpackStruct(ProbeSumsLayout, bytes, (probe * materials.length + at) * ProbeSumsLayout.size) };
  });
  const sum = (entry: number, power = 1): number =>
    each.reduce((total, { density, sums }) => total + density ** power * joinWords(sums, 2 * entry), 0) / PROBE_UNITS;
  const density = each.reduce((total, { density, count }) => total + density * count, 0);
  return {
    count: each.reduce((total, { count }) => total + count, 0),
    density,
    squaredSpeed: speedLimit ** 2 * sum(3),
    position: mapAxes((axis) => sum(axis) + (density * GRID_CELLS) / 2),
    velocity: mapAxes((axis) => speedLimit * sum(4 + axis)),
    pressure: speedLimit ** 2 * sum(7, 2),
    min: mapAxes((axis) => (~Math.max(...each.map(({ below }) => below[axis])) >>> 0) / CELL_STEPS),
    max: mapAxes((axis) => Math.max(...each.map(({ above }) => above[axis])) / CELL_STEPS),
  };
}
