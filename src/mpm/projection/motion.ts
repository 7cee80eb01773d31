// The colliders in an incompressible step. The solve needs their velocities while they still stand where the particles
// last met them. So they are steered first, and move once the liquid's load on the free bodies is known.
import { vec3 } from 'gl-matrix';
import { cross, rotated } from '../../math/turns.ts';
import { lift, mapAxes, scaled, type Vec3 } from '../../math/vectors.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import type { Timing } from '../cfl.ts';
import { grippedBody, NO_GRIP, type GridCollider } from '../colliders/collider.ts';
import { pieceVelocity, type NearPiece } from '../colliders/geometry.ts';
import {
  accelerate,
  addSeepage,
  angularAcceleration,
  applyStops,
  moveCollider,
  setMotion,
  takeLoad,
} from '../colliders/motion.ts';
import { applyStop, speedAlong, turnFrom } from '../colliders/stops.ts';
import type { Twin } from '../twin.ts';
import { RESTING_SPEED, HOLDING_SWEEPS } from './constants.ts';

/**
 * Takes a motion to the speeds of the stops that a body rests on, or a change of motion to none along them. Every other
 * sweep runs backwards, which keeps the pressure's operator symmetric.
 */
export function hold(collider: GridCollider, cellSize: number, [velocity, spin]: Vec3[], isChange: boolean): void {
  const { heldStops, rotation } = collider;
  for (let sweep = 0; sweep < HOLDING_SWEEPS; sweep++) {
    for (const stop of sweep % 2 ? heldStops.toReversed() : heldStops) {
      const turn = turnFrom(stop.lever, rotation, grippedBody(collider).gyration, cellSize ** -2);
      applyStop(isChange ? { ...stop, least: 0 } : stop, turn, velocity, spin, -Infinity);
    }
  }
}

/** Sets a free body's motion to its own, as far as the stops that it rests on allow. */
export function steerAlongStops(collider: GridCollider, cellSize: number): void {
  const { velocity, spin, ownVelocity, ownSpin } = collider;
  hold(collider, cellSize, [vec3.copy(velocity, ownVelocity), vec3.copy(spin, ownSpin)] as Vec3[], false);
  vec3.add(velocity, velocity, collider.sweepVelocity);
  vec3.add(spin, spin, collider.sweepSpin);
  vec3.scaleAndAdd(velocity, velocity, cross(spin, rotated(collider.body!.pivot, collider.rotation)), -cellSize);
}

/** A free body gets the motion that it would have with no liquid. Its own is kept apart from what its stops leave of that. */
function steerBody(collider: GridCollider, scene: ResolvedScene, { dt, speedLimit }: Timing): void {
  const { stops, ownVelocity, ownSpin } = collider;
  [collider.earlierVelocity, collider.earlierSpin] = [lift(ownVelocity), lift(ownSpin)];
  const before = stops.map((stop) => speedAlong(stop, ownVelocity, ownSpin) - RESTING_SPEED * speedLimit);
  accelerate(collider, collider.body!, scene, dt);
  collider.heldStops = stops.filter(
    (stop, at) => Math.min(before[at], speedAlong(stop, ownVelocity, ownSpin)) < stop.least,
  );
  steerAlongStops(collider, scene.cellSize);
}

export function steerCollider(collider: GridCollider, scene: ResolvedScene, timing: Timing): void {
  if (timing.settling) for (const vector of [collider.velocity, collider.spin]) vec3.zero(vector);
  else if (collider.body) steerBody(collider, scene, timing);
  else if (collider.moves) setMotion(collider, timing.dt);
}

/** What liquid slides against. For a free body that is its motion before this step, since even one at rest is now falling. */
export function wallVelocity({ scene: { cellSize }, timing }: Twin, out: Vec3, near: NearPiece, point: Vec3): void {
  const { collider } = near;
  const { body, earlierVelocity, earlierSpin, sweepVelocity, sweepSpin } = collider;
  if (!body || timing.settling) return pieceVelocity(out, near, point, cellSize);
  vec3.subtract(out, vec3.subtract(out, point, collider.position), rotated(body.pivot, collider.rotation));
  vec3.cross(out, vec3.add(lift(), earlierSpin, sweepSpin), out);
  vec3.add(out, vec3.scaleAndAdd(out, earlierVelocity, out, cellSize), sweepVelocity);
}

type Load = GridCollider['impulses'];

/** What a load adds in a step to the velocity of a free body's pivot, and to its spin. */
export function responseOf(collider: GridCollider, impulses: Load, cellSize: number, dt: number): Vec3[] {
  const { rotation } = collider;
  const body = grippedBody(collider);
  const offCenter = cross(rotated(body.pivot, rotation), impulses.force);
  const torque = mapAxes((axis) => (dt * (impulses.torque[axis] - offCenter[axis])) / (body.mass * cellSize));
  return [body.hinge ? lift() : scaled(impulses.force, dt / body.mass), angularAcceleration(collider, body, torque)];
}

export function answerLoad(collider: GridCollider, impulses: Load, cellSize: number, dt: number): void {
  const [velocity, spin] = responseOf(collider, impulses, cellSize, dt);
  vec3.add(collider.ownVelocity, collider.ownVelocity, velocity);
  vec3.add(collider.ownSpin, collider.ownSpin, spin);
}

/** Liquid that sleeps bears on a collider as it last did. No free body is near it, so this is only for the reading. */
function bearSleepers({ scene: { cellSize }, sleepers }: Twin, collider: GridCollider): void {
  const { impulses, restingForce = lift(), restingTorque = lift() } = collider;
  if (sleepers.length > 0)
    Object.assign(impulses, { force: restingForce, torque: scaled(restingTorque, 1 / cellSize) });
  else [collider.restingForce, collider.restingTorque] = [impulses.force, scaled(impulses.torque, cellSize)];
}

export function finishCollider(twin: Twin, collider: GridCollider): void {
  const { scene, timing } = twin;
  const { cellSize } = scene;
  const { dt, settling } = timing;
  if (collider.moves && !settling) {
    if (collider.body) {
      answerLoad(collider, collider.impulses, cellSize, dt);
      for (let sweep = 0; sweep < HOLDING_SWEEPS; sweep++) applyStops(collider, cellSize);
      setMotion(collider, dt);
      collider.grip = NO_GRIP;
    }
    moveCollider(collider, cellSize, dt);
  }
  if (scene.sleep) bearSleepers(twin, collider);
  addSeepage(collider, scene, timing);
  takeLoad(collider, cellSize, timing);
}
