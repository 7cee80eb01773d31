import { quat, vec3 } from 'gl-matrix';
import { checkKind } from '../../arguments.ts';
import { SiltError } from '../../errors.ts';
import { lift, type Quat } from '../../math/vectors.ts';
import type { BaseSimulation } from '../../simulation/base.ts';
import type { Simulation } from '../../simulation/gpu.ts';
import { CONSOLE } from '../../simulation/observer.ts';
import type { Simulator } from '../../simulation/simulator.ts';
import { checkTimeStep } from '../../simulation/time-step.ts';
import {
  fromPose,
  loadRapier,
  poseOf,
  toRotation,
  toVector,
  type ColliderOf,
  type Rapier,
  type RapierModule,
  type RapierWorld,
} from './api.ts';
import { checkBytes, checkCouplingOptions, sceneOf } from './arguments.ts';
import { DelayedStep, refuseBodiesInPieces } from './delayed-step.ts';
import { Links, type Sides } from './links.ts';
import { Readings } from './readings.ts';
import { decodeState, encodeState } from './state.ts';
import { CoupledStep } from './step.ts';
import { Units, unitsFor } from './units.ts';

/** Of a world that is made here, in its units. In a step, a body can go this long into another before Rapier stops it. */
const SHORT_STEP = {
  explicit: 1 / 240,
  // Its steps take so little time that the GPU would mostly wait for Rapier.
  incompressible: 1 / 120,
};
/** Rapier's tolerances are made for bodies of about one unit. */
const UNIT_IN_CELLS = 10;
/** In one call. More would take hours, so it is a slip such as a clock's time given for a time step. */
const MOST_STEPS = 1e7;
/** The delay starts at 1, and grows by 1 in this many steps. Until its first reading, Rapier lets what material bears fall. */
const STEPS_PER_DELAY = 8;

/** Your own Rapier world, and how to couple it. */
export interface RapierOptions<World extends RapierWorld> {
  /** The package that `world` is of, after its `init()`. */
  rapier: { World: new (...args: never[]) => World };
  world: World;
  /** Which of the world's colliders material touches. By default, all but sensors. */
  filter?: (collider: ColliderOf<World>) => boolean;
  /** Steps the world, in place of `world.step()`: for an event queue, or hooks. */
  stepWorld?: (world: World) => void;
  /** Frames by which Rapier learns late what the material did, so that none waits for a readback. By default, 0. */
  delay?: number;
}

function ownWorld({ rapier, scene }: Pick<Sides, 'rapier' | 'scene'>): Pick<Sides, 'world' | 'units'> {
  const world = new rapier.World(toVector(scene.gravity));
  const units = unitsFor(scene);
  world.timestep = SHORT_STEP[scene.solver];
  world.lengthUnit = units.toRapier('length', UNIT_IN_CELLS * scene.cellSize);
  return { world, units };
}

/** Gives a function that aims each position-based body a share of the way to the next pose that it has now. */
function kinematicPaths({ rapier, world, dim }: Sides): (share: number) => void {
  const paths = world.bodies
    .getAll()
    .filter((body) => body.bodyType() === rapier.RigidBodyType.KinematicPositionBased)
    .map((body) => ({ body, from: poseOf(body), to: fromPose(body.nextTranslation(), body.nextRotation()) }));
  return (share) => {
    for (const { body, from, to } of paths.filter(({ body }) => body.isValid())) {
      body.setNextKinematicTranslation(toVector(vec3.lerp(lift(), from.position, to.position, share) as number[]));
      const rotation = quat.slerp([0, 0, 0, 1], from.rotation, to.rotation, share) as Quat;
      body.setNextKinematicRotation(toRotation(rotation, dim));
    }
  };
}

/** Steps a simulation and a Rapier world together. Each side's colliders are copied to the other, and kept up to date. */
export class RapierCoupling<World extends RapierWorld = RapierWorld> {
  private links: Links;
  private unread = new Readings();
  /** Ends the step that has been recorded. */
  private endStep: (() => Promise<void>) | undefined;
  private busy = false;
  private destroyed = false;

  private constructor(
    private readonly sides: Sides,
    private readonly options: RapierOptions<World> | undefined,
    private readonly delay: number,
  ) {
    this.links = new Links(sides);
  }

  /** With no `world`, it loads Rapier and makes a world for the simulation's own colliders. */
  static async create<World extends RapierWorld = RapierWorld>(
    simulator: Simulator,
    options?: RapierOptions<World> | { delay: number | undefined },
  ): Promise<RapierCoupling<World>> {
    const scene = sceneOf(simulator);
    const { dim } = scene;
    if (options !== undefined && options !== null) checkCouplingOptions(options, scene);
    for (const { name } of scene.colliders.filter(({ animation }) => animation))
      CONSOLE.warn(`Material meets "${name}" as it deforms, but free bodies meet only its first shape.`);
    const given = (options as RapierOptions<World> | undefined)?.world && (options as RapierOptions<World>);
    const rapier = (given?.rapier as RapierModule | undefined) ?? (await loadRapier(dim));
    const states = (await simulator.stats()).time > 0 ? await simulator.colliders() : [];
    const { world, units } = given
      ? { world: given.world as unknown as Rapier.World, units: new Units(dim) }
      : ownWorld({ rapier, scene });
    const filter = given?.filter ?? ((): boolean => true);
    const base = simulator as BaseSimulation;
    const sides: Sides = {
      simulator: base,
      dim,
      rapier,
      world,
      units,
      own: !given,
      filter,
      get scene() {
        return base.live.scene;
      },
      get commands() {
        return base.live.commands;
      },
    };
    const coupling = new RapierCoupling(sides, given, options?.delay ?? 0);
    try {
      coupling.links.update(states);
      if (coupling.delay > 0) refuseBodiesInPieces(coupling.links);
    } catch (error) {
      coupling.destroy();
      throw error;
    }
    return coupling;
  }

  /**
   * `restore` replaces it, and so does `reset` if the coupling made it. One that the coupling made for a very small or
   * distant scene has coordinates of its own.
   */
  get world(): World {
    return this.sides.world as unknown as World;
  }

  /** Advances both by `dt` seconds, in equal steps no longer than the world's `timestep`. */
  async step(dt: number): Promise<void> {
    checkTimeStep(dt);
    this.checkIdle();
    const steps = this.stepsIn(dt);
    const aim = steps > 1 ? kinematicPaths(this.sides) : undefined;
    await this.alone(async () => {
      for (let step = 1; step <= steps; step++) {
        aim?.(step / steps);
        this.sides.simulator.alignEvents(dt / steps);
        const endStep = this.beginStep(dt / steps);
        await this.sides.simulator.step(dt / steps);
        await endStep();
      }
      await this.unread.flush();
    });
  }

  /**
   * How many steps of the world `dt` seconds take.
   * @internal
   */
  stepsIn(dt: number): number {
    const { timestep } = this.sides.world;
    if (!(timestep > 0))
      throw new SiltError('invalid-argument', `The world's timestep must be above 0, not ${timestep}.`);
    // The world keeps its timestep as a float32.
    const steps = Math.ceil((this.sides.units.toRapier('time', dt) / timestep) * (1 - 1e-6));
    if (steps <= MOST_STEPS) return steps;
    const count = steps.toLocaleString('en');
    throw new SiltError(
      'limit-exceeded',
      `A time step of ${dt} s is ${count} steps of the world. Give seconds, and fewer.`,
    );
  }

  /** Records one step into the caller's pass, as `Simulation.record` does. Submit it, then call `finish`. */
  record(pass: GPUComputePassEncoder, dt: number): void {
    checkTimeStep(dt);
    this.checkIdle();
    const simulator = this.sides.simulator as Simulation;
    if (!('record' in simulator)) throw new SiltError('unsupported', 'Only the GPU backend can record; use step.');
    checkKind('pass', pass, 'GPUComputePassEncoder');
    const part = simulator.recordedPart(dt);
    simulator.within(pass, () => simulator.alignEvents(part));
    const endStep = dt > 0 ? this.beginStep(part) : undefined;
    simulator.recordPart(pass, dt, part);
    this.endStep = endStep;
  }

  /**
   * Reads the colliders back from the step that was recorded and submitted, and steps the world. With a `delay`, `record`
   * has stepped it, and this waits only for the readback from that many frames ago.
   */
  async finish(): Promise<void> {
    const { endStep } = this;
    this.endStep = undefined;
    if (endStep) await this.alone(endStep);
  }

  /** Waits for the readbacks that a `delay` leaves under way, which `checkpoint` needs. It does not change the run. */
  async flush(): Promise<void> {
    this.checkIdle();
    await this.unread.flush();
  }

  /** Resets the simulation. The bodies of a world that the caller made stay where they are. */
  async reset(): Promise<void> {
    this.checkIdle();
    await this.alone(() => this.sides.simulator.reset());
    this.release();
    if (!this.options) Object.assign(this.sides, ownWorld(this.sides));
    [this.links, this.unread] = [new Links(this.sides), new Readings()];
    this.links.update();
  }

  /** The state of the world and of the coupling, to keep beside the simulation's own checkpoint. */
  checkpoint(): Uint8Array {
    this.checkIdle();
    if (!this.unread.flushed) {
      throw new SiltError('invalid-argument', 'Readbacks may be under way. Await flush() before checkpoint().');
    }
    this.links.update();
    return encodeState(this.sides, [...this.links.all.values()], this.unread.saved);
  }

  /** Call it after the simulation's `restore`. It frees the world, and puts the saved one in its place. */
  restore(checkpoint: Uint8Array): void {
    checkBytes(checkpoint);
    this.checkIdle();
    const { world, units, links, readings } = decodeState(this.sides, checkpoint);
    this.sides.world.free();
    Object.assign(this.sides, { world, units });
    const kept = this.delay > 0 ? links : links.map((link) => ({ ...link, track: undefined, course: undefined }));
    [this.links, this.unread] = [new Links(this.sides, kept), new Readings(this.delay > 0 ? readings : undefined)];
  }

  /** Frees the world if the coupling made it, and else takes the scene's colliders out. The simulation stays. */
  destroy(): void {
    if (!this.destroyed) this.release();
    this.destroyed = true;
  }

  private release(): void {
    if (this.options) this.links.clear();
    else this.sides.world.free();
  }

  /** Gives the simulation its collider commands for a step. What it returns is to be called once that step is submitted. */
  private beginStep(dt: number): () => Promise<void> {
    const { sides, links, unread } = this;
    if (this.delay === 0) {
      const step = new CoupledStep(sides, links, dt);
      return async () => {
        const states = await sides.simulator.colliders();
        this.checkAlive();
        step.finish(states, () => this.stepWorld(dt));
      };
    }
    const delay = Math.min(this.delay, 1 + Math.floor(unread.count / STEPS_PER_DELAY));
    const step = new DelayedStep(sides, links, dt, delay);
    step.begin(() => this.stepWorld(dt));
    return async () => {
      unread.add(sides.simulator.colliders());
      while (unread.length > delay) {
        const states = await unread.take();
        this.checkAlive();
        step.read(states, unread.length + 1);
      }
    };
  }

  private stepWorld(dt: number): void {
    const { world, scene, units } = this.sides;
    const { timestep } = world;
    if (!this.options) world.gravity = toVector(scene.gravity);
    world.timestep = units.toRapier('time', dt);
    try {
      if (this.options?.stepWorld) this.options.stepWorld(this.world);
      else world.step();
    } finally {
      world.timestep = timestep;
    }
  }

  private async alone(work: () => Promise<void>): Promise<void> {
    this.busy = true;
    try {
      await work();
    } finally {
      this.busy = false;
    }
  }

  private checkAlive(): void {
    if (this.destroyed) throw new SiltError('destroyed', 'This coupling has been destroyed.');
  }

  private checkIdle(): void {
    this.checkAlive();
    if (!this.busy && !this.endStep) return;
    throw new SiltError('invalid-argument', 'The last step is not over. Await step(), or finish() after record().');
  }
}
