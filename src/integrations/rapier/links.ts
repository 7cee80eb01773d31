// Keeps a simulation's colliders and a Rapier world's in step as either side gains, changes or loses one.
import { SiltError } from '../../errors.ts';
import type { Commands } from '../../mpm/colliders/command-fields.ts';
import type { Collider } from '../../scene/collider.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import type { ColliderInput } from '../../scene/schema.ts';
import { composePoses, type Pose } from '../../shapes/shape.ts';
import type { BaseSimulation } from '../../simulation/base.ts';
import type { ColliderState } from '../../simulation/simulator.ts';
import { IDENTITY, poseOf, type Rapier } from './api.ts';
import { motionInSilt, NO_LOAD, type Load, type Motion } from './exchange.ts';
import type { Track } from './forecast.ts';
import { densities, frameOf, isSolid, nameOf, offsetOf, piecesOf, updateMasses } from './from-rapier.ts';
import { refuseUnfitBody } from './limits.ts';
import { createBodies, type Target } from './to-rapier.ts';

/** A collider of the simulation and its counterpart, as plain data in the world's units. */
export interface Link {
  name: string;
  /** If it came from Rapier: that collider's handle, and all that its copy in Silt depends on. */
  source?: { handle: number; traits: string };
  /** If it came from the scene: the handles of the bodies that were made for it. */
  made: number[];
  /** Of the shape's centre, in the frame of the body. */
  offset: Pose;
  /** Where the last step left that centre. Before the first, how it started. */
  left: Pose & Partial<Motion>;
  /** What Rapier did to it in the last step, and the steady part of that. */
  felt: Load;
  steady: Load;
  /** The serial number of the last command that the coupling has seen. */
  seen: number;
  /** With a delay, for a free body. */
  track?: Track;
  /** With a delay, for the scene's other colliders: where the unread steps were to end, and how far off the last was. */
  course?: { aims: Pose[]; error: Pose };
}

export interface Sides extends Target {
  simulator: BaseSimulation;
  /** The simulation's scene and collider commands as they are now, which any live change replaces. */
  readonly scene: ResolvedScene;
  readonly commands: Commands;
  /** Whether the coupling made the world. */
  own: boolean;
  filter(collider: Rapier.Collider): boolean;
}

function traitsOf(collider: Rapier.Collider, density: number): string {
  const { position, rotation } = offsetOf(collider);
  const size = [collider.shapeType(), collider.volume(), position, rotation];
  return [...size, density, collider.friction()].join();
}

function copyInto(sides: Sides, input: ColliderInput): Collider {
  try {
    const added = sides.simulator.addCollider(input);
    return sides.scene.colliders.findLast(({ name }) => name === added)!;
  } catch (cause) {
    if (!(cause instanceof SiltError) || cause.code !== 'invalid-scene') throw cause;
    const mend = 'Leave it out with "filter".';
    throw new SiltError(cause.code, `${input.name} cannot be added: ${cause.message}. ${mend}`, { cause });
  }
}

export class Links {
  readonly all = new Map<string, Link>();
  /** Tells a collider from a later one of the same name. */
  private readonly linked = new WeakMap<Link, Collider>();
  /** New free bodies, until they are found fit for the world. */
  private readonly unchecked = new Set<Link>();

  constructor(
    private readonly sides: Sides,
    saved: readonly Link[] = [],
  ) {
    for (const link of saved) this.all.set(link.name, link);
  }

  /** `states` are of colliders that may have moved since they were drawn. */
  update(states: readonly ColliderState[] = []): void {
    const { units } = this.sides;
    const moving = new Map(states.map((state) => [state.name, motionInSilt(units.stateToRapier(state))]));
    const present = new Map(this.sides.scene.colliders.map((collider) => [collider.name, collider]));
    for (const link of this.all.values()) {
      const collider = present.get(link.name);
      if (collider && collider === (this.linked.get(link) ?? collider)) this.linked.set(link, collider);
      else this.drop(link);
    }
    this.followWorld(moving);
    for (const collider of this.sides.scene.colliders) {
      if (this.all.has(collider.name)) continue;
      const left = moving.get(collider.name) ?? {
        position: units.pointToRapier(collider.shape.pose.position),
        rotation: collider.shape.pose.rotation,
        velocity: units.toRapier('velocity', collider.velocity),
        spin: units.toRapier('spin', collider.spin),
      };
      this.add(collider, { made: createBodies(this.sides, collider, left), offset: IDENTITY, left });
    }
    for (const { name } of states) this.all.get(name)!.seen = this.sides.commands.get(name)?.serial ?? 0;
    this.checkNewBodies();
  }

  colliderOf(link: Link): Collider {
    return this.linked.get(link)!;
  }

  /** False if the user has removed the counterpart since the last update. */
  exists({ source }: Link): boolean {
    return !source || this.sides.world.getCollider(source.handle)?.handle === source.handle;
  }

  frameOf({ source, made }: Link): Rapier.RigidBody | Rapier.Collider {
    const { world } = this.sides;
    return source ? frameOf(world.getCollider(source.handle)) : world.getRigidBody(made[0]);
  }

  bodyOf({ source, made }: Link): Rapier.RigidBody | null {
    const { world } = this.sides;
    return source ? world.getCollider(source.handle).parent() : world.getRigidBody(made[0]);
  }

  poseOf(link: Link): Pose {
    return composePoses(poseOf(this.frameOf(link)), link.offset);
  }

  /** Takes the bodies that were made for the scene out of the world. */
  clear(): void {
    for (const link of this.all.values()) this.drop(link);
  }

  private checkNewBodies(): void {
    const bodies = new Map<Rapier.RigidBody | null, Collider[]>();
    for (const link of this.unchecked) {
      const body = this.bodyOf(link);
      if (!bodies.has(body)) bodies.set(body, []);
      bodies.get(body)!.push(this.colliderOf(link));
    }
    for (const pieces of bodies.values()) refuseUnfitBody(this.sides, this.sides.scene, pieces, this.sides.own);
    this.unchecked.clear();
  }

  private followWorld(poses: Map<string, Pose>): void {
    const { world, simulator, filter, dim, units } = this.sides;
    const made = new Set([...this.all.values()].flatMap(({ made }) => made));
    const solids = world.colliders
      .getAll()
      .filter((collider) => !made.has(collider.parent()?.handle ?? NaN) && isSolid(collider) && filter(collider));
    if (solids.length > 0 && !units.plain) {
      const fault = 'the world that the coupling made for this small or distant scene has coordinates of its own';
      throw new SiltError('unsupported', `${nameOf(solids[0])}: ${fault}. Use the simulation's addCollider.`);
    }
    updateMasses(solids.filter((collider) => !this.all.has(nameOf(collider))));
    const densityOf = densities();
    const wanted = new Map(solids.map((collider) => [collider.handle, traitsOf(collider, densityOf(collider))]));
    const counted = new Set<number>();
    for (const link of this.all.values()) {
      if (!link.source) continue;
      if (wanted.get(link.source.handle) === link.source.traits) counted.add(link.source.handle);
      else {
        simulator.removeCollider(link.name);
        this.drop(link);
      }
    }
    const present = new Map(this.sides.scene.colliders.map((collider) => [collider.name, collider]));
    for (const source of solids.filter(({ handle }) => !counted.has(handle))) {
      const { handle } = source;
      for (const { input, offset } of piecesOf(source, densityOf(source), dim, this.sides.scene.up)) {
        const collider = present.get(input.name!) ?? copyInto(this.sides, input);
        const left = poses.get(collider.name) ?? collider.shape.pose;
        this.add(collider, { source: { handle, traits: wanted.get(handle)! }, made: [], offset, left });
      }
    }
  }

  private add(collider: Collider, fields: Pick<Link, 'source' | 'made' | 'offset' | 'left'>): void {
    const { name } = collider;
    const link = { name, felt: NO_LOAD, steady: NO_LOAD, seen: 0, ...fields };
    this.all.set(name, link);
    this.linked.set(link, collider);
    if (collider.body) this.unchecked.add(link);
  }

  private drop(link: Link): void {
    const { world } = this.sides;
    for (const handle of link.made) world.removeRigidBody(world.getRigidBody(handle));
    this.all.delete(link.name);
    this.unchecked.delete(link);
  }
}
