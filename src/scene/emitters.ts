import type { Nozzle } from './nozzle.ts';
import { parts } from './on-demand.ts';
import type { Emitter, ResolvedScene } from './resolved.ts';

/** The room that emitters get when nothing else limits them and the scene names no `maxParticles`. */
const DEFAULT_ROOM = 2 ** 19;

/** An emitter as the solver sees it, with its shape sampled into sites. */
export type GridEmitter = Omit<Emitter, 'rate'> & Nozzle;

export function gridEmitters(scene: ResolvedScene): GridEmitter[] {
  return scene.emitters.map((emitter, index) => ({ ...emitter, ...parts.nozzles!.nozzleOf(scene, emitter, index) }));
}

/** The most particles at one time. It never depends on `duration`, so that a run can be made longer. */
export function particleRoom(scene: ResolvedScene, initial: number, emitters: readonly GridEmitter[]): number {
  const emitted = emitters.reduce((sum, { rate, start, stop }) => sum + (rate && Math.ceil(rate * (stop - start))), 0);
  const contained = scene.colliders
    .filter(({ container }) => container)
    .map(({ shape }) => shape.geometry.halfExtents.slice(0, scene.dim))
    .map((halves) => halves.reduce((sites, half) => sites * Math.ceil((2 * half) / scene.spacing), 1));
  return scene.maxParticles ?? initial + Math.min(emitted, DEFAULT_ROOM, ...contained);
}

/** Over the scene's `duration`, if no sink takes any. */
export function meanParticles(scene: ResolvedScene, initial: number): number {
  const emitters = gridEmitters(scene);
  const room = particleRoom(scene, initial, emitters);
  const moments = 100;
  let sum = 0;
  for (let moment = 0; moment < moments; moment++) {
    const time = (scene.duration * (moment + 0.5)) / moments;
    const made = emitters.reduce(
      (all, { rate, start, stop }) => all + rate * Math.max(Math.min(time, stop) - start, 0),
      0,
    );
    sum += Math.min(initial + made, room);
  }
  return sum / moments;
}
