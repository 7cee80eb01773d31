import { SiltError } from '../errors.ts';
import { asBinding, type BufferLike } from './buffers.ts';
import { compileOnce } from './cache.ts';
import { link, type Linked, type ShaderSource } from './wesl/link.ts';

/** `GPUShaderStage.COMPUTE`, which Node does not have as a global. */
export const COMPUTE_STAGE = 0x4;
const BINDING = /@group\((\d+)\)\s*@binding\((\d+)\)\s*var<([^>]+)>\s*(\w+)/g;

export interface KernelOptions extends ShaderSource {
  label?: string;
  /**
   * Layouts to use, by group, in place of those derived from the source, so that kernels can share a bind group.
   * Kernels are kept, so one shader must always be given layouts with the same entries.
   */
  sharedLayouts?: Record<number, GPUBindGroupLayout>;
}

interface Slot {
  name: string;
  group: number;
  binding: number;
  type: GPUBufferBindingType;
}

function slotsOf({ code, declared }: Linked): Slot[] {
  return Array.from(code.matchAll(BINDING), ([, group, binding, space, name]) => ({
    name: declared.get(name) ?? name,
    group: Number(group),
    binding: Number(binding),
    type: space.includes('uniform') ? 'uniform' : space.includes('read_write') ? 'storage' : 'read-only-storage',
  }));
}

interface Blueprint {
  slots: Slot[];
  layouts: GPUBindGroupLayout[];
  descriptor: GPUComputePipelineDescriptor & { label: string };
}

type Compiled = Omit<Blueprint, 'descriptor'> & { pipeline: GPUComputePipeline };

function blueprint(device: GPUDevice, options: KernelOptions, linked: Linked): Blueprint {
  const { label = options.root, sharedLayouts = {} } = options;
  const slots = slotsOf(linked);
  const groups = 1 + Math.max(...slots.map((slot) => slot.group), ...Object.keys(sharedLayouts).map(Number));
  const layouts = Array.from({ length: groups }, (_, group) => {
    const entries = slots
      .filter((slot) => slot.group === group)
      .map(({ binding, type }) => ({ binding, visibility: COMPUTE_STAGE, buffer: { type } }));
    return sharedLayouts[group] ?? device.createBindGroupLayout({ label, entries });
  });
  const module = device.createShaderModule({ label, code: linked.code });
  const layout = device.createPipelineLayout({ bindGroupLayouts: layouts });
  return { slots, layouts, descriptor: { label, layout, compute: { module } } };
}

/** A compute pipeline with the entry point `main`, whose buffers are bound by their names in the WGSL. */
export class Kernel {
  /** By their conditions, as JSON. */
  private readonly variants: Map<string, Kernel>;

  /** By their roots. */
  private readonly siblings = new Map<string, Kernel>();

  readonly label: string;

  private constructor(
    private readonly device: GPUDevice,
    private readonly options: KernelOptions,
    private compiled?: Compiled,
  ) {
    this.label = options.label ?? options.root;
    this.variants = new Map([[JSON.stringify(options.conditions), this]]);
  }

  static create(device: GPUDevice, options: KernelOptions): Promise<Kernel> {
    const { sources, ...choices } = options;
    return compileOnce(device, sources, choices, () => Kernel.compile(device, options));
  }

  /** A kernel that is compiled on first use, with no wait, so that its work keeps its place in the queue. */
  static later(device: GPUDevice, options: KernelOptions): Promise<Kernel> {
    const { sources, ...choices } = options;
    return compileOnce(device, sources, { ...choices, later: true }, async () => new Kernel(device, options));
  }

  private static async compile(device: GPUDevice, options: KernelOptions): Promise<Kernel> {
    const linked = link(options);
    // The failure is thrown below, and need not also be reported as an uncaptured error.
    device.pushErrorScope('validation');
    const { slots, layouts, descriptor } = blueprint(device, options, linked);
    const compiling = device.createComputePipelineAsync(descriptor);
    const refusal = device.popErrorScope().catch(() => null);
    const { label, compute } = descriptor;
    try {
      const pipeline = await compiling;
      // Deno gives a pipeline even then.
      if (await refusal) throw await refusal;
      return new Kernel(device, options, { pipeline, layouts, slots });
    } catch (cause) {
      const { messages } = await compute.module.getCompilationInfo();
      const lines = linked.code.split('\n');
      const details = messages
        .map(({ message, lineNum }) => `${linked.placeOf(lineNum)}: ${message}\n  ${lines[lineNum - 1] ?? ''}`)
        .join('\n');
      const reason = details || (await refusal)?.message || String(cause);
      throw new SiltError('invalid-shader', `${label} does not compile: ${reason}`, { cause });
    }
  }

  get pipeline(): GPUComputePipeline {
    return this.use().pipeline;
  }

  get slots(): readonly Slot[] {
    return this.use().slots;
  }

  private use(): Compiled {
    if (this.compiled) return this.compiled;
    const { slots, layouts, descriptor } = blueprint(this.device, this.options, link(this.options));
    return (this.compiled = { pipeline: this.device.createComputePipeline(descriptor), layouts, slots });
  }

  /** The same kernel with some conditions changed. Unless it has been prepared, it is compiled with no wait. */
  variant(changes: Record<string, boolean>): Kernel {
    const [key, options] = this.changed(changes);
    if (!this.variants.has(key)) this.variants.set(key, new Kernel(this.device, options));
    return this.variants.get(key)!;
  }

  /**
   * A kernel of another root with the same sources, constants and conditions, and `modules` besides. It is compiled on
   * first use, with no wait. One root must always be given the same modules.
   */
  sibling(label: string, root: string, modules: Record<string, string>): Kernel {
    if (!this.siblings.has(root)) {
      const sources = { ...this.options.sources, ...modules };
      this.siblings.set(root, new Kernel(this.device, { ...this.options, label, root, sources }));
    }
    return this.siblings.get(root)!;
  }

  /** Compiles now what would otherwise be compiled on first use. */
  async prepare(): Promise<void> {
    this.compiled ??= (await Kernel.create(this.device, this.options)).compiled;
  }

  async prepareVariant(changes: Record<string, boolean>): Promise<void> {
    const [key, options] = this.changed(changes);
    if (!this.variants.has(key)) this.variants.set(key, await Kernel.create(this.device, options));
  }

  private changed(changes: Record<string, boolean>): [key: string, options: KernelOptions] {
    const conditions = { ...this.options.conditions, ...changes };
    return [JSON.stringify(conditions), { ...this.options, conditions }];
  }

  /** Picks the buffers that the kernel declares in `group` out of `buffers`. */
  bind(buffers: Record<string, BufferLike | undefined>, group = 0): GPUBindGroup {
    const entries = this.slots
      .filter((slot) => slot.group === group)
      .map(({ name, binding }) => {
        const buffer = buffers[name];
        if (!buffer) throw new SiltError('invalid-argument', `${this.label} needs a buffer named "${name}".`);
        return { binding, resource: asBinding(buffer) };
      });
    return this.device.createBindGroup({ label: this.label, layout: this.use().layouts[group], entries });
  }
}
