import { createStorage, maxStorageBytes } from '../gpu/buffers.ts';
import { isSoftware } from '../gpu/device.ts';
import { Kernel } from '../gpu/kernel.ts';
import { checked, submitPass } from '../gpu/submit.ts';
import { profileStages } from '../gpu/timestamps.ts';
import { benchShaders } from '../generated/bench.ts';
import { median } from './timing.ts';

export type Recording = (pass: GPUComputePassEncoder) => void;

/** An idle GPU lowers its clocks, and this much work raises them again. */
export const HEAT_MILLISECONDS = 500;
const SAMPLES = 5;
const THREADS = 256;
const MAX_WORKGROUPS = 2 ** 15;

/** Times GPU work on a heated device, and rejects on any WebGPU error. All times are medians, in microseconds. */
export class Stopwatch {
  private readonly heatMilliseconds: number;
  private readonly heater: GPUBuffer[];

  private constructor(
    private readonly device: GPUDevice,
    private readonly copyKernel: Kernel,
  ) {
    this.heatMilliseconds = isSoftware(device) ? 0 : HEAT_MILLISECONDS;
    const bytes = this.heatMilliseconds > 0 ? Math.min(2 ** 27, maxStorageBytes(device)) : 0;
    this.heater = ['source', 'target'].map((label) => createStorage(device, `heater ${label}`, bytes));
  }

  static async create(device: GPUDevice): Promise<Stopwatch> {
    const copy = { sources: benchShaders, root: 'bench/copy.wgsl', constants: { THREADS } };
    return new Stopwatch(device, await Kernel.create(device, copy));
  }

  /** The floor for anything that reads and writes `count` words, which is a power of two. */
  copy(input: GPUBuffer, output: GPUBuffer, count: number): Recording {
    const size = 4 * count;
    const group = this.copyKernel.bind({ input: { buffer: input, size }, output: { buffer: output, size } });
    const workgroups = Math.ceil(count / 4 / THREADS);
    return (pass) => {
      pass.setPipeline(this.copyKernel.pipeline);
      pass.setBindGroup(0, group);
      pass.dispatchWorkgroups(Math.min(workgroups, MAX_WORKGROUPS), Math.ceil(workgroups / MAX_WORKGROUPS));
    };
  }

  /** By timestamps, around a pass that holds `repeats` recordings. */
  async onGpu(record: Recording, repeats: number): Promise<number> {
    const repeated: Recording = (pass) => {
      for (let i = 0; i < repeats; i++) record(pass);
    };
    await this.warmUp(record);
    const times = await profileStages(this.device, new Array(SAMPLES).fill({ label: 'sample', record: repeated }));
    return median(times.map(({ microseconds }) => microseconds / repeats));
  }

  /** By wall clock, from encoding one recording until the GPU has finished it. `reset` runs before each, untimed. */
  async onWall(record: Recording, reset: Recording = () => {}): Promise<number> {
    await this.warmUp(record);
    const samples: number[] = [];
    for (let sample = 0; sample < SAMPLES; sample++) {
      await this.finish(reset);
      const start = performance.now();
      await this.finish(record);
      samples.push(1000 * (performance.now() - start));
    }
    return median(samples);
  }

  private finish(record: Recording): Promise<void> {
    return checked(this.device, () => {
      submitPass(this.device, record);
      return this.device.queue.onSubmittedWorkDone();
    });
  }

  destroy(): void {
    for (const buffer of this.heater) buffer.destroy();
  }

  async heat(): Promise<void> {
    const [source, target] = this.heater;
    const copy = this.copy(source, target, source.size / 4);
    for (const end = performance.now() + this.heatMilliseconds; performance.now() < end;) {
      await this.finish((pass) => {
        for (let i = 0; i < 50; i++) copy(pass);
      });
    }
  }

  /** A driver may compile a kernel only when it first runs. */
  private async warmUp(record: Recording): Promise<void> {
    await this.finish(record);
    await this.heat();
  }
}
