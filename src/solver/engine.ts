import { SiltError } from '../errors.ts';
import { CensusLayout } from '../generated/grid.ts';
import { TallyLayout } from '../generated/solver.ts';
import { bindStage } from '../gpu/dispatch.ts';
import type { Kernel } from '../gpu/kernel.ts';
import { checked, submitPass } from '../gpu/submit.ts';
import { profileStages, type Stage, type StageTime } from '../gpu/timestamps.ts';
import type { STRESS_FIELDS } from '../scene/fields.ts';
import { binningRuns, planFrame, type FramePlan } from '../scene/plan.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import { countParticles, sampleScene } from '../scene/sample.ts';
import type { Particles } from '../scene/simulator.ts';
import { bindFrame, recordRuns, runStages, type FrameStages } from './frame.ts';
import { compileKernels, type Compiler, type Kernels } from './kernels.ts';
import { readParticles, readStatus, type Status } from './readback.ts';
import { Storage } from './storage.ts';
import { FrameUniforms } from './uniforms.ts';
import { uploadParticles } from './upload.ts';

/** The GPU starts on one submit while the next is encoded, and no submit runs long enough to wake a watchdog. */
const SUBSTEPS_PER_SUBMIT = 24;
const INSPECT_THREADS = 256;
const ZERO = new Uint32Array(1);

/** Dispatches that others add to the frame. */
export interface Extension {
  after: 'binning' | 'grid' | 'frame';
  /** Called again whenever the engine replaces a buffer. */
  bind(buffers: Record<string, GPUBuffer>): Stage;
  destroy(): void;
}

/** The GPU side of a simulation: it carries out frame plans, and knows nothing of time or of speed bounds. */
export class Engine {
  readonly storage: Storage;
  readonly uniforms: FrameUniforms;
  stages: FrameStages;
  readonly extensions: Extension[] = [];
  /** The particles that there have ever been. */
  readonly created: number;
  private inspect: Promise<Kernel> | undefined;
  /** Whether a caller's pass may still hold buffers of ours. */
  private recorded = false;

  private constructor(
    readonly device: GPUDevice,
    readonly scene: ResolvedScene,
    private readonly kernels: Kernels,
    batches: ReturnType<typeof sampleScene>,
  ) {
    this.created = countParticles(batches);
    this.storage = new Storage(device, scene, this.created);
    this.uniforms = new FrameUniforms(device, kernels.frameLayout, scene);
    this.stages = bindFrame(kernels, this.storage, scene);
    uploadParticles(device, scene, this.storage, batches);
  }

  static async create(device: GPUDevice, scene: ResolvedScene): Promise<Engine> {
    const batches = sampleScene(scene);
    const kernels = await compileKernels(device, scene);
    return checked(device, () => new Engine(device, scene, kernels, batches));
  }

  record(pass: GPUComputePassEncoder, plan: FramePlan): void {
    this.recorded = true;
    recordRuns(pass, this.stages, this.uniforms.pending(this.scene, plan), binningRuns(plan));
    for (const { bind } of this.extensions) bind(this.storage.buffers).record(pass);
  }

  get compile(): Compiler {
    return this.kernels.compile;
  }

  get partCount(): number {
    return this.scene.colliders.reduce((count, { parts }) => count + parts.length, 0);
  }

  /** Runs a frame to its end, growing the block table as often as that takes. */
  async run(plan: FramePlan): Promise<Status> {
    this.clear('tally', TallyLayout.fields.speed_warning.offset);
    for (let runs = binningRuns(plan); ;) {
      const status = await checked(this.device, () => {
        this.submit(plan, runs);
        return readStatus(this.device, this.storage);
      });
      const { stalled } = status.census;
      if (stalled === 0) return status;
      // A run that finds the table full changes nothing, and so neither does any after it.
      runs = runs.slice(-stalled);
      await this.grow();
    }
  }

  /** Also grows the table if recorded frames have found it full. */
  async status(): Promise<Status> {
    const { capacity } = this.storage;
    const status = await checked(this.device, () => readStatus(this.device, this.storage));
    if (status.census.stalled > 0 && this.storage.capacity === capacity) await this.grow();
    return status;
  }

  async read(stressFields: readonly (typeof STRESS_FIELDS)[number][]): Promise<Particles> {
    const { device, scene, storage } = this;
    const inspect =
      stressFields.length > 0 &&
      (await (this.inspect ??= this.kernels.compile('inspect', 'inspect', { READS_HOME: true })));
    return checked(device, () => {
      if (inspect) {
        const stage = bindStage('inspect', inspect, storage.buffers, storage.capacity.particles / INSPECT_THREADS);
        submitPass(device, (pass) => {
          pass.setBindGroup(1, this.uniforms.immediate(scene, planFrame(scene, 0, 1)));
          stage.record(pass);
        });
      }
      return readParticles(device, scene, storage, stressFields);
    });
  }

  /** Runs a frame with each dispatch in a timed pass of its own. */
  async profile(plan: FramePlan): Promise<StageTime[]> {
    const frame = this.uniforms.immediate(this.scene, plan);
    const stages = binningRuns(plan).flatMap((substeps) => runStages(this.stages, substeps));
    const timed = stages.map(({ label, record }) => ({
      label,
      record(pass: GPUComputePassEncoder): void {
        pass.setBindGroup(1, frame);
        record(pass);
      },
    }));
    const times = await profileStages(this.device, timed);
    if ((await this.status()).census.stalled > 0)
      throw new SiltError('limit-exceeded', 'The block table filled up in a profile.');
    return times;
  }

  destroy(): void {
    this.storage.destroy();
    this.uniforms.destroy();
  }

  private submit(plan: FramePlan, runs: readonly number[]): void {
    const frame = this.uniforms.immediate(this.scene, plan);
    const runsPerSubmit = Math.ceil(SUBSTEPS_PER_SUBMIT / plan.binEvery);
    for (let first = 0; first < runs.length; first += runsPerSubmit) {
      submitPass(this.device, (pass) => recordRuns(pass, this.stages, frame, runs.slice(first, first + runsPerSubmit)));
    }
    submitPass(this.device, (pass) => {
      pass.setBindGroup(1, frame);
      for (const { bind } of this.extensions) bind(this.storage.buffers).record(pass);
    });
  }

  private grow(): Promise<void> {
    return checked(this.device, () => {
      this.storage.grow();
      if (!this.recorded) this.storage.releaseOutgrown();
      this.stages = bindFrame(this.kernels, this.storage, this.scene);
      this.clear('census', CensusLayout.fields.stalled.offset);
    });
  }

  private clear(buffer: string, offset: number): void {
    this.device.queue.writeBuffer(this.storage.buffers[buffer], offset, ZERO);
  }
}
