import type { WithTypedArrays } from '../arguments.ts';
import { startOf, type Backend, type Frame, type Start } from '../backends/backend.ts';
import { SiltError } from '../errors.ts';
import type { MaterialInput } from '../materials/index.ts';
import { mapNames } from '../math/records.ts';
import { fromTicks } from '../math/ticks.ts';
import { firstParticles, STATE_NAMES } from '../mpm/attributes.ts';
import { splashSpeed } from '../mpm/cfl.ts';
import { choose } from '../mpm/choose.ts';
import { COUNTER_NAMES, liveCount } from '../mpm/world.ts';
import { sceneEnergy } from '../scene/energy.ts';
import type { ForceInput } from '../scene/forces.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import type { BodyInput, ColliderInput, RegionInput } from '../scene/schema.ts';
import { solverChoice } from '../scene/solver.ts';
import { onSolver } from './check.ts';
import { checkpointSource, decodeCheckpoint, encodeCheckpoint, joinCheckpoint } from './checkpoint/file.ts';
import type { SavedState } from './checkpoint/version-1.ts';
import type { ColliderMove } from './commands.ts';
import { GAME_FRAME, limitOf } from './cost.ts';
import { frameFor, nextFrameOf, type AskedFrame, type Workload } from './frames.ts';
import { addedParticles, regionToClear, sampleAdded } from './live-particles.ts';
import { LiveScene } from './live-scene.ts';
import type { Observer } from './observer.ts';
import { askPoints, askRays, type Ray, type RayHit, type Sample } from './questions.ts';
import { CallQueue } from './queue.ts';
import { checkFields, colliderState, conversionStats, probeReading, readParticles } from './readings.ts';
import { settle, type Settled } from './settle.ts';
import type {
  ColliderState,
  Cost,
  DefaultField,
  ParticleField,
  Particles,
  ProbeReading,
  ReadOptions,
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
        ...conversionStats(scene, counters),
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

  async addParticles(input: WithTypedArrays<BodyInput>): Promise<number> {
    this.checkAlive();
    const { scene } = this.live;
    const sample = sampleAdded(this.live, input);
    const { body } = sample;
    this.allowMaterial(body.material);
    return this.inTurn(async () => {
      this.timeStep.expect(
        scene,
        splashSpeed(scene, sceneEnergy({ ...scene, bodies: [body], bounds: body.shape.bounds })),
      );
      if ((await this.backend.append(addedParticles(scene, sample))) !== undefined) return sample.count;
      const count = sample.count.toLocaleString('en');
      throw new SiltError('limit-exceeded', `There is no room for ${count} more particles. Raise "maxParticles".`);
    });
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

  async restore(checkpoint: Uint8Array): Promise<void> {
    this.checkAlive();
    return this.restart(decodeCheckpoint(this.given, checkpointSource(checkpoint)));
  }

  /** @internal */
  save(): Promise<SavedState> {
    const [{ changes, scene }, droppedTime] = [this.live, this.droppedTime];
    const solver = scene.solver === 'explicit' ? undefined : scene.solver;
    return this.inTurn(async () => {
      const speedBounds = { ...this.timeStep.bounds };
      const [particles, world] = await Promise.all([this.backend.columns(STATE_NAMES), this.backend.world()]);
      // A checkpoint leaves out what is zero of these.
      const optional = { level: world.level || undefined, disturbances: world.disturbances || undefined };
      return { particles, world: { ...world, ...optional }, changes, speedBounds, droppedTime, solver };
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
