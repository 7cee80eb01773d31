// How much of its time a recorded frame can take within `maxSubsteps`.
import { splashSpeed } from '../mpm/cfl.ts';
import { presentMaterials } from '../scene/resolved.ts';
import type { CommandedSpeeds } from './commands.ts';
import { GAME_FRAME } from './cost.ts';
import type { LiveScene } from './live-scene.ts';
import type { TimeStepControl } from './time-step.ts';

/**
 * The speeds of colliders that a frame allows for, if it takes only `part` of `dt`. One that is swept to a pose gets there
 * faster then, which shortens the frame again. That is followed only up to the speed of sound, or time would come to a stop.
 */
export function allowedSpeeds(live: LiveScene, dt: number, part: number): CommandedSpeeds {
  const speeds = live.commandedSpeeds(part);
  if (part === dt) return speeds;
  const sound = Math.max(0, ...presentMaterials(live.scene).map(({ waveSpeed }) => waveSpeed));
  const ceiling = Math.max(live.commandedSpeeds(dt).steered, sound / splashSpeed(live.scene, { speed: 1, drop: 0 }));
  return { ...speeds, steered: Math.min(speeds.steered, ceiling) };
}

export function partWithinBudget(live: LiveScene, control: TimeStepControl, dt: number): number {
  const { scene } = live;
  // The speed bound rises in steps and has a ceiling, so this ends.
  for (let part = dt; ;) {
    const { stableStep } = control.copy().next(scene, dt, allowedSpeeds(live, dt, part));
    const fitting = (dt * scene.maxSubsteps * Math.min(stableStep, scene.maxTimeStep)) / GAME_FRAME;
    if (fitting >= part) return part;
    part = fitting;
  }
}
