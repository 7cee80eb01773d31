// Moves the colliders by one substep: prescribed motion, commands, and Newton-Euler for free bodies.
import { mat3, quat, vec3 } from 'gl-matrix';
import { clamp } from '../../math/scalars.ts';
import { addTicks, fromTicks, toTicks } from '../../math/ticks.ts';
import { cross, rotated, turned } from '../../math/turns.ts';
import { createMat3, lift, mapAxes, type Quat, type Vec3 } from '../../math/vectors.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { phaseAfter } from '../../shapes/deforming/playback.ts';
import type { Timing } from '../cfl.ts';
import { grippedBody, noImpulses, type GridCollider } from './collider.ts';
import { TOUCHING_SHARE } from './constants.ts';
import { applyStop, turnFrom } from './stops.ts';

type Body = NonNullable<GridCollider['body']>;

/** Adds the mean motion of the keyframes and the oscillation over the next `dt`. */
function addPrescribedMotion(collider: GridCollider, dt: number): void {
  const { segments, oscillation } = collider.motion;
  const age = fromTicks(collider.age);
  const add = (velocity: Vec3, spin: Vec3, weight: number): void => {
    vec3.scaleAndAdd(collider.velocity, collider.velocity, velocity, weight);
    vec3.scaleAndAdd(collider.spin, collider.spin, spin, weight);
  };
  for (let done = 0; collider.segment < segments.length; collider.segment++) {
    const { end, velocity, spin } = segments[collider.segment];
    const until = clamp((end - age) / dt, done, 1);
    add(velocity, spin, until - done);
    if ((done = until) === 1) break;
  }
  const { amplitude, angle, frequency, ramp } = oscillation;
  const radians = 2 * Math.PI * (collider.phase + (frequency * dt) / 2);
  const ramped = ramp > 0 ? Math.min((age + dt / 2) / ramp, 1) : 1;
  const growth = ramp > 0 ? (6 * ramped * (1 - ramped)) / ramp : 0;
  const size = ramped * ramped * (3 - 2 * ramped);
  add(amplitude, angle, growth * Math.sin(radians) + size * 2 * Math.PI * frequency * Math.cos(radians));
  collider.phase = (collider.phase + frequency * dt) % 1;
  collider.age = addTicks(collider.age, toTicks(dt));
}

/** The change of a body's spin in a second, from a torque for each kilogram. `extra` is added to its gyration. */
export function angularAcceleration({ rotation }: GridCollider, body: Body, torque: Vec3, extra = 0): Vec3 {
  const own = rotated(torque, quat.conjugate([0, 0, 0, 1], rotation) as Quat);
  const resistance = mat3.multiplyScalarAndAdd(createMat3(), body.gyration, createMat3(), extra);
  const change = rotated(vec3.transformMat3(own, own, mat3.invert(resistance, resistance)!) as Vec3, rotation);
  return body.hinge ? (vec3.scale(change, body.hinge, vec3.dot(change, body.hinge)) as Vec3) : change;
}

/** Newton and Euler, for each kilogram of the body. */
export function accelerate(collider: GridCollider, body: Body, { gravity, cellSize }: ResolvedScene, dt: number): void {
  const { impulses, rotation, ownSpin, seepage = 0 } = collider;
  // First, or in a long step it would take a share of the weight that a liquid has yet to bear.
  for (const motion of [collider.ownVelocity, ownSpin]) vec3.scale(motion, motion, 1 - dt * collider.damping);
  const pivot = rotated(body.pivot, rotation);
  const centroid = rotated(body.centroid, rotation);
  const weight = mapAxes((axis) => gravity[axis] + (collider.appliedForce[axis] - seepage * gravity[axis]) / body.mass);
  if (!body.hinge) {
    const share = dt / Math.max(1, (TOUCHING_SHARE * impulses.mass) / body.mass);
    for (let axis = 0; axis < 3; axis++)
      collider.ownVelocity[axis] += share * (weight[axis] + impulses.force[axis] / body.mass);
  }
  const offCenter = cross(pivot, impulses.force);
  const tipping = cross(vec3.subtract(lift(), centroid, pivot) as Vec3, weight);
  const torque = mapAxes((axis) => {
    const loads = impulses.torque[axis] - offCenter[axis] + collider.appliedTorque[axis] / cellSize;
    return (loads / body.mass + tipping[axis]) / cellSize;
  });
  const spin = rotated(ownSpin, quat.conjugate([0, 0, 0, 1], rotation) as Quat);
  vec3.subtract(
    torque,
    torque,
    rotated(cross(spin, vec3.transformMat3(lift(), spin, body.gyration) as Vec3), rotation),
  );
  const extra = Math.max(0, (TOUCHING_SHARE * impulses.inertia) / body.mass - body.leastGyration);
  vec3.scaleAndAdd(ownSpin, ownSpin, angularAcceleration(collider, body, torque, extra), dt);
}

export function applyStops(collider: GridCollider, cellSize: number): void {
  if (!collider.body) return;
  const { stops, rotation, ownVelocity, ownSpin } = collider;
  const body = grippedBody(collider);
  for (const stop of stops) {
    applyStop(stop, turnFrom(stop.lever, rotation, body.gyration, cellSize ** -2), ownVelocity, ownSpin);
  }
}

function play({ playback, frameCount, loops }: GridCollider, dt: number): void {
  const after = phaseAfter(playback.now, dt * playback.fps, frameCount, loops);
  const moves = after.some((value, at) => value !== playback.now[at]);
  Object.assign(playback, { before: playback.now, after, stepRate: moves ? 1 / dt : 0 });
}

/** Sets the velocity of its pivot, its spin and its change of shape for the next `dt`. Only once a substep, unless it is a free body. */
export function setMotion(collider: GridCollider, dt: number): void {
  vec3.add(collider.velocity, collider.ownVelocity, collider.sweepVelocity);
  vec3.add(collider.spin, collider.ownSpin, collider.sweepSpin);
  if (collider.prescribed && !collider.body) addPrescribedMotion(collider, dt);
  if (collider.playback.fps > 0) play(collider, dt);
}

/** Leaves its velocity as that of its centre. */
export function moveCollider(collider: GridCollider, cellSize: number, dt: number): void {
  const { body, velocity, spin, position, playback } = collider;
  playback.now = playback.after;
  const before = rotated(body?.pivot ?? lift(), collider.rotation);
  turned(collider.rotation, collider.rotation, spin, dt);
  const after = rotated(body?.pivot ?? lift(), collider.rotation);
  for (let axis = 0; axis < 3; axis++) position[axis] += (dt * velocity[axis]) / cellSize + before[axis] - after[axis];
  vec3.scaleAndAdd(velocity, velocity, cross(spin, after), -cellSize);
}

/** Adds this substep's load to the frame's mean, and starts the next. */
export function takeLoad(collider: GridCollider, cellSize: number, { dt, frameTime }: Timing): void {
  const { force, torque, impulses } = collider;
  vec3.scaleAndAdd(force, force, impulses.force, dt / frameTime);
  vec3.scaleAndAdd(torque, torque, impulses.torque, (cellSize * dt) / frameTime);
  collider.justPlaced = false;
  collider.impulses = noImpulses();
}

export function addSeepage(
  { force, seepage }: GridCollider,
  { gravity }: ResolvedScene,
  { dt, frameTime }: Timing,
): void {
  if (seepage) vec3.scaleAndAdd(force, force, gravity, (-seepage * dt) / frameTime);
}

export function advanceCollider(collider: GridCollider, scene: ResolvedScene, timing: Timing): void {
  const { body, velocity, spin } = collider;
  const { dt, settling } = timing;
  if (settling) for (const vector of [velocity, spin]) vec3.zero(vector);
  else if (collider.moves) {
    if (body) accelerate(collider, body, scene, dt);
    applyStops(collider, scene.cellSize);
    setMotion(collider, dt);
    moveCollider(collider, scene.cellSize, dt);
  }
  addSeepage(collider, scene, timing);
  takeLoad(collider, scene.cellSize, timing);
}
