// Only the stretches near the robot and the jelly are simulated. The others wait as bytes.
import type { Simulation } from 'silt-mpm';
import { slab, STARTS, STRETCH } from './level.ts';
import type { State } from './state.ts';

/** Metres. They differ, so that a player who stands between them does not swap a stretch in every frame. */
const [NEAR, FAR] = [2.5, 2.8];

export async function stream(sim: Simulation, { robot, stored }: State, jellyX: number): Promise<void> {
  for (const start of STARTS) {
    const gapTo = (x: number) => Math.max(start - x, x - start - STRETCH);
    const gap = Math.min(gapTo(robot.x), gapTo(jellyX) + 1.5);
    const chunk = stored.get(start);
    if (chunk && gap < NEAR) {
      // All that is simulated is near, so this leaves nothing behind.
      await sim.setOrigin(robot.toArray());
      await sim.putParticles(chunk);
      stored.delete(start);
    } else if (!chunk && gap > FAR) {
      stored.set(start, await sim.takeParticles({ shape: slab([start, start + STRETCH], 2) }));
    }
  }
}
