import { hash } from '../../math/hash.ts';
import { fromTicks } from '../../math/ticks.ts';
import type { GridEmitter } from '../../scene/emitters.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { POSITION, ROW, VELOCITY } from '../particles.ts';
import type { Twin } from '../twin.ts';
import type { EmitterState } from '../world.ts';

/** Of the spacing, each way: two particles from one site never coincide. */
const JITTER = 0.05;

/** In cells, from end to end. */
export function emitterJitter({ spacing, cellSize }: ResolvedScene): number {
  return (2 * JITTER * spacing) / cellSize;
}

/** Makes the particles due in this binning interval, each as far along as it would have come by now. */
export function emit(twin: Twin, emitter: GridEmitter, state: EmitterState, room: number): void {
  const { scene, particles: store, counters } = twin;
  const duration = twin.substeps * twin.timing.dt;
  const { rate, start, stop, sites, velocity, material } = emitter;
  const since = (time: number): number => Math.min(Math.max(fromTicks(counters.time) - time, 0), duration);
  const owed = state.owed + rate * (since(start) - since(stop));
  const due = Math.floor(owed);
  const made = Math.min(due, room - store.count);
  const jitter = emitterJitter(scene);
  for (let turn = 0; turn < made; turn++) {
    const id = counters.created++;
    const index = store.create(id, material);
    const site = 3 * ((state.cursor + turn) % (sites.length / 3));
    const travel = (since(stop) + (owed - 1 - turn) / rate) / scene.cellSize;
    for (let axis = 0; axis < scene.dim; axis++) {
      const offset = travel * velocity[axis] + jitter * (hash(3 * id + axis) / 2 ** 32 - 0.5);
      store.rows[ROW * index + POSITION + axis] = sites[site + axis] + offset;
      store.rows[ROW * index + VELOCITY + axis] = velocity[axis];
    }
    // A collider may have moved in since the sites were chosen.
    store.bury(index);
  }
  counters.withheld += due - made;
  state.owed = owed - due;
  state.cursor = (state.cursor + made) % (sites.length / 3);
}
