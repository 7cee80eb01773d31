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

/** A simulation that a case steps itself. */
export interface Running {
  simulation: Simulator;
  /** In frames of the scene's own length. */
  advance(seconds: number): Promise<void>;
  frame(): Promise<Frame>;
}

/** Gives what `script` measures. A run that lost a particle or cut a speed measures nothing. */
export async function drive<Result>(
  { open, dim, solver = 'explicit' }: Rig,
  scene: Scene,
  script: (running: Running) => Promise<Result>,
  atEnd?: (simulation: Simulator) => Promise<void>,
): Promise<Result> {
  const { fps = 30 } = scene;
  const simulation = await open({ ...(dim > scene.dim ? to3d(scene) : scene), solver });
  try {
    let frames = 0;
    const first = (await simulation.stats()).particles;
    const result = await script({
      simulation,
      async advance(seconds) {
        for (const end = frames + Math.round(seconds * fps); frames < end; frames++) await simulation.step(1 / fps);
      },
      async frame() {
        const [particles, colliders] = await Promise.all([
          simulation.read({ fields: ['pressures', 'volumeRatios', 'vonMises'] }),
          simulation.colliders(),
        ]);
        return { ...particles, time: frames / fps, dim, colliders };
      },
    });
    const { escaped, nonFinite, clampedSpeeds, overflows, shortSolves = 0, particles } = await simulation.stats();
    const faults = {
      escaped,
      nonFinite,
      clampedSpeeds,
      overflows,
      shortSolves,
      missing: scene.outlets ? 0 : Math.max(first - particles, 0),
    };
    if (Object.values(faults).some((count) => count !== 0))
      throw new Error(`The run was not clean: ${JSON.stringify(faults)}`);
    await atEnd?.(simulation);
    return result;
  } finally {
    simulation.destroy();
  }
}

/**
 * The first frame, those from the time `from` on, and the last. `atEnd` may look at the simulation before it is
 * destroyed.
 */
export function run(
  rig: Rig,
  scene: Scene,
  from = 0,
  atEnd?: (simulation: Simulator) => Promise<void>,
): Promise<Frame[]> {
  const { duration = 2, fps = 30 } = scene;
  const last = Math.round(duration * fps);
  const script = async ({ advance, frame }: Running): Promise<Frame[]> => {
    const frames = [await frame()];
    for (let index = 1; index <= last; index++) {
      await advance(1 / fps);
      if (index >= Math.min(from * fps, last)) frames.push(await frame());
    }
    return frames;
  };
  return drive(rig, scene, script, atEnd);
}
