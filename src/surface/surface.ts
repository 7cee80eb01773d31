import { checkArgument } from '../arguments.ts';
import { BaseSimulation } from '../simulation/base.ts';
import type { Simulator } from '../simulation/simulator.ts';
import type { SurfaceData } from './mesh.ts';
import { settingsFor, type Settings, type SurfaceOptions } from './settings.ts';
import { buildOnCpu } from './twin.ts';

/** A closed mesh around a simulation's particles. */
export class Surface {
  private constructor(
    private readonly simulation: BaseSimulation,
    private readonly settings: Settings,
  ) {}

  static async create(simulation: Simulator, options: SurfaceOptions = {}): Promise<Surface> {
    checkArgument(simulation instanceof BaseSimulation, 'simulation', 'a Simulation or a CpuSimulation', simulation);
    const base = simulation as BaseSimulation;
    return new Surface(base, settingsFor(base.live.scene, options));
  }

  /** The mesh of the present state. */
  async read(): Promise<SurfaceData> {
    const { scene } = this.simulation.live;
    return (await this.simulation.withBackend((backend) => buildOnCpu(scene, this.settings, backend))).mesh;
  }

  destroy(): void {}
}
