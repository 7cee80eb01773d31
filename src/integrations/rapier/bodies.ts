// What a step does for one collider and its counterpart, with a delay or without.
import { vec3 } from 'gl-matrix';
import { turnBetween, turned } from '../../math/turns.ts';
import { lift, type Vec3 } from '../../math/vectors.ts';
import { isMoving, type Collider } from '../../scene/collider.ts';
import { massProperties } from '../../shapes/mass.ts';
import { composePoses, toWorld, type Pose } from '../../shapes/shape.ts';
import type { ColliderMove } from '../../simulation/commands.ts';
import { fromPose, fromVector, poseInput, poseOf, toRotation, toSpin, toVector, type Rapier } from './api.ts';
import type { Mass } from './exchange.ts';
import type { Link, Links, Sides } from './links.ts';

/** In cells and in radians: a change of pose between steps that is more than rounding. */
const LEAST_JUMP = 1e-3;

const masses = new WeakMap<Collider, Mass>();

export function massOf(collider: Collider, { dim, units }: Sides): Mass {
  if (!masses.has(collider)) {
    const { volume, centroid, inertia } = massProperties(collider.shape, dim);
    const density = collider.input.density!;
    masses.set(collider, { mass: density * volume, centroid, inertia: inertia.map((value) => density * value) });
  }
  const { mass, centroid, inertia } = masses.get(collider)!;
  return {
    mass: units.toRapier('mass', mass),
    centroid: units.toRapier('length', centroid),
    inertia: inertia.map((value) => value / units.of.inertia),
  };
}

function differ(a: Pose, b: Pose, { scene, units }: Sides): boolean {
  const turn = vec3.length(turnBetween(a.rotation, b.rotation));
  return Math.max((vec3.distance(a.position, b.position) * units.scale) / scene.cellSize, turn) > LEAST_JUMP;
}

/** Where a body that material does not move will be after `dt`. */
function poseAfter(body: Rapier.RigidBody, dt: number, { rapier }: Sides): Pose {
  if (body.bodyType() === rapier.RigidBodyType.KinematicPositionBased) {
    return fromPose(body.nextTranslation(), body.nextRotation());
  }
  const rotation = turned([0, 0, 0, 1], poseOf(body).rotation, fromVector(body.angvel()), dt);
  const center = vec3.scaleAndAdd(lift(), fromVector(body.worldCom()), fromVector(body.linvel()), dt) as Vec3;
  const fromCenter = vec3.negate(lift(), fromVector(body.localCom())) as Vec3;
  return { position: toWorld(lift(), { position: center, rotation }, fromCenter), rotation };
}

/** Hands Rapier what `moveCollider` has asked of one of the scene's free bodies. */
function passCommandOn(link: Link, body: Rapier.RigidBody, { commands, dim, units }: Sides): void {
  const command = commands.get(link.name);
  if (!command || command.serial === link.seen) return;
  const asked = <T>(...parts: ({ value: T; serial: number } | undefined)[]): T | undefined =>
    parts.find((part) => part && part.serial > link.seen)?.value;
  const position = asked(command.position, command.jumpPosition);
  const rotation = asked(command.rotation, command.jumpRotation);
  const velocity = asked(command.velocity);
  const spin = asked(command.spin);
  if (position) body.setTranslation(toVector(units.pointToRapier(position)), true);
  if (rotation) body.setRotation(toRotation(rotation, dim), true);
  if (velocity) body.setLinvel(toVector(units.toRapier('velocity', velocity)), true);
  if (spin) body.setAngvel(toSpin(units.toRapier('spin', spin), dim), true);
  if (asked(command.force)) {
    body.resetForces(true);
    body.addForce(toVector(units.toRapier('force', command.force!.value)), true);
  }
  if (asked(command.torque)) {
    body.resetTorques(true);
    body.addTorque(toSpin(units.toRapier('torque', command.torque!.value), dim), true);
  }
  // Silt has its own command to jump, if that was asked for.
  link.left = poseOf(body);
}

export function move({ name }: Link, to: ColliderMove, { simulator, units }: Sides): void {
  simulator.moveCollider(name, units.moveToSilt(to));
}

/** Passes on what the user has done to either side since the last step. True if that made it jump in Silt. */
export function catchUp(link: Link, links: Links, dt: number, sides: Sides): boolean {
  const collider = links.colliderOf(link);
  const body = links.bodyOf(link);
  if (!link.source) passCommandOn(link, body!, sides);
  const pose = links.poseOf(link);
  const jumped = differ(pose, link.left, sides);
  if (jumped) move(link, { ...poseInput(pose, sides.dim), teleport: true }, sides);
  if (!collider.body && body && !body.isFixed()) {
    const next = poseAfter(body, dt, sides);
    move(link, poseInput(composePoses(next, link.offset), sides.dim), sides);
  }
  return jumped;
}

export function isSteered(link: Link, links: Links, { commands }: Sides): boolean {
  const collider = links.colliderOf(link);
  return !link.source && !collider.body && (commands.has(link.name) || isMoving(collider));
}

/** Takes the copy of a collider that the scene or code steers to where Silt puts it. */
export function follow(link: Link, body: Rapier.RigidBody, { position, rotation }: Pose, sides: Sides): void {
  const { rapier, commands, dim, units } = sides;
  if (body.isFixed()) body.setBodyType(rapier.RigidBodyType.KinematicPositionBased, true);
  const { jumpPosition, jumpRotation, serial = 0 } = commands.get(link.name) ?? {};
  if (jumpPosition && jumpPosition.serial > link.seen)
    body.setTranslation(toVector(units.pointToRapier(jumpPosition.value)), true);
  if (jumpRotation && jumpRotation.serial > link.seen) body.setRotation(toRotation(jumpRotation.value, dim), true);
  link.seen = serial;
  body.setNextKinematicTranslation(toVector(position));
  body.setNextKinematicRotation(toRotation(rotation, dim));
}
