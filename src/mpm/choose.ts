// Starts every frame: picks its time step from the host's candidates, by the last survey of the particles. So the step
// follows the material, and the host never waits to learn where that is.
import { overlap, type Bounds } from '../math/vectors.ts';
import { highest, lowest, upOf } from '../scene/energy.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { raisedTiming, type Timing } from './cfl.ts';
import { laterInFrame, scheduleFor, type Schedule } from './schedule.ts';
import { atLevel, levelsOf, MOST_LEVELS } from './stiffness.ts';
import type { Survey } from './survey.ts';

/** One for each soft level, a calm one for the softest, and four speed bounds at full stiffness. */
export const MOST_CANDIDATES = MOST_LEVELS + 5;

/** What must hold for a candidate to be safe. Lengths are in cells, from the grid's middle. */
export interface Conditions {
  /** m/s: no particle is faster. */
  fastest?: number;
  /** By the frame's end, none can lie further than `drop` below the highest, or below the height `top`. */
  drop?: number;
  top?: number;
  /** None is in this box, which fast colliders may pass through. */
  hazard?: Bounds;
}

/** One way to run a frame. */
export interface Candidate {
  /** With its materials at `level`. */
  scene: ResolvedScene;
  level: number;
  timing: Timing;
  schedule: Schedule;
  conditions: Conditions;
}

export function candidate(scene: ResolvedScene, timing: Timing, level = 0, conditions: Conditions = {}): Candidate {
  return { scene, level, timing, schedule: scheduleFor(scene, timing), conditions };
}

function isSafe({ scene, level, timing, conditions }: Candidate, survey: Survey): boolean {
  const { fastest = Infinity, drop = Infinity, top = -Infinity, hazard } = conditions;
  const up = upOf(scene.gravity);
  const height = Math.max(top, highest(survey.bounds, up)) - lowest(survey.bounds, up);
  const depth = height + (survey.fastest * timing.frameTime) / scene.cellSize;
  const threatened = hazard !== undefined && overlap(hazard, survey.bounds, 0);
  return level <= survey.level && survey.fastest <= fastest && depth <= drop && !threatened;
}

/** The first that is safe. The cheapest come first, and the last has no conditions. */
export function choose(candidates: readonly Candidate[], survey: Survey): Candidate {
  return candidates.find((each) => isSafe(each, survey)) ?? candidates.at(-1)!;
}

/** Whether `step` raises the speed bound in mid-frame, when a particle comes near it. It does so once at most. */
export function mayRaise({ scene, timing }: Candidate): boolean {
  return scene.maxSpeed === undefined && timing.settling === undefined;
}

/** The rest of a frame after `done` binning intervals, with the bound raised. A jet can outrun it long before the end. */
export function raisedRest({ scene, timing, level }: Candidate, done: number): Candidate {
  const rest = candidate(scene, raisedTiming(scene, timing, done), level);
  return { ...rest, schedule: laterInFrame(rest.schedule) };
}

/** For work in which no time passes. It leaves the level as it is. */
export function timelessCandidates(scene: ResolvedScene, timing: Timing): Candidate[] {
  const { softest } = levelsOf(scene);
  return Array.from({ length: softest + 1 }, (_, at) => candidate(atLevel(scene, softest - at), timing, softest - at));
}
