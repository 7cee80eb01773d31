import { primitivesShaders } from '../generated/primitives.ts';
import type { BufferLike } from '../gpu/buffers.ts';
import { Kernel } from '../gpu/kernel.ts';
import type { Stage } from '../gpu/timestamps.ts';
import type { Tuning } from './tuning.ts';

/** A kernel of `shaders/primitives/`, which turns buffers into a stage that is ready to record. */
export class Dispatcher {
  private constructor(
    private readonly kernel: Kernel,
    private readonly workgroupsPerDimension: number,
  ) {}

  /** Numbers in `settings` become u32 constants, and booleans become conditions. */
  static async create(
    device: GPUDevice,
    tuning: Tuning,
    name: string,
    settings: Record<string, number | boolean> = {},
  ): Promise<Dispatcher> {
    const conditions: Record<string, boolean> = {};
    const constants: Record<string, string> = {};
    const all = { SUBGROUPS: tuning.subgroups, THREADS: tuning.threads, ...settings };
    for (const [key, value] of Object.entries(all)) {
      if (typeof value === 'boolean') conditions[key] = value;
      else constants[key] = `${value}u`;
    }
    const source = { sources: primitivesShaders, root: `primitives/${name}.wgsl`, conditions, constants };
    return new Dispatcher(await Kernel.create(device, source), tuning.workgroupsPerDimension);
  }

  /** Too many workgroups for one dimension become a rectangle, which may hold a few more. */
  stage(label: string, workgroups: number, buffers: Record<string, BufferLike | undefined>): Stage {
    const { pipeline } = this.kernel;
    const bindGroup = this.kernel.bind(buffers);
    const rows = Math.ceil(workgroups / this.workgroupsPerDimension);
    const columns = Math.ceil(workgroups / rows);
    return {
      label,
      record(pass) {
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, bindGroup);
        pass.dispatchWorkgroups(columns, rows);
      },
    };
  }
}
