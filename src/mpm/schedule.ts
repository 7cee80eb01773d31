// A frame as a list of stages. The solver says which, and in what order; each backend knows how to run every one.
import { binningIntervals, type Timing } from './cfl.ts';

export type StageName =
  | 'collider commands'
  | 'bin'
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

/** Explicit MLS-MPM. The stages named "after" hold users' dispatches. */
export function explicitSchedule(timing: Timing): Schedule {
  const grid: StageName[] = ['grid update', 'collider motion', 'after grid', 'pin'];
  const interval = (substeps: number): Interval => {
    const stages: StageName[] = ['bin', 'after binning', 'P2G'];
    for (let substep = 1; substep < substeps; substep++) stages.push(...grid, 'G2P2G');
    stages.push(...grid, 'G2P');
    if (!timing.settling) stages.push('emit', 'sink');
    return { substeps, stages };
  };
  return {
    start: ['collider commands'],
    intervals: binningIntervals(timing).map(interval),
    end: ['after frame', 'view'],
  };
}
