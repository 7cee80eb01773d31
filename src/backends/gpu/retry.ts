// Takes a stepped frame to its end, however often the GPU has to stop in it.
import { mayRaise, raisedRest, type Candidate } from '../../mpm/choose.ts';
import { partOf, withoutStart } from '../../mpm/schedule.ts';
import type { Frame } from '../backend.ts';
import type { Status } from './counters.ts';
import type { FrameFields } from './uniforms.ts';

const HEADROOM_GROWTH = 8;
/** Enough to take the least range of a tile past the speed of any wave. */
const MOST_HEADROOM = HEADROOM_GROWTH ** 4;

/** What this needs of the backend. */
interface Attempts {
  /** Whether an interval can be taken back. */
  undoable: boolean;
  submit(frame: Frame, fields: FrameFields): Promise<Status>;
  restoreSnapshot(rows: number): Promise<void>;
  growTable(): Promise<void>;
}

/**
 * Raises the speed bound, grows the block table and widens the sums as it must. `candidates` are those of the frame's that
 * the GPU may choose. Gives what `Backend.run` does.
 */
export async function finishFrame(
  frame: Frame,
  candidates: readonly Candidate[],
  attempts: Attempts,
): Promise<boolean> {
  let raises = mayRaise(candidates[0]);
  let worst: boolean | undefined;
  for (let headroom = 1; ;) {
    const retries = attempts.undoable && headroom < MOST_HEADROOM;
    const { grid, speedWarning } = await attempts.submit({ ...frame, candidates }, { headroom, retries, raises });
    const chosen = candidates[grid.chosen];
    worst ??= chosen === frame.candidates.at(-1);
    if (grid.stalled === 0) return speedWarning && worst;
    // An interval that stalls changes nothing, and so neither does any after it.
    const rest = partOf(chosen.schedule, chosen.schedule.intervals.length - grid.stalled);
    candidates = [{ ...chosen, schedule: withoutStart(rest) }];
    if (grid.halted) {
      await attempts.restoreSnapshot(grid.earlierRows);
      headroom *= HEADROOM_GROWTH;
    } else if (grid.warned) [candidates, raises] = [[raisedRest(chosen, rest.done)], false];
    else await attempts.growTable();
  }
}
