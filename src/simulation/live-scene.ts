import { show, SiltError } from '../errors.ts';
import type { MaterialInput } from '../materials/index.ts';
import { mapNames, memoized } from '../math/records.ts';
import { lift, mapAxes, overlap, unionOf, vectorSchema, type Dim, type Vec3 } from '../math/vectors.ts';
import type { Guide } from '../mpm/colliders/command-fields.ts';
import { isClosedContainer, isMoving, resolveCollider, type Collider } from '../scene/collider.ts';
import { extremesOf, sceneEnergy, withCollider, type Extremes } from '../scene/energy.ts';
import { forcesSchema, resolveForce } from '../scene/forces.ts';
import { inReach, toGrid } from '../scene/lattice.ts';
import { deforming } from '../scene/on-demand.ts';
import { prepareCollider, preparedFor } from '../scene/prepare.ts';
import { withProducts } from '../scene/reactions.ts';
import { withContext } from '../scene/resolve.ts';
import { freezeScene, needsMultifield, type ResolvedScene } from '../scene/resolved.ts';
import { colliderSchema, MAX_COLLIDERS, REGION_LISTS, type ColliderInput, type RegionList } from '../scene/schema.ts';
import { solverFor } from '../scene/solver.ts';
import { indexNamed, sceneError, validate } from '../scene/validate.ts';
import type { Pose } from '../shapes/shape.ts';
import type { Changes } from './changes.ts';
import { onSolver, refuseEndlessFrames } from './check.ts';
import {
  afterFrame,
  amendCommand,
  commandedSpeed,
  emptyCommand,
  moveSchema,
  sweptBounds,
  withGuide,
  withReshape,
  type CommandedSpeeds,
  type StandingCommand,
  type Sweep,
} from './commands.ts';
import { changeMaterial } from './live-materials.ts';
import { checkList, entryOf, resolveEmitters, resolveRegions, type Entry } from './live-regions.ts';

const schemas = memoized((dim: Dim) => ({
  gravity: vectorSchema(dim),
  forces: forcesSchema(dim),
  collider: colliderSchema(dim),
  move: moveSchema(dim),
}));

/** The scene as code has changed it so far. Each change is checked, and one that is refused changes nothing. */
export class LiveScene {
  scene: ResolvedScene;
  readonly commands = new Map<string, StandingCommand>();
  /** The changes so far that wake all material. */
  disturbances = 0;
  private inputs: Pick<Changes, 'gravity' | 'forces'> = {};
  private materialChanges = new Map<string, Partial<MaterialInput>>();
  /** Bodies with `friction` that code has added. */
  slidingBodies = 0;
  /** Colliders added so far, which numbers those with no name. */
  private added = 0;
  private addedAt = new Map<string, number>();
  private readonly shapes = new Map<string, [from: ArrayLike<number>, to: ArrayLike<number>]>();
  private readonly setLists = new Set<RegionList>();
  private lastFrame = 0;
  private readonly byName: Map<string, Collider>;
  /** Those that have held all material from the start, and still do unless code has moved or removed them. */
  private readonly containers: Collider[];
  /** Behind the present energy, once the scene has changed. */
  private extremes: Extremes | undefined;

  constructor(
    /** The scene before any change, as the present solver has it. */
    public given: ResolvedScene,
    changes?: Changes,
    /** What the frames asked for so far add up to. */
    public time = 0,
    /** Hears of each change that no longer fits the scene, which is then left out. Without it, that is an error. */
    refused?: (error: SiltError) => void,
  ) {
    this.scene = given;
    this.byName = new Map(given.colliders.map((collider) => [collider.name, collider]));
    this.containers = given.colliders.filter((collider) => isClosedContainer(collider) && !isMoving(collider));
    if (changes) this.replay(changes, refused);
  }

  setGravity(gravity: unknown): void {
    const checked = validate(schemas(this.scene.dim).gravity, gravity, ['gravity']);
    this.change({ gravity: lift(checked) });
    this.inputs.gravity = checked;
  }

  setForces(forces: unknown): void {
    const checked = validate(schemas(this.scene.dim).forces, forces, ['forces']);
    this.change({ forces: checked.map((force) => resolveForce(force, this.scene.dim, this.scene.up)) });
    this.inputs.forces = checked;
  }

  setMaterial(name: string, changes: Partial<MaterialInput>): void {
    const { fields, merged } = changeMaterial(this.scene, name, changes, this.materialChanges.get(name));
    this.change(fields);
    this.materialChanges.set(name, merged);
  }

  setRegions(list: RegionList, wanted: Entry[]): void {
    const { given, scene, time, lastFrame } = this;
    const isGone = (each: Collider): boolean => this.byName.get(each.name) !== each || this.commands.has(each.name);
    const gone = (): string[] =>
      given.colliders.filter((each) => !isMoving(each) && isGone(each)).map(({ name }) => name);
    const moment = { given, scene, time, lastFrame, gone };
    const set = list === 'emitters' ? resolveEmitters(moment, wanted) : resolveRegions(moment, list, wanted);
    const items = [...set, ...given[list].filter(({ opening }) => opening !== undefined)];
    if (items.length !== scene[list].length || items.some((item, at) => item !== scene[list][at])) {
      const emitted = list === 'emitters' ? items.map(({ material }) => material!) : [];
      this.change({ [list]: items, present: withProducts([...scene.present, ...emitted], scene.reactions) });
    }
    this.setLists.add(list);
  }

  /** In whole cells from where the scene has it. */
  setOrigin(originShift: Vec3): void {
    const { origin, cellSize } = this.given;
    this.change({ originShift, origin: mapAxes((axis) => origin[axis] + cellSize * originShift[axis]) });
  }

  /** Particles of it are about to be added, so it limits the time step from now on. */
  addMaterial(material: number): void {
    const { present, reactions } = this.scene;
    if (!present.includes(material)) this.change({ present: withProducts([...present, material], reactions) });
  }

  /** Particles of fragments are about to be added. */
  allowFragments(): void {
    if (!this.scene.multifield) this.change({ multifield: true });
  }

  prepareCollider(unchecked: unknown): Promise<Collider> {
    return prepareCollider(this.checkCollider(unchecked), this.scene.input);
  }

  addCollider(unchecked: unknown): string {
    const { colliders, input: sceneInput } = this.scene;
    const input = this.checkCollider(unchecked);
    if (colliders.length >= MAX_COLLIDERS) {
      throw new SiltError('limit-exceeded', `A scene holds up to ${MAX_COLLIDERS} colliders.`);
    }
    const { name = `added${this.added}` } = input;
    if (this.byName.has(name)) {
      throw sceneError('collider.name', `${JSON.stringify(name)} is taken; choose another`);
    }
    const baked = preparedFor(unchecked as ColliderInput, sceneInput);
    const collider = resolveCollider({ ...input, name }, name, sceneInput, 'collider', baked);
    this.change({ colliders: Object.freeze([...colliders, Object.freeze(collider)]) }, collider);
    this.byName.set(name, collider);
    if (isMoving(collider) && !collider.body) this.addedAt.set(name, this.time);
    this.added++;
    return name;
  }

  removeCollider(name: string): void {
    const collider = this.colliderNamed(name);
    for (const list of REGION_LISTS) {
      const rider = this.scene[list].find(({ carrier }) => carrier === collider);
      if (rider) throw sceneError('name', `${show(name)} carries the ${list.slice(0, -1)} ${show(rider.name)}`);
    }
    const reshaped = this.scene.reshaped && new Map([...this.scene.reshaped].filter(([other]) => other !== collider));
    this.change({ colliders: this.scene.colliders.filter((other) => other !== collider), reshaped });
    for (const named of [this.shapes, this.commands, this.addedAt, this.byName]) named.delete(name);
  }

  moveCollider(name: string, unchecked: unknown): void {
    const collider = this.colliderNamed(name);
    const move = validate(schemas(this.scene.dim).move, unchecked, ['move']);
    const load = (['force', 'torque'] as const).find((field) => move[field] !== undefined);
    if (load && !collider.body) throw sceneError(`move.${load}`, 'is for a free body; give the collider a "density"');
    if (move.teleport && !collider.body) this.disturbances++;
    this.commands.set(name, amendCommand(this.commandFor(collider), collider, move));
  }

  deformCollider(name: string, unchecked: unknown): void {
    const collider = this.colliderNamed(name);
    const [rest, to] = deforming('shape').checkDeformation(collider, unchecked);
    const command = this.commandFor(collider);
    const [earlier, last] = this.shapes.get(name) ?? [rest, rest];
    // A shape that no frame has gone to yet is only replaced.
    const shift = this.reshape(collider, command.reshape?.value ? earlier : last, to);
    this.commands.set(name, withReshape(command, shift));
  }

  guideCollider(collider: Collider, guide: Guide): void {
    this.commands.set(collider.name, withGuide(this.commandFor(collider), guide));
  }

  /** Where a collider that is not free will be after a frame of `dt`. A turn about several axes is only near. */
  poseAfter(collider: Collider, dt: number): Pose {
    return afterFrame(this.commandFor(collider), collider, this.ageOf(collider), dt).reached;
  }

  /** If the next frame were of `dt`. */
  commandedSpeeds(dt: number): CommandedSpeeds {
    const speeds = { steered: 0, free: 0, sweeps: [] as Sweep[] };
    const fixed = this.containers.find((one) => this.byName.get(one.name) === one && !this.commands.has(one.name));
    for (const [name, command] of dt > 0 ? this.commands : []) {
      const collider = this.colliderNamed(name);
      const bounds = sweptBounds(command, collider, this.scene, dt);
      if (fixed && !overlap(bounds, fixed.shape.bounds, 0)) continue;
      const kind = collider.body ? 'free' : 'steered';
      const speed = commandedSpeed(command, collider, this.scene, dt);
      speeds[kind] = Math.max(speeds[kind], speed);
      if (!collider.body) speeds.sweeps.push({ bounds, speed });
    }
    return speeds;
  }

  /** Lets a frame of `dt` pass. */
  advance(dt: number): void {
    for (const [name, command] of dt > 0 ? this.commands : []) {
      const collider = this.colliderNamed(name);
      this.commands.set(name, afterFrame(command, collider, this.ageOf(collider), dt));
    }
    this.time += dt;
    this.lastFrame = dt || this.lastFrame;
  }

  get changes(): Changes {
    const given = new Set(this.given.colliders);
    const lists = REGION_LISTS.filter((list) => this.setLists.has(list));
    const addedMaterials = this.scene.present.slice(this.given.present.length);
    return {
      ...this.inputs,
      materials: [...this.materialChanges],
      colliders: this.scene.colliders.map((collider) => (given.has(collider) ? collider.name : collider.input)),
      commands: structuredClone([...this.commands]),
      shapes: this.shapes.size > 0 ? [...this.shapes].map(([name, ends]) => [name, ...ends]) : undefined,
      added: this.added,
      addedAt: this.addedAt.size > 0 ? [...this.addedAt] : undefined,
      addedMaterials: addedMaterials.length > 0 ? addedMaterials : undefined,
      disturbances: (this.scene.sleep && this.disturbances) || undefined,
      regions:
        lists.length > 0
          ? mapNames(lists, (list) => this.scene[list].filter(({ opening }) => opening === undefined).map(entryOf))
          : undefined,
      lastFrame: ((this.scene.maxParticles ?? this.given.emitters.length) && this.lastFrame) || undefined,
      multifield: this.scene.multifield || undefined,
      slidingBodies: this.slidingBodies || undefined,
      originShift: this.scene.originShift.some(Boolean) ? this.scene.originShift : undefined,
    };
  }

  private replay(changes: Changes, refused?: (error: SiltError) => void): void {
    const attempt = (change: () => void): void => {
      try {
        change();
      } catch (error) {
        if (!refused || !(error instanceof SiltError)) throw error;
        refused(error);
      }
    };
    const { gravity, forces, originShift, regions = {} } = changes;
    const kept = new Set(changes.colliders);
    const lists = REGION_LISTS.filter((list) => regions[list]);
    if (originShift) this.setOrigin(originShift);
    if (changes.multifield && this.given.solver === 'explicit') this.allowFragments();
    this.slidingBodies = changes.slidingBodies ?? 0;
    // What they held at the start may have ridden on a collider that is gone.
    for (const list of lists) this.setRegions(list, []);
    for (const { name } of this.given.colliders) if (!kept.has(name)) attempt(() => this.removeCollider(name));
    for (const each of changes.colliders) if (typeof each !== 'string') attempt(() => this.addCollider(each));
    for (const [name, from, to] of changes.shapes ?? [])
      attempt(() => this.reshape(this.colliderNamed(name), from, to));
    for (const [name, material] of changes.materials) attempt(() => this.setMaterial(name, material));
    for (const material of changes.addedMaterials ?? []) this.addMaterial(material);
    if (gravity) attempt(() => this.setGravity(gravity));
    if (forces) attempt(() => this.setForces(forces));
    for (const list of lists) {
      // The check also puts their keys back in the order by which entries are compared.
      const all = regions[list]!.map((entry) => ({ ...entry, ...checkList(list, this.scene.dim, [entry.input])[0] }));
      // One at a time, if some may be refused.
      const fitting = refused ? [] : all;
      for (const entry of refused ? all : []) {
        attempt(() => (this.setRegions(list, [...fitting, entry]), fitting.push(entry)));
      }
      this.setRegions(list, fitting);
    }
    for (const [name, command] of changes.commands) if (this.byName.has(name)) this.commands.set(name, command);
    [this.added, this.addedAt] = [changes.added, new Map(changes.addedAt)];
    [this.disturbances, this.lastFrame] = [changes.disturbances ?? 0, changes.lastFrame ?? 0];
  }

  /** Gives how far any vertex goes. */
  private reshape(collider: Collider, from: ArrayLike<number>, to: ArrayLike<number>): number {
    const { input, shape } = collider;
    const { pieces, shift } = deforming('shape').deform(input, shape.geometry, this.scene.input, [from, to], 'shape');
    this.change({ reshaped: new Map(this.scene.reshaped).set(collider, pieces) });
    this.shapes.set(collider.name, [from, to]);
    return shift;
  }

  private checkCollider(unchecked: unknown): ColliderInput {
    const input = validate(schemas(this.scene.dim).collider, unchecked, ['collider']);
    if (input.keyframes) throw sceneError('collider.keyframes', 'belong in the scene; from code, use moveCollider');
    return input;
  }

  private colliderNamed(name: string): Collider {
    if (!this.byName.has(name)) indexNamed(name, [...this.byName.keys()], 'colliders', 'name');
    return this.byName.get(name)!;
  }

  private commandFor(collider: Collider): StandingCommand {
    return this.commands.get(collider.name) ?? emptyCommand(collider, this.ageOf(collider));
  }

  private ageOf({ name }: Collider): number {
    return this.time - (this.addedAt.get(name) ?? 0);
  }

  /** `added` is the one collider that is new, if that is the whole change. */
  private change(fields: Partial<ResolvedScene>, added?: Collider): void {
    const changed = { ...this.scene, ...fields };
    // A run that has turned to the explicit solver stays with it.
    const given = onSolver(this.given, solverFor(changed));
    const { solver, wallFunction, context } = given;
    const next = given === this.given ? changed : { ...withContext(changed, context), solver, wallFunction };
    // Pieces that a blade has cut stay apart when it is gone.
    next.multifield = solver === 'explicit' && (next.multifield || needsMultifield(next));
    // Once gravity has changed, material may fall from anywhere in its containers.
    const turned = next.gravity.some((value, axis) => value !== this.given.gravity[axis]);
    const containers = turned ? next.colliders.filter(isClosedContainer) : [];
    const sources = next.emitters.filter(
      ({ shape, carrier }) => carrier || toGrid(next, shape.pose.position).every(inReach),
    );
    const contents = {
      ...next,
      bounds: unionOf([next.bounds, ...[...containers, ...sources].map(({ shape }) => shape.bounds)]),
    };
    const known = added && !containers.includes(added) && this.extremes;
    const extremes = known ? withCollider(known, added, contents) : extremesOf(contents);
    next.energy = sceneEnergy(contents, extremes);
    refuseEndlessFrames(next);
    // A game may set the same gravity or forces in every frame.
    if (fields.colliders || fields.pins || loadsOf(next) !== loadsOf(this.scene)) this.disturbances++;
    [this.given, this.scene, this.extremes] = [given, freezeScene(next), extremes];
  }
}

function loadsOf({ gravity, forces, materials }: ResolvedScene): string {
  return JSON.stringify([gravity, forces, materials.map(({ density, parameters }) => [density, parameters])]);
}
