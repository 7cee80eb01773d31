import { startOf } from '../backends/backend.ts';
import { CpuBackend } from '../backends/cpu/backend.ts';
import { SiltError } from '../errors.ts';
import { usedMaterials, type ResolvedScene } from '../scene/resolved.ts';
import type { Scene } from '../scene/schema.ts';
import { BaseSimulation } from './base.ts';
import { checkScene } from './check.ts';

/** The name of a material in use that has only WGSL. */
export function materialWithoutTwin(scene: ResolvedScene): string | undefined {
  return usedMaterials(scene).find(({ name }) => {
    const input = scene.input.materials![name];
    return input.type === 'custom' && !input.twin;
  })?.name;
}

/** The twin of `Simulation`, in float64 on one core. */
export class CpuSimulation extends BaseSimulation {
  static async create(input: Scene): Promise<CpuSimulation> {
    const scene = checkScene(input);
    const name = materialWithoutTwin(scene);
    if (name)
      throw new SiltError('unsupported', `materials.${name}: has no "twin", so it runs only on the GPU backend`);
    const start = startOf(scene);
    return new CpuSimulation(scene, new CpuBackend(scene, { emitters: start.emitters, room: start.room })).begin(start);
  }
}
