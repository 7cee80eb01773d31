// All of a simulation's state but its particles.
import { GOLDEN } from '../math/scalars.ts';
import type { Ticks } from '../math/ticks.ts';
import { openingNames } from '../scene/study-schema.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { startingState, type GridColliderState } from './colliders/collider.ts';

/** Totals since the start. The public `Stats` says what each one counts. */
export const COUNTER_NAMES = [
  'escaped',
  'nonFinite',
  'removed',
  'withheld',
  'clampedSpeeds',
  'overflows',
  'tableFull',
] as const;

/** These are left out while they are zero. `densityChange` is in `DENSITY_UNITS` to 1 kg/m³. */
export const RARE_COUNTERS = ['converted', 'refusedChanges', 'densityChange', 'crushed'] as const;
export const DENSITY_UNITS = 2 ** 12;

type RareCounters = Partial<Record<(typeof RARE_COUNTERS)[number], number>>;

export interface Counters extends Record<(typeof COUNTER_NAMES)[number], number>, RareCounters {
  time: Ticks;
  substeps: number;
  /** The particles that there have ever been, and so the next id. */
  created: number;
  /** Only the incompressible solver counts these. */
  shortSolves?: number;
  /** The particles that each inlet has made, or each outlet has taken. Only if the scene has any. */
  passed?: number[];
}

export function countPassed(counters: Counters, opening: number | undefined, count: number): void {
  if (opening !== undefined) counters.passed = counters.passed!.with(opening, counters.passed![opening] + count);
}

export interface EmitterState {
  /** The fraction of a particle that is due. */
  owed: number;
  /** The site whose turn is next. */
  cursor: number;
}

/** Far from a simple fraction, so that rounding never decides when a particle is due. */
export const FIRST_OWED = GOLDEN;

export const newEmitterState = (): EmitterState => ({ owed: FIRST_OWED, cursor: 0 });

export interface World {
  counters: Counters;
  /** In the order of the scene's colliders. */
  colliders: GridColliderState[];
  emitters: EmitterState[];
  /** Times that the GPU's block table has doubled. */
  growths?: number;
  /** Of default stiffness, if it is not yet full. */
  level?: number;
  /** While a frame's count of changes from code differs from this, all material is still to be woken. */
  disturbances?: number;
}

export function startingWorld(scene: ResolvedScene, created: number): World {
  const zeros = Object.fromEntries(COUNTER_NAMES.map((name) => [name, 0]));
  const passed = openingNames(scene.input).map(() => 0);
  const ofSolver = scene.solver === 'incompressible' && { shortSolves: 0 };
  return {
    counters: {
      time: [0, 0, 0],
      substeps: 0,
      created,
      ...zeros,
      ...ofSolver,
      ...(passed.length > 0 && { passed }),
    } as Counters,
    colliders: scene.colliders.map((collider) => startingState(scene, collider)),
    emitters: scene.emitters.map(newEmitterState),
  };
}

export function liveCount({ created, escaped, nonFinite, removed }: Counters): number {
  // The counters in a checkpoint may have wrapped at 2^32.
  return (created - escaped - nonFinite - removed) >>> 0;
}
