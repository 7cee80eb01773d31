import { SiltError } from '../errors.ts';
import { submitPass } from '../gpu/submit.ts';
import { stressFieldsAmong } from '../scene/fields.ts';
import { checkTimeStep, Pacer } from '../scene/pacer.ts';
import { resolveScene } from '../scene/resolve.ts';
import type { Scene } from '../scene/schema.ts';
import type { DefaultField, ParticleField, Particles, ReadOptions, Simulator, Stats } from '../scene/simulator.ts';
import { Engine } from './engine.ts';
import { fromTicks, PENDING_FRAMES } from './uniforms.ts';
import { createView, type ParticleView } from './view.ts';

/** For Silt's own renderer and benchmarks; no entry point exports it. */
export let engineOf: (simulation: Simulation) => Engine;

/** MLS-MPM on a WebGPU device. */
export class Simulation implements Simulator {
  private readonly pacer: Pacer;
  private readonly framesInPass = new WeakMap<GPUComputePassEncoder, number>();
  /** The last `step`, which later calls wait for. */
  private stepping: Promise<unknown> = Promise.resolve();
  private particleView: Promise<ParticleView> | undefined;
  private droppedTime = 0;
  private ended: SiltError | undefined;

  static {
    engineOf = (simulation) => simulation.engine;
  }

  private constructor(private readonly engine: Engine) {
    this.pacer = new Pacer(engine.scene);
    const self = new WeakRef(this);
    void engine.device.lost.then(({ message }) =>
      self.deref()?.end('device-lost', `The GPU device was lost: ${message}`),
    );
  }

  static async create(device: GPUDevice, scene: Scene): Promise<Simulation> {
    return new Simulation(await Engine.create(device, resolveScene(scene)));
  }

  /**
   * Records a frame of `dt` seconds, at most the scene's `maxFrameTime`, into the caller's pass. It leaves the pass's
   * pipeline and bind groups changed. Up to 64 frames may wait for one submit.
   */
  record(pass: GPUComputePassEncoder, dt: number): void {
    this.checkAlive();
    checkTimeStep(dt);
    const frames = (this.framesInPass.get(pass) ?? 0) + 1;
    if (frames > PENDING_FRAMES) {
      throw new SiltError('limit-exceeded', `Up to ${PENDING_FRAMES} frames may wait for one submit. Submit first.`);
    }
    this.framesInPass.set(pass, frames);
    const capped = Math.min(dt, this.engine.scene.maxFrameTime);
    this.droppedTime += dt - capped;
    this.engine.record(pass, this.pacer.next(capped));
  }

  /** Records a frame into a pass of its own and submits it, without waiting. */
  submit(dt: number): void {
    submitPass(this.engine.device, (pass) => this.record(pass, dt));
  }

  /** The live particles as GPU buffers, which every later frame keeps up to date. */
  view(): Promise<ParticleView> {
    return (this.particleView ??= createView(this.engine));
  }

  step(dt: number): Promise<void> {
    const step = this.afterSteps(async () => {
      const { tally } = await this.engine.run(this.pacer.next(dt));
      if (tally.speed_warning) this.pacer.raise();
    });
    this.stepping = step.catch(() => undefined);
    return step;
  }

  read<Field extends ParticleField = DefaultField>(options: ReadOptions<Field> = {}): Promise<Particles<Field>> {
    return this.afterSteps(() => this.engine.read(stressFieldsAmong(options.fields)) as Promise<Particles<Field>>);
  }

  stats(): Promise<Stats> {
    return this.afterSteps(async () => {
      const { clock, census, tally } = await this.engine.status();
      return {
        time: fromTicks(clock.time),
        substeps: clock.substeps,
        particles: this.engine.created - tally.escaped - tally.non_finite,
        escaped: tally.escaped,
        nonFinite: tally.non_finite,
        clampedSpeeds: tally.clamped_speeds,
        overflows: tally.overflows,
        tableFull: census.failures,
        droppedTime: this.droppedTime,
        speedLimit: this.pacer.speedLimit,
      };
    });
  }

  destroy(): void {
    this.end('destroyed', 'This simulation has been destroyed.');
    this.engine.destroy();
  }

  private end(code: 'destroyed' | 'device-lost', message: string): void {
    this.ended ??= new SiltError(code, message);
  }

  private checkAlive(): void {
    if (this.ended) throw this.ended;
  }

  private async afterSteps<T>(work: () => Promise<T>): Promise<T> {
    await this.stepping;
    this.checkAlive();
    try {
      return await work();
    } catch (error) {
      // A lost device shows first as a failed readback.
      this.checkAlive();
      throw error;
    }
  }
}
