import { SiltError } from '../errors.ts';
import { startOf } from '../scene/backend.ts';
import { Controls } from '../scene/controls.ts';
import { resolveScene, type ResolvedScene } from '../scene/resolve.ts';
import type { Scene } from '../scene/schema.ts';
import { usedMaterials } from '../scene/used.ts';
import { CpuEngine } from './engine.ts';

/** The name of a material in use that has only WGSL. */
export function materialWithoutTwin(scene: ResolvedScene): string | undefined {
  return usedMaterials(scene).find(({ name }) => {
    const input = scene.input.materials![name];
    return input.type === 'custom' && !input.twin;
  })?.name;
}

/** The twin of `Simulation`, in float64 on one core. */
export class CpuSimulation extends Controls {
  static async create(input: Scene): Promise<CpuSimulation> {
    const scene = resolveScene(input);
    const name = materialWithoutTwin(scene);
    if (name)
      throw new SiltError('unsupported', `materials.${name}: has no "twin", so it runs only on the GPU backend`);
    const start = startOf(scene);
    return new CpuSimulation(scene, new CpuEngine(scene, start)).begin(start);
  }
}
