import type { Backend, Frame, Start } from '../backends/backend.ts';
import { SiltError } from '../errors.ts';
import { firstParticles, STATE_NAMES } from '../mpm/attributes.ts';
import { splashSpeed } from '../mpm/cfl.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { onSolver } from './check.ts';
import type { SavedState } from './checkpoint/version-1.ts';
import { startingPlaces, type StartingPlaces } from './displacements.ts';
import type { CommandedSpeeds } from './commands.ts';
import { frameFor, nextFrameOf, type AskedFrame, type Workload } from './frames.ts';
import type { Host } from './host.ts';
import { LiveScene } from './live-scene.ts';
import { bodiesOfScene, type NamedBody } from './named-bodies.ts';
import type { Observer } from './observer.ts';
import { loaded, loadSaves, loadTimelines, preloadInNode } from './on-demand.ts';
import { Population } from './population.ts';
import { CallQueue } from './queue.ts';
import { readParticles } from './read-particles.ts';
import type { Settled } from './settle.ts';
import type { Simulator } from './simulator.ts';
import { blowUp, checkTimeStep, refuseEndlessStep, TimeStepControl } from './time-step.ts';
import type { Timeline } from './timeline/timeline.ts';

/**
 * A simulation's state, and the order of the work on it. Each call is checked and made on `live` at once, so that the next
 * call sees it. What it asks of the backend and of the time-step control waits in a queue, with the scene as it was at the call.
 */
export abstract class SimulationCore {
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
  /**
   * The start of a scene that settles, which `reset` goes back to.
   * @internal
   */
  protected settled: Settled | undefined;
  /** A scene that the backend has yet to be given. A run of changes is handed over as one. */
  private changed: ResolvedScene | undefined;
  private ended: SiltError | undefined;
  /** @internal */
  protected sceneBodies: NamedBody[] = [];
  /** @internal */
  protected population!: Population;
  /** @internal */
  starts!: StartingPlaces;
  private adopted: true | undefined;
  /** Only for a scene that has events. */
  private timeline: Timeline | undefined;

  /** @internal */
  protected constructor(
    /** @internal */
    protected readonly given: ResolvedScene,
    /** @internal */
    protected readonly backend: Backend,
  ) {
    this.live = new LiveScene(given);
  }

  abstract destroy(): void;

  /** @internal */
  save(): Promise<SavedState> {
    const { changes, scene } = this.live;
    const droppedTime = this.droppedTime;
    const solver = scene.solver === 'explicit' ? undefined : scene.solver;
    const population = this.population.save();
    const { adopted } = this;
    const events = this.timeline?.progress;
    return this.inTurn(async () => {
      const speedBounds = { ...this.timeStep.bounds };
      const [particles, world] = await Promise.all([this.backend.columns(STATE_NAMES), this.backend.world()]);
      // A checkpoint leaves out what is zero of these.
      const optional = { level: world.level || undefined, disturbances: world.disturbances || undefined };
      const { contentsOf, layoutOf } = await loadSaves();
      const contents = contentsOf(this.given, scene, this.sceneBodies);
      const described = { ...(await population), layout: layoutOf(scene, world.level), contents, adopted, events };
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
    this.adopted = saved?.adopted;
    this.starts = startingPlaces(this.given, this.settled?.particles, this.adopted);
    this.population = new Population(this.host, this.sceneBodies, saved);
    this.timeline = given.input.events && this.createTimeline(saved?.events);
    const particles = 'samples' in state ? firstParticles(scene, state.samples) : [state.particles];
    return this.inTurn(() => {
      this.timeStep = new TimeStepControl(saved?.speedBounds);
      return this.backend.load(scene, particles, state.world);
    });
  }

  /** @internal */
  protected async begin(start: Start, observer: Observer): Promise<this> {
    this.workload.room = start.room;
    this.sceneBodies = bodiesOfScene(this.given, start.samples);
    try {
      observer.seeded?.(this.given, start.samples);
      await preloadInNode(this.backend);
      if (this.sceneBodies.length > 0) await this.backend.loadPopulation?.();
      if (this.given.input.events) await (await loadTimelines()).prepareEvents(this.given, this.backend);
      if (this.given.input.settle) {
        const { settle } = await import('./settle.ts');
        this.settled = await settle(this.given, this.backend, start, observer);
      }
      await this.restart(this.settled ?? start);
      return this;
    } catch (error) {
      this.destroy();
      throw error;
    }
  }

  /** @internal */
  protected askFrame(dt: number, speeds = this.live.commandedSpeeds(dt)): AskedFrame {
    this.checkFrame(dt);
    const asked = nextFrameOf(this.live, dt, speeds);
    this.live.advance(dt);
    return asked;
  }

  /**
   * The frame, in parts if events fall within it. Each must be handed on before the next is asked for.
   * @internal
   */
  protected askParts(dt: number, speeds = this.live.commandedSpeeds(dt)): Iterable<AskedFrame> {
    if (!this.timeline || dt === 0) return [this.askFrame(dt, speeds)];
    this.checkFrame(dt);
    return this.timeline.parts(dt, speeds);
  }

  /**
   * Keeps the next frame whole: each event within it happens at the nearer end.
   * @internal
   */
  alignEvents(dt: number): void {
    if (dt > 0) this.timeline?.align(dt);
  }

  private checkFrame(dt: number): void {
    this.checkAlive();
    checkTimeStep(dt);
    refuseEndlessStep(this.live.scene, dt);
  }

  private createTimeline(progress?: SavedState['events']): Timeline {
    const { live, population } = this;
    const simulator = this as unknown as Simulator;
    const ask = (dt: number, speeds: CommandedSpeeds): AskedFrame => this.askFrame(dt, speeds);
    return new loaded.timelines!.Timeline({ simulator, live, population, ask }, this.given, progress);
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

  /** @internal */
  protected get host(): Host {
    return {
      live: this.live,
      backend: this.backend,
      checkAlive: () => this.checkAlive(),
      inTurn: (work) => this.inTurn(work),
      holdUntil: (work) => this.queue.holdUntil(work),
      expect: (scene, speed) => this.timeStep.expect(scene, speed),
      allowMaterial: (material) => this.allowMaterial(material),
      allowFragments: () => this.edit((live) => live.allowFragments()),
    };
  }

  /** @internal */
  protected async run(asked: AskedFrame, hurried: boolean): Promise<void> {
    const { scene } = asked;
    const frame = this.schedule(asked);
    // A recorded frame may follow before this one ends.
    const { time } = this.timeStep.bounds;
    const nearLimit = await this.backend.run(frame, hurried);
    if (hurried || this.timeStep.heed(scene, frame.candidates.at(-1)!.timing, time, nearLimit)) return;
    throw blowUp(scene, await readParticles(scene, this.backend));
  }

  /**
   * What is already in flight keeps the speed that the scene allowed before the change.
   * @internal
   */
  protected edit<T>(change: (live: LiveScene) => T): T {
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
