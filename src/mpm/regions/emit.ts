import { vec3 } from 'gl-matrix';
import { hash } from '../../math/hash.ts';
import { clamp } from '../../math/scalars.ts';
import { fromTicks } from '../../math/ticks.ts';
import { lift, mapAxes, type Vec3 } from '../../math/vectors.ts';
import type { GridEmitter } from '../../scene/emitters.ts';
import { inReach } from '../../scene/lattice.ts';
import { composePoses, toWorld } from '../../shapes/shape.ts';
import { placeOf } from '../colliders/collider.ts';
import { colliderVelocity } from '../colliders/geometry.ts';
import { wrapPoint } from '../grid/periodic.ts';
import { CARRIED, POSITION, ROW, VELOCITY } from '../particles.ts';
import type { Twin } from '../twin.ts';
import { countPassed, type EmitterState } from '../world.ts';
import { emitterJitter } from './constants.ts';
import { anchorOf } from './placed.ts';

const [position, velocity, carried] = [0, 1, 2].map((): Vec3 => [0.5, 0.5, 0.5]);

/** Makes the particles due in this binning interval, each as far along as it would have come by now. */
export function emit(twin: Twin, emitter: GridEmitter, state: EmitterState, room: number): void {
  const { scene, particles: store, counters } = twin;
  const now = fromTicks(counters.time);
  const duration = twin.substeps * twin.timing.dt;
  const { rate, start, stop, sites, lag } = emitter;
  const carrier = placeOf(emitter.carrier, twin.colliders);
  const anchor = carrier ? composePoses(carrier, anchorOf(scene, emitter)) : anchorOf(scene, emitter);
  const since = (time: number): number => clamp(now - time, 0, duration);
  const owed = state.owed + rate * (since(start) - since(stop));
  const due = Math.floor(owed);
  const made = emitter.blocked || !anchor.position.every(inReach) ? 0 : Math.min(due, room - store.count);
  const jitter = emitterJitter(scene);
  for (let turn = 0; turn < made; turn++) {
    const id = counters.created++;
    const site = 3 * ((state.cursor + turn) % (sites.length / 3));
    const age = since(stop) + (owed - 1 - turn) / rate;
    const behind = lag ? clamp((lag.end - now + age) / lag.duration, 0, 1) : 0;
    toWorld(
      position,
      anchor,
      mapAxes((axis) => sites[site + axis] + (behind && (behind * lag!.position[axis]) / scene.cellSize)),
    );
    vec3.transformQuat(
      velocity,
      vec3.scaleAndAdd(velocity, emitter.velocity, lag?.velocity ?? lift(), behind),
      anchor.rotation,
    );
    carried.fill(0);
    if (carrier) {
      // It left before the carrier had turned so far.
      vec3.scaleAndAdd(velocity, velocity, vec3.cross(carried, carrier.spin, velocity), -age);
      colliderVelocity(carried, carrier, position, scene.cellSize);
    }
    for (let axis = 0; axis < scene.dim; axis++) {
      position[axis] += (age / scene.cellSize) * velocity[axis] + jitter * (hash(3 * id + axis) / 2 ** 32 - 0.5);
    }
    wrapPoint(scene, position);
    const index = store.create(id, emitter.material);
    store.rows.set(position.slice(0, scene.dim), ROW * index + POSITION);
    store.rows.set(vec3.add(velocity, velocity, carried) as Vec3, ROW * index + VELOCITY);
    store.rows.set(emitter.attributes.map(Math.fround), ROW * index + CARRIED);
    // A collider may have moved in since the sites were chosen.
    store.bury(index);
    if (position.every(inReach)) continue;
    store.retire(index);
    counters.escaped++;
  }
  counters.withheld += due - made;
  countPassed(counters, emitter.opening, made);
  state.owed = owed - due;
  state.cursor = (state.cursor + made) % (sites.length / 3);
}
