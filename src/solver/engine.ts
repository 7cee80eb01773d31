import { SiltError } from '../errors.ts';
import { CensusLayout } from '../generated/grid.ts';
import { ArrivalsLayout, ReadingLayout, TallyLayout } from '../generated/solver.ts';
import { createStorage, uploadStorage } from '../gpu/buffers.ts';
import { bindStage } from '../gpu/dispatch.ts';
import { unpackStruct } from '../gpu/struct.ts';
import { checked, submitPass } from '../gpu/submit.ts';
import { profileStages, type Stage, type StageTime } from '../gpu/timestamps.ts';
import { banksFor, type Banks } from '../grid/banks.ts';
import { rowsFor } from '../grid/capacity.ts';
import type { Backend, Counts, ParticleColumns, ProbeSums, Start, World } from '../scene/backend.ts';
import type { Source } from '../scene/emitters.ts';
import type { STRESS_FIELDS } from '../scene/fields.ts';
import { binningRuns, planFrame, speedBound, type FramePlan } from '../scene/plan.ts';
import type { Region } from '../scene/regions.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import { countParticles, type Batch } from '../scene/sample.ts';
import type { Particles } from '../scene/simulator.ts';
import type { Ticks } from '../scene/ticks.ts';
import type { WallState } from '../scene/walls.ts';
import { readColumns, writeColumns } from './columns.ts';
import { FrameCommands } from './commands.ts';
import {
  bindFrame,
  framePieces,
  recordStages,
  workgroupsFor,
  zoneBuffers,
  type Extension,
  type FrameStages,
} from './frame.ts';
import { compileKernels, type Compiler, type Kernels } from './kernels.ts';
import { NONE, packZones } from './parts.ts';
import { unpackReading } from './probes.ts';
import { countsOf, readParticles, readStatus, type Status } from './readback.ts';
import { packEmitters, packSites, readSourceStates } from './sources.ts';
import { Storage } from './storage.ts';
import { FrameUniforms, heaviest, IMMEDIATE, PENDING_FRAMES } from './uniforms.ts';
import { packArrivals, uploadBatches } from './upload.ts';
import { WallTable } from './walls.ts';

const HEADROOM_GROWTH = 8;
/** Enough to take the least range of a tile past the speed of any wave. */
const MOST_HEADROOM = HEADROOM_GROWTH ** 4;
const PROBE_WORKGROUPS = 128;
const ZERO = new Uint32Array(1);

/** The GPU side of a simulation. */
export class Engine implements Backend {
  readonly storage: Storage;
  stages!: FrameStages;
  private readonly uniforms: FrameUniforms;
  private readonly commands: FrameCommands;
  private readonly table: WallTable;
  private readonly sources: Source[];
  private extensions: Extension[] = [];
  /** Frames that have gone into callers' passes. */
  private recorded = 0;
  /** The frames that there had been when the table last grew. */
  private grownAt = -1;

  private constructor(
    readonly device: GPUDevice,
    readonly scene: ResolvedScene,
    private readonly kernels: Kernels,
    { room, sources }: Start,
    banks: Banks,
  ) {
    this.sources = sources;
    this.storage = new Storage(device, scene, room, banks);
    this.uniforms = new FrameUniforms(device, kernels.frameLayout, scene);
    this.commands = new FrameCommands(device);
    this.table = new WallTable(device, scene, this.storage);
    this.storage.upload('sites', packSites(sources));
    for (const list of ['pins', 'sinks'] as const) this.uploadZones(list, packZones(scene, scene[list]));
  }

  /** It holds nothing until `load`. */
  static async create(device: GPUDevice, scene: ResolvedScene, start: Start): Promise<Engine> {
    const banks = banksFor(device, scene, rowsFor(start.room));
    const kernels = await compileKernels(device, scene, banks, start.room);
    let engine: Engine | undefined;
    return checked(device, () => (engine = new Engine(device, scene, kernels, start, banks))).catch((error) => {
      engine?.destroy();
      throw error;
    });
  }

  get compile(): Compiler {
    return this.kernels.compile;
  }

  get partCount(): number {
    return this.table.partCount;
  }

  record(pass: GPUComputePassEncoder, plan: FramePlan): void {
    const frame = this.beginFrame(this.recorded++ % PENDING_FRAMES, plan);
    recordStages(pass, frame, ...framePieces(this.stages, binningRuns(plan)));
  }

  /** Runs a frame to its end, growing the block table and widening the sums as often as that takes. */
  async run(plan: FramePlan): Promise<boolean> {
    this.clear('books', TallyLayout.fields.speed_warning.offset);
    // What a dispatch after the binning does to the particles cannot be undone.
    const undoable = this.stages.binning.length === 0;
    for (let runs = binningRuns(plan), again = false, headroom = 1; ; again = true) {
      const redoes = undoable && headroom < MOST_HEADROOM;
      const { census, tally } = await checked(this.device, () => {
        // Settling is no part of time, and a frame that goes on has begun already.
        const skipped = { ...(plan.settling && { emit: [] }), ...(again && { begin: [] }) };
        // An ordinary frame passes the stages themselves, by which `commands` knows it for a repeat.
        const stages = plan.settling || again ? { ...this.stages, ...skipped } : this.stages;
        this.clear('census', CensusLayout.fields.stalled.offset);
        const uniforms = this.beginFrame(IMMEDIATE, { ...plan, headroom, redoes });
        this.commands.submit({ stages, runs, redoes, uniforms, particles: this.storage.capacity.particles });
        const status = readStatus(this.storage);
        this.commands.encodeAhead();
        return status;
      });
      if (census.stalled === 0) return tally.speed_warning !== 0;
      if (census.halted) {
        await checked(this.device, () => this.storage.undoRun(census.earlier_rows, this.table.slots));
        headroom *= HEADROOM_GROWTH;
      } else await this.grow();
      // A run that stalls changes nothing, and so neither does any after it.
      runs = runs.slice(-census.stalled);
    }
  }

  /** Also grows the table if recorded frames have found it full. */
  async counts(): Promise<Counts> {
    return countsOf(await this.status());
  }

  read(stressFields: readonly (typeof STRESS_FIELDS)[number][]): Promise<Particles> {
    const { device, scene, storage } = this;
    return checked(device, () => {
      if (stressFields.length > 0) this.submit([this.overRows('inspect')]);
      return readParticles(device, scene, storage, stressFields);
    });
  }

  walls(): Promise<WallState[]> {
    return checked(this.device, () => this.table.read());
  }

  probe(): Promise<{ time: Ticks; sums: ProbeSums[] }> {
    const { device, scene, storage } = this;
    return checked(device, async () => {
      const readings = createStorage(device, 'readings', scene.probes.length * ReadingLayout.size);
      const buffers = { ...zoneBuffers(storage.buffers, 'probes'), readings };
      const workgroups = Math.min(PROBE_WORKGROUPS, workgroupsFor(scene, storage).rows);
      const { speedLimit } = this.submit([bindStage('probe', this.kernels.optional.probe(), buffers, workgroups)]);
      const [density, results] = [heaviest(scene), [storage.reader.read([readings]), readStatus(storage)] as const];
      readings.destroy();
      const [[bytes], { clock }] = await Promise.all(results);
      return { time: clock.time, sums: scene.probes.map((_, at) => unpackReading(bytes, at, density, speedLimit)) };
    });
  }

  syncWalls(): void {
    this.table.sync();
    this.bind();
  }

  async append(batch: Batch): Promise<boolean> {
    const { device, storage } = this;
    if (batch.count > storage.capacity.room) return false;
    const [head] = await checked(device, () => {
      const arrivals = uploadStorage(device, 'arrivals', packArrivals(this.scene, batch));
      const count = bindStage('count', this.kernels.optional.count(), { ...storage.buffers, arrivals }, 1);
      this.submit([this.overRows('append', { arrivals }), count, ...this.stages.frame]);
      const bytes = storage.reader.read([{ buffer: arrivals, size: ArrivalsLayout.size }]);
      arrivals.destroy();
      return bytes;
    });
    return unpackStruct(ArrivalsLayout, head).accepted !== 0;
  }

  remove(region: Region): Promise<void> {
    return checked(this.device, () => {
      const zones = Object.entries(packZones(this.scene, [region]));
      const buffers = Object.fromEntries(zones.map(([name, bytes]) => [name, uploadStorage(this.device, name, bytes)]));
      this.submit([this.overRows('drain', buffers), ...this.stages.frame]);
      for (const buffer of Object.values(buffers)) buffer.destroy();
    });
  }

  save(): Promise<{ particles: ParticleColumns; world: World }> {
    const { device, scene, storage } = this;
    return checked(device, async () => {
      const [particles, status, walls, sources] = await Promise.all([
        readColumns(device, scene, storage),
        readStatus(storage),
        this.table.read(),
        readSourceStates(device, storage.buffers.emitters, this.sources.length),
      ]);
      return { particles, world: { counts: countsOf(status), walls, sources, growths: storage.growths } };
    });
  }

  load(particles: ParticleColumns | Batch[], { counts, walls, sources, growths = 0 }: World): Promise<void> {
    const { device, scene, storage, table } = this;
    return checked(device, () => {
      // Or the table would fill, and be counted as full, where it did not in an unbroken run.
      while (storage.growths < growths && storage.canGrow) storage.grow();
      const fresh = Array.isArray(particles);
      if (fresh) uploadBatches(device, scene, storage, particles);
      else writeColumns(device, scene, storage, particles);
      storage.writeCounts(fresh ? countParticles(particles) : particles.ids[0].length, counts);
      storage.upload('emitters', packEmitters(scene, this.sources, sources));
      table.load(walls);
      this.uploadZones(
        'probes',
        packZones(scene, scene.probes, ({ carrier }) => (carrier ? table.slotOf(carrier) : NONE)),
      );
      this.bind();
      this.submit(this.stages.frame);
    });
  }

  /** Gives the way to take it out again. */
  extend(extension: Extension): () => void {
    this.extensions.push(extension);
    this.bind();
    if (extension.after === 'frame') this.submit(this.stages.frame);
    return () => {
      this.extensions = this.extensions.filter((other) => other !== extension);
      this.bind();
    };
  }

  /** Submits dispatches between frames, or as part of one. Gives the plan that their uniforms hold. */
  submit(stages: readonly Stage[], plan = planFrame(this.scene, 0, speedBound(this.scene, 0))): FramePlan {
    const frame = this.writeFrame(IMMEDIATE, plan);
    submitPass(this.device, (pass) => recordStages(pass, frame, stages));
    return plan;
  }

  /** Runs a frame with each dispatch in a timed pass of its own. */
  async profile(plan: FramePlan): Promise<StageTime[]> {
    const frame = this.beginFrame(IMMEDIATE, plan);
    const timed = framePieces(this.stages, binningRuns(plan))
      .flat()
      .map((stage): Stage => ({ label: stage.label, record: (pass) => recordStages(pass, frame, [stage]) }));
    const times = await profileStages(this.device, timed);
    if ((await this.status()).census.stalled === 0) return times;
    throw new SiltError('limit-exceeded', 'The block table filled up in a profile.');
  }

  destroy(): void {
    for (const extension of this.extensions.splice(0)) extension.destroy();
    this.storage.destroy();
    this.uniforms.destroy();
  }

  private async status(): Promise<Status> {
    const { capacity, frames } = this.storage;
    const status = await checked(this.device, () => readStatus(this.storage));
    const untried = this.storage.capacity !== capacity || frames <= this.grownAt;
    if (status.census.stalled > 0 && !untried) await this.grow();
    return status;
  }

  private writeFrame(place: number, plan: FramePlan): GPUBindGroup {
    return this.uniforms.groupFor(place === IMMEDIATE, plan, this.table.forFrame(place));
  }

  private beginFrame(place: number, plan: FramePlan): GPUBindGroup {
    this.storage.releaseOutgrown();
    this.storage.frames++;
    return this.writeFrame(place, plan);
  }

  private overRows(name: keyof Kernels['optional'], buffers: Record<string, GPUBuffer> = {}): Stage {
    const { rows } = workgroupsFor(this.scene, this.storage);
    return bindStage(name, this.kernels.optional[name](), { ...this.storage.buffers, ...buffers }, rows);
  }

  private uploadZones(kind: string, zones: Record<string, ArrayBuffer>): void {
    for (const [name, bytes] of Object.entries(zones)) this.storage.upload(`${kind} ${name}`, bytes);
  }

  private bind(): void {
    this.stages = bindFrame(this.kernels, this.storage, this.scene, this.table.slots, this.extensions);
  }

  private grow(): Promise<void> {
    return checked(this.device, () => {
      this.storage.grow();
      this.grownAt = this.storage.frames;
      if (this.recorded === 0) this.storage.releaseOutgrown(0);
      this.bind();
    });
  }

  private clear(buffer: string, offset: number): void {
    this.device.queue.writeBuffer(this.storage.buffers[buffer], offset, ZERO);
  }
}
