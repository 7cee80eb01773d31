import { SiltError } from '../../errors.ts';
import { link, type ShaderSource } from '../../gpu/wesl/link.ts';

const BINDING = /@binding\((\d+)\)\s*var\s*(?:<[^>]+>)?\s*(\w+)/g;

/** By their names in the WGSL. */
export type Resources = Record<string, GPUBuffer | GPUBufferBinding | GPUTextureView | GPUSampler>;

/** Sets a render pipeline and its bind group. Give a `slot` to each set of resources that one picture uses it with. */
export type Pipeline = (pass: GPURenderPassEncoder, resources: Resources, slot?: number) => GPURenderPassEncoder;

export interface PipelineOptions extends Omit<ShaderSource, 'root'> {
  /** Modules under `shaders/render/`, each with the entry point `main`. */
  vertex: string;
  fragment: string;
  buffers?: GPUVertexBufferLayout[];
  targets: GPUColorTargetState[];
  /** The conditions for the kinds of collider met so far. The caller turns them on as it meets more. */
  shapes: Record<string, boolean>;
  depthStencil?: GPUDepthStencilState;
}

interface Blueprint {
  bindings: [name: string, binding: number][];
  descriptor: GPURenderPipelineDescriptor;
}

function blueprint(device: GPUDevice, options: PipelineOptions): Blueprint {
  const { vertex, fragment: label, targets, depthStencil, buffers = [] } = options;
  const codes = [vertex, label].map(
    (name) =>
      link({ ...options, conditions: { ...options.conditions, ...options.shapes }, root: `render/${name}.wgsl` }).code,
  );
  const modules = codes.map((code) => device.createShaderModule({ label, code }));
  const bindings = [...new Map(Array.from(codes.join().matchAll(BINDING), ([, at, name]) => [name, Number(at)]))];
  const stages = { vertex: { module: modules[0], buffers }, fragment: { module: modules[1], targets }, depthStencil };
  return { bindings, descriptor: { label, layout: 'auto', ...stages } };
}

/** One that draws colliders is compiled again once there is a kind that it does not know. */
export async function createPipeline(device: GPUDevice, options: PipelineOptions): Promise<Pipeline> {
  const kinds = (): string => Object.values(options.shapes).join();
  // Deno gives a pipeline even if it is invalid.
  device.pushErrorScope('validation');
  let { bindings, descriptor } = blueprint(device, options);
  let known = kinds();
  const compiling = device.createRenderPipelineAsync(descriptor);
  const refusal = compiling.then(
    () => null,
    (error: Error) => error,
  );
  const cause = (await device.popErrorScope()) ?? (await refusal);
  if (cause) {
    throw new SiltError(
      'gpu-validation',
      `WebGPU refused the renderer's "${options.fragment}" pipeline: ${cause.message}`,
      { cause },
    );
  }
  let pipeline = await compiling;
  const drawsColliders = bindings.some(([name]) => name === 'pieces');
  // By slot: the last bind group, and what it was made of.
  let bound: { resources: Resources; group: GPUBindGroup }[] = [];

  return (pass, resources, slot = 0) => {
    if (drawsColliders && kinds() !== known) {
      ({ bindings, descriptor } = blueprint(device, options));
      [pipeline, bound, known] = [device.createRenderPipeline(descriptor), [], kinds()];
    }
    if (!bound[slot] || bindings.some(([name]) => bound[slot].resources[name] !== resources[name])) {
      const entries = bindings.map(([name, binding]) => {
        const resource = resources[name];
        return { binding, resource: 'mapAsync' in resource ? { buffer: resource } : resource };
      });
      bound[slot] = { resources, group: device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }) };
    }
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bound[slot].group);
    return pass;
  };
}
