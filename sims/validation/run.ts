import type { Particles, Scene, Simulator } from 'silt-mpm';
import type { Rig } from './case.ts';
import { to3d } from './transform.ts';

/** For `run`: only the first frame and the last. */
export const ENDS = Infinity;

export type Frame = Particles<'pressures' | 'volumeRatios' | 'vonMises'> & {
  time: number;
  dim: 2 | 3;
  colliders: Awaited<ReturnType<Simulator['colliders']>>;
};

/** A scene's file at the rig's cell size, with the walls through zero `offset` cells past a grid line. */
export function prepare({ coarseness }: Rig, file: object, offset?: number): Scene {
  const scene = file as Scene;
  const cellSize = coarseness * scene.cellSize;
  return { ...scene, cellSize, ...(offset !== undefined && { origin: [-offset * cellSize, -offset * cellSize] }) };
}

/**
 * The first frame, those from the time `from` on, and the last. A run that lost a particle or cut a speed measures
 * nothing. `atEnd` may look at the simulation before it is destroyed.
 */
export async function run(
  { open, dim }: Rig,
  scene: Scene,
  from = 0,
  atEnd?: (simulation: Simulator) => Promise<void>,
): Promise<Frame[]> {
  const { duration = 2, fps = 30 } = scene;
  const simulation = await open(dim > scene.dim ? to3d(scene) : scene);
  try {
    const frames: Frame[] = [];
    const last = Math.round(duration * fps);
    for (let frame = 0; frame <= last; frame++) {
      if (frame > 0) await simulation.step(1 / fps);
      if (frame > 0 && frame < Math.min(from * fps, last)) continue;
      const [particles, colliders] = await Promise.all([
        simulation.read({ fields: ['pressures', 'volumeRatios', 'vonMises'] }),
        simulation.colliders(),
      ]);
      frames.push({ ...particles, time: frame / fps, dim, colliders });
    }
    const { escaped, nonFinite, clampedSpeeds, overflows } = await simulation.stats();
    const faults = { escaped, nonFinite, clampedSpeeds, overflows, missing: frames[0].count - frames.at(-1)!.count };
    if (Object.values(faults).some((count) => count !== 0))
      throw new Error(`The run was not clean: ${JSON.stringify(faults)}`);
    await atEnd?.(simulation);
    return frames;
  } finally {
    simulation.destroy();
  }
}
