import { SiltError } from '../errors.ts';
import type { MaterialInput } from '../materials/index.ts';
import { liveCount, startOf, type Backend, type ParticleColumns, type Start, type World } from './backend.ts';
import { checkpointSource, decodeCheckpoint, encodeCheckpoint, joinCheckpoint, type Snapshot } from './checkpoint.ts';
import { Edits } from './edits.ts';
import { sampleLater } from './emitters.ts';
import { sceneEnergy } from './energy.ts';
import { stressFieldsAmong } from './fields.ts';
import type { ForceInput } from './forces.ts';
import type { ColliderMove } from './orders.ts';
import { checkTimeStep, Pacer } from './pacer.ts';
import { splashSpeed, type FramePlan } from './plan.ts';
import { colliderState, probeReading } from './readings.ts';
import { resolveRegion } from './regions.ts';
import { refuseOutOfReach, resolveBody, type ResolvedScene } from './resolve.ts';
import { refuseTooManySites, siteCount } from './sample.ts';
import { bodySchema, regionSchema, type BodyInput, type ColliderInput, type RegionInput } from './schema.ts';
import { settle } from './settle.ts';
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
import { fromTicks } from './ticks.ts';
import { usedMaterials } from './used.ts';
import { perDim, sceneError, validate } from './validate.ts';

const schemas = perDim((dim) => ({ body: bodySchema(dim), region: regionSchema(dim) }));

/** What users call, on either backend. */
export abstract class Controls implements Simulator {
  /** @internal */
  protected droppedTime = 0;
  private readonly pacer: Pacer;
  private readonly edits: Edits;
  /** The start of a scene that settles, which `reset` goes back to. */
  private settled: { particles: ParticleColumns; world: World } | undefined;
  /** The last call that later ones must wait for, while it lasts. */
  private busy: Promise<unknown> | undefined;
  private ended: SiltError | undefined;

  protected constructor(
    private readonly scene: ResolvedScene,
    private readonly backend: Backend,
  ) {
    this.pacer = new Pacer(scene);
    this.edits = new Edits(scene);
  }

  step(dt: number): Promise<void> {
    return this.alone(async () => {
      if (await this.backend.run(this.plan(dt))) this.pacer.raise();
    });
  }

  read<Field extends ParticleField = DefaultField>(options: ReadOptions<Field> = {}): Promise<Particles<Field>> {
    return this.inTurn(() => this.backend.read(stressFieldsAmong(options.fields)) as Promise<Particles<Field>>);
  }

  stats(): Promise<Stats> {
    return this.inTurn(async () => {
      const host = { droppedTime: this.droppedTime, speedLimit: this.pacer.speedLimit };
      const counts = await this.backend.counts();
      const { substeps, escaped, nonFinite, removed, withheld, clampedSpeeds, overflows, tableFull } = counts;
      const warnings = { escaped, nonFinite, removed, withheld, clampedSpeeds, overflows, tableFull };
      return { time: fromTicks(counts.time), substeps, particles: liveCount(counts), ...warnings, ...host };
    });
  }

  colliders(): Promise<ColliderState[]> {
    return this.inTurn(async () => {
      const { colliders } = this.scene;
      return (await this.backend.walls()).map((wall, at) => colliderState(this.scene, colliders[at], wall));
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
    this.edit(() => this.edits.setGravity(gravity));
  }

  setMaterial(name: string, changes: Partial<MaterialInput>): void {
    this.edit(() => this.edits.setMaterial(name, changes));
  }

  setForces(forces: readonly ForceInput[]): void {
    this.edit(() => this.edits.setForces(forces));
  }

  addCollider(collider: Omit<ColliderInput, 'keyframes'>): string {
    const name = this.edit(() => this.edits.addCollider(collider));
    this.backend.syncWalls();
    return name;
  }

  removeCollider(name: string): void {
    this.edit(() => this.edits.removeCollider(name));
    this.backend.syncWalls();
  }

  moveCollider(name: string, move: ColliderMove): void {
    this.checkAlive();
    this.edits.moveCollider(name, move);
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
      const batch = sampleLater(scene, body, this.pacer.pace.time * 1e6);
      this.pacer.expect(splashSpeed(scene, sceneEnergy({ ...scene, bodies: [body], bounds: body.shape.bounds })));
      if (await this.backend.append(batch)) return batch.count;
      const count = batch.count.toLocaleString('en');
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
      this.edits.restart();
      [this.pacer.pace, this.droppedTime] = [{ time: 0, raised: 0, surge: 0 }, 0];
      if (this.settled) return this.backend.load(this.settled.particles, this.settled.world);
      const { batches, world } = startOf(this.scene);
      return this.backend.load(batches, world);
    });
  }

  async checkpoint(): Promise<Uint8Array> {
    return joinCheckpoint(await encodeCheckpoint(this.scene.input, await this.snapshot()));
  }

  restore(checkpoint: Uint8Array): Promise<void> {
    return this.restoreFrom(() => decodeCheckpoint(this.scene.input, checkpointSource(checkpoint)));
  }

  /** @internal */
  snapshot(): Promise<Snapshot> {
    return this.inTurn(async () => {
      const host = { changes: this.edits.changes, pace: { ...this.pacer.pace }, droppedTime: this.droppedTime };
      return { ...(await this.backend.save()), ...host };
    });
  }

  /** @internal */
  restoreFrom(snapshot: () => Snapshot | Promise<Snapshot>): Promise<void> {
    return this.alone(async () => {
      const { particles, world, changes, pace, droppedTime } = await snapshot();
      this.edits.restart(changes);
      [this.pacer.pace, this.droppedTime] = [pace, droppedTime];
      await this.backend.load(particles, world);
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
      const { world, batches } = start;
      if (this.scene.input.settle) this.settled = { particles: await settle(this.scene, this.backend, start), world };
      await this.backend.load(this.settled?.particles ?? batches, world);
      return this;
    } catch (error) {
      this.destroy();
      throw error;
    }
  }

  /** @internal */
  protected plan(dt: number): FramePlan {
    checkTimeStep(dt);
    this.pacer.expect(splashSpeed(this.scene, { speed: this.edits.takeOrderedSpeed(dt), drop: 0 }));
    return this.pacer.next(dt);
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
    if (splashSpeed(this.scene, this.scene.energy) < before) this.pacer.expect(before);
    return result;
  }
}
