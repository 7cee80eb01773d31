import { primitivesShaders } from '../generated/primitives.ts';
import { createStorage, createUniform, type BufferLike } from '../gpu/buffers.ts';
import { Kernel } from '../gpu/kernel.ts';

const TILE = 4096;

export function evalCpu(values: Uint32Array): Uint32Array {
  let sum = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    values[i] = sum;
    sum = (sum + value) >>> 0;
  }
  return values;
}

export class PrefixSumWorkspace {
  private constructor(readonly tileSums: GPUBuffer) {}

  static withCapacity(device: GPUDevice, capacity: number): PrefixSumWorkspace {
    return new PrefixSumWorkspace(createStorage(device, 'tile sums', 4 * Math.ceil(capacity / TILE)));
  }

  destroy(): void {
    this.tileSums.destroy();
  }
}

export class PrefixSum {
  private constructor(
    private readonly device: GPUDevice,
    private readonly kernels: Kernel[],
  ) {}

  static async create(device: GPUDevice): Promise<PrefixSum> {
    const source = { sources: primitivesShaders, root: 'primitives/scan.wgsl' };
    const kernels = [true, false].map((REDUCE) => Kernel.create(device, { ...source, conditions: { REDUCE } }));
    return new PrefixSum(device, await Promise.all(kernels));
  }

  bind(options: { input: BufferLike; count: number; workspace: PrefixSumWorkspace }): {
    record(pass: GPUComputePassEncoder): void;
  } {
    const count = createUniform(this.device, 'scan count', 4);
    this.device.queue.writeBuffer(count, 0, Uint32Array.of(options.count));
    const buffers = { count, values: options.input, tileSums: options.workspace.tileSums };
    const groups = this.kernels.map((kernel) => kernel.bind(buffers));
    return {
      record: (pass) =>
        this.kernels.forEach((kernel, index) => {
          pass.setPipeline(kernel.pipeline);
          pass.setBindGroup(0, groups[index]);
          pass.dispatchWorkgroups(Math.ceil(options.count / TILE));
        }),
    };
  }
}
