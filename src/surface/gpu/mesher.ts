import type { GpuBackend } from '../../backends/gpu/backend.ts';
import { samplingFor } from '../../backends/gpu/pieces.ts';
import { SiltError } from '../../errors.ts';
import { MeshCountersLayout } from '../../generated/surface.ts';
import { allOf } from '../../gpu/dispatch.ts';
import { Reader } from '../../gpu/reader.ts';
import { unpackStruct, type StructFields } from '../../gpu/struct.ts';
import { checked, submitPass } from '../../gpu/submit.ts';
import type { Stage } from '../../gpu/timestamps.ts';
import { mapNames } from '../../math/records.ts';
import { lift, type Vec3 } from '../../math/vectors.ts';
import { PrefixSumWorkspace } from '../../primitives/index.ts';
import type { Built, SurfaceStats } from '../mesh.ts';
import { originOf, type Settings } from '../settings.ts';
import { compileKernels, OF_COLLIDERS, type Kernels } from './kernels.ts';
import { bindStages } from './stages.ts';
import { SIZES, SurfaceStorage, VECTORS } from './storage.ts';

type Counters = StructFields<typeof MeshCountersLayout>;

export const destroyedError = (): SiltError => new SiltError('destroyed', 'This surface has been destroyed.');

/** Builds a surface on a WebGPU device. */
export class GpuMesher {
  readonly storage: SurfaceStorage;
  private reader: Reader;
  private destroyed = false;
  private readonly workspace: PrefixSumWorkspace;
  private bound: { pieces: GPUBuffer; mesher: GPUBuffer; stages: Stage[] } | undefined;

  private constructor(
    private readonly backend: GpuBackend,
    private readonly settings: Settings,
    private readonly kernels: Kernels,
  ) {
    this.storage = new SurfaceStorage(backend.device, settings, backend.storage.capacity.particles);
    this.reader = new Reader(backend.device);
    this.workspace = PrefixSumWorkspace.withCapacity(backend.device, 1);
  }

  /** It holds nothing until `start`. */
  static async create(backend: GpuBackend, settings: Settings): Promise<GpuMesher> {
    return new GpuMesher(backend, settings, await compileKernels(backend));
  }

  /** Makes buffers that hold the present state. */
  async start(): Promise<void> {
    await checked(this.backend.device, () => this.storage.start());
    await this.untilItFits(true, () => undefined);
    // No caller has seen those builds.
    this.backend.device.queue.writeBuffer(
      this.storage.buffers.counters,
      MeshCountersLayout.fields.full.offset,
      Uint32Array.of(0),
    );
  }

  get from(): Vec3 {
    return this.settings.relative ? this.backend.scene.origin : lift();
  }

  /** They are bound anew when the surface has grown, or the simulation's colliders have changed. */
  get stages(): Stage[] {
    const { backend, settings, storage, kernels, bound } = this;
    storage.setOrigin(originOf(settings, backend.scene));
    const { pieces } = backend.storage.buffers;
    const { mesher } = storage.buffers;
    if (bound?.pieces === pieces && bound.mesher === mesher) return bound.stages;
    const sampling = samplingFor(backend.scene);
    const varied = { ...kernels, ...mapNames(OF_COLLIDERS, (name) => kernels[name].variant(sampling)) };
    this.bound = { pieces, mesher, stages: bindStages(backend, varied, settings, storage, this.workspace) };
    return this.bound.stages;
  }

  record(pass: GPUComputePassEncoder): void {
    if (this.destroyed) throw destroyedError();
    this.storage.countBuild();
    for (const stage of this.stages) stage.record(pass);
  }

  submit(): void {
    submitPass(this.backend.device, (pass) => this.record(pass));
  }

  /** Of the last build. */
  async stats(): Promise<SurfaceStats> {
    const [{ vertices, indices, full, outOfReach }] = await this.untilItFits(false, () => undefined);
    return { vertices, indices, full, outOfReach };
  }

  /** Of the present state. The buffers are copied whole, since their counts come back no sooner. */
  async read(): Promise<Built> {
    const { dim, attributes } = this.settings;
    const [{ outOfReach }, [bytes, carried]] = await this.untilItFits(true, (counters) => {
      const { mesh } = this.storage;
      const copy = (buffer: GPUBuffer, width: number, of: 'vertices' | 'indices' = 'vertices'): Promise<ArrayBuffer> =>
        this.reader.borrow([buffer], counters, (whole, needed) => whole.slice(0, 4 * width * needed[of]));
      return Promise.all([
        allOf({
          ...mapNames(VECTORS, (name) => copy(mesh[name], dim)),
          materials: copy(mesh.materials, 1),
          indices: copy(mesh.indices, 1, 'indices'),
        }),
        Promise.all(attributes.map(({ name, defaults }) => copy(mesh.attributes[name], defaults.length))),
      ]);
    });
    const mesh = {
      ...mapNames(VECTORS, (name) => new Float32Array(bytes[name])),
      ...mapNames(['materials', 'indices'], (name) => new Uint32Array(bytes[name])),
      attributes: Object.fromEntries(attributes.map(({ name }, at) => [name, new Float32Array(carried[at])])),
    };
    return { mesh, outOfReach };
  }

  destroy(): void {
    this.destroyed = true;
    for (const owned of [this.storage, this.reader, this.workspace]) owned.destroy();
  }

  /** Reads the counters, and what `take` does, of a build that fitted. What is nearly full grows, and is filled again. */
  private async untilItFits<T>(
    builds: boolean,
    take: (counters: Promise<Counters>) => T,
  ): Promise<[Counters, Awaited<T>]> {
    const { backend, storage } = this;
    for (; ; builds = true) {
      const { capacity } = storage;
      const [counted, taken] = await checked(backend.device, () => {
        if (builds) this.submit();
        const counters = this.reader
          .read([storage.buffers.counters])
          .then(([bytes]) => unpackStruct(MeshCountersLayout, bytes));
        return Promise.all([counters, take(counters)]);
      });
      const needed = { ...counted, blocks: Math.max(counted.blocks, counted.tableFull * (capacity.blocks + 1)) };
      const fitted = SIZES.every((name) => needed[name] <= capacity[name]);
      if (this.destroyed && !fitted) throw destroyedError();
      if (!this.destroyed && storage.lacksRoom(needed)) {
        await checked(backend.device, () => {
          storage.makeRoom(needed);
          // Its staging buffers are of the old sizes.
          this.reader.destroy();
          this.reader = new Reader(backend.device);
          if (fitted) this.submit();
        });
      }
      if (fitted) return [needed, taken];
    }
  }
}
