import { startOf, type Backend, type Frame, type Start } from '../backends/backend.ts';
import { SiltError } from '../errors.ts';
import type { MaterialInput } from '../materials/index.ts';
import { mapNames, memoized } from '../math/records.ts';
import { fromTicks } from '../math/ticks.ts';
import type { Dim } from '../math/vectors.ts';
import { firstParticles, STATE_NAMES } from '../mpm/attributes.ts';
import { splashSpeed } from '../mpm/cfl.ts';
import { COUNTER_NAMES, liveCount } from '../mpm/world.ts';
import { sampleLater } from '../scene/emitters.ts';
import { sceneEnergy } from '../scene/energy.ts';
import type { ForceInput } from '../scene/forces.ts';
import { resolveRegion } from '../scene/regions.ts';
import { refuseOutOfReach, resolveBody } from '../scene/resolve.ts';
import { usedMaterials, type ResolvedScene } from '../scene/resolved.ts';
import { refuseTooManySites, siteCount } from '../scene/sample.ts';
import { bodySchema, regionSchema, type BodyInput, type ColliderInput, type RegionInput } from '../scene/schema.ts';
import { sceneError, validate } from '../scene/validate.ts';
import { checkpointSource, decodeCheckpoint, encodeCheckpoint, joinCheckpoint } from './checkpoint/file.ts';
import type { SavedState } from './checkpoint/version-1.ts';
import type { ColliderMove } from './commands.ts';
import { LiveScene } from './live-scene.ts';
import { colliderState, probeReading, readParticles } from './readings.ts';
import { settle, type Settled } from './settle.ts';
import type {
  ColliderState,
  DefaultField,
  ParticleField,
  Particles,
  ProbeReading,
  ReadOptions,
  Simulator,
  Stats,
} from './simulator.ts';
import { checkTimeStep, TimeStepControl } from './time-step.ts';

const schemas = memoized((dim: Dim) => ({ body: bodySchema(dim), region: regionSchema(dim) }));

/** What users call, on either backend. */
export abstract class BaseSimulation implements Simulator {
  /** @internal */
  protected droppedTime = 0;
  /** @internal */
  live: LiveScene;
  private timeStep: TimeStepControl;
  /** The start of a scene that settles, which `reset` goes back to. */
  private settled: Settled | undefined;
  /** The last call that later ones must wait for, while it lasts. */
  private busy: Promise<unknown> | undefined;
  private ended: SiltError | undefined;

  /** @internal */
  protected constructor(
    scene: ResolvedScene,
    private readonly backend: Backend,
  ) {
    this.live = new LiveScene(scene);
    this.timeStep = new TimeStepControl(this.live);
  }

  step(dt: number): Promise<void> {
    return this.alone(async () => {
      if (await this.backend.run(this.nextFrame(dt))) this.timeStep.raise();
    });
  }

  read<Field extends ParticleField = DefaultField>(options: ReadOptions<Field> = {}): Promise<Particles<Field>> {
    return this.inTurn(() => readParticles(this.scene, this.backend, options.fields));
  }

  stats(): Promise<Stats> {
    return this.inTurn(async () => {
      const host = { droppedTime: this.droppedTime, speedLimit: this.timeStep.speedLimit };
      const counters = await this.backend.counters();
      const { time, substeps } = counters;
      const warnings = mapNames(COUNTER_NAMES, (name) => counters[name]);
      return { time: fromTicks(time), substeps, particles: liveCount(counters), ...warnings, ...host };
    });
  }

  colliders(): Promise<ColliderState[]> {
    return this.inTurn(async () => {
      const { colliders } = this.scene;
      return (await this.backend.colliders()).map((state, at) => colliderState(this.scene, colliders[at], state));
    });
  }

  probes(): Promise<ProbeReading[]> {
    return this.inTurn(async () => {
      if (this.scene.probes.length === 0) return [];
      const { time, sums } = await this.backend.probe();
      return this.scene.probes.map(({ name }, at) => probeReading(this.scene, name, fromTicks(time), sums[at]));
    });
  }

  setGravity(gravity: readonly number[]): void {
    this.edit(() => this.live.setGravity(gravity));
  }

  setMaterial(name: string, changes: Partial<MaterialInput>): void {
    this.edit(() => this.live.setMaterial(name, changes));
  }

  setForces(forces: readonly ForceInput[]): void {
    this.edit(() => this.live.setForces(forces));
  }

  addCollider(collider: Omit<ColliderInput, 'keyframes'>): string {
    return this.edit(() => this.live.addCollider(collider));
  }

  removeCollider(name: string): void {
    this.edit(() => this.live.removeCollider(name));
  }

  moveCollider(name: string, move: ColliderMove): void {
    this.checkAlive();
    this.live.moveCollider(name, move);
  }

  addParticles(input: BodyInput): Promise<number> {
    return this.inTurn(async () => {
      const { scene } = this;
      const body = resolveBody(validate(schemas(scene.dim).body, input, ['body']), scene.input, 'body');
      refuseTooManySites(siteCount(body.shape, scene.spacing), 'body');
      refuseOutOfReach(scene, body, 'body');
      if (!usedMaterials(scene).includes(scene.materials[body.material])) {
        throw sceneError('body.material', 'is not in use in the scene; set "maxParticles" there to add any material');
      }
      const colliders = scene.colliders.filter(({ name }) => !this.live.commands.has(name));
      const sample = sampleLater({ ...scene, colliders }, body, this.timeStep.bounds.time * 1e6);
      this.timeStep.expect(splashSpeed(scene, sceneEnergy({ ...scene, bodies: [body], bounds: body.shape.bounds })));
      if (await this.backend.append(sample)) return sample.count;
      const count = sample.count.toLocaleString('en');
      throw new SiltError('limit-exceeded', `There is no room for ${count} more particles. Raise "maxParticles".`);
    });
  }

  removeParticles(input: RegionInput): Promise<void> {
    return this.inTurn(() => {
      const checked = validate(schemas(this.scene.dim).region, input, ['region']);
      return this.backend.remove(resolveRegion(checked, this.scene.input, [], 'region'));
    });
  }

  reset(): Promise<void> {
    return this.inTurn(() => {
      this.restart();
      return this.loadStart(this.settled ?? startOf(this.live.scene));
    });
  }

  async checkpoint(): Promise<Uint8Array> {
    return joinCheckpoint(await encodeCheckpoint(this.scene.input, await this.save()));
  }

  restore(checkpoint: Uint8Array): Promise<void> {
    return this.restoreFrom(() => decodeCheckpoint(this.scene.input, checkpointSource(checkpoint)));
  }

  /** @internal */
  save(): Promise<SavedState> {
    return this.inTurn(async () => {
      const [{ changes }, speedBounds, droppedTime] = [this.live, { ...this.timeStep.bounds }, this.droppedTime];
      const [particles, world] = await Promise.all([this.backend.columns(STATE_NAMES), this.backend.world()]);
      return { particles, world, changes, speedBounds, droppedTime };
    });
  }

  /** @internal */
  restoreFrom(read: () => SavedState | Promise<SavedState>): Promise<void> {
    return this.alone(async () => {
      const saved = await read();
      this.restart(saved);
      await this.loadStart(saved);
    });
  }

  destroy(): void {
    this.end('destroyed', 'This simulation has been destroyed.');
    this.settled = undefined;
    this.backend.destroy();
  }

  /** @internal */
  protected async begin(start: Start): Promise<this> {
    try {
      if (this.scene.input.settle) this.settled = await settle(this.live, this.backend, start);
      await this.loadStart(this.settled ?? start);
      return this;
    } catch (error) {
      this.destroy();
      throw error;
    }
  }

  /** @internal */
  protected nextFrame(dt: number): Frame {
    checkTimeStep(dt);
    this.timeStep.expect(splashSpeed(this.scene, { speed: this.live.takeCommandedSpeed(dt), drop: 0 }));
    return this.live.frame(this.timeStep.next(dt));
  }

  /** @internal */
  protected end(code: 'destroyed' | 'device-lost', message: string): void {
    this.ended ??= new SiltError(code, message);
  }

  /** @internal */
  protected checkAlive(): void {
    if (this.ended) throw this.ended;
  }

  /**
   * After any `step` that is under way, and else at once, so that it keeps its place among recorded frames.
   * @internal
   */
  protected async inTurn<T>(work: () => Promise<T>): Promise<T> {
    if (this.busy) await this.busy;
    this.checkAlive();
    try {
      return await work();
    } catch (error) {
      // A lost device shows first as a failed readback.
      this.checkAlive();
      throw error;
    }
  }

  private get scene(): ResolvedScene {
    return this.live.scene;
  }

  /** Back to the scene as it was given, and from there to a saved state if there is one. */
  private restart(saved?: SavedState): void {
    this.live = new LiveScene(this.live.given, saved?.changes);
    this.timeStep = new TimeStepControl(this.live, saved?.speedBounds);
    this.droppedTime = saved?.droppedTime ?? 0;
  }

  private loadStart(start: Start | Settled): Promise<void> {
    const particles = 'samples' in start ? firstParticles(this.scene, start.samples) : [start.particles];
    return this.backend.load(this.scene, particles, start.world);
  }

  /** In turn, and with later calls waiting for its end. */
  private alone(work: () => Promise<void>): Promise<void> {
    const done = this.inTurn(work);
    const release = (): void => {
      if (this.busy === busy) this.busy = undefined;
    };
    const busy = (this.busy = done.then(release, release));
    return done;
  }

  /** What is already in flight keeps the speed that the scene allowed before the change. */
  private edit<T>(change: () => T): T {
    this.checkAlive();
    const before = splashSpeed(this.scene, this.scene.energy);
    const result = change();
    this.backend.setScene(this.scene);
    if (splashSpeed(this.scene, this.scene.energy) < before) this.timeStep.expect(before);
    return result;
  }
}
