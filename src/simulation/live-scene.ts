import type { Frame } from '../backends/backend.ts';
import { SiltError } from '../errors.ts';
import { materialSchema, resolveMaterial, type MaterialInput } from '../materials/index.ts';
import { memoized } from '../math/records.ts';
import { lift, unionOf, vectorSchema, type Dim } from '../math/vectors.ts';
import type { Timing } from '../mpm/cfl.ts';
import { explicitSchedule } from '../mpm/schedule.ts';
import { hasData, resolveCollider, type Collider } from '../scene/collider.ts';
import { armOf, sceneEnergy } from '../scene/energy.ts';
import { forcesSchema, resolveForce, type ForceInput } from '../scene/forces.ts';
import { freezeScene, type ResolvedScene } from '../scene/resolved.ts';
import { colliderSchema, MAX_COLLIDERS, type ColliderInput } from '../scene/schema.ts';
import { indexNamed, sceneError, validate } from '../scene/validate.ts';
import { refuseEndlessFrames } from './check.ts';
import { amendCommand, commandedSpeed, moveSchema, type ColliderMove, type StandingCommand } from './commands.ts';

const schemas = memoized((dim: Dim) => ({
  gravity: vectorSchema(dim),
  forces: forcesSchema(dim),
  collider: colliderSchema(dim),
  move: moveSchema(dim),
}));

/** What code has changed in a scene, as plain data. */
export interface Changes {
  gravity?: readonly number[];
  forces?: readonly ForceInput[];
  materials: [name: string, changes: Partial<MaterialInput>][];
  /** Every collider in order: by name if the scene has it, and whole if code added it. */
  colliders: (string | ColliderInput)[];
  commands: [name: string, command: StandingCommand][];
  added: number;
}

/** The scene as code has changed it so far. Each change is checked, and one that is refused changes nothing. */
export class LiveScene {
  scene: ResolvedScene;
  readonly commands = new Map<string, StandingCommand>();
  private inputs: Pick<Changes, 'gravity' | 'forces'> = {};
  private materialChanges = new Map<string, Partial<MaterialInput>>();
  /** Colliders added so far, which numbers those with no name. */
  private added = 0;

  constructor(
    readonly given: ResolvedScene,
    changes?: Changes,
  ) {
    this.scene = given;
    if (!changes) return;
    for (const { name } of given.colliders) if (!changes.colliders.includes(name)) this.removeCollider(name);
    for (const collider of changes.colliders) if (typeof collider !== 'string') this.addCollider(collider);
    for (const [name, material] of changes.materials) this.setMaterial(name, material);
    if (changes.gravity) this.setGravity(changes.gravity);
    if (changes.forces) this.setForces(changes.forces);
    this.commands = new Map(changes.commands);
    this.added = changes.added;
  }

  frame(timing: Timing): Frame {
    return { timing, schedule: explicitSchedule(timing), commands: this.commands };
  }

  setGravity(gravity: readonly number[]): void {
    const checked = validate(schemas(this.scene.dim).gravity, gravity, ['gravity']);
    this.change({ gravity: lift(checked) });
    this.inputs.gravity = checked;
  }

  setForces(forces: readonly ForceInput[]): void {
    const checked = validate(schemas(this.scene.dim).forces, forces, ['forces']);
    this.change({ forces: checked.map((force) => resolveForce(force, this.scene.dim)) });
    this.inputs.forces = checked;
  }

  setMaterial(name: string, changes: Partial<MaterialInput>): void {
    const { materials, context, input } = this.scene;
    const names = materials.map(({ name }) => name);
    const index = indexNamed(name, names, 'materials', 'name');
    const { type } = materials[index];
    if ((changes?.type ?? type) !== type) throw sceneError(`materials.${name}.type`, 'cannot change while it runs');
    const merged = mergeMaterial(this.materialChanges.get(name) ?? {}, changes);
    const whole = validate(materialSchema, mergeMaterial(input.materials![name], merged), ['materials', name]);
    const [before, after] = [materials[index], resolveMaterial(name, whole, context)];
    if (after.shader !== before.shader || after.deforms !== before.deforms || after.history !== before.history) {
      throw sceneError(`materials.${name}`, 'keeps its type and model while it runs; change only its numbers');
    }
    this.change({ materials: materials.map((material) => (material === before ? after : material)) });
    this.materialChanges.set(name, merged);
  }

  addCollider(unchecked: ColliderInput): string {
    const { colliders, dim, input: sceneInput } = this.scene;
    const input = validate(schemas(dim).collider, unchecked, ['collider']);
    if (input.keyframes) throw sceneError('collider.keyframes', 'belong in the scene; from code, use moveCollider');
    if (colliders.length >= MAX_COLLIDERS) {
      throw new SiltError('limit-exceeded', `A scene holds up to ${MAX_COLLIDERS} colliders.`);
    }
    const { name = `added${this.added}` } = input;
    if (colliders.some((other) => other.name === name)) {
      throw sceneError('collider.name', `${JSON.stringify(name)} is taken; choose another`);
    }
    const collider = resolveCollider({ ...input, name }, name, sceneInput, 'collider');
    if (hasData(collider) && !this.given.colliders.some(hasData)) {
      const mend = 'the kernels know meshes, polygons and heightfields only if the scene starts with such a collider';
      throw sceneError('collider.shape', `${mend}; give it one, and remove that if you like`);
    }
    this.change({ colliders: [...colliders, collider] });
    this.added++;
    return name;
  }

  removeCollider(name: string): void {
    const collider = this.colliderNamed(name);
    const probe = this.scene.probes.find(({ carrier }) => carrier === collider);
    if (probe) throw sceneError('name', `${JSON.stringify(name)} carries the probe ${JSON.stringify(probe.name)}`);
    this.change({ colliders: this.scene.colliders.filter((other) => other !== collider) });
    this.commands.delete(name);
  }

  moveCollider(name: string, unchecked: ColliderMove): void {
    const collider = this.colliderNamed(name);
    const move = validate(schemas(this.scene.dim).move, unchecked, ['move']);
    const load = (['force', 'torque'] as const).find((field) => move[field] !== undefined);
    if (load && !collider.body) throw sceneError(`move.${load}`, 'is for a free body; give the collider a "density"');
    const { commands } = this;
    commands.set(name, amendCommand(commands.get(name), collider, move));
  }

  /** The fastest that commands move a collider in the next frame, of `dt`. It takes their poses as reached. */
  takeCommandedSpeed(dt: number): number {
    const [{ colliders, bounds }, commands] = [this.scene, this.commands];
    let fastest = 0;
    for (const { name, shape, body } of dt > 0 && commands.size > 0 ? colliders : []) {
      const command = commands.get(name);
      if (!command) continue;
      fastest = Math.max(fastest, commandedSpeed(command, body !== undefined, armOf(shape, bounds), dt));
      command.reached = command.goal;
    }
    return fastest;
  }

  get changes(): Changes {
    return {
      ...this.inputs,
      materials: [...this.materialChanges],
      colliders: this.scene.colliders.map((collider) =>
        this.given.colliders.includes(collider) ? collider.name : collider.input,
      ),
      commands: structuredClone([...this.commands]),
      added: this.added,
    };
  }

  private colliderNamed(name: string): Collider {
    const { colliders } = this.scene;
    const names = colliders.map(({ name }) => name);
    return colliders[indexNamed(name, names, 'colliders', 'name')];
  }

  private change(fields: Partial<ResolvedScene>): void {
    const next = { ...this.scene, ...fields };
    // Once gravity has changed, material may fall from anywhere in its containers.
    const turned = next.gravity.some((value, axis) => value !== this.given.gravity[axis]);
    const rooms = next.colliders.filter(({ container, shape }) => turned && container && shape.type !== 'plane');
    next.energy = sceneEnergy({ ...next, bounds: unionOf([next.bounds, ...rooms.map(({ shape }) => shape.bounds)]) });
    refuseEndlessFrames(next);
    this.scene = freezeScene(next);
  }
}

function mergeMaterial(input: object, changes: object): Partial<MaterialInput> {
  const [before, after] = [input, changes] as { parameters?: object }[];
  const parameters = after?.parameters && { parameters: { ...before.parameters, ...after.parameters } };
  return { ...before, ...after, ...parameters } as Partial<MaterialInput>;
}
