// From a call of `step` or `record` to what a backend runs.
import type { Frame } from '../backends/backend.ts';
import type { Commands } from '../mpm/colliders/command-fields.ts';
import { withinFrame } from '../mpm/schedule.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { candidatesFor } from './candidates.ts';
import type { CommandedSpeeds } from './commands.ts';
import type { LiveScene } from './live-scene.ts';
import type { TimeStepControl } from './time-step.ts';

/** A frame as it was asked for. Its time step is chosen only when its turn comes. */
export interface AskedFrame {
  scene: ResolvedScene;
  commands: Commands;
  dt: number;
  speeds: CommandedSpeeds;
  disturbances: number;
  /** If it is cut from a frame of `whole` seconds, over which colliders sweep and loads are averaged. */
  part?: { whole: number; first: boolean; last: boolean };
}

export interface Workload {
  /** The most particles at one time. */
  room: number;
  /** Users' dispatches, by the point of the frame that they follow. */
  dispatches: Record<'binning' | 'grid' | 'frame', number>;
}

export function nextFrameOf(live: LiveScene, dt: number, speeds = live.commandedSpeeds(dt)): AskedFrame {
  return { scene: live.scene, commands: new Map(live.commands), dt, speeds, disturbances: live.disturbances };
}

/** It lets the frame's time pass in `control`. */
export function frameFor(asked: AskedFrame, control: TimeStepControl, { room, dispatches }: Workload): Frame {
  const { scene, commands, dt, speeds, part } = asked;
  const outlook = { ...control.outlook(scene, dt, speeds), room, dispatched: dispatches.binning + dispatches.grid > 0 };
  // A dispatch after the grid update must see the nodes of all material, so none sleeps. Nor does any
  // while a pin may move through it.
  const disturbances =
    dispatches.grid > 0 || scene.pins.some(({ carrier, flow }) => carrier ?? flow) ? undefined : asked.disturbances;
  const candidates = candidatesFor(scene, outlook).map((each) => {
    if (!part) return each;
    const schedule = withinFrame(each.schedule, part.first, part.last);
    return { ...each, schedule, timing: { ...each.timing, frameTime: part.whole } };
  });
  return { candidates, commands, disturbances };
}
