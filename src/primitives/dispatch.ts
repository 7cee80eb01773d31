import { primitivesShaders } from '../generated/primitives.ts';
import type { BufferLike } from '../gpu/buffers.ts';
import { unsigned } from '../gpu/constants.ts';
import { Kernel } from '../gpu/kernel.ts';
import type { Stage } from '../gpu/timestamps.ts';
import { mapNames } from '../math/records.ts';
import type { Tuning } from './tuning.ts';
import { unroll } from './unroll.ts';

/** The stages of one primitive as a part of another. */
export function within(name: string, stages: Stage[]): Stage[] {
  return stages.map((stage) => ({ ...stage, label: `${name}: ${stage.label}` }));
}

/** A kernel of `shaders/primitives/`, which turns buffers into a stage that is ready to record. */
export class Dispatcher {
  private constructor(
    private readonly kernel: Kernel,
    private readonly workgroupsPerDimension: number,
  ) {}

  /**
   * Numbers in `settings` become u32 constants, strings are WGSL for other constants, and booleans are conditions.
   * `own` has the shaders that the scan does not need.
   */
  static async create(
    device: GPUDevice,
    tuning: Tuning,
    name: string,
    settings: Record<string, number | string | boolean> = {},
    own: Record<string, string> = {},
  ): Promise<Dispatcher> {
    const { minSize = 1, maxSize = 1 } = tuning.subgroups ?? {};
    const conditions: Record<string, boolean> = { SUBGROUPS: maxSize > 1, VARYING_SUBGROUPS: minSize < maxSize };
    const numbers: Record<string, number> = { THREADS: tuning.threads, LANE_BITS: Math.log2(maxSize) };
    const expressions: Record<string, string> = {};
    for (const [key, value] of Object.entries(settings)) {
      if (typeof value === 'boolean') conditions[key] = value;
      else if (typeof value === 'string') expressions[key] = value;
      else numbers[key] = value;
    }
    const sources = { ...primitivesShaders, ...own };
    const source = {
      sources: tuning.unroll ? mapNames(Object.keys(sources), (path) => unroll(sources[path], numbers)) : sources,
      root: `primitives/${name}.wgsl`,
      conditions,
      constants: { ...expressions, ...unsigned(numbers) },
    };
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
