import { SiltError } from '../errors.ts';
import { linkShader, type ShaderSource } from '../gpu/kernel.ts';

const BINDING = /@binding\((\d+)\)\s*var\s*(?:<[^>]+>)?\s*(\w+)/g;

export type Resources = Record<string, GPUBuffer | GPUTextureView | GPUSampler>;

export interface ProgramOptions extends Omit<ShaderSource, 'root'> {
  /** Modules under `shaders/render/`, each with the entry point `main`. */
  vertex: string;
  fragment: string;
  targets: GPUColorTargetState[];
  depthStencil?: GPUDepthStencilState;
}

/** A render pipeline whose resources are bound by their names in the WGSL. */
export class Program {
  /** By the caller's slot: the last bind group, and what it was made of. */
  private readonly bound: { resources: Resources[string][]; group: GPUBindGroup }[] = [];

  private constructor(
    private readonly device: GPUDevice,
    private readonly pipeline: GPURenderPipeline,
    private readonly bindings: [name: string, binding: number][],
  ) {}

  static async create(device: GPUDevice, options: ProgramOptions): Promise<Program> {
    const { vertex, fragment: label, targets, depthStencil } = options;
    const codes = await Promise.all(
      [vertex, label].map((name) => linkShader({ ...options, root: `render/${name}.wgsl` })),
    );
    const modules = codes.map((code) => device.createShaderModule({ label, code }));
    const bindings = new Map(
      Array.from(codes.join().matchAll(BINDING), ([, binding, name]) => [name, Number(binding)]),
    );
    try {
      const stages = { vertex: { module: modules[0] }, fragment: { module: modules[1], targets } };
      const pipeline = await device.createRenderPipelineAsync({ label, layout: 'auto', ...stages, depthStencil });
      return new Program(device, pipeline, [...bindings]);
    } catch (cause) {
      const reason = (cause as Error).message;
      throw new SiltError('gpu-validation', `WebGPU refused the renderer's "${label}" pipeline: ${reason}`, { cause });
    }
  }

  /** A program that is used with several sets of resources in one picture gives each a `slot`. */
  use(pass: GPURenderPassEncoder, all: Resources, slot = 0): GPURenderPassEncoder {
    const resources = this.bindings.map(([name]) => all[name]);
    if (!this.bound[slot]?.resources.every((resource, index) => resource === resources[index])) {
      const entries = resources.map((resource, index) => ({
        binding: this.bindings[index][1],
        resource: 'mapAsync' in resource ? { buffer: resource } : resource,
      }));
      const group = this.device.createBindGroup({ layout: this.pipeline.getBindGroupLayout(0), entries });
      this.bound[slot] = { resources, group };
    }
    pass.setPipeline(this.pipeline);
    pass.setBindGroup(0, this.bound[slot].group);
    return pass;
  }
}
