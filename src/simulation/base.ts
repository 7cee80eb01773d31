import { checkOptions, type WithTypedArrays } from '../arguments.ts';
import { startOf, type Backend, type Frame, type Start } from '../backends/backend.ts';
import { SiltError } from '../errors.ts';
import type { MaterialInput } from '../materials/index.ts';
import { mapNames } from '../math/records.ts';
import { fromTicks } from '../math/ticks.ts';
import { lift, vectorSchema } from '../math/vectors.ts';
import { firstParticles, STATE_NAMES } from '../mpm/attributes.ts';
import { splashSpeed } from '../mpm/cfl.ts';
import { choose } from '../mpm/choose.ts';
import { COUNTER_NAMES, liveCount } from '../mpm/world.ts';
import type { ForceInput } from '../scene/forces.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import type {
  BodyInput,
  ColliderInput,
  EmitterInput,
  PinInput,
  ProbeInput,
  RegionInput,
  RegionList,
  SinkInput,
} from '../scene/schema.ts';
import { solverChoice } from '../scene/solver.ts';
import { validate } from '../scene/validate.ts';
import { onSolver } from './check.ts';
import { adapterFor } from './checkpoint/adapt.ts';
import { contentsOf } from './checkpoint/contents.ts';
import { checkpointSource, decodeCheckpoint, encodeCheckpoint, joinCheckpoint } from './checkpoint/file.ts';
import { layoutOf } from './checkpoint/layout.ts';
import type { SavedState } from './checkpoint/version-1.ts';
import type { ColliderMove } from './commands.ts';
import { GAME_FRAME, limitOf } from './cost.ts';
import { frameFor, nextFrameOf, type AskedFrame, type Workload } from './frames.ts';
import { regionToClear } from './live-particles.ts';
import { checkList } from './live-regions.ts';
import { LiveScene } from './live-scene.ts';
import { bodiesOfScene, type NamedBody } from './named-bodies.ts';
import type { Observer } from './observer.ts';
import { beyondReach, originShiftFor } from './origin.ts';
import { Population, type Host } from './population.ts';
import { askPoints, askRays, type Ray, type RayHit, type Sample } from './questions.ts';
import { CallQueue } from './queue.ts';
import { checkFields, colliderState, rareStats, probeReading, readParticles } from './readings.ts';
import { settle, type Settled } from './settle.ts';
import type {
  BodyState,
  ColliderState,
  Cost,
  DefaultField,
  LeftBehind,
  ParticleField,
  Particles,
  ProbeReading,
  PushInput,
  ReadOptions,
  Restored,
  RestoreOptions,
  Simulator,
  Stats,
} from './simulator.ts';
import { blowUp, checkTimeStep, refuseEndlessStep, TimeStepControl } from './time-step.ts';

/**
 * What users call, on either backend. Each call is checked and made on `live` at once, so that the next call sees it.
 * What it asks of the backend and of the time-step control waits in a queue, with the scene as it was at the call.
 */
export abstract class BaseSimulation implements Simulator {
  /** @internal */
  live: LiveScene;
  /** @internal */
  protected readonly queue = new CallQueue();
  /** @internal */
  protected droppedTime = 0;
  /** @internal */
  protected timeStep = new TimeStepControl();
  /** @internal */
  protected readonly workload: Workload = { room: 0, dispatches: { binning: 0, grid: 0, frame: 0 } };
  /** The start of a scene that settles, which `reset` goes back to. */
  private settled: Settled | undefined;
  /** A scene that the backend has yet to be given. A run of changes is handed over as one. */
  private changed: ResolvedScene | undefined;
  private ended: SiltError | undefined;
  private sceneBodies: NamedBody[] = [];
  private population!: Population;

  /** @internal */
  protected constructor(
    private readonly given: ResolvedScene,
    private readonly backend: Backend,
  ) {
    this.live = new LiveScene(given);
  }

  async step(dt: number): Promise<void> {
    const asked = this.askFrame(dt);
    return this.inTurn((hurried) => {
      const stepped = this.run(asked, hurried);
      this.queue.holdUntil(stepped);
      return stepped;
    });
  }

  async read<Field extends ParticleField = DefaultField>(options: ReadOptions<Field> = {}): Promise<Particles<Field>> {
    this.checkAlive();
    const fields = checkFields(options);
    const { scene } = this.live;
    return this.inTurn(() => readParticles(scene, this.backend, fields));
  }

  stats(): Promise<Stats> {
    const [{ scene }, droppedTime] = [this.live, this.droppedTime];
    return this.inTurn(async () => {
      const speedLimit = this.timeStep.speedLimit(scene);
      const counters = await this.backend.counters();
      const { time, substeps, asleep, shortSolves } = counters;
      const warnings = mapNames(COUNTER_NAMES, (name) => counters[name]);
      return {
        time: fromTicks(time),
        substeps,
        particles: liveCount(counters),
        asleep,
        ...warnings,
        ...((scene.solver === 'incompressible' || Boolean(shortSolves)) && { shortSolves }),
        ...rareStats(scene, counters),
        droppedTime,
        speedLimit,
      };
    });
  }

  cost(): Cost {
    this.checkAlive();
    const { candidates } = frameFor(nextFrameOf(this.live, GAME_FRAME), this.timeStep.copy(), this.workload);
    const { scene, timing } = choose(candidates, this.backend.survey);
    return { substeps: timing.substeps, limitedBy: limitOf(scene, timing).path, ...solverChoice(scene) };
  }

  colliders(): Promise<ColliderState[]> {
    const { scene } = this.live;
    return this.inTurn(async () =>
      (await this.backend.colliders()).map((state, at) => colliderState(scene, scene.colliders[at], state)),
    );
  }

  probes(): Promise<ProbeReading[]> {
    const { scene } = this.live;
    return this.inTurn(async () => {
      if (scene.probes.length === 0) return [];
      const { time, sums } = await this.backend.probe();
      return scene.probes.map(({ name }, at) => probeReading(scene, name, fromTicks(time), sums[at]));
    });
  }

  async raycast(rays: WithTypedArrays<readonly Ray[]>): Promise<(RayHit | null)[]> {
    this.checkAlive();
    const ask = askRays(this.live.scene, rays);
    return this.inTurn(() => ask(this.backend));
  }

  async sample(points: WithTypedArrays<readonly (readonly number[])[]>): Promise<Sample[]> {
    this.checkAlive();
    const ask = askPoints(this.live.scene, points);
    return this.inTurn(() => ask(this.backend));
  }

  get origin(): number[] {
    return this.live.scene.origin.slice(0, this.given.dim);
  }

  setGravity(gravity: WithTypedArrays<readonly number[]>): void {
    this.edit((live) => live.setGravity(gravity));
  }

  setMaterial(name: string, changes: Partial<MaterialInput>): void {
    this.edit((live) => live.setMaterial(name, changes));
  }

  setForces(forces: WithTypedArrays<readonly ForceInput[]>): void {
    this.edit((live) => live.setForces(forces));
  }

  addCollider(collider: WithTypedArrays<Omit<ColliderInput, 'keyframes'>>): string {
    return this.edit((live) => live.addCollider(collider));
  }

  async prepareCollider(input: WithTypedArrays<Omit<ColliderInput, 'keyframes'>>): Promise<ColliderInput> {
    this.checkAlive();
    const collider = await this.live.prepareCollider(input);
    this.checkAlive();
    await this.backend.prepare?.([...this.live.scene.colliders, collider]);
    return collider.input;
  }

  removeCollider(name: string): void {
    this.edit((live) => live.removeCollider(name));
  }

  moveCollider(name: string, move: WithTypedArrays<ColliderMove>): void {
    this.checkAlive();
    this.live.moveCollider(name, move);
  }

  setEmitters(emitters: WithTypedArrays<readonly EmitterInput[]>): void {
    this.setRegions('emitters', emitters);
  }

  setSinks(sinks: WithTypedArrays<readonly SinkInput[]>): void {
    this.setRegions('sinks', sinks);
  }

  setProbes(probes: WithTypedArrays<readonly ProbeInput[]>): void {
    this.setRegions('probes', probes);
  }

  setPins(pins: WithTypedArrays<readonly PinInput[]>): void {
    this.setRegions('pins', pins);
  }

  async setOrigin(point: WithTypedArrays<readonly number[]>): Promise<LeftBehind> {
    this.checkAlive();
    const { given, scene } = this.live;
    const shift = originShiftFor(given, lift(validate(vectorSchema(scene.dim), point, ['point'])));
    if (shift.every((cells, axis) => cells === scene.originShift[axis])) return { count: 0 };
    const taking = this.population.take(beyondReach(given, shift));
    this.edit((live) => live.setOrigin(shift));
    // The view and the colliders that are drawn must follow at once, even in a paused game.
    const [[count, chunk]] = await Promise.all([taking, this.inTurn(() => this.backend.refresh?.())]);
    return count > 0 ? { count, chunk } : { count };
  }

  async addParticles(input: WithTypedArrays<BodyInput>): Promise<number> {
    this.checkAlive();
    return this.population.add(input as BodyInput);
  }

  async takeParticles(input: WithTypedArrays<RegionInput>): Promise<Uint8Array> {
    this.checkAlive();
    return (await this.population.take(regionToClear(this.live, input)))[1];
  }

  async putParticles(chunk: Uint8Array): Promise<number> {
    this.checkAlive();
    return this.population.put(chunk);
  }

  async bodies(): Promise<BodyState[]> {
    return this.population.measure();
  }

  push(name: string, push: WithTypedArrays<PushInput>): void {
    this.checkAlive();
    this.population.push(name, push);
  }

  async removeParticles(input: WithTypedArrays<RegionInput>): Promise<void> {
    this.checkAlive();
    const region = regionToClear(this.live, input);
    return this.inTurn(() => this.backend.remove(region));
  }

  async reset(): Promise<void> {
    this.checkAlive();
    return this.restart(this.settled ?? startOf(this.given));
  }

  async checkpoint(): Promise<Uint8Array> {
    return joinCheckpoint(await encodeCheckpoint(this.given, await this.save()));
  }

  restore(checkpoint: Uint8Array): Promise<void>;
  restore(checkpoint: Uint8Array, options: RestoreOptions): Promise<Restored>;
  async restore(checkpoint: Uint8Array, options?: RestoreOptions): Promise<Restored | void> {
    this.checkAlive();
    if (options !== undefined) checkOptions('options', options, { acceptChanges: 'boolean' });
    const lost: string[] = [];
    const target = { given: this.given, bodies: this.sceneBodies, room: this.workload.room };
    const adapt = options?.acceptChanges ? adapterFor(target, lost) : undefined;
    await this.restart(decodeCheckpoint(this.given, checkpointSource(checkpoint), adapt));
    if (options) return { lost };
  }

  /** @internal */
  save(): Promise<SavedState> {
    const [{ changes, scene }, droppedTime] = [this.live, this.droppedTime];
    const solver = scene.solver === 'explicit' ? undefined : scene.solver;
    const [population, contents] = [this.population.save(), contentsOf(this.given, scene, this.sceneBodies)];
    return this.inTurn(async () => {
      const speedBounds = { ...this.timeStep.bounds };
      const [particles, world] = await Promise.all([this.backend.columns(STATE_NAMES), this.backend.world()]);
      // A checkpoint leaves out what is zero of these.
      const optional = { level: world.level || undefined, disturbances: world.disturbances || undefined };
      const described = { ...(await population), layout: layoutOf(scene, world.level), contents };
      return { particles, world: { ...world, ...optional }, changes, speedBounds, droppedTime, solver, ...described };
    });
  }

  /**
   * Lends the backend in this call's turn. Later calls wait until `work` is over.
   * @internal
   */
  withBackend<T>(work: (backend: Backend) => Promise<T>): Promise<T> {
    return this.inTurn(() => {
      const done = work(this.backend);
      this.queue.holdUntil(done);
      return done;
    });
  }

  /**
   * Back to the scene as it was given, and from there to a saved state if it is one.
   * @internal
   */
  restart(state: Start | Settled | SavedState): Promise<void> {
    const saved = 'changes' in state ? state : undefined;
    const given = saved ? onSolver(this.given, saved.solver) : this.given;
    const { scene } = (this.live = new LiveScene(given, saved?.changes, saved?.speedBounds.time));
    this.droppedTime = saved?.droppedTime ?? 0;
    this.population = new Population(this.host, this.sceneBodies, saved);
    const particles = 'samples' in state ? firstParticles(scene, state.samples) : [state.particles];
    return this.inTurn(() => {
      this.timeStep = new TimeStepControl(saved?.speedBounds);
      return this.backend.load(scene, particles, state.world);
    });
  }

  destroy(): void {
    this.end('destroyed', 'This simulation has been destroyed.');
    this.settled = undefined;
    this.backend.destroy();
  }

  /** @internal */
  protected async begin(start: Start, observer: Observer): Promise<this> {
    this.workload.room = start.room;
    this.sceneBodies = bodiesOfScene(this.given, start.samples);
    try {
      observer.seeded?.(this.given, start.samples);
      if (this.given.input.settle) this.settled = await settle(this.given, this.backend, start, observer);
      await this.restart(this.settled ?? start);
      return this;
    } catch (error) {
      this.destroy();
      throw error;
    }
  }

  /** @internal */
  protected askFrame(dt: number, speeds = this.live.commandedSpeeds(dt)): AskedFrame {
    this.checkAlive();
    checkTimeStep(dt);
    refuseEndlessStep(this.live.scene, dt);
    const asked = nextFrameOf(this.live, dt, speeds);
    this.live.advance(dt);
    return asked;
  }

  /**
   * Only in the frame's turn.
   * @internal
   */
  protected schedule(asked: AskedFrame): Frame {
    this.handOverChanges();
    return frameFor(asked, this.timeStep, this.workload);
  }

  /**
   * Particles of it are about to come, so it limits the time step from now on.
   * @internal
   */
  protected allowMaterial(material: number): void {
    if (!this.live.scene.present.includes(material)) this.edit((live) => live.addMaterial(material));
  }

  /** @internal */
  protected handOverChanges(): void {
    if (this.changed) this.backend.setScene(this.changed);
    this.changed = undefined;
  }

  /** @internal */
  protected end(code: 'destroyed' | 'device-lost', message: string): void {
    this.ended ??= new SiltError(code, message);
  }

  /** @internal */
  checkAlive(): void {
    if (this.ended) throw this.ended;
  }

  /**
   * `work` must reach the backend before it first awaits.
   * @internal
   */
  inTurn<T>(work: (hurried: boolean) => T | Promise<T>): Promise<T> {
    const start = async (hurried: boolean): Promise<T> => {
      try {
        this.checkAlive();
        this.handOverChanges();
        return await work(hurried);
      } catch (error) {
        // A lost device shows first as a failed readback.
        this.checkAlive();
        throw error;
      }
    };
    return new Promise((resolve) => this.queue.add((hurried) => resolve(start(hurried))));
  }

  /**
   * For a change with nothing to wait for. It is dropped once the simulation has ended.
   * @internal
   */
  later(change: () => void): void {
    this.queue.add(() => this.ended ?? change());
  }

  private get host(): Host {
    return {
      ...{ live: this.live, backend: this.backend },
      inTurn: (work) => this.inTurn(work),
      holdUntil: (work) => this.queue.holdUntil(work),
      expect: (scene, speed) => this.timeStep.expect(scene, speed),
      allowMaterial: (material) => this.allowMaterial(material),
    };
  }

  /** Their buffers are made now, and not in the next `record`. */
  private setRegions(list: RegionList, unchecked: unknown): void {
    this.edit((live) => live.setRegions(list, checkList(list, live.scene.dim, unchecked)));
    this.later(() => this.handOverChanges());
  }

  private async run(asked: AskedFrame, hurried: boolean): Promise<void> {
    const { scene } = asked;
    const frame = this.schedule(asked);
    // A recorded frame may follow before this one ends.
    const { time } = this.timeStep.bounds;
    const nearLimit = await this.backend.run(frame, hurried);
    if (hurried || this.timeStep.heed(scene, frame.candidates.at(-1)!.timing, time, nearLimit)) return;
    throw blowUp(scene, await readParticles(scene, this.backend));
  }

  /** What is already in flight keeps the speed that the scene allowed before the change. */
  private edit<T>(change: (live: LiveScene) => T): T {
    this.checkAlive();
    const before = splashSpeed(this.live.scene, this.live.scene.energy);
    const result = change(this.live);
    const { scene } = this.live;
    this.later(() => {
      this.changed = scene;
      if (splashSpeed(scene, scene.energy) < before) this.timeStep.expect(scene, before);
    });
    return result;
  }
}
