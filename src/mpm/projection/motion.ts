// The colliders in an incompressible step. The solve needs their velocities while they still stand where the particles
// last met them. So they are steered first, and move once the liquid's load on the free bodies is known.
import { vec3 } from 'gl-matrix';
import { cross, rotated } from '../../math/turns.ts';
import { lift, mapAxes, scaled, type Vec3 } from '../../math/vectors.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import type { Timing } from '../cfl.ts';
import type { GridCollider } from '../colliders/collider.ts';
import { accelerate, angularAcceleration, applyStops, moveCollider, setMotion, takeLoad } from '../colliders/motion.ts';
import { applyStop, speedAlong, turnFrom } from '../colliders/stops.ts';

/** Of the speed bound: a body that leaves a stop more slowly than this rests on it. */
export const RESTING_SPEED = 2e-3;
export const HOLDING_SWEEPS = 4;

/**
 * Takes a motion to the speeds of the stops that a body rests on, or a change of motion to none along them. Every other
 * sweep runs backwards, which keeps the pressure's operator symmetric.
 */
export function hold(collider: GridCollider, cellSize: number, [velocity, spin]: Vec3[], isChange: boolean): void {
  const { heldStops, rotation, body } = collider;
  for (let sweep = 0; sweep < HOLDING_SWEEPS; sweep++) {
    for (const stop of sweep % 2 ? heldStops.toReversed() : heldStops) {
      const turn = turnFrom(stop.lever, rotation, body!.gyration, cellSize ** -2);
      applyStop(isChange ? { ...stop, least: 0 } : stop, turn, velocity, spin, -Infinity);
    }
  }
}

/** A free body gets the motion that it would have with no liquid. Its own is kept apart from what its stops leave of that. */
function steerBody(collider: GridCollider, scene: ResolvedScene, { dt, speedLimit }: Timing): void {
  const { stops, velocity, spin, ownVelocity, ownSpin } = collider;
  const before = stops.map((stop) => speedAlong(stop, ownVelocity, ownSpin) - RESTING_SPEED * speedLimit);
  accelerate(collider, collider.body!, scene, dt);
  collider.heldStops = stops.filter(
    (stop, at) => Math.min(before[at], speedAlong(stop, ownVelocity, ownSpin)) < stop.least,
  );
  hold(collider, scene.cellSize, [vec3.copy(velocity, ownVelocity), vec3.copy(spin, ownSpin)] as Vec3[], false);
  vec3.add(velocity, velocity, collider.sweepVelocity);
  vec3.add(spin, spin, collider.sweepSpin);
  vec3.scaleAndAdd(velocity, velocity, cross(spin, rotated(collider.body!.pivot, collider.rotation)), -scene.cellSize);
}

export function steerCollider(collider: GridCollider, scene: ResolvedScene, timing: Timing): void {
  if (timing.settling) for (const vector of [collider.velocity, collider.spin]) vec3.zero(vector);
  else if (collider.body) steerBody(collider, scene, timing);
  else if (collider.moves) setMotion(collider, timing.dt);
}

/** What the load in `impulses` adds in a step to the velocity of a free body's pivot, and to its spin. */
export function responseOf(collider: GridCollider, cellSize: number, dt: number): [velocity: Vec3, spin: Vec3] {
  const [{ impulses, rotation }, body] = [collider, collider.body!];
  const offCenter = cross(rotated(body.pivot, rotation), impulses.force);
  const torque = mapAxes((axis) => (dt * (impulses.torque[axis] - offCenter[axis])) / (body.mass * cellSize));
  return [body.hinge ? lift() : scaled(impulses.force, dt / body.mass), angularAcceleration(collider, body, torque)];
}

export function finishCollider(collider: GridCollider, { cellSize }: ResolvedScene, timing: Timing): void {
  const { dt, settling } = timing;
  if (collider.moves && !settling) {
    if (collider.body) {
      const [velocity, spin] = responseOf(collider, cellSize, dt);
      vec3.add(collider.ownVelocity, collider.ownVelocity, velocity);
      vec3.add(collider.ownSpin, collider.ownSpin, spin);
      for (let sweep = 0; sweep < HOLDING_SWEEPS; sweep++) applyStops(collider, cellSize);
      setMotion(collider, dt);
    }
    moveCollider(collider, cellSize, dt);
  }
  takeLoad(collider, cellSize, timing);
}
