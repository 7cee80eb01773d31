import { SiltError } from '../errors.ts';
import { submitPass } from '../gpu/submit.ts';
import { startOf } from '../scene/backend.ts';
import { Controls } from '../scene/controls.ts';
import { checkTimeStep } from '../scene/pacer.ts';
import { resolveScene } from '../scene/resolve.ts';
import type { Scene } from '../scene/schema.ts';
import { Engine } from './engine.ts';
import { PENDING_FRAMES } from './uniforms.ts';
import { createView, type ParticleView } from './view.ts';
import { addVisitor, type Dispatch } from './visitor.ts';

/** For Silt's own renderer and benchmarks; no entry point exports it. */
export let engineOf: (simulation: Simulation) => Engine;

/** MLS-MPM on a WebGPU device. */
export class Simulation extends Controls {
  private readonly framesInPass = new WeakMap<GPUComputePassEncoder, number>();
  private particleView: Promise<ParticleView> | undefined;

  static {
    engineOf = (simulation) => {
      simulation.checkAlive();
      return simulation.engine;
    };
  }

  private constructor(private readonly engine: Engine) {
    super(engine.scene, engine);
    const self = new WeakRef(this);
    void engine.device.lost.then(({ message }) =>
      self.deref()?.end('device-lost', `The GPU device was lost: ${message}`),
    );
  }

  static async create(device: GPUDevice, input: Scene): Promise<Simulation> {
    const scene = resolveScene(input);
    const start = startOf(scene);
    return new Simulation(await Engine.create(device, scene, start)).begin(start);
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
    this.engine.record(pass, this.plan(capped));
  }

  /** Records a frame into a pass of its own and submits it, without waiting. */
  submit(dt: number): void {
    submitPass(this.engine.device, (pass) => this.record(pass, dt));
  }

  /** The live particles as GPU buffers, which every later frame keeps up to date. */
  view(): Promise<ParticleView> {
    return (this.particleView ??= this.inTurn(() => createView(this.engine)));
  }

  /** Adds a dispatch of your own to every later frame. Gives a function that takes it out again. */
  addDispatch(dispatch: Dispatch): Promise<() => void> {
    return this.inTurn(() => addVisitor(this.engine, dispatch));
  }
}
