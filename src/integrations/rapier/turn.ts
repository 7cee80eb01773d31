// One step of a coupling: Rapier's bodies go to Silt, Silt runs, and its result goes through Rapier.
// All of it is in the world's units, so what comes from the scene or goes to it is converted.
import { vec3 } from 'gl-matrix';
import { turnBetween, turned } from '../../math/turns.ts';
import { lift, liftSpin, type Vec3 } from '../../math/vectors.ts';
import { isMoving, type Collider } from '../../scene/collider.ts';
import { usedMaterials } from '../../scene/resolved.ts';
import type { ColliderMove } from '../../simulation/commands.ts';
import type { ColliderState } from '../../simulation/simulator.ts';
import { massProperties } from '../../shapes/mass.ts';
import { resolvePose } from '../../shapes/pose.ts';
import { composePoses, toWorld, type Pose } from '../../shapes/shape.ts';
import {
  fromPose,
  fromVector,
  poseInput,
  poseOf,
  spinInput,
  toRotation,
  toSpin,
  toVector,
  type Rapier,
} from './api.ts';
import {
  applyEffects,
  loadBetween,
  motionInRapier,
  motionInSilt,
  NO_LOAD,
  nudgeBetween,
  steadyPart,
  toward,
  type Effect,
  type Mass,
  type Motion,
} from './exchange.ts';
import type { Link, Links, Sides } from './links.ts';

/** In cells and in radians: a change of pose between steps that is more than rounding. */
const LEAST_JUMP = 1e-3;

/**
 * Of the way to a new steady load that a light body goes in one step. The material that moves with it outweighs it, and
 * answers late, so the whole way would make it swing on a rope for ever.
 */
const LIGHT_SHARE = 0.1;

const masses = new WeakMap<Collider, Mass>();

function massOf(collider: Collider, { dim, units }: Sides): Mass {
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

function isLight({ input }: Collider, { scene }: Sides): boolean {
  return usedMaterials(scene).some(({ density }) => density > input.density!);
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
  const [position, rotation] = [
    asked(command.position, command.jumpPosition),
    asked(command.rotation, command.jumpRotation),
  ];
  const [velocity, spin] = [asked(command.velocity), asked(command.spin)];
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

export class Turn {
  private readonly sent = new Map<Link, Motion>();
  private readonly gravity: Vec3;
  private readonly dt: number;

  /** Gives the simulation its orders for a frame of `seconds`. */
  constructor(
    private readonly sides: Sides,
    private readonly links: Links,
    seconds: number,
  ) {
    this.dt = sides.units.toRapier('time', seconds);
    links.update();
    this.gravity = sides.scene.gravity;
    for (const link of links.all.values()) this.send(link);
  }

  /** Steps the world, with the colliders as the frame left them. */
  finish(states: readonly ColliderState[], stepWorld: () => void): void {
    const { sides, links, dt, gravity } = this;
    const effects = new Map<Rapier.RigidBody, Effect[]>();
    const effectOn = new Map<Link, Effect>();
    const pending = states.flatMap((state) => {
      const link = links.all.get(state.name);
      return link && links.exists(link)
        ? [{ link, state: sides.units.stateToRapier(state), body: links.bodyOf(link) }]
        : [];
    });
    for (const { link, state, body } of pending) {
      if (body?.isDynamic()) {
        effectOn.set(link, this.effectOf(link, state));
        if (!effects.has(body)) effects.set(body, []);
        effects.get(body)!.push(effectOn.get(link)!);
        if (state.force.some((value) => value !== 0)) body.wakeUp();
      } else if (body && !link.source) this.follow(link, body, resolvePose(state));
    }
    const undo = [...effects].map(([body, some]) => applyEffects(body, some, sides.dim));
    stepWorld();
    for (const takeOff of undo) takeOff();
    for (const { link, body } of pending) {
      link.left = links.poseOf(link);
      if (!this.sent.has(link) || !effectOn.has(link)) continue;
      const mass = massOf(links.colliderOf(link), sides);
      const now = motionInRapier(body!, link.offset, mass);
      const felt = loadBetween(mass, this.sent.get(link)!, now, dt, gravity, effectOn.get(link)!.load);
      const share = isLight(links.colliderOf(link), sides) ? LIGHT_SHARE : 1;
      Object.assign(link, { felt, steady: toward(link.steady, steadyPart(link.felt, felt), share) });
    }
  }

  private send(link: Link): void {
    const { sides, links, dt } = this;
    const { simulator, dim, units } = sides;
    const move = (to: ColliderMove): void => simulator.moveCollider(link.name, units.moveToSilt(to));
    const [collider, body] = [links.colliderOf(link), links.bodyOf(link)];
    if (!link.source && !collider.body) return;
    if (!link.source) passCommandOn(link, body!, sides);
    const pose = links.poseOf(link);
    if (differ(pose, link.left, sides)) move({ ...poseInput(pose, dim), teleport: true });
    if (collider.body) {
      const motion = motionInRapier(body!, link.offset, massOf(collider, sides));
      const { position, rotation } = poseInput(pose, dim);
      move({
        ...(!collider.body.hinge && { position, velocity: motion.velocity.slice(0, dim) }),
        ...{ rotation, angularVelocity: spinInput(motion.spin, dim) },
        ...{ force: link.steady.force.slice(0, dim), torque: spinInput(link.steady.torque, dim) },
      });
      this.sent.set(link, motion);
    } else if (body && !body.isFixed()) {
      move(poseInput(composePoses(poseAfter(body, dt, sides), link.offset), dim));
    }
    link.seen = sides.commands.get(link.name)?.serial ?? 0;
  }

  private effectOf(link: Link, state: ColliderState): Effect {
    const { sides, links, dt } = this;
    const [from, to] = [this.sent.get(link), motionInSilt(state)];
    // A shape with no volume is only steered in Silt.
    if (!from) {
      return { point: to.position, load: { force: lift(state.force), torque: liftSpin(state.torque) }, nudge: NO_LOAD };
    }
    const mass = massOf(links.colliderOf(link), sides);
    const substeps = sides.world.numSolverIterations + links.bodyOf(link)!.additionalSolverIterations();
    return {
      point: toWorld(lift(), from, mass.centroid),
      load: loadBetween(mass, from, to, dt, this.gravity, link.steady),
      nudge: nudgeBetween(mass, from, to, dt, substeps),
    };
  }

  /** Takes the copy of one of the scene's moving colliders to where Silt has put it. */
  private follow(link: Link, body: Rapier.RigidBody, { position, rotation }: Pose): void {
    const { rapier, commands, dim, units } = this.sides;
    const command = commands.get(link.name);
    if (!command && !isMoving(this.links.colliderOf(link))) return;
    if (body.isFixed()) body.setBodyType(rapier.RigidBodyType.KinematicPositionBased, true);
    const { jumpPosition, jumpRotation, serial = 0 } = command ?? {};
    if (jumpPosition && jumpPosition.serial > link.seen)
      body.setTranslation(toVector(units.pointToRapier(jumpPosition.value)), true);
    if (jumpRotation && jumpRotation.serial > link.seen) body.setRotation(toRotation(jumpRotation.value, dim), true);
    link.seen = serial;
    body.setNextKinematicTranslation(toVector(position));
    body.setNextKinematicRotation(toRotation(rotation, dim));
  }
}
