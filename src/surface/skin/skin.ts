import { checkArgument, checkKind } from '../../arguments.ts';
import { SiltError } from '../../errors.ts';
import { mapNames } from '../../math/records.ts';
import { lift, mapAxes, type Vec3 } from '../../math/vectors.ts';
import { BaseSimulation } from '../../simulation/base.ts';
import { Simulation } from '../../simulation/gpu.ts';
import { CONSOLE } from '../../simulation/observer.ts';
import type { Simulator } from '../../simulation/simulator.ts';
import { bind, type Binding } from './bind.ts';
import { fit, SKIN_FIELDS, type SkinState } from './fit.ts';
import { gather } from './gather.ts';
import { GpuSkin, refuseTooManyVertices, type SkinBuffers } from './gpu.ts';
import { restMeshFor, type SkinOptions } from './options.ts';

/** The vertices in the order given. Vectors have as many numbers each as the scene has dimensions. */
export interface SkinData {
  /** In world metres, or in metres from `sim.origin` if the skin is relative. */
  positions: Float32Array<ArrayBuffer>;
  /** Of unit length. */
  normals: Float32Array<ArrayBuffer>;
  /** In m/s. */
  velocities: Float32Array<ArrayBuffer>;
}

/** `count` vectors of `dim` numbers, which lie `from` apart in `values`, and `to` apart in the result. */
function restrided(
  values: ArrayLike<number>,
  count: number,
  dim: number,
  from: number,
  to: number,
): Float32Array<ArrayBuffer> {
  const result = new Float32Array(to * count);
  for (let vertex = 0; vertex < count; vertex++) {
    for (let axis = 0; axis < dim; axis++) result[to * vertex + axis] = values[from * vertex + axis];
  }
  return result;
}

/** The vertices of your own mesh, which follow one of the scene's solid bodies. */
export class Skin {
  /** How many vertices it has. */
  readonly count: number;
  private readonly dim: number;
  private twin: { binding: Binding; state: SkinState } | undefined;
  private destroyed = false;
  /** What the positions that it holds count from. */
  private origin: Vec3;

  private constructor(
    private readonly simulation: BaseSimulation,
    binding: Binding,
    private readonly gpu: GpuSkin | undefined,
    private readonly relative: boolean,
  ) {
    this.origin = this.from;
    [this.count, this.dim] = [binding.count, binding.dim];
    if (!gpu) this.twin = { binding, state: mapNames(SKIN_FIELDS, () => new Float32Array(4 * this.count)) };
  }

  /** Binds a mesh to one of the solid bodies of a simulation. */
  static async create(simulation: Simulator, options: SkinOptions): Promise<Skin> {
    checkArgument(simulation instanceof BaseSimulation, 'simulation', 'a Simulation or a CpuSimulation', simulation);
    const base = simulation as BaseSimulation;
    base.checkAlive();
    const { given } = base.live;
    const mesh = restMeshFor(given, options);
    const device = base instanceof Simulation ? base.inspect().device : undefined;
    if (device) refuseTooManyVertices(device, given.dim, mesh.positions.length / 3);
    const binding = bind(given, mesh);
    const { count, dim, strays, vertices } = binding;
    if (strays > count / 2) {
      const advice = 'Give the vertices where the scene draws the body, or set "local".';
      CONSOLE.warn(`most of the skin of bodies[${mesh.body}] is far from its particles. ${advice}`);
    }
    const { relative = false } = options;
    const gpu =
      base instanceof Simulation ? await GpuSkin.create(device!, await base.view({ relative }), binding) : undefined;
    const skin = new Skin(base, binding, gpu, relative);
    const positions = restrided(
      mesh.positions.map((metres, at) => metres - skin.origin[at % 3]),
      count,
      dim,
      3,
      dim,
    );
    const normals = restrided(vertices.subarray(4), count, dim, 8, dim);
    skin.load({ positions, normals });
    if (gpu) gpu.submit();
    else await skin.read();
    return skin;
  }

  /** They stay the same for its life. Only on the GPU backend. */
  get buffers(): SkinBuffers {
    return this.onGpu('buffers').buffers;
  }

  /** Brings `buffers` up to date, after `sim.record` in the caller's pass. It leaves the pass's pipeline and group 0 changed. */
  record(pass: GPUComputePassEncoder): void {
    const gpu = this.onGpu('record');
    checkKind('pass', pass, 'GPUComputePassEncoder');
    this.countFrom(this.from);
    gpu.record(pass);
  }

  /** Records into a pass of its own and submits it, without waiting. */
  submit(): void {
    const gpu = this.onGpu('submit');
    this.countFrom(this.from);
    gpu.submit();
  }

  /** The vertices of the present state. */
  async read(): Promise<SkinData> {
    this.checkAlive();
    const { simulation, gpu, twin, count, dim, from } = this;
    let state: SkinState;
    if (twin) {
      const moved = gather(twin.binding, await simulation.read(), from);
      this.countFrom(from);
      fit(twin.binding, moved, twin.state);
      state = twin.state;
    } else {
      state = await simulation.inTurn(() => {
        this.countFrom(this.from);
        return gpu!.read();
      });
    }
    return mapNames(SKIN_FIELDS, (name) => restrided(state[name], count, dim, 4, dim));
  }

  /**
   * Sets where the vertices that have no particles stay.
   * @internal
   */
  load({ positions, normals }: Omit<SkinData, 'velocities'>): void {
    const { count, dim, twin } = this;
    const widened = (values: Float32Array): Float32Array<ArrayBuffer> => restrided(values, count, dim, dim, 4);
    const state = { positions: widened(positions), normals: widened(normals), velocities: new Float32Array(4 * count) };
    for (let at = 3; at < 4 * count; at += 4) state.positions[at] = 1;
    if (twin) twin.state = state;
    this.gpu?.load(state);
  }

  /** Frees its buffers. The simulation lives on. */
  destroy(): void {
    this.destroyed = true;
    this.twin = undefined;
    this.gpu?.destroy();
  }

  /**
   * The point of the world that positions would count from now.
   * @internal
   */
  get from(): Vec3 {
    return this.gpu?.from() ?? (this.relative ? this.simulation.live.scene.origin : lift());
  }

  /** Vertices that have lost their particles stay where they are in the world. */
  private countFrom(origin: Vec3): void {
    const by = mapAxes((axis) => this.origin[axis] - origin[axis]);
    if (!by.some(Boolean)) return;
    this.origin = origin;
    this.gpu?.shift(by);
    this.twin?.state.positions.forEach((metres, at, all) => (all[at] = metres + (by[at % 4] ?? 0)));
  }

  private checkAlive(): void {
    if (this.destroyed) throw new SiltError('destroyed', 'This skin has been destroyed.');
    this.simulation.checkAlive();
  }

  private onGpu(call: string): GpuSkin {
    this.checkAlive();
    if (this.gpu) return this.gpu;
    throw new SiltError('unsupported', `A skin of a CpuSimulation has no "${call}". Use "read".`);
  }
}
