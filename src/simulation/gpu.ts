import { checkKind, checkOptions, type WithTypedArrays } from '../arguments.ts';
import { startOf } from '../backends/backend.ts';
import { GpuBackend } from '../backends/gpu/backend.ts';
import { PENDING_FRAMES } from '../backends/gpu/storage.ts';
import type { Dispatch } from '../backends/gpu/user-dispatch.ts';
import type { ParticleView, ViewOptions } from '../backends/gpu/view.ts';
import { SiltError } from '../errors.ts';
import { submitPass } from '../gpu/submit.ts';
import type { StageTime } from '../gpu/timestamps.ts';
import type { Timing } from '../mpm/cfl.ts';
import { candidate } from '../mpm/choose.ts';
import { usedMaterials, type ResolvedScene } from '../scene/resolved.ts';
import type { Scene } from '../scene/schema.ts';
import { BaseSimulation } from './base.ts';
import { checkScene, onSolver } from './check.ts';
import type { CommandedSpeeds } from './commands.ts';
import { checkDispatch } from './dispatch.ts';
import { fittedToDevice } from './fit-device.ts';
import type { AskedFrame } from './frames.ts';
import { CONSOLE, type Observer } from './observer.ts';
import { partWithinBudget, allowedSpeeds } from './slow-motion.ts';
import { checkTimeStep } from './time-step.ts';

/** What Silt's own renderers and benchmarks may know of a simulation on the GPU, as it is now. */
export interface Inspection {
  device: GPUDevice;
  scene: ResolvedScene;
  /** What `shaders/mpm/colliders/geometry.wgsl` binds, and how many pieces those hold. */
  colliderBuffers: Record<'world' | 'pieces' | 'shape_data', GPUBuffer>;
  pieceCount: number;
  /** The memory of particles and grid, and the tiles of the last binning. */
  usage(): Promise<{ bytes: number; tiles: number }>;
  /** Runs a frame, and gives the GPU time of each dispatch. */
  profile(timing: Timing): Promise<StageTime[]>;
}

/** MLS-MPM on a WebGPU device. */
export class Simulation extends BaseSimulation {
  private readonly framesInPass = new WeakMap<GPUComputePassEncoder, number>();
  /** By whether they are relative. */
  private readonly views = new Map<boolean, Promise<ParticleView>>();
  /** Those that may change a particle's material. */
  private converters = 0;

  private constructor(
    scene: ResolvedScene,
    private readonly gpu: GpuBackend,
  ) {
    super(scene, gpu);
    const self = new WeakRef(this);
    void gpu.device.lost.then(({ message }) => self.deref()?.end('device-lost', `The GPU device was lost: ${message}`));
  }

  /** Checks the scene, fills its bodies and compiles its kernels, on your device. */
  static create(device: GPUDevice, input: WithTypedArrays<Scene>): Promise<Simulation> {
    return Simulation.observed(device, input, CONSOLE);
  }

  /** @internal */
  static async observed(device: GPUDevice, input: unknown, observer: Observer): Promise<Simulation> {
    checkKind('device', device, 'GPUDevice');
    const checked = await checkScene(input);
    const start = startOf(checked);
    const scene = fittedToDevice(device, checked, start.room, observer);
    const backend = await GpuBackend.create(device, scene, start, onSolver(scene, 'explicit'));
    return new Simulation(scene, backend).begin(start, observer);
  }

  /**
   * Records a frame of `dt` seconds into the caller's pass, or what `maxFrameTime` and `maxSubsteps` allow of it. It leaves
   * the pass's pipeline and bind groups changed. Up to 64 frames may wait for one submit.
   */
  record(pass: GPUComputePassEncoder, dt: number): void {
    this.recordPart(pass, dt, this.recordedPart(dt));
  }

  /** Records a frame into a pass of its own and submits it, without waiting. */
  submit(dt: number): void {
    for (const asked of this.askPart(dt, this.recordedPart(dt))) {
      this.later(() => submitPass(this.gpu.device, (pass) => this.gpu.record(pass, this.schedule(asked))));
    }
  }

  /** The live particles as GPU buffers, which every later frame keeps up to date. */
  async view(options: ViewOptions = {}): Promise<ParticleView> {
    checkOptions('options', options, { relative: 'boolean' });
    const { relative = false } = options;
    if (!this.views.has(relative))
      this.views.set(
        relative,
        this.inTurn(async () => (await import('../backends/gpu/view.ts')).createView(this.gpu, relative)),
      );
    return this.views.get(relative)!;
  }

  /** Adds a dispatch of your own to every later frame. Gives a function that takes it out again. */
  async addDispatch(dispatch: Dispatch): Promise<() => void> {
    const copy = checkDispatch(dispatch);
    const { remove, writesMaterial } = await this.inTurn(() => {
      const added = import('../backends/gpu/user-dispatch.ts').then(({ addUserDispatch }) =>
        addUserDispatch(this.gpu, copy),
      );
      this.queue.holdUntil(added);
      return added;
    });
    const converts = Number(writesMaterial);
    this.converters += converts;
    let present = 1;
    this.workload.dispatches[copy.after]++;
    return () =>
      this.later(() => {
        remove();
        this.workload.dispatches[copy.after] -= present;
        this.converters -= converts * present;
        present = 0;
      });
  }

  /** @internal */
  inspect(): Inspection {
    this.checkAlive();
    this.handOverChanges();
    const { gpu, live } = this;
    const { world, pieces, shape_data } = gpu.storage.buffers;
    return {
      device: gpu.device,
      scene: live.scene,
      colliderBuffers: { world, pieces, shape_data },
      pieceCount: gpu.table.pieceCount,
      usage: () => gpu.storage.usage(),
      profile: (timing) =>
        gpu.profile({
          candidates: [candidate(live.scene, timing)],
          commands: live.commands,
          disturbances: live.disturbances,
        }),
    };
  }

  /**
   * The seconds of `dt` that `record` would take now.
   * @internal
   */
  recordedPart(dt: number): number {
    this.checkAlive();
    checkTimeStep(dt);
    const { maxFrameTime, maxSubsteps } = this.live.scene;
    const capped = Math.min(dt, maxFrameTime);
    if (maxSubsteps === Infinity) return capped;
    // What fits depends on the speed bound that earlier calls leave.
    this.queue.hurry();
    return partWithinBudget(this.live, this.timeStep, capped);
  }

  /** @internal */
  recordPart(pass: GPUComputePassEncoder, dt: number, part: number): void {
    checkKind('pass', pass, 'GPUComputePassEncoder');
    const refuseFull = (): void => {
      if (this.framesInPass.get(pass) !== PENDING_FRAMES) return;
      throw new SiltError('limit-exceeded', `Up to ${PENDING_FRAMES} frames may wait for one submit. Submit first.`);
    };
    refuseFull();
    const parts = this.askPart(dt, part);
    this.within(pass, () => {
      for (const asked of parts) {
        this.queue.hurry();
        this.gpu.record(pass, this.schedule(asked));
        this.framesInPass.set(pass, (this.framesInPass.get(pass) ?? 0) + 1);
        if (asked.part?.last === false) refuseFull();
      }
    });
  }

  /**
   * What the calls in `work` do to the particles goes into the pass, and is not submitted.
   * @internal
   */
  within(pass: GPUComputePassEncoder, work: () => void): void {
    this.queue.hurry();
    this.gpu.pass = pass;
    try {
      work();
    } finally {
      this.queue.hurry();
      this.gpu.pass = undefined;
    }
  }

  /**
   * A dispatch outlives `reset` and `restore`, so the materials that it may make are allowed for in each frame.
   * @internal
   */
  protected override askFrame(dt: number, speeds?: CommandedSpeeds): AskedFrame {
    const { scene } = this.live;
    const used = this.converters > 0 ? usedMaterials(scene) : [];
    for (const material of used) this.allowMaterial(scene.materials.indexOf(material));
    return super.askFrame(dt, speeds);
  }

  private askPart(dt: number, part: number): Iterable<AskedFrame> {
    const asked = this.askParts(part, allowedSpeeds(this.live, Math.min(dt, this.live.scene.maxFrameTime), part));
    this.droppedTime += dt - part;
    return asked;
  }
}
