// A frame as a list of stages. The solver says which, and in what order; each backend knows how to run every one.
import { memoized } from '../math/records.ts';
import { canSeep, comesApart, hasTension, isViscoplastic, type ResolvedScene } from '../scene/resolved.ts';
import { binningIntervals, shortStepShare, type Timing } from './cfl.ts';
import { hasFlip } from './cures.ts';
import { hasGrip, isViscous } from './projection/limits.ts';

/** Those of the explicit solver. The incompressible one shares most, and has its own transfers and grid update. */
export type CommonStage =
  | 'relieve'
  | 'collider commands'
  | 'bin'
  | 'sleepers'
  | 'average'
  | 'P2G'
  | 'normals'
  | 'fragments'
  | 'exchange'
  | 'touches'
  | 'seepage'
  | 'react'
  | 'grid update'
  | 'tension'
  | 'pin'
  | 'collider motion'
  | 'G2P2G'
  | 'G2P'
  | 'emit'
  | 'sink'
  | 'after binning'
  | 'after grid'
  | 'after frame'
  | 'view'
  | 'survey';

export type ProjectionStage =
  | 'levels'
  | 'P2G'
  | 'grid update'
  | 'stresses'
  | 'boundaries'
  | 'close pins'
  | 'viscosity'
  | 'grip'
  | 'surface'
  | 'divergence'
  | 'pressure'
  | 'gradient'
  | 'correction'
  | 'loads'
  | 'collider motion'
  | 'G2P';

export type StageName = CommonStage | ProjectionStage;

/** One binning and the substeps that it serves. Nothing but the particles and the world outlives it. */
export interface Interval {
  substeps: number;
  stages: StageName[];
}

export interface Schedule {
  start: StageName[];
  intervals: Interval[];
  /** The frame's intervals before these, if this is only a part of it. */
  done: number;
  end: StageName[];
}

const GRID: StageName[] = ['grid update', 'collider motion', 'tension', 'after grid', 'pin'];
const [START, END]: StageName[][] = [
  ['relieve', 'collider commands'],
  ['after frame', 'view', 'survey'],
];

/** Equal intervals are one object, by which a backend knows what it has already prepared. */
const interval = memoized((substeps: number): Interval => {
  const stages: StageName[] = ['bin', 'after binning', 'sleepers', 'average', 'P2G', 'normals', 'exchange'];
  for (let substep = 1; substep < substeps; substep++) stages.push(...GRID, 'G2P2G');
  return { substeps, stages: [...stages, ...GRID, 'G2P', 'touches', 'react', 'emit', 'sink'] };
});

/** Solids are searched for new pieces in one interval of this many, which is about once a frame. */
const SEARCH_PERIOD = 8;

const adding = (name: StageName, after: StageName): ((plain: Interval) => Interval) =>
  memoized(({ substeps, stages }) => ({ substeps, stages: stages.toSpliced(stages.indexOf(after) + 1, 0, name) }));
const [searching, seeping] = [adding('fragments', 'normals'), adding('seepage', 'touches')];

/** A step of the incompressible solver is an interval by itself. */
const STEP: StageName[] = [
  ...(['bin', 'after binning', 'sleepers', 'average', 'levels', 'P2G', 'exchange', 'grid update'] as const),
  ...(['tension', 'stresses'] as const),
  ...(['after grid', 'boundaries', 'close pins', 'viscosity', 'grip', 'surface', 'divergence', 'pressure'] as const),
  ...(['gradient', 'correction', 'loads', 'pin', 'collider motion', 'G2P'] as const),
  ...(['touches', 'react', 'emit', 'sink'] as const),
];

const stepWithout = memoized((names: string): Interval => {
  return { substeps: 1, stages: STEP.filter((name) => !names.split(',').includes(name)) };
});

function projection(scene: ResolvedScene, timing: Timing): Interval {
  const needs: Partial<Record<StageName, boolean>> = {
    average: hasFlip(scene) && shortStepShare(timing) > 0,
    'close pins': scene.pins.length > 0,
    tension: hasTension(scene),
    stresses: isViscoplastic(scene),
    viscosity: isViscous(scene),
    grip: hasGrip(scene),
  };
  return stepWithout(STEP.filter((name) => needs[name] === false).join());
}

/** The stages named "after" hold users' dispatches. */
export function scheduleFor(scene: ResolvedScene, timing: Timing): Schedule {
  const step = scene.solver === 'incompressible' && projection(scene, timing);
  const searches = comesApart(scene);
  const intervals = binningIntervals(timing).map(
    (substeps, at) =>
      step || (searches && at % SEARCH_PERIOD === 0 ? searching(interval(substeps)) : interval(substeps)),
  );
  if (intervals.length > 0 && canSeep(scene)) intervals[0] = seeping(intervals[0]);
  // Settling is no part of time, so emitters and sinks wait. So do touches, diffusion and reactions, by themselves.
  const waiting = ({ substeps, stages }: Interval): Interval => ({ substeps, stages: stages.slice(0, -2) });
  return { start: START, intervals: timing.settling ? intervals.map(waiting) : intervals, done: 0, end: END };
}

/** One list, since a backend keeps its dispatches for each list that it meets. */
const NO_STAGES: StageName[] = [];

/** For going on with a frame that has begun. */
export function withoutStart(schedule: Schedule): Schedule {
  return { ...schedule, start: NO_STAGES };
}

const withoutSeepage = memoized(({ substeps, stages }: Interval): Interval => {
  return { substeps, stages: stages.filter((name) => name !== 'seepage') };
});

/** For a schedule that does not begin its frame. Seepage takes the frame's load so far for that of one interval. */
export function laterInFrame(schedule: Schedule, start = NO_STAGES): Schedule {
  const intervals = schedule.intervals.map((each) => (each.stages.includes('seepage') ? withoutSeepage(each) : each));
  return { ...schedule, start, intervals };
}

const [BEFORE_PART, AFTER_PART]: StageName[][] = [['relieve'], ['survey']];

/** For one of the parts that a frame is cut into, each of which has a time step of its own. */
export function withinFrame(schedule: Schedule, first: boolean, last: boolean): Schedule {
  return { ...(first ? schedule : laterInFrame(schedule, BEFORE_PART)), ...(!last && { end: AFTER_PART }) };
}

export function partOf(schedule: Schedule, from: number, to?: number): Schedule {
  return { ...schedule, intervals: schedule.intervals.slice(from, to), done: schedule.done + from };
}

/** Has room for any of them. The substeps and intervals that the chosen one does not need are spare. */
export function coveringSchedule(schedules: readonly Schedule[]): Schedule {
  const intervals: Interval[] = [];
  for (const schedule of schedules) {
    schedule.intervals.forEach((each, at) => {
      if (each.substeps > (intervals[at]?.substeps ?? 0)) intervals[at] = each;
    });
  }
  return { ...schedules[0], intervals };
}
