import type { WithTypedArrays } from '../arguments.ts';
import { startOf } from '../backends/backend.ts';
import { SiltError } from '../errors.ts';
import { usedMaterials, type ResolvedScene } from '../scene/resolved.ts';
import type { Scene } from '../scene/schema.ts';
import { BaseSimulation } from './base.ts';
import { checkScene } from './check.ts';
import { CONSOLE, type Observer } from './observer.ts';

/** The name of a material in use that has only WGSL. */
export function materialWithoutTwin(scene: ResolvedScene): string | undefined {
  return usedMaterials(scene).find(({ name }) => {
    const input = scene.input.materials![name];
    return input.type === 'custom' && !input.twin;
  })?.name;
}

/** The twin of `Simulation`, in float64 on one core. */
export class CpuSimulation extends BaseSimulation {
  /** Checks the scene and fills its bodies. It needs no GPU. */
  static create(input: WithTypedArrays<Scene>): Promise<CpuSimulation> {
    return CpuSimulation.observed(input, CONSOLE);
  }

  /** @internal */
  static async observed(input: unknown, observer: Observer): Promise<CpuSimulation> {
    const scene = await checkScene(input);
    const name = materialWithoutTwin(scene);
    if (name)
      throw new SiltError('unsupported', `materials.${name}: has no "twin", so it runs only on the GPU backend`);
    const start = startOf(scene);
    // A page that has the twin only as a fallback does not fetch it.
    const { CpuBackend } = await import('../backends/cpu/backend.ts');
    return new CpuSimulation(scene, await CpuBackend.create(scene, start)).begin(start, observer);
  }
}
