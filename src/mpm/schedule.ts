// A frame as a list of stages. The solver says which, and in what order; each backend knows how to run every one.
import { memoized } from '../math/records.ts';
import { binningIntervals, type Timing } from './cfl.ts';

export type StageName =
  | 'collider commands'
  | 'bin'
  | 'average'
  | 'P2G'
  | 'grid update'
  | 'pin'
  | 'collider motion'
  | 'G2P2G'
  | 'G2P'
  | 'emit'
  | 'sink'
  | 'after binning'
  | 'after grid'
  | 'after frame'
  | 'view';

/** One binning and the substeps that it serves. Nothing but the particles and the world outlives it. */
export interface Interval {
  substeps: number;
  stages: StageName[];
}

export interface Schedule {
  start: StageName[];
  intervals: Interval[];
  end: StageName[];
}

const GRID: StageName[] = ['grid update', 'collider motion', 'after grid', 'pin'];
const [START, END]: StageName[][] = [['collider commands'], ['after frame', 'view']];

/** Equal intervals are one object, by which a backend knows what it has already prepared. */
const interval = memoized((substeps: number): Interval => {
  const stages: StageName[] = ['bin', 'after binning', 'average', 'P2G'];
  for (let substep = 1; substep < substeps; substep++) stages.push(...GRID, 'G2P2G');
  return { substeps, stages: [...stages, ...GRID, 'G2P', 'emit', 'sink'] };
});

/** Explicit MLS-MPM. The stages named "after" hold users' dispatches. */
export function explicitSchedule(timing: Timing): Schedule {
  const intervals = binningIntervals(timing).map(interval);
  // Settling is no part of time, so emitters and sinks wait.
  const waiting = ({ substeps, stages }: Interval): Interval => ({ substeps, stages: stages.slice(0, -2) });
  return { start: START, intervals: timing.settling ? intervals.map(waiting) : intervals, end: END };
}
