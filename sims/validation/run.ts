import type { Particles, Scene, Simulator } from 'silt-mpm';
import type { Rig } from './case.ts';
import { to3d } from './transform.ts';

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

/** Every frame, the first included. A run that lost a particle or cut a speed measures nothing. */
export async function run({ open, dim }: Rig, scene: Scene): Promise<Frame[]> {
  const { duration = 2, fps = 30 } = scene;
  const simulation = await open(dim > scene.dim ? to3d(scene) : scene);
  try {
    const frames: Frame[] = [];
    for (let frame = 0; frame <= Math.round(duration * fps); frame++) {
      if (frame > 0) await simulation.step(1 / fps);
      const particles = await simulation.read({ fields: ['pressures', 'volumeRatios', 'vonMises'] });
      if (particles.count !== (frames[0] ?? particles).count) throw new Error('Particles were lost.');
      if (!particles.velocities.every(Number.isFinite)) throw new Error('A velocity is not finite.');
      frames.push({ ...particles, time: frame / fps, dim, colliders: await simulation.colliders() });
    }
    const { escaped, nonFinite, clampedSpeeds, overflows } = await simulation.stats();
    if (escaped + nonFinite + clampedSpeeds + overflows === 0) return frames;
    throw new Error(`The run was not clean: ${JSON.stringify({ escaped, nonFinite, clampedSpeeds, overflows })}`);
  } finally {
    simulation.destroy();
  }
}
