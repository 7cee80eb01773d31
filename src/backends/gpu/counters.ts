import { ClockLayout, CountersLayout, GridCountersLayout } from '../../generated/mpm.ts';
import { packStruct, unpackStruct, type StructFields } from '../../gpu/struct.ts';
import { mapNames } from '../../math/records.ts';
import { mapAxes, type Vec3 } from '../../math/vectors.ts';
import { joinWords, splitWords } from '../../math/wide.ts';
import type { Survey } from '../../mpm/survey.ts';
import { COUNTER_NAMES, RARE_COUNTERS, type Counters, type World } from '../../mpm/world.ts';
import { CELL_STEPS, GRID_CELLS } from '../../scene/lattice.ts';
import { openingNames } from '../../scene/study-schema.ts';
import type { Storage } from './storage.ts';

/** In the order of `widened` in `shaders/mpm/world.wgsl`. */
const WIDENED = ['escaped', 'nonFinite', 'clampedSpeeds', 'overflows', 'removed', 'created', 'substeps'] as const;

/** Room for a few dozen colliders, so that a coupling needs no second readback in each step. */
const WORLD_BYTES = 15_000;

export interface Status {
  grid: StructFields<typeof GridCountersLayout>;
  speedWarning: boolean;
  overrun: boolean;
  counters: Counters;
  survey: Survey;
  disturbances: number;
  /** The start of the world buffer. */
  world: ArrayBuffer;
}

function unpackSurvey({ survey, level }: Status['grid']): Survey {
  const point = (first: number, flip: number): Vec3 =>
    mapAxes((axis) => Math.fround(((survey[first + axis] ^ flip) >>> 0) / CELL_STEPS - GRID_CELLS / 2));
  const [squared] = new Float32Array(Uint32Array.from(survey).buffer);
  return { fastest: Math.sqrt(squared), bounds: { min: point(1, ~0), max: point(4, 0) }, asleep: survey[7], level };
}

export async function readStatus({ buffers, reader, scene }: Storage): Promise<Status> {
  const totals = { buffer: buffers.totals, size: CountersLayout.size };
  const world = { buffer: buffers.world, size: Math.min(buffers.world.size, WORLD_BYTES) };
  const bytes = await reader.read([buffers.grid_counters, totals, world]);
  const grid = unpackStruct(GridCountersLayout, bytes[0]);
  const { speedWarning, overrun, withheld, widened, ...counted } = unpackStruct(CountersLayout, bytes[1]);
  const { time, substeps, disturbances } = unpackStruct(ClockLayout, bytes[2]);
  const all = { time, substeps, ...counted, withheld: joinWords(withheld), tableFull: grid.failures };
  const counters: Counters = { time, ...mapNames([...COUNTER_NAMES, 'substeps', 'created'], (name) => all[name]) };
  if (scene.solver === 'incompressible' || counted.shortSolves > 0) counters.shortSolves = counted.shortSolves;
  const openings = openingNames(scene.input).length;
  if (openings > 0) counters.passed = counted.passed.slice(0, openings);
  const rare = {
    ...counted,
    converted: joinWords(counted.converted),
    densityChange: joinWords(counted.densityChange),
  };
  for (const name of RARE_COUNTERS) if (rare[name] !== 0) counters[name] = rare[name];
  WIDENED.forEach((name, at) => {
    counters[name] = joinWords(widened, 2 * at) + ((counters[name] - widened[2 * at]) | 0);
  });
  return {
    grid,
    counters,
    survey: unpackSurvey(grid),
    disturbances: (disturbances - counted.undermined) | 0,
    speedWarning: speedWarning !== 0,
    overrun: overrun !== 0,
    world: bytes[2],
  };
}

export function writeCounters(
  { device: { queue }, buffers }: Storage,
  rows: number,
  { counters, level, disturbances }: World,
  originShift: Vec3,
): void {
  const widened = WIDENED.flatMap((name) => splitWords(counters[name]));
  const wide = mapNames(['withheld', 'converted', 'densityChange'] as const, (name) => splitWords(counters[name] ?? 0));
  queue.writeBuffer(
    buffers.grid_counters,
    0,
    packStruct(GridCountersLayout, { rows, level, originShift, failures: counters.tableFull }),
  );
  queue.writeBuffer(buffers.world, 0, packStruct(ClockLayout, { ...counters, disturbances }));
  queue.writeBuffer(buffers.totals, 0, packStruct(CountersLayout, { ...counters, ...wide, widened }));
}
