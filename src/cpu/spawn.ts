import { hash } from '../math/hash.ts';
import type { Counts } from '../scene/backend.ts';
import { EMITTER_JITTER, type Source, type SourceState } from '../scene/emitters.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import { fromTicks } from '../scene/ticks.ts';
import { POSITION, ROW, VELOCITY, type ParticleStore } from './particles.ts';

export interface Spawning {
  scene: ResolvedScene;
  store: ParticleStore;
  counts: Counts;
  /** The most rows that the store may have. */
  room: number;
}

/** Makes the particles that fell due in the last `duration`, each as far along as it would have come by now. */
export function spawn(
  { scene, store, counts, room }: Spawning,
  source: Source,
  state: SourceState,
  duration: number,
): void {
  const { rate, start, stop, sites, velocity, material } = source;
  const since = (time: number): number => Math.min(Math.max(fromTicks(counts.time) - time, 0), duration);
  const owed = state.owed + rate * (since(start) - since(stop));
  const due = Math.floor(owed);
  const made = Math.min(due, room - store.count);
  const jitter = (2 * EMITTER_JITTER * scene.spacing) / scene.cellSize;
  for (let turn = 0; turn < made; turn++) {
    const id = counts.created++;
    const index = store.create(id, material);
    const site = 3 * ((state.cursor + turn) % (sites.length / 3));
    const travel = (since(stop) + (owed - 1 - turn) / rate) / scene.cellSize;
    for (let axis = 0; axis < scene.dim; axis++) {
      const offset = travel * velocity[axis] + jitter * (hash(3 * id + axis) / 2 ** 32 - 0.5);
      store.rows[ROW * index + POSITION + axis] = sites[site + axis] + offset;
      store.rows[ROW * index + VELOCITY + axis] = velocity[axis];
    }
    // A wall may have moved in since the sites were chosen.
    store.bury(index);
  }
  counts.withheld += due - made;
  state.owed = owed - due;
  state.cursor = (state.cursor + made) % (sites.length / 3);
}
