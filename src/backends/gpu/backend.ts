import { SiltError } from '../../errors.ts';
import { CountersLayout, GridCountersLayout } from '../../generated/mpm.ts';
import { checked, submitPass } from '../../gpu/submit.ts';
import { profileStages, type Stage, type StageTime } from '../../gpu/timestamps.ts';
import { mapAxes, type Vec3 } from '../../math/vectors.ts';
import type { AttributeName, Columns, NewParticles } from '../../mpm/attributes.ts';
import type { BodySums, IdRange, Push } from '../../mpm/body-sums.ts';
import { frameTiming, speedBound, type Timing } from '../../mpm/cfl.ts';
import { choose, timelessCandidates, type Candidate } from '../../mpm/choose.ts';
import type { GridColliderState } from '../../mpm/colliders/collider.ts';
import { isViscous } from '../../mpm/projection/limits.ts';
import { coveringSchedule, type Schedule } from '../../mpm/schedule.ts';
import type { Survey } from '../../mpm/survey.ts';
import type { World } from '../../mpm/world.ts';
import type { Collider } from '../../scene/collider.ts';
import type { Region } from '../../scene/regions.ts';
import { needsMultifield, type ResolvedScene } from '../../scene/resolved.ts';
import { REGION_LISTS, type RegionList } from '../../scene/schema.ts';
import type { Arrival, Backend, Frame, Start, Taken } from '../backend.ts';
import { appendParticles, readProbes, readWithStresses, removeParticles } from './between-frames.ts';
import type { BodyTable } from './bodies.ts';
import { ReaderById } from './by-id.ts';
import { ColliderTable } from './colliders.ts';
import { readStatus, writeCounters, type Status } from './counters.ts';
import { FrameEncoder } from './encoder.ts';
import { IMMEDIATE, type FrameRing } from './frame-ring.ts';
import type { Kernels } from './kernels.ts';
import { readColumns, readFields, writeParticles } from './particles.ts';
import { packRegions, samplingFor } from './pieces.ts';
import type * as Population from './population.ts';
import { finishFrame } from './retry.ts';
import { kernelsFor, prepareKernels } from './sampling.ts';
import { Solvers } from './solvers.ts';
import { bindDispatches, bindRegions, expander, recordAll, type Dispatches, type Extension } from './stages.ts';
import { PENDING_FRAMES, Storage } from './storage.ts';
import type { FrameFields } from './uniforms.ts';

const scheduleOf = (candidates: readonly Candidate[]): Schedule =>
  coveringSchedule(candidates.map(({ schedule }) => schedule));

/** Runs schedules on a WebGPU device. */
export class GpuBackend implements Backend {
  readonly storage: Storage;
  readonly table: ColliderTable;
  /** While it is set, work between frames goes into it and is not submitted. */
  pass: GPUComputePassEncoder | undefined;
  private seen!: Status;
  private dispatches!: Dispatches;
  private expand!: Record<'once' | 'retrying', ReturnType<typeof expander>>;
  private ring!: FrameRing;
  private readonly encoder: FrameEncoder;
  private readonly byId: ReaderById;
  private population: { bodies: BodyTable; take: typeof Population.takeParticles } | undefined;
  /** Whether code has ever moved the origin, so that the particles may have yet to follow it. */
  private moved = false;
  private extensions: Extension[] = [];
  /** Frames that have gone into callers' passes. */
  private recorded = 0;
  /** The frames that there had been when the table last grew. */
  private grownAt = -1;
  /** Frames and other changes so far, and how many there had been at `seen`. */
  private submits = 0;
  private seenAt = -1;

  private constructor(
    readonly device: GPUDevice,
    public scene: ResolvedScene,
    readonly solvers: Solvers,
    { room }: Start,
  ) {
    this.storage = new Storage(device, scene, room, solvers.present.shards);
    this.encoder = new FrameEncoder(device);
    this.byId = new ReaderById(this.storage);
    this.table = new ColliderTable(this.storage);
  }

  /** It holds nothing until `load`. `other` is the scene as another solver has it, if the run may turn to that. */
  static async create(device: GPUDevice, scene: ResolvedScene, start: Start, other = scene): Promise<GpuBackend> {
    const solvers = await Solvers.create(device, [scene, other], start.room);
    let backend: GpuBackend | undefined;
    return checked(device, () => (backend = new GpuBackend(device, scene, solvers, start))).catch((error) => {
      backend?.destroy();
      throw error;
    });
  }

  get kernels(): Kernels {
    return this.solvers.present.kernels;
  }

  get survey(): Survey {
    const { survey, grid } = this.seen;
    const shifted = (point: Vec3): Vec3 =>
      mapAxes((axis) => point[axis] + grid.originShift[axis] - this.scene.originShift[axis]);
    return { ...survey, bounds: { min: shifted(survey.bounds.min), max: shifted(survey.bounds.max) } };
  }

  /** The GPU's status, if nothing can have changed it since it was read. */
  private get current(): Status | undefined {
    return this.seenAt === this.submits ? this.seen : undefined;
  }

  get uniforms(): GPUBindGroup {
    return this.ring.uniforms;
  }

  setScene(scene: ResolvedScene): void {
    const before = this.scene;
    this.scene = scene;
    const turned = this.solvers.turnTo(scene, this.storage);
    const rebuilt =
      turned ||
      scene.colliders !== before.colliders ||
      scene.reshaped !== before.reshaped ||
      isViscous(scene) !== isViscous(before);
    const moved = scene.origin !== before.origin;
    const lists = REGION_LISTS.filter((list) => moved || scene[list] !== before[list]);
    this.moved ||= moved;
    this.table.setScene(scene);
    if (rebuilt) this.table.sync();
    if (rebuilt || moved) this.submits++;
    this.uploadRegions(lists);
    // The incompressible solver has stages of its own for pins.
    if (rebuilt || (lists.includes('pins') && scene.solver !== 'explicit')) this.bind();
    else if (lists.length > 0) this.use({ ...this.dispatches, ...bindRegions(this.kernels, this.storage, scene) });
  }

  prepare(colliders: readonly Collider[]): Promise<void> {
    const scene = { ...this.scene, colliders: [...this.storage.scene.colliders, ...colliders] };
    scene.multifield ||= needsMultifield(scene);
    return prepareKernels(this.solvers.setupFor(scene).kernels, scene);
  }

  refresh(): void {
    this.submit([], true);
  }

  load(scene: ResolvedScene, particles: Iterable<NewParticles>, world: World): Promise<void> {
    const { device, storage, table } = this;
    this.scene = scene;
    return checked(device, async () => {
      this.solvers.turnTo(scene, storage);
      // Or the table would fill, and be counted as full, where it did not in an unbroken run.
      while (storage.growths < (world.growths ?? 0) && storage.canGrow) storage.grow();
      writeCounters(storage, writeParticles(storage, particles), world, scene.originShift);
      const { emitters } = this.kernels;
      if (emitters) storage.upload({ emitter_states: emitters.packEmitterStates(scene, world.emitters) });
      table.load(scene, world.colliders);
      this.uploadRegions(REGION_LISTS);
      this.bind();
      this.refresh();
      await this.readStatus();
    });
  }

  record(pass: GPUComputePassEncoder, frame: Frame): void {
    const choice = this.beginFrame(1 + (this.recorded++ % PENDING_FRAMES), frame);
    recordAll(pass, this.ring.uniforms, [choice, ...this.expand.once(scheduleOf(frame.candidates))]);
  }

  async run(frame: Frame, hurried = false): Promise<boolean> {
    const { device, storage } = this;
    if (hurried) return checked(device, () => submitPass(device, (pass) => this.record(pass, frame))).then(() => false);
    if (this.current?.speedWarning !== false) storage.setWord('totals', CountersLayout.fields.speedWarning, 0);
    // If the host has seen the latest survey, it can choose as the GPU would, and supply no spare dispatches.
    const candidates = this.current ? [choose(frame.candidates, this.survey)] : frame.candidates;
    return finishFrame(frame, candidates, {
      // What a user's dispatch after the binning does to the particles cannot be undone.
      undoable: this.dispatches['after binning'].length === 0,
      submit: (rest, fields) => checked(device, () => this.submitFrame(rest, fields)),
      restoreSnapshot: (rows) => checked(device, () => storage.restoreSnapshot(rows, this.table.slots)),
      growTable: () => this.grow(),
    });
  }

  columns<Name extends AttributeName>(names: readonly Name[]): Promise<Columns<Name>> {
    return checked(this.device, () => {
      if (this.storage.tookOver || this.moved) this.submit([]);
      return readWithStresses(this, names, (some) => readColumns(this.storage, this.byId, some));
    });
  }

  fields<Name extends AttributeName>(names: readonly Name[]): Promise<Columns<Name>> {
    return checked(this.device, () => {
      if (this.moved) this.submit([]);
      return readWithStresses(this, names, (some) => readFields(this.scene, this.storage, this.byId, some));
    });
  }

  world(): Promise<World> {
    const { storage, table } = this;
    return checked(this.device, async () => {
      const states = this.kernels.emitters?.readEmitterStates(this.scene, storage) ?? [];
      const reads = [readStatus(storage), table.read(), states] as const;
      const [{ counters, survey, disturbances }, colliders, emitters] = await Promise.all(reads);
      return { counters, colliders, emitters, growths: storage.growths, level: survey.level, disturbances };
    });
  }

  /** Also grows the table if recorded frames have found it full. */
  async counters(): ReturnType<Backend['counters']> {
    const { counters, survey, overrun } = await this.status();
    if (!overrun) return { ...counters, asleep: survey.asleep };
    this.storage.setWord('totals', CountersLayout.fields.overrun, 0);
    const fault = `Over ${PENDING_FRAMES} recorded frames waited for one submit, so some may have had another's time step`;
    throw new SiltError('limit-exceeded', `${fault}. Submit more often.`);
  }

  colliders(): Promise<GridColliderState[]> {
    return checked(this.device, () => this.table.read(this.current?.world));
  }

  probe(regions?: readonly Region[]): ReturnType<Backend['probe']> {
    return checked(this.device, () => readProbes(this, regions));
  }

  append(particles: NewParticles, arrival: Arrival = {}): ReturnType<Backend['append']> {
    return checked(this.device, () => appendParticles(this, particles, arrival));
  }

  remove(region: Region): Promise<void> {
    return checked(this.device, () => removeParticles(this, region));
  }

  loadPopulation(): Promise<void> | undefined {
    if (this.population) return undefined;
    return import('./population.ts').then(({ BodyTable, takeParticles }) => {
      this.population ??= { bodies: new BodyTable(this), take: takeParticles };
    });
  }

  take(region: Region): Promise<Taken> {
    return this.population!.take(this, region);
  }

  measureBodies(bodies: readonly IdRange[]): Promise<BodySums[]> {
    return checked(this.device, () => this.population!.bodies.measure(bodies));
  }

  push(body: IdRange, push: Push): void {
    this.population!.bodies.push(body, push);
  }

  /** Gives the way to take it out again. */
  extend(extension: Extension): () => void {
    this.extensions.push(extension);
    this.bind();
    if (extension.stage === 'view') this.refresh();
    return () => {
      this.extensions = this.extensions.filter((other) => other !== extension);
      this.bind();
    };
  }

  /** Runs a frame with each dispatch in a timed pass of its own. */
  async profile(frame: Frame): Promise<StageTime[]> {
    const { uniforms } = this.ring;
    const timed = [this.beginFrame(IMMEDIATE, frame), ...this.expand.once(scheduleOf(frame.candidates))]
      .flat()
      .map((dispatch): Stage => ({ ...dispatch, record: (pass) => recordAll(pass, uniforms, [[dispatch]]) }));
    const times = await profileStages(this.device, timed);
    if ((await this.status()).grid.stalled === 0) return times;
    throw new SiltError('limit-exceeded', 'The block table filled up in a profile.');
  }

  destroy(): void {
    for (const extension of this.extensions.splice(0)) extension.destroy?.();
    this.storage.destroy();
    this.solvers.destroy();
    this.byId.destroy();
  }

  submit(dispatches: Stage[], changes = false, timing = frameTiming(this.scene, 0, speedBound(this.scene, 0))): Timing {
    const choice = this.ring.offer(!this.pass, timelessCandidates(this.scene, timing), this.table.forFrame(IMMEDIATE));
    const { relieve, view, survey } = this.dispatches;
    // No time passes, so the level stays.
    const parts = [choice, this.storage.tookOver ? relieve : [], dispatches, changes ? view : [], survey];
    if (this.pass) recordAll(this.pass, this.ring.uniforms, parts);
    else submitPass(this.device, (pass) => recordAll(pass, this.ring.uniforms, parts));
    this.submits++;
    return timing;
  }

  private submitFrame(frame: Frame, fields: FrameFields): Promise<Status> {
    const { storage, encoder } = this;
    const schedule = scheduleOf(frame.candidates);
    if (this.current?.grid.stalled !== 0) storage.setWord('grid_counters', GridCountersLayout.fields.stalled, 0);
    const choice = this.beginFrame(IMMEDIATE, frame, fields);
    const parts = [choice, ...this.expand[fields.retries ? 'retrying' : 'once'](schedule)];
    encoder.submit({ parts, schedule, uniforms: this.ring.uniforms, particles: storage.capacity.particles });
    const status = this.readStatus();
    encoder.encodeAhead();
    return status;
  }

  private async readStatus(): Promise<Status> {
    const { submits, recorded } = this;
    const status = await readStatus(this.storage);
    // A recorded frame may be submitted at any time.
    [this.seen, this.seenAt] = [status, recorded === 0 ? submits : -1];
    return status;
  }

  private async status(): Promise<Status> {
    const { capacity, frames } = this.storage;
    const status = await checked(this.device, () => this.readStatus());
    const untried = this.storage.capacity !== capacity || frames <= this.grownAt;
    if (status.grid.stalled > 0 && !untried) await this.grow();
    return status;
  }

  /** `place` is the frame's place in the rings of uniforms and commands. */
  private beginFrame(place: number, { candidates, commands, disturbances }: Frame, retry?: FrameFields): Stage[] {
    const sleep = this.scene.sleep && { sleeps: disturbances !== undefined, disturbances };
    this.submits++;
    this.storage.releaseOutgrown();
    this.storage.frames++;
    return this.ring.offer(place === IMMEDIATE, candidates, {
      ...this.table.forFrame(place, commands),
      ...retry,
      ...sleep,
    });
  }

  private bind(): void {
    this.ring = this.solvers.ring(this.storage);
    const kernels = kernelsFor(this.kernels, samplingFor(this.storage.scene, this.scene));
    this.use(bindDispatches(kernels, this.storage, this.scene, this.table, this.extensions));
  }

  private use(dispatches: Dispatches): void {
    this.dispatches = dispatches;
    this.expand = { once: expander(dispatches, false), retrying: expander(dispatches, true) };
  }

  private uploadRegions(lists: readonly RegionList[]): void {
    const { scene, storage } = this;
    const slotOf = (carrier: Collider): number => this.table.slotOf(carrier);
    for (const list of lists.filter((each) => scene[each].length > 0)) {
      if (list === 'emitters') storage.upload(this.kernels.emitters!.packEmitters(scene, slotOf));
      else storage.upload(packRegions(scene, scene[list], slotOf), `${list} `);
    }
  }

  private grow(): Promise<void> {
    return checked(this.device, () => {
      this.storage.grow();
      this.grownAt = this.storage.frames;
      if (this.recorded === 0) this.storage.releaseOutgrown(0);
      this.bind();
    });
  }
}
