// How one step of a free body is shared. Silt moves it through the material, at every substep. Rapier is then given
// the load and the nudge under which, touching nothing, it would end just where Silt did, so it adds only its own part:
// contacts, joints, damping and the user's forces. The steady share of that part goes to Silt for the next step, so
// that a body that rests on a floor rests in Silt too.
import { quat, vec3 } from 'gl-matrix';
import { turnBetween, turned } from '../../math/turns.ts';
import { lift, liftSpin, mapAxes, type Dim, type Mat3, type Quat, type Vec3 } from '../../math/vectors.ts';
import type { ColliderState } from '../../simulation/simulator.ts';
import { resolvePose } from '../../shapes/pose.ts';
import { composePoses, toWorld, type Pose } from '../../shapes/shape.ts';
import { fromVector, poseOf, spinInput, toSpin, toVector, type Rapier } from './api.ts';

/** In the shape's frame, with the inertia about the centroid. */
export interface Mass {
  mass: number;
  centroid: Vec3;
  inertia: Mat3;
}

/** The pose is of the shape's centre, and the velocity of its centroid. */
export interface Motion extends Pose {
  velocity: Vec3;
  spin: Vec3;
}

/** A force with a torque, or an impulse with an angular one. */
export interface Load {
  force: Vec3;
  torque: Vec3;
}

/** What the material did to a shape in one step, at `point`. */
export interface Effect {
  point: Vec3;
  load: Load;
  /** An impulse that lasts for Rapier's step only: it moves the body and leaves its velocity. */
  nudge: Load;
}

export const NO_LOAD: Load = { force: [0, 0, 0], torque: [0, 0, 0] };

export function motionInRapier(body: Rapier.RigidBody, offset: Pose, { centroid }: Mass): Motion {
  const pose = composePoses(poseOf(body), offset);
  const velocity = fromVector(body.velocityAtPoint(toVector(toWorld(lift(), pose, centroid))));
  return { ...pose, velocity, spin: fromVector(body.angvel()) };
}

export function motionInSilt(state: ColliderState): Motion {
  return { ...resolvePose(state), velocity: lift(state.velocity), spin: liftSpin(state.angularVelocity) };
}

/** The material's, about the shape's centre. */
export function loadInSilt({ force, torque }: ColliderState): Load {
  return { force: lift(force), torque: liftSpin(torque) };
}

/** In the form that `moveCollider` takes. */
export function loadInput({ force, torque }: Load, dim: Dim): { force: number[]; torque: number | Vec3 } {
  return { force: force.slice(0, dim), torque: spinInput(torque, dim) };
}

/** Under a steady load, Rapier's substeps move a body at the velocity that it has this far through the step. */
export function meanVelocityShare(world: Rapier.World, body: Rapier.RigidBody): number {
  const substeps = world.numSolverIterations + body.additionalSolverIterations();
  return (substeps + 1) / (2 * substeps);
}

export function angularMomentum({ inertia }: Mass, rotation: Quat, spin: Vec3): Vec3 {
  const own = vec3.transformQuat(lift(), spin, quat.conjugate([0, 0, 0, 1], rotation));
  return vec3.transformQuat(own, vec3.transformMat3(own, own, inertia), rotation) as Vec3;
}

/** The mean load that, with gravity and a `known` load, takes a body from one motion to another in `dt`. */
export function loadBetween(body: Mass, from: Motion, to: Motion, dt: number, gravity: Vec3, known: Load): Load {
  const [before, after] = [from, to].map(({ rotation, spin }) => angularMomentum(body, rotation, spin));
  const acceleration = (axis: number): number => (to.velocity[axis] - from.velocity[axis]) / dt - gravity[axis];
  return {
    force: mapAxes((axis) => body.mass * acceleration(axis) - known.force[axis]),
    torque: mapAxes((axis) => (after[axis] - before[axis]) / dt - known.torque[axis]),
  };
}

/**
 * The impulse that makes up for the difference between Silt's path and that of a steady load in Rapier's substeps.
 * `share` is the body's `meanVelocityShare`.
 */
export function nudgeBetween(body: Mass, from: Motion, to: Motion, dt: number, share: number): Load {
  const [start, end] = [from, to].map((pose) => toWorld(lift(), pose, body.centroid));
  const velocity = vec3.lerp(lift(), from.velocity, to.velocity, share);
  const spin = vec3.lerp(lift(), from.spin, to.spin, share) as Vec3;
  const short = turnBetween(turned([0, 0, 0, 1], from.rotation, spin, dt), to.rotation);
  return {
    force: mapAxes((axis) => body.mass * ((end[axis] - start[axis]) / dt - velocity[axis])),
    torque: angularMomentum(body, from.rotation, vec3.scale(short, short, 1 / dt) as Vec3),
  };
}

/** What two steps' loads have in common. A blow lasts for one step, and must not be dealt again. */
export function steadyPart(earlier: Load, later: Load): Load {
  const common = (a: Vec3, b: Vec3): Vec3 => {
    const overlap = vec3.dot(a, b);
    return overlap > 0 ? (vec3.scale(lift(), b, Math.min(overlap / vec3.squaredLength(b), 1)) as Vec3) : lift();
  };
  return { force: common(earlier.force, later.force), torque: common(earlier.torque, later.torque) };
}

export function toward(from: Load, to: Load, share: number): Load {
  const between = (a: Vec3, b: Vec3): Vec3 => vec3.lerp(lift(), a, b, share) as Vec3;
  return { force: between(from.force, to.force), torque: between(from.torque, to.torque) };
}

/** Puts effects on a body. Gives a function that takes them off after the step, and leaves the user's own forces. */
function applyEffects(body: Rapier.RigidBody, effects: readonly Effect[], dim: Dim): () => void {
  const force = body.userForce();
  const torque = body.userTorque();
  const motion = (): Vec3[] => [fromVector(body.linvel()), fromVector(body.angvel())];
  const before = motion();
  for (const { point, load, nudge } of effects) {
    body.addForceAtPoint(toVector(load.force), toVector(point), false);
    body.addTorque(toSpin(load.torque, dim), false);
    body.applyImpulseAtPoint(toVector(nudge.force), toVector(point), false);
    body.applyTorqueImpulse(toSpin(nudge.torque, dim), false);
  }
  const nudged = motion();
  return () => {
    body.resetForces(false);
    body.resetTorques(false);
    body.addForce(force, false);
    body.addTorque(torque, false);
    if (body.isSleeping()) return;
    const [velocity, spin] = motion().map((now, at) =>
      mapAxes((axis) => now[axis] - nudged[at][axis] + before[at][axis]),
    );
    body.setLinvel(toVector(velocity), false);
    body.setAngvel(toSpin(spin, dim), false);
  };
}

/** Steps the world with these effects on its bodies. */
export function stepWithEffects(effects: Map<Rapier.RigidBody, Effect[]>, dim: Dim, stepWorld: () => void): void {
  const undo = [...effects].map(([body, some]) => applyEffects(body, some, dim));
  stepWorld();
  for (const takeOff of undo) takeOff();
}
