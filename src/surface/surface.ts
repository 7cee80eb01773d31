import { checkArgument, checkKind } from '../arguments.ts';
import { GpuBackend } from '../backends/gpu/backend.ts';
import { SiltError } from '../errors.ts';
import type { Stage } from '../gpu/timestamps.ts';
import type { Vec3 } from '../math/vectors.ts';
import { BaseSimulation } from '../simulation/base.ts';
import { CONSOLE } from '../simulation/observer.ts';
import type { Simulator } from '../simulation/simulator.ts';
import { destroyedError, GpuMesher } from './gpu/mesher.ts';
import type { SurfaceBuffers } from './gpu/storage.ts';
import type { SurfaceData, SurfaceStats } from './mesh.ts';
import { settingsFor, type Settings, type SurfaceOptions } from './settings.ts';
import { buildOnCpu } from './twin.ts';

/** A closed mesh around a simulation's particles. */
export class Surface {
  private gpu: GpuMesher | undefined;
  private warned = false;
  private last: SurfaceStats = { vertices: 0, indices: 0, full: 0, outOfReach: 0 };
  private destroyed = false;

  private constructor(
    private readonly simulation: BaseSimulation,
    private readonly settings: Settings,
  ) {}

  /** Makes a surface around the particles of a simulation, on either backend. */
  static create(simulation: Simulator, options: SurfaceOptions = {}): Promise<Surface> {
    return Surface.withLinearColors(simulation, options);
  }

  /** @internal */
  static async withLinearColors(simulation: Simulator, options: SurfaceOptions, gamma?: number): Promise<Surface> {
    checkArgument(simulation instanceof BaseSimulation, 'simulation', 'a Simulation or a CpuSimulation', simulation);
    const base = simulation as BaseSimulation;
    const surface = new Surface(base, { ...settingsFor(base.live.given, options), gamma });
    const backend = await base.withBackend(async (lent) => lent);
    if (!(backend instanceof GpuBackend)) return surface;
    const gpu = (surface.gpu = await GpuMesher.create(backend, surface.settings));
    await base
      .withBackend(() => gpu.start())
      .catch((error) => {
        gpu.destroy();
        throw error;
      });
    return surface;
  }

  /** The last mesh that was built. This is a new object once `stats` or `read` has had to make larger buffers. */
  get buffers(): SurfaceBuffers {
    const { storage } = this.onGpu('buffers');
    storage.lent = true;
    return storage.mesh;
  }

  /** Builds the mesh into `buffers`, after `sim.record` in the caller's pass. It leaves the pass's pipeline and group 0 changed. */
  record(pass: GPUComputePassEncoder): void {
    const gpu = this.onGpu('record');
    checkKind('pass', pass, 'GPUComputePassEncoder');
    gpu.storage.lent = true;
    gpu.record(pass);
  }

  /** Records into a pass of its own and submits it, without waiting. */
  submit(): void {
    const gpu = this.onGpu('submit');
    this.simulation.later(() => gpu.submit());
  }

  /** The mesh of the present state. */
  async read(): Promise<SurfaceData> {
    this.checkAlive();
    const { simulation, settings, gpu } = this;
    const { scene } = simulation.live;
    const { mesh, outOfReach } = await simulation.withBackend(
      (backend) => gpu?.read() ?? buildOnCpu(scene, settings, backend),
    );
    this.note({ vertices: mesh.materials.length, indices: mesh.indices.length, full: 0, outOfReach });
    return mesh;
  }

  /** Also grows the buffers that are nearly full, so call it now and then in a game loop. */
  async stats(): Promise<SurfaceStats> {
    this.checkAlive();
    return this.note(await this.simulation.inTurn(() => this.gpu?.stats() ?? this.last));
  }

  /** Frees its buffers. The simulation lives on. */
  destroy(): void {
    this.destroyed = true;
    const free = (): void => this.gpu?.destroy();
    try {
      this.simulation.checkAlive();
      // Reads that were called before this still finish.
      this.simulation.later(free);
    } catch {
      free();
    }
  }

  /**
   * The point of the world that the positions of a build would count from now.
   * @internal
   */
  get from(): Vec3 {
    return this.gpu!.from;
  }

  /** @internal */
  get stages(): Stage[] {
    return this.onGpu('stages').stages;
  }

  private note(stats: SurfaceStats): SurfaceStats {
    if (stats.outOfReach > 0 && !this.warned) {
      const fault = `${stats.outOfReach} particles are too far from the scene's origin to have a surface`;
      CONSOLE.warn(`${fault}. Lower its resolution, or move "origin".`);
      this.warned = true;
    }
    this.last = stats;
    return { ...stats };
  }

  private checkAlive(): void {
    if (this.destroyed) throw destroyedError();
    this.simulation.checkAlive();
  }

  private onGpu(call: string): GpuMesher {
    this.checkAlive();
    if (this.gpu) return this.gpu;
    throw new SiltError('unsupported', `A surface of a CpuSimulation has no "${call}". Use "read".`);
  }
}
