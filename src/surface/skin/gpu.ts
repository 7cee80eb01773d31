// A skin's buffers and dispatches. It reads the simulation's view, and so needs nothing of the scene's kernels.
import type { ParticleView } from '../../backends/gpu/view.ts';
import { SiltError } from '../../errors.ts';
import { mathShaders } from '../../generated/math.ts';
import { solidsShaders } from '../../generated/solids.ts';
import { FollowedLayout, SkinUniformsLayout, surfaceShaders } from '../../generated/surface.ts';
import { createStorage, createUniform, maxStorageBytes, uploadStorage, Usage, write } from '../../gpu/buffers.ts';
import { floats, unsigned } from '../../gpu/constants.ts';
import { allOf, bindStage } from '../../gpu/dispatch.ts';
import { Kernel } from '../../gpu/kernel.ts';
import { Reader } from '../../gpu/reader.ts';
import { packStruct } from '../../gpu/struct.ts';
import { checked, submitPass } from '../../gpu/submit.ts';
import type { Stage } from '../../gpu/timestamps.ts';
import { mapNames } from '../../math/records.ts';
import type { Dim, Vec3 } from '../../math/vectors.ts';
import { NEIGHBOURS, UNBOUND, type Binding } from './bind.ts';
import { FIT, SKIN_FIELDS, type SkinState } from './fit.ts';

const THREADS = 64;
/** Rows of the view that a thread takes. Most are only looked at. */
const ROWS_EACH = 8;
const BOUND = ['slots', 'anchors', 'vertices', 'neighbours', 'weights'] as const;
const sources = { ...mathShaders, ...solidsShaders, ...surfaceShaders };

/** A `vec4f` for each vertex, in the order given. In 2D, z is 0. Each can be bound as storage or as vertices. */
export interface SkinBuffers {
  /** World metres, or metres from `sim.origin` if the skin is relative, and 1. */
  readonly positions: GPUBuffer;
  /** Of unit length, and 0. */
  readonly normals: GPUBuffer;
  /** Metres a second, and 0. */
  readonly velocities: GPUBuffer;
}

export function refuseTooManyVertices(device: GPUDevice, dim: Dim, count: number): void {
  const most = Math.floor(maxStorageBytes(device) / (4 * NEIGHBOURS[dim]));
  if (count <= most) return;
  const [given, room] = [count, most].map((number) => number.toLocaleString('en'));
  throw new SiltError('limit-exceeded', `A skin on this device holds ${room} vertices, not ${given}. Split it in two.`);
}

function compile(device: GPUDevice, dim: Dim): Promise<Record<'clear' | 'gather' | 'fit', Kernel>> {
  const constants = { ...unsigned({ DIM: dim, NEIGHBOURS: NEIGHBOURS[dim], THREADS, UNBOUND }), ...floats(FIT) };
  const kernel = (name: string, file: string, CLEARS = false): Promise<Kernel> =>
    Kernel.create(device, {
      label: `skin: ${name}`,
      root: `surface/skin/${file}.wgsl`,
      sources,
      constants,
      conditions: { CLEARS },
    });
  return allOf({
    clear: kernel('clear', 'gather', true),
    gather: kernel('gather', 'gather'),
    fit: kernel('fit', 'fit'),
  });
}

export class GpuSkin {
  private readonly reader: Reader;

  private constructor(
    readonly device: GPUDevice,
    readonly buffers: SkinBuffers,
    readonly from: () => Vec3,
    private readonly uniforms: GPUBuffer,
    private readonly owned: GPUBuffer[],
    private readonly stages: Stage[],
  ) {
    this.reader = new Reader(device);
  }

  static async create(device: GPUDevice, view: ParticleView, binding: Binding): Promise<GpuSkin> {
    const { dim, count, firstId, spacing, slots, anchors } = binding;
    const { clear, gather, fit } = await compile(device, dim);
    const owned: GPUBuffer[] = [];
    const made = checked(device, () => {
      const buffers = mapNames(SKIN_FIELDS, (name) => createStorage(device, `skin ${name}`, 16 * count, Usage.VERTEX));
      const own = {
        ...buffers,
        ...mapNames(BOUND, (name) => uploadStorage(device, `skin ${name}`, binding[name].buffer)),
        moved: createStorage(device, 'skin moved', (FollowedLayout.size * anchors.length) / 4),
        skin: createUniform(device, 'skin', SkinUniformsLayout.size),
      };
      owned.push(...Object.values(own));
      device.queue.writeBuffer(
        own.skin,
        0,
        packStruct(SkinUniformsLayout, { firstId, particles: slots.length, spacing }),
      );
      const viewed = { view_ids: view.ids, view_positions: view.positions, view_velocities: view.velocities };
      return new GpuSkin(device, buffers, view.from, own.skin, owned, [
        bindStage(clear, own, anchors.length / 4 / THREADS),
        bindStage(
          gather,
          { ...own, ...viewed, draw_arguments: view.drawArguments },
          view.capacity / ROWS_EACH / THREADS,
        ),
        bindStage(fit, own, count / THREADS),
      ]);
    });
    return made.catch((error) => {
      for (const buffer of owned) buffer.destroy();
      throw error;
    });
  }

  load(state: SkinState): void {
    for (const name of SKIN_FIELDS) write(this.device, this.buffers[name], 0, state[name]);
  }

  /** Moves the vertices that have no particles. The others follow theirs. */
  shift(by: Vec3): void {
    const { offset } = SkinUniformsLayout.fields.shift;
    this.device.queue.writeBuffer(this.uniforms, offset, Float32Array.from(by));
    this.submit();
    this.device.queue.writeBuffer(this.uniforms, offset, new Float32Array(3));
  }

  record(pass: GPUComputePassEncoder): void {
    for (const stage of this.stages) stage.record(pass);
  }

  submit(): void {
    submitPass(this.device, (pass) => this.record(pass));
  }

  read(): Promise<SkinState> {
    return checked(this.device, async () => {
      this.submit();
      const bytes = await this.reader.read(SKIN_FIELDS.map((name) => this.buffers[name]));
      return mapNames(SKIN_FIELDS, (name) => new Float32Array(bytes[SKIN_FIELDS.indexOf(name)]));
    });
  }

  destroy(): void {
    for (const buffer of this.owned) buffer.destroy();
    this.reader.destroy();
  }
}
